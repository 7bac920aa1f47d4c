import pytest

from support.banks import Bank, id_of, write
from support.running import needs_symlinks

OLD, NEW = id_of("old"), id_of("new")
SUPERSEDED = {"status": "superseded", "superseded_by": NEW}
SUPERSEDES = {"supersedes": f"[{OLD}]"}
PNG = b"\x89PNG\r\n\x1a\n"


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        (SUPERSEDED, SUPERSEDES, []),
        ({}, SUPERSEDES | {"status": "proposed"}, []),
        (SUPERSEDED | {"applies_to": "[team:a]"}, SUPERSEDES, []),
        ({}, SUPERSEDES, ["supersession-incomplete"]),
        (SUPERSEDED, {}, ["supersession-incomplete"]),
        ({"superseded_by": NEW}, SUPERSEDES, ["supersession-status"]),
        ({}, {"supersedes": "[0123456789]"}, ["supersession-missing-target"]),
        (SUPERSEDED | {"applies_to": "[team:a]"}, SUPERSEDES | {"applies_to": "[team:b]"}, ["supersession-facets"]),
        (
            SUPERSEDED | {"supersedes": f"[{NEW}]"},
            SUPERSEDES | {"status": "superseded", "superseded_by": OLD},
            ["supersession-cycle"],
        ),
        ({}, {"id": OLD}, ["unique-id"]),
        ({}, {"id": OLD.upper()}, ["unique-id"]),
    ],
)
def test_two_records(bank, old, new, rules):
    bank.add("old", **old)
    bank.add("new", **new)
    assert bank.findings() == [("error", rule) for rule in rules]


@pytest.mark.parametrize(
    ("status", "severities"), [("accepted", ["error"]), ("proposed", ["warning"]), ("rejected", [])]
)
@pytest.mark.parametrize("target", ["choice", "nobody"])
def test_an_exception_must_name_a_rule(bank, status, severities, target):
    bank.add("choice")
    bank.exception("relief", target, status=status)
    assert bank.findings() == [(severity, "exception-link") for severity in severities]


def test_a_decision_needs_its_sections_outside_code():
    bank = Bank(".", config="heading_aliases: {Consequences: [Suites]}\n")
    bank.add("a", body="# Context and Problem Statement\n\n## **Decision Outcome**\n\n### Suites\n")
    assert bank.findings() == []
    bank.add("a", body="## Context\n\n```\n## Decision\n```\n\n## Consequences\n")
    assert bank.findings() == [("warning", "body-sections")]


def test_one_services_own_business(bank):
    bank.add("a", applies_to="[service:orders]")
    assert bank.findings() == [("warning", "bright-line")]
    bank.add("rule", "PolicyRule")
    bank.add("a", applies_to="[service:orders]", related=f"[follows::{id_of('rule')}]")
    assert bank.findings() == []


def test_a_broken_link_has_its_line_in_the_file_even_below_a_private_span(bank):
    bank.add("a", "Context", "<private>\n1\n2\n</private>\n\n[gone](gone.md)")
    assert [(one.rule, one.line) for one in bank.load().findings] == [("broken-link", 15)]


@pytest.mark.parametrize(
    "svg",
    [
        "<script>a()</script>",
        "<g onload='a()'/>",
        "<a href='java&#10;script:a()'/>",
        "<set attributeName='href' to='javascript:a()'/>",
        "<foreignObject><iframe xmlns='http://www.w3.org/1999/xhtml' srcdoc='x'/></foreignObject>",
        "<use href='data:image/svg+xml,x'/>",
        "<g>",
    ],
)
def test_an_svg_with_script_is_not_copied(bank, svg):
    write("_memory/context/a.svg", f"<svg xmlns='http://www.w3.org/2000/svg'>{svg}</svg>")
    bank.add("a", "Context", "![](a.svg)")
    assert (bank.load().assets, bank.findings()) == ({}, [("warning", "broken-link")])


@needs_symlinks
def test_only_real_images_and_pdfs_inside_the_repository_are_copied():
    bank = Bank("bank")
    folder = bank.root / "_memory/context"
    write("outside.png", PNG)
    for name, data in {
        "a.png": PNG,
        "b.pdf": b"%PDF-1.7",
        "c.svg": "<svg><g/></svg>",
        "fake.png": "KEY=1",
        "d.env": "KEY=1",
    }.items():
        write(folder / name, data)
    write(folder / "entity.svg", "<!DOCTYPE svg [<!ENTITY a '<script/>'>]><svg>&a;</svg>")
    (bank.root / "link.png").symlink_to(folder / "a.png")
    (bank.root / "linked").symlink_to(bank.root.parent)
    names = [
        "a.png",
        "b.pdf",
        "c.svg",
        "fake.png",
        "d.env",
        "entity.svg",
        "../../../outside.png",
        "/link.png",
        "/linked/outside.png",
    ]
    bank.add("a", "Context", "\n".join(f"[x]({name})" for name in names))
    assert sorted(path.name for path in bank.load().assets) == ["a.png", "b.pdf", "c.svg"]
    assert bank.findings() == [("warning", "broken-link")] * 5


@pytest.mark.parametrize(
    "keys",
    [
        {"applies_to": "[<private>service:a</private>]"},
        {"applies_to": "[team:a, <private>service:a</private>]"},
        {"effective_to": "<private>2026-01-01</private>"},
        {"applies_to": '[""]'},
        {"applies_to": "\n  -"},
    ],
)
def test_a_bound_that_comes_out_empty_never_widens_a_record(bank, keys):
    bank.add("a", "PolicyRule", **keys)
    assert [severity for severity, _ in bank.findings()] == ["error"]


def test_a_facet_in_another_case_than_its_repos(bank):
    for name in "ab":
        bank.add(name, applies_to="[domain:Commerce]")
    bank.add("c", applies_to="[domain:commerce, team:Web]")
    assert [(one.file[-4:], one.rule) for one in bank.load().findings] == [
        ("a.md", "facet-case"),
        ("b.md", "facet-case"),
    ]


def test_what_the_scrubber_changes_is_reported_with_its_line(bank):
    bank.add("a", "Context", "Write `<private>x</private>`.\n\nSee /Users/ana/x.", summary="In /Users/ana/y")
    assert [(one.line, one.rule) for one in bank.load().findings] == [
        (8, "home-folder"),
        (11, "private-span"),
        (13, "home-folder"),
    ]


def test_a_link_to_a_heading_that_is_not_there(bank):
    bank.add("b", "Context", '## Déjà vu?\n\n## Déjà vu?\n\n<a name="Own"></a>')
    sound = "[a](#here) [a](#top) [a](b.md#déjà-vu-1) [a](b.md#Own) [a](b.md#L3) a[^1]"
    bank.add("a", "Context", f"## Here\n\n{sound}\n\n[a](#nope)\n\n[a](b.md#here)\n\n[^1]: Note.")
    assert [(one.line, one.message.partition(":")[0]) for one in bank.load().findings] == [
        (14, "#nope"),
        (16, "b.md#here"),
    ]


def test_a_pdfs_page_number_is_kept(bank):
    write("_memory/context/a.pdf", b"%PDF-1.4")
    bank.add("a", "Context", "[a](a.pdf#page=2)")
    assert [target.anchor for _, target in bank.load().bodies[id_of("a")].targets] == ["page=2"]
