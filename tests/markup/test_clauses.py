"""How a body is cut into Clauses: what each stands under, its role, strength, number, id and anchor."""

import re

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bankbook.markup.outline import parse_body
from bankbook.markup.render import render, render_clauses
from bankbook.model.body import Body
from bankbook.model.stored_clauses import StoredClauses
from bankbook.text.clause_numbers import number_of
from bankbook.text.clause_text import listed, section_of
from bankbook.text.strength import strength_of


def clauses_of(markdown):
    return render_clauses(Body(parse_body(markdown).packed_html))


def clause_with(words, markdown):
    (found,) = (one for one in clauses_of(markdown) if words in one.text)
    return found


@pytest.mark.parametrize(
    ("markdown", "section"),
    [
        ("# A\n\n## B\n\n### C\n\n## D\n\nThis one.", "A › D"),
        ("## Keys\n\nNever:\n\n- share one\n- This one", "Keys › Never:"),
        ("Never:\n\n- share one\n\nThis one.", ""),
        ("These are prohibited.\n\n1. This one", "These are prohibited."),
        ("If approved:\n\n- staff may:\n  - This one", "If approved: › staff may:"),
        ("**Don't**\n\nShare keys.\n\nThis one.", "Don't"),
        ("**Don't**\n\nShare keys.\n\n**Do**\n\nThis one.", "Do"),
        ("**Admins**\n\nNever:\n\n- This one", "Admins › Never:"),
        ("Always:\n\nLock up.\n\nNever:\n\nThis one.", "Never:"),
        ("Staff must never do these:\n\nShare keys.\n\nThis one.", "Staff must never do these:"),
        ("Our address is:\n\n1 High Street.\n\nThis one must be locked.", ""),
        ("Staff must not:\n\n> Share keys.\n>\n> This one must.", "Staff must not:"),
        ("Staff must not:\n\n> Share keys.\n\nThis one.", ""),
        ("> [!WARNING]\n> Hot.\n\nThis one.", ""),
        ("<details><summary>For guests</summary>\n\nThis one.\n\n</details>", "For guests"),
        ("Forbidden:\n\n| What | Where |\n|---|---|\n| This one | Home |", "Forbidden:"),
        ("Never run:\n\n```\nThis one\n```", "Never run:"),
        ("1. Never run:\n   ```\n   This one\n   ```", "1. Never run:"),
        ("Staff must not:\n\n- work abroad\n\nunless This one.", "Staff must not:"),
        ("4.1 Keys are long.\n\n4.1.1 This one.", "4.1 Keys are long."),
        ("4.1 Keys are:\n\n4.2 This one.", ""),
        ("Never:\n\n1. Share keys\n\nAsk if in doubt.\n\n2. This one", "Never:"),
        ("Always:\n\n1. Lock up\n\nNever:\n\n2. This one", "Never:"),
        ("May I use my own phone?\n\nThis one.", "May I use my own phone?"),
        ("Staff must not:\n\nOn phones:\n\n- play\n\nOn laptops:\n\n- This one", "Staff must not: › On laptops:"),
        ("Staff must not:\n\nOn phones:\n\n- play\n\nStaff must:\n\n- This one", "Staff must:"),
        ("Prohibited:\n\n**Mail**\n\n- spam\n\n**Network**\n\n- This one", "Prohibited: › Network"),
        ("## A\n\nProhibited:\n\n### B\n\n- spam\n\n### C\n\n- This one", "A › Prohibited: › C"),
        ("## A\n\nProhibited:\n\n### B\n\n- spam\n\n## C\n\n- This one", "C"),
        *(
            (f"Never:\n\n- spam\n\n{between}\n\n- This one", "Never:")
            for between in ("```\nx\n```", "![a](https://a.org/a.png)", "> Note.", "Example: a mail.")
        ),
        ("Never:\n\n> Note.\n\n- This one", "Never:"),
        ("Never do the following.\n\nNot at sea.\n\n- This one", "Never do the following. › Not at sea."),
        ("- Never:\n- spam\n- This one", "Never:"),
        ("- Never:\n  - spam\n- This one", ""),
        ("Do not:\n\n- spam\n\nand always:\n\n- This one", "and always:"),
        ("If it is approved:\n\nData may be copied.\n\nThis one may be shared.", "If it is approved:"),
        ("Never share a password\n\nThis one.", ""),
        ("Data may go.[^a]\n\n## Other\n\n[^a]: This one", "Data may go.[1]"),
        ("| Act | Note |\n|-|-|\n| **Forbidden** | |\n| This one | any |", "Act: Forbidden"),
        (
            f"You may not post lies. {'They hurt. ' * 50}This may include:\n\n- This one",
            "You may not post lies. … This may include:",
        ),
        ("禁止事項：\n\n- This one", "禁止事項："),
        (f"{'Keys matter a lot. ' * 30}Never:\n\n- This one", "… Never:"),
    ],
)
def test_a_clause_has_its_own_headings_and_lead_ins(markdown, section):
    assert section_of(clause_with("This one", markdown)) == section


