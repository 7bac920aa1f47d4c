"""Doubt never resolves towards binding."""

import re
from pathlib import Path

import pytest

from bankbook.sources.adr import header
from bankbook.sources.adr.adr_file import AdrFile, parse_adr
from bankbook.sources.adr.vocabulary import Vocabulary
from support.agent import Agent
from support.banks import configure, write
from support.running import REPO, build, files_holding, run, run_json

DECISION = "## Context\n\nOrders come in bursts.\n\n## Decision\n\nWe use a queue.\n"
PLACES = {
    "opening": f"---\nstatus: accepted\n---\n# Use a queue\n\n> {{}}\n\n{DECISION}",
    "under the labels": f"# Use a queue\n\n- Status: accepted\n- Date: 2020-01-06\n\n{{}}\n\n{DECISION}",
    "status": f"# Use a queue\n\n## Status\n\nAccepted\n\n{{}}\n\n{DECISION}",
    "update": f"# Use a queue\n\nStatus: accepted\n\n{DECISION}\n## Update (2025)\n\n{{}}\n",
    "links": f"# Use a queue\n\nStatus: accepted\n\n{DECISION}\n## Links\n\n- {{}}\n",
}
_, *SECTIONS = re.split(r"(?m)^\[([a-z ]+)\]\n", (REPO / "tests/data/adr/vetoes.txt").read_text(encoding="utf-8"))
CASES = [
    (line, status)
    for status, lines in zip(SECTIONS[::2], SECTIONS[1::2], strict=True)
    for line in lines.split("\n")
    if line
]


def parsed(text):
    return parse_adr(AdrFile(text.encode(), "0007-use-a-queue.md", "adr", Vocabulary()))


@pytest.mark.parametrize(("line", "status"), CASES)
def test_a_line_in_each_place(line, status):
    found = {place: parsed(form.format(line)).record.status for place, form in PLACES.items()}
    allowed = {None, "deprecated", "rejected", "superseded"} if status == "not accepted" else {status}
    assert {place: one for place, one in found.items() if one not in allowed} == {}


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ("superseded-by: [TEP-0031]", "superseded"),
        ("supersededBy:\n  - the handbook", "superseded"),
        ("replaced_by: scs-0002-v2.md", "superseded"),
        ("note: Replaced by the handbook", "superseded"),
        ("deprecated_at: 2024-05-01", None),
        ("archived: true", None),
        ("moved_to: handbook/db.md", None),
        ("links: [{type: superseded-by, target: RFC-12}]", "superseded"),
        ("active: false", None),
        ("lifecycle: retired", None),
        ("tags: [queues, deprecated]", None),
        ("metadata:\n  withdrawn: 2024-05-01", None),
        ("superseded-by: []\nreplaced_by: ~\ndeprecated: false\nobsoleted-by: N/A", "accepted"),
        ("replaces: [TEP-0001]\nsee-also: [TEP-0002 (deprecated)]\ntags: [legacy, deprecation]", "accepted"),
    ],
)
def test_front_matter(keys, status):
    assert parsed(f"---\nstatus: implemented\n{keys}\n---\n# Use a queue\n\n{DECISION}").record.status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("| | |\n|---|---|\n| Date | 2020-01-06 |\n| Superseded by | POL-18 |", "superseded"),
        ("| | |\n|---|---|\n| Retired | 2024-05-01 |", None),
        ("## Superseded by\n\nThe handbook", "superseded"),
        ("## Superseded by\n\nN/A", "accepted"),
        ("> Status legend: Proposed, Accepted, Deprecated, Superseded", "accepted"),
        ("```{warning}\nThis ADR is superseded by RFC-12.\n```", "superseded"),
        ("<details><summary>Deprecated</summary>", None),
        (f"{DECISION}\n---\n\n_This ADR was retired in 2025._", None),
        (f"{DECISION}\n### Revision history\n\n- v2: marked obsolete", None),
        (f"{DECISION}\n## Notes\n\nWe considered gRPC. This was rejected.\n\n- Deprecated: `poll()`", "accepted"),
        ("## Status\n\nSuperseded", "superseded"),
        ("## Changelog\n\n- 2024-06-01: Superseded by the handbook", "superseded"),
        ("## Notes\n\n> **Status: Superseded (2026).**", "superseded"),
        (f"{DECISION}\n## Links\n\nReplaced by:\n\n- the handbook", "superseded"),
        (f"{DECISION}\n## Update 2024: superseded by the handbook", "superseded"),
        (f"{DECISION}\n## History\n\n| Date | By | Change |\n|---|---|---|\n| 2024-05-01 | Ana | Retired |", None),
        (f"{DECISION}\n## Related\n\n| ADR | Status |\n|---|---|\n| ADR-3 | Superseded |", "accepted"),
        (f"{DECISION}\n**Update 2024:** the queue is no longer used.", None),
        (f"{DECISION}\nThis decision was reversed in 2024.", None),
        (
            f"{DECISION}\n## Options\n\n### A bus\n\nRejected. This approach was abandoned.\n\nStatus: rejected",
            "accepted",
        ),
        ("The first drawing is\nsuperseded by the second.", "accepted"),
        (
            "## Status\n\nAccepted\n\nThe table was redrawn, and its first form is\nsuperseded for batch jobs.",
            "accepted",
        ),
        ("## Status\n\nAccepted\nsuperseded by the handbook", "superseded"),
        ("## Status\n\n- 2020-01-06: Rejected\n- 2021-01-04: Accepted", "accepted"),
    ],
)
def test_other_layouts(text, status):
    assert parsed(f"---\nstatus: accepted\n---\n# Use a queue\n\n{text}\n").record.status == status


