"""Doubt never resolves towards binding, in a whole folder. The cases for a single file are in tests/data/adr/."""

from pathlib import Path

import pytest

from bankbook.sources.adr.header import reader as header
from bankbook.sources.adr.header.veto.doubts import speaks_against_a_policy
from bankbook.sources.adr.words.vocabulary import Vocabulary
from support.agent import Agent
from support.banks import configure, write
from support.running import build, files_holding, needs_symlinks, program, run, run_json

DECISION = "## Context\n\nOrders come in bursts.\n\n## Decision\n\nWe use a queue.\n"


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


def test_a_word_of_ending_that_the_settings_call_proposed_still_casts_doubt():
    adr("1-a.md", more="## Update\n\nThis ADR is on hold.")
    configure(sources=["adr"], status_words={"proposed": ["on hold"]})
    assert headers()["1-a.md"]["standing"] == "unknown"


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
    write("adr/0002-new.org", "* New\n\nStatus: Accepted\nSupersedes: ADR-1\n")
    assert headers()["0001-old.md"]["standing"] == "unknown"


@needs_symlinks
def test_a_file_that_cant_be_opened_may_supersede_any_before_it():
    adr("0001-old.md")
    Path("adr/0002-gone.md").symlink_to("nowhere")
    adr("0003-later.md")
    assert {path: one["standing"] for path, one in headers().items()} == {
        "0001-old.md": "unknown",
        "0003-later.md": "in_force",
    }


def test_an_unexpected_failure_in_one_adr_is_a_warning(monkeypatch):
    def summary_of(layout):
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


def test_a_stale_link_into_a_series_retires_no_other_of_that_series():
    adr("pol-1.md")
    adr("pol-2.md", "Accepted\n\nSupersedes [POL-9](pol-9.md)")
    assert headers()["pol-1.md"]["standing"] == "in_force"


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
    banner = Path("site", older["url"], "index.html").read_text().partition("bb-banner")[2].partition("</div>")[0]
    warning = run("show", older["id"], "--site", "site").stdout.partition("\n")[0]
    assert all(one in banner and one in warning for one in ids)
    assert Agent("site").call("query", status="superseded")["records"][0]["successors"] == ids
    assert Agent("site").ids("timeline", id=older["id"]) == [older["id"], *ids]
    assert Agent("site").ids("timeline", id=ids[0]) == [older["id"], ids[0]]


def test_every_answer_follows_each_branch_of_a_split_to_its_end():
    adr("4-broker.md", "Superseded by ADR-5 and ADR-6")
    for old, new in ((5, 7), (6, 8)):
        adr(f"{old}-between.md", f"Superseded by ADR-{new}")
        adr(f"{new}-last.md")
    by_number = {int(one["number"]): one["id"] for one in headers().values()}
    first, ends, agent = by_number[4], [by_number[7], by_number[8]], Agent("site")
    texts = (
        run("show", first, "--site", "site").stdout.partition("\n")[0],
        agent.call("fetch", id=first)["text"].partition("\n")[0],
        " ".join(agent.call("query", text="ADR 4")["notes"]),
    )
    assert [[end in text for end in ends] for text in texts] == [[True, True]] * 3
    assert agent.ids("timeline", id=first) == [by_number[number] for number in range(4, 9)]
    assert agent.ids("timeline", id=first, depth=1)[-2:] == ends
    (tried,) = [one for one in agent.call("applies", task="undo ADR 4")["already_tried"] if one["id"] == first]
    assert [*tried["also_replaced_by"], tried["replaced_by"]] == ends


def test_a_loop_beside_a_second_successor_ends():
    adr("1-a.md", "Superseded by ADR-2 and ADR-3")
    adr("2-b.md", "Superseded by ADR-1")
    adr("3-c.md")
    assert [one["standing"] for one in headers().values()] == ["retired", "retired", "in_force"]


@pytest.mark.parametrize("claim", ["Supersedes RFC 2616", "Obsoletes RFC 2616", "Replaces PEP 8"])
def test_replacing_a_public_document_is_no_warning(claim):
    adr("0001-http.md", f"Accepted\n\n{claim}")
    assert run_json("query", "--site", build("adr", "--strict"))[0]["standing"] == "in_force"


def test_a_name_that_two_files_of_the_folder_have_is_still_a_warning():
    for name in ("rfc-1-a.md", "rfc-1-b.md"):
        adr(name)
    adr("rfc-2-c.md", "Accepted\n\nSupersedes RFC 1")
    assert "supersession-missing-target" in run("build", "adr").stderr


def test_a_proposal_without_a_number_or_a_status_is_kept():
    adr("0001-a.md")
    write("adr/queues.md", "# Queues\n\n## Goals\n\nSpeed.\n\n## Proposal\n\nA queue.")
    write("adr/team.md", "# Team\n\n## Goals\n\nSpeed.")
    assert list(headers()) == ["0001-a.md", "queues.md"]


def test_a_banner_in_restructuredtext_is_a_veto():
    program("pandoc")
    for name, banner in {"1-a": "", "2-b": ".. superseded:: 600", "3-c": ".. withdrawn::"}.items():
        write(f"adr/{name}.rst", f"Queues\n======\n\n:Status: Final\n\n{banner}\n\nContext\n-------\n\nWords.\n")
    assert {path: one["status"] for path, one in headers().items()} == {
        "1-a.rst": "accepted",
        "2-b.rst": "superseded",
        "3-c.rst": None,
    }


@pytest.mark.parametrize("status", ["Superseded (see ADR-9)", "Obsoleted by ADR-9", "Superseded by RFC 9110"])
def test_a_loosely_named_successor_may_be_missing(status):
    adr("0001-a.md", status)
    assert run_json("query", "--all", "--site", build("adr", "--strict"))[0]["standing"] == "retired"


def test_a_table_of_contents_may_list_what_moved_into_the_header():
    write(
        "adr/0001-a.md", f"# Queues\n\n- [Queues](#queues)\n- [Status](#status)\n\n## Status\n\nAccepted\n\n{DECISION}"
    )
    assert run_json("query", "--site", build("adr", "--strict"))[0]["standing"] == "in_force"


@pytest.mark.parametrize(
    ("footer", "counts"),
    [
        ("Printed copies are obsolete", False),
        ("Obsolete when printed", False),
        ("Retired Assets Policy Status: Approved", False),
        ("Retired Assets Policy v0.3 DRAFT Page 2", True),
        ("Status: In review", True),
        ("SUPERSEDED", True),
        ("This document is withdrawn", True),
    ],
)
def test_a_policys_footer_counts_only_where_it_speaks_of_the_policy(footer, counts):
    assert speaks_against_a_policy(footer, "Retired Assets Policy", Vocabulary()) is counts