@pytest.mark.parametrize(
    ("markdown", "aside"),
    [
        ("## Bad example\n\nThis one must.", "example"),
        ("## 3. Example: a key\n\n### Steps\n\n- This one", "example"),
        ("Keys are long, for example:\n\n- This one", "example"),
        ("Example: This one.", "example"),
        ("> [!NOTE] Example\n> This one.", "example"),
        ("## Beispiele\n\nThis one.", "example"),
        ("## Considered Options\n\n- This one", "option"),
        ("## Tapes (rejected)\n\nThis one must.", "option"),
        ("## Revision history\n\nThis one must.", "history"),
        ("~~This one must.~~", "struck_out"),
        ("- [This one](#keys)\n\n## Keys", "contents"),
        ("For example:\n\nA long key.\n\nThis one.", None),
        ("> [!NOTE] Example\n> A key.\n\nThis one.", None),
        ("## Examples\n\nA key.\n\n## Keys\n\nThis one.", None),
        ("Secrets (for example keys and tokens) must always be:\n\n- This one", None),
        ("~~Keys are gold.~~\n\n- This one", None),
        *((f"## {heading}\n\nThis one.", None) for heading in ("Version control", "Password history", "Templates")),
        *((f"## {heading}\n\nThis one.", None) for heading in ("Lead by example", "MUST give examples")),
        ("# Example Corp Security Policy\n\nThis one.", None),
        ("## Decision\n\nDisks.\n\n## Option 2: tapes\n\nThis one must.", "option"),
        ("## Alternatives we considered\n\nThis one must.", "option"),
        ("## Goals\n\n## Proposal\n\n## Alternatives\n\nThis one must.", "option"),
        ("Here is an example of a bad rule.\n\n> This one must.", "example"),
        ("## Decision\n\n### Option 2: tapes\n\nThis one must.", None),
        ("## Rationale\n\n## Alternatives\n\nThis one must.", None),
        ("## Changelog\n\nThis one must have a changelog.", None),
        ("Follow these, as in the example below:\n\n- This one", None),
        ("## Rejected payments\n\nThis one.", None),
    ],
)
def test_only_what_asks_nothing_is_an_aside(markdown, aside):
    clause = clause_with("This one", markdown)
    assert clause.aside == aside
    assert not (aside and strength_of(clause))


@pytest.mark.parametrize(
    ("markdown", "strength"),
    [
        ("Keys SHALL be long.", "must"),
        ("Keys help. They must not be shared.", "must_not"),
        ("Don’t share keys.", "must_not"),
        ("Keys should not be old.", "should"),
        ("Staff may skip it where they are required to stop an outage.", "may"),
        ("You must not:\n\n- share keys", "must_not"),
        ("## Prohibited uses\n\n- Games", "must_not"),
        ("Les clés ne doivent pas être partagées.", "must_not"),
        ("No employee may share a key.", "must_not"),
        ("Staff may, under no circumstances, do it.", "must_not"),
        ("No approval is required.", None),
        ("Effective 1 May 2024.", None),
        ("- Do not use cursors\n  - Instead, use a join", None),
        ("Disks are encrypted.", None),
        ("Keys do not need to be rotated.", None),
        ("Keys ~~must~~ can be old.", None),
        ("What must I do?", None),
        ("Avaimet on salattava.", None),
    ],
)
def test_strength(markdown, strength):
    assert strength_of(clauses_of(markdown)[-1]) == strength


@pytest.mark.parametrize(
    ("markdown", "number"),
    [
        ("4.2 Keys are long.", "4.2"),
        ("## 4. Keys", "4"),
        ("## Article 7", "7"),
        ("## 4 Keys\n\n1. Long\n2. New", "4.2"),
        ("4.2 Keys are:\n\n(a) long\n\n(b) new", "4.2(b)"),
        ("**AC-1:** Keys are long.", "AC-1"),
        ("| No. | Rule |\n|---|---|\n| 12 | Keys are long |", "12"),
        ("| Days | Data |\n|---|---|\n| 30 | Logs |", ""),
        ("## IV. Keys", "IV"),
        ("4.3 iOS devices are locked.", "4.3"),
        ("4.1(a) Keys are long.", "4.1(a)"),
        ("Requirement 3: Keys are long.", "3"),
        ("2.2 Keys are:\n\n- (a) long\n- (b) new", "2.2(b)"),
        ("1.1 Disks are encrypted.\n**1.2** Disks are wiped.", "1.2"),
        ("## 30 Day Retention", ""),
        ("1.000 Euro sind das Limit.", ""),
        ("1.5 times the pay is due.", ""),
        ("2.5 GB is the limit.", ""),
        ("## Keys\n\n- Long", ""),
    ],
)
def test_the_authors_own_number(markdown, number):
    assert number_of(clauses_of(markdown)[-1]) == number