def test_a_veto_gives_its_line_and_its_words():
    adr = parsed(f"# T\n\nStatus: accepted\n\n{DECISION}\n## Update\n\nWe *no longer* do this.")
    assert adr.record.status_text == "accepted; We no longer do this."
    assert [(one.line, one.rule) for one in adr.problems] == [(15, "adr-status")]


def adr(name, status="Accepted", more=""):
    return write(f"adr/{name}", f"# {Path(name).stem}\n\n## Status\n\n{status}\n\n{DECISION}\n{more}")


def headers():
    """By path, from a built site."""
    site = build(*([] if Path("mkdocs.yml").exists() else ["adr"]))
    return {header["path"]: header for header in run_json("query", "--all", "--site", site)}


def test_a_default_status_is_vetoed_too_and_a_named_one_is_not():
    for name in ("1-a.md", "2-b.md"):
        write(f"adr/{name}", f"# T\n\n> Do not follow this.\n\n{DECISION}")
    configure(sources=[{"path": "adr", "default_status": "accepted", "statuses": {"2-b.md": "accepted"}}])
    assert {path: one["status"] for path, one in headers().items()} == {"1-a.md": None, "2-b.md": "accepted"}


def test_the_settings_can_overrule_a_veto():
    adr("1-a.md", more="## Update\n\nDo not use.")
    configure(sources=[{"path": "adr", "statuses": {"1-a.md": "accepted"}}])
    assert run_json("query", "--site", build("--strict"))[0]["standing"] == "in_force"


@pytest.mark.parametrize("keys", ["status: accepted\nnote: Retired, see {}", "status: Partly superseded by {}"])
def test_the_quoted_words_give_no_withheld_title_away(keys):
    write("adr/1-a.md", f"---\n{keys.format('[Zebra](2-b.md)')}\n---\n# A\n\n{DECISION}")
    write("adr/2-b.md", "# Zebra\n\nStatus: accepted")
    configure(sources=["adr"], withhold=["2-b.md"])
    assert files_holding("zebra", build()) == []


