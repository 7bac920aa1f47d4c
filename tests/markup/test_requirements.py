import lxml.html
import pytest

from bankbook.markup.outline import parse_body
from bankbook.markup.render import render
from bankbook.markup.requirements import find_requirements
from bankbook.model.body import Body


def found_in(markdown):
    return find_requirements(render(Body(parse_body(markdown).packed_html)).html)


def outline(requirements):
    return [(one.text, outline(one.parts)) if one.parts else one.text for one in requirements]


CASES = {
    "headings stand for their text, and contents are not repeated": (
        "Keys must be safe.\n\n## Requirements\n\n- [You MUST rotate keys](#you-must-rotate-keys)\n\n"
        "### You MUST rotate keys\n\nThey MUST be under a year old.\n\n### Keys MUST NOT be shared\n",
        ["You MUST rotate keys", "Keys MUST NOT be shared"],
    ),
    "sentences": (
        "Logs help. Services must log,\ne.g. To a *file*. Jobs shall not log `pin`s! Some may rest.",
        ["Services must log, e.g. To a file.", "Jobs shall not log pins!"],
    ),
    "capitals outrank small letters": (
        "You must see why. Hosts MUST be patched.\n\nLogs MUST be kept.",
        ["Hosts MUST be patched.", "Logs MUST be kept."],
    ),
    "but not when they are used once": (
        "Keys must be long. You MUST hide them.",
        ["Keys must be long.", "You MUST hide them."],
    ),
    "a list keeps a lead-in that has no colon": (
        "## Rules\n\n**Do**\n\n- Lock up\n\nThese are strictly prohibited.\n\n1. Sharing keys\n",
        [("Do", ["Lock up"]), ("These are strictly prohibited.", ["Sharing keys"])],
    ),
    "a list keeps the end of its sentence": (
        "Staff must not:\n\n- work abroad\n\nunless the board agrees.\n\nAsk the desk.",
        [("Staff must not:", ["work abroad", "unless the board agrees."])],
    ),
    "a sentence keeps what it leans on, and what limits it": (
        "Hello. Some use a phone. In that case they must enrol it. This does not apply at sea. Goodbye.",
        ["Some use a phone. In that case they must enrol it. This does not apply at sea."],
    ),
    "a lead-in to a quotation": ("Staff must not:\n\n> share keys\n\nThanks.", [("Staff must not:", ["share keys"])]),
    "a lead-in to a table": (
        "Acme policy requires that:\n\n| | |\n|---|---|\n| 1 | Disks are encrypted |\n| 2 | Keys change |\n",
        [("Acme policy requires that:", ["1 · Disks are encrypted", "2 · Keys change"])],
    ),
    "versions are no statements": (
        "## Policy\n\n| V | By |\n|---|---|\n| 1.0 | Ana |\n\n## Version control\n\nRemoved: keys must be short.",
        [],
    ),
    "a list of statements needs no binding word": (
        "## 3. Policy Statements\n\n1. Laptops are encrypted.\n2. Screens lock.\n    - After five minutes\n\n"
        "## Contacts\n\n- The desk\n",
        ["Laptops are encrypted.", ("Screens lock.", ["After five minutes"])],
    ),
    "statements under inner headings": (
        "## Policy\n\n### Laptops\n\n- Disks are encrypted.\n\n## Contacts\n\n- The desk\n",
        ["Disks are encrypted."],
    ),
    "lettered paragraphs": (
        "Acme policy requires that:\n\n(a) Backups run daily.\n\n(b) They cover:\n\n- mail\n\n(c) They are tried.\n\n"
        "Ask the desk.",
        [
            (
                "Acme policy requires that:",
                ["(a) Backups run daily.", ("(b) They cover:", ["mail"]), "(c) They are tried."],
            )
        ],
    ),
    "a lead-in keeps its items": (
        "Choose well. Passwords must:\n\n- be long\n- be new\n",
        [("Passwords must:", ["be long", "be new"])],
    ),
    "an item keeps its condition": (
        "If you take cards:\n\n- Tills must be sealed.\n- Ask for help.\n",
        [("If you take cards:", ["Tills must be sealed."])],
    ),
    "a heading that leads in": ("## Suppliers must\n\n- sign the terms\n", ["sign the terms"]),
    "a heading that only announces": ("## What you must do\n\nYou must sign in.", ["You must sign in."]),
    "a table's row is whole": (
        "| Control | Level |\n|---|---|\n| Two factors | MUST |\n| Tokens | MAY |\n",
        ["Control: Two factors · Level: MUST"],
    ),
    "struck words stay marked": (
        "Keys must ~~not~~ be copied.\n\n~~Keys must be gold.~~\n\nKeys ~~must~~ may be old.",
        ["Keys must [struck out: not] be copied."],
    ),
    "words that ask nothing": (
        'The key words MUST and SHALL are to be interpreted as in RFC 2119.\n\nThe word "must" is strong. '
        "Tests are a must. You are not required to sing. "
        "It is a must-have. What must I do?\n\n```\nyou must not read this\n```\n",
        [],
    ),
    "asides": (
        "## Rejected alternatives\n\n### Tapes\n\nTapes must be kept.\n\n## Disks\n\nDisks must be kept.",
        ["Disks must be kept."],
    ),
}


@pytest.mark.parametrize(("markdown", "expected"), CASES.values(), ids=CASES)
def test_requirements_are_quoted_and_each_anchor_is_at_its_words(markdown, expected):
    html, requirements = found_in(markdown)
    assert outline(requirements) == expected
    page = lxml.html.fromstring(f"<div>{html}</div>")
    for one in requirements:
        assert one.text.removeprefix("Control: ").split()[0] in page.get_element_by_id(one.anchor).text_content()


def test_an_authors_anchor_is_never_taken_again():
    html, (one,) = found_in("## bb-requirement-1\n\nYou must knock.")
    assert (one.anchor, one.section) == ("bb-requirement-2", "bb-requirement-1")
    assert html.count('id="bb-requirement-1"') == 1


@pytest.mark.parametrize(
    ("headings", "section"),
    [
        ("## Requirements", ""),
        ("## What you must not do", "What you must not do"),
        ("## Policy\n\n### Prohibited uses\n\n#### Email", "Prohibited uses › Email"),
    ],
)
def test_an_item_keeps_the_headings_that_say_what_it_means(headings, section):
    _, (one,) = found_in(f"{headings}\n\n- Share keys")
    assert (one.text, one.section) == ("Share keys", section)