KEYS = "## Keys\n\n1. Keys must be the owner's own.\n2. Keys are long.\n"


@pytest.mark.parametrize(
    "edited",
    [
        "## Keys\n\n1. Keys must be\n   the owner's own.\n",
        "## Keys\n\n1. *Keys* **MUST** be the [owner’s](https://a.org) `own`.\n",
        "## Keys\n\n1. Keys are long.\n2. Keys must be the owner's own; and\n3. New.\n",
        "## Other\n\nKeys must be the owner's own.[^a]\n\n[^a]: Note",
        "7.3 Keys must be the owner's own.",
    ],
)
def test_an_id_outlasts_wrapping_emphasis_renumbering_and_a_move(edited):
    assert clause_with("own", edited).id == clause_with("own", KEYS).id


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Keys must be long.", "Keys must not be long."),
        ("Keys must not be old.", "Keys must ~~not~~ be old."),
        ("Keep it 1.5 years.", "Keep it 15 years."),
        ("Use TLS > 1.2.", "Use TLS < 1.2."),
        ("1.5 times the pay is due.", "2.5 times the pay is due."),
        ("Read `argv[1]`.", "Read `argv[2]`."),
        ("Test databases are:\n\n- open", "Live databases are:\n\n- open"),
        ("AES-128: Use it.", "AES-256: Use it."),
        ("| Days | Data |\n|---|---|\n| 30 | Logs |", "| Days | Data |\n|---|---|\n| 90 | Logs |"),
    ],
)
def test_an_id_changes_with_the_words(old, new):
    assert clauses_of(old)[-1].id != clauses_of(new)[-1].id


def test_the_recipe_of_an_id_is_fixed():
    assert clauses_of("Keys are long.")[0].id == "c-f168ff0773"


def test_the_same_words_keep_their_own_ids_when_their_sections_change_places():
    staff, guests = "## Staff\n\nUse MFA.\n\n", "## Guests\n\nUse MFA.\n\nUse MFA.\n\n"
    before, after = ({one.id: section_of(one) for one in clauses_of(text)} for text in (staff + guests, guests + staff))
    assert before == after and len(before) == 5


@pytest.mark.parametrize(
    "table",
    [
        "| | |\n|-|-|\n| **Do** | **Don't** |\n| Bind | Concatenate |",
        "<table><tr><td><b>Do</b><td><b>Don't</b><tr><td>Bind<td>Concatenate</table>",
    ],
)
def test_a_first_row_in_bold_names_the_columns(table):
    assert [one.text for one in clauses_of(table)] == ["Do: Bind; Don't: Concatenate"]


def test_a_heading_is_listed_if_it_states_a_duty_or_heads_nothing():
    clauses = listed(clauses_of("## Keys\n\n### You MUST rotate them\n\nYearly.\n\n### Write in English\n"))
    assert [one.text for one in clauses] == ["You MUST rotate them", "Yearly.", "Write in English"]


PIECES = (
    "## W\n",
    "### 4.1 W\n",
    "W:\n",
    "**W**\n",
    "W. W.\n",
    "- W\n  - W\n\n    W\n",
    "1. W\n   ```\n   W\n   ```\n",
    "> W\n>\n> - W\n",
    "| W | W |\n|---|---|\n| W | W |\n",
    "<table><caption>W</caption><tr id=own><td>W<ul><li>W</ul></table>\n",
    "<dl><dt>W<dd>W</dl>\n",
    "<details><summary>W</summary>W<p>W</p>W</details>\n",
    "<span>W</span>\n",
    "| W | W |\n|---|---|\n| W | |\n",
    "1.1 W is.\n1.2 W\n",
    "Same.\n",
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8))
def test_every_word_is_in_a_clause_that_has_one_anchor_and_is_stored_whole(pieces):
    numbers = iter(range(1_000))
    markdown = re.sub("W", lambda _: f"Word{next(numbers)}x", "\n".join(pieces))
    html, _, clauses = render(Body(parse_body(markdown).packed_html))
    assert set(re.findall(r"Word\d+x", markdown)) == set(re.findall(r"Word\d+x", " ".join(one.text for one in clauses)))
    page = lxml.html.fromstring(f"<div>{html}</div>")
    for clause in clauses:
        (anchor,) = page.xpath("//*[@id=$id]", id=clause.id)
        around = anchor.getparent() if anchor.tag == "span" else anchor
        around = around.getparent() if around.tag == "td" else around
        assert re.findall(r"Word\d+x|Same", clause.text)[-1] in around.text_content()
    stored = StoredClauses.of({"a": clauses})["a"]
    assert (stored, list(map(section_of, stored))) == (clauses, list(map(section_of, clauses)))