SUCCESSOR = "# New\n\n## Status\n\nAccepted\n\nSupersedes [1](0001-old.md)\n\n## Decision\n\n"
UNREADABLE = {
    "a long line": SUCCESSOR + "x" * 60_000,
    "a large file": SUCCESSOR + "words\n" * 1_000_000,
    "binary data": SUCCESSOR + "\0",
    "cut-off UTF-16": SUCCESSOR.encode("utf-16")[:-1],
    "long front matter": "---\nstatus: accepted\nsupersedes:\n  - ADR-1\nnote: |\n"
    + "  words\n" * 10_000
    + "---\n# New",
    "a merge conflict": SUCCESSOR + "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n",
    "an open span": "# New\n\nStatus: accepted\n\n<private>x\n\n## Links\n\n- Supersedes ADR-1",
    "an unclear status": SUCCESSOR.replace("Accepted", "Accepted in principle"),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_a_successor_that_cant_be_read_brings_nothing_back(cause):
    adr("0001-old.md")
    adr("0002-other.md")
    write("adr/0003-new.md", UNREADABLE[cause])
    found = headers()
    assert (found["0001-old.md"]["standing"], found["0002-other.md"]["standing"]) == ("unknown", "in_force")


def test_a_successor_in_another_markup_brings_nothing_back():
    adr("0001-old.md")
    write("adr/0002-new.rst", "New\n===\n\n:Status: Accepted\n:Supersedes: ADR-1\n")
    assert headers()["0001-old.md"]["standing"] == "unknown"


def test_a_file_that_cant_be_opened_may_supersede_any_before_it():
    adr("0001-old.md")
    Path("adr/0002-gone.md").symlink_to("nowhere")
    adr("0003-later.md")
    assert {path: one["standing"] for path, one in headers().items()} == {
        "0001-old.md": "unknown",
        "0003-later.md": "in_force",
    }


def test_an_unexpected_failure_in_one_adr_is_a_warning(monkeypatch):
    def summary_of(layout, words):
        return 1 / (layout.titles[0].heading != "New") and "Words."

    monkeypatch.setattr(header, "summary_of", summary_of)
    adr("0001-old.md")
    write("adr/0002-new.md", SUCCESSOR)
    assert "adr/0002-new.md:1: warning adr-failure" in run("build", "adr").stderr
    assert headers()["0001-old.md"]["standing"] == "unknown"


@pytest.mark.parametrize(
    ("link", "successor"),
    [
        ("[ADR 7. Deploy at once](0007-deploy-at-once.html)", "0008-deploy-at-once.md"),
        ("[ADR 7](0007-use-a-bus.md)", None),
        ("[ADR 7: Use a bus](0007.md)", None),
        ("ADR-7-use-a-bus", None),
        ("POL-7", None),
        ("[ADR 7](0007-fonts.md)", "0007-font-choice.md"),
        ("[ADR 7](/adr/0007)", "0007-font-choice.md"),
    ],
)
def test_a_stale_link_is_followed_only_where_its_words_agree(link, successor):
    adr("0003-old.md", f"Superseded by {link}")
    adr("0007-font-choice.md")
    adr("0008-deploy-at-once.md")
    found = headers()
    assert found["0003-old.md"]["successors"] == ([found[successor]["id"]] if successor else [])


def test_a_folders_own_series_names_its_records():
    write("adr/0012-old.md", "---\nstatus: implemented\n---\n# PRP-0012: Old")
    write("adr/0031-new.md", "---\nstatus: implemented\nreplaces: [PRP-0012, RFC-40]\n---\n# PRP-0031: New")
    adr("0040-other.md")
    found = headers()
    assert (found["0012-old.md"]["successors"], found["0040-other.md"]["status"]) == (
        [found["0031-new.md"]["id"]],
        "accepted",
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Superseded by ADR-2 (reads) and ADR-3 (writes)", "Accepted"),
        ("Superseded by:\n\n- [2](0002-reads.md)\n- [3](0003-writes.md)", "Accepted"),
        ("Accepted", "Accepted\n\nSupersedes ADR-1"),
    ],
)
def test_an_adr_replaced_by_two_names_both(old, new):
    adr("0001-old.md", old)
    adr("0002-reads.md", new)
    adr("0003-writes.md", new)
    older, *newer = headers().values()
    ids = [one["id"] for one in newer]
    assert (older["status"], older["successors"], older["superseded_by"]) == ("superseded", ids, ids[1])
    banner = Path("site", older["url"], "index.html").read_text().partition("data-bb-banner")[2].partition("</div>")[0]
    warning = run("show", older["id"], "--site", "site").stdout.partition("\n")[0]
    assert all(one in banner and one in warning for one in ids)
    assert Agent("site").call("query", status="superseded")["records"][0]["successors"] == ids
    assert Agent("site").ids("timeline", id=older["id"]) == [older["id"], *ids]
    assert Agent("site").ids("timeline", id=ids[0]) == [older["id"], ids[0]]


def test_a_loop_beside_a_second_successor_ends():
    adr("1-a.md", "Superseded by ADR-2 and ADR-3")
    adr("2-b.md", "Superseded by ADR-1")
    adr("3-c.md")
    assert [one["standing"] for one in headers().values()] == ["retired", "retired", "in_force"]
