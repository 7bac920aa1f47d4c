"""Work grows in step with its input. It is counted, in calls or in lines of our own code that run, and not timed."""

import sys
from unittest.mock import Mock

import pytest

from bankbook.corpus.history import moves
from bankbook.markup.render import render
from bankbook.model.body import Body
from bankbook.sources.adr import supersession
from bankbook.sources.adr.adr_file import AdrFile, parse_adr
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.text import globs
from support.banks import DAY, configure, write
from support.running import commit, run

TABLE = "| Field | Value |\n|---|---|\n"
SHAPES = {
    "links among private spans": ("## Decision\n\n", "<private>\nx\n</private> [a](b.md)\n\n"),
    "status rows": (TABLE, "| Status | Accepted |\n"),
    "labelled rows": (f"{TABLE}| Status | Accepted |\n", "| Deciders | Person {n} |\n"),
    "history rows": ("## Status\n\n| Date | Status |\n|---|---|\n", "| 2024-01-05 | Accepted |\n"),
    "labels under Status": ("## Status\n\nAccepted\n\n", "Supersedes:\n\nADR-{n}\n\n"),
    "a policy's tables of versions": ("Type: Policy\n\n", "| Version | Change |\n|-|-|\n| 1.{n} | New |\n\n"),
    "a policy's status lines": ("Type: Policy\n\n", "## Cipher {n}\n\nStatus: Retired\n\n"),
    "equal Clauses": ("## Decision\n\nNever:\n\n", "1. do it\n\nAsk.\n\n"),
    "footnotes in a chain": ("Words[^0].\n\n", "[^{n}]: See[^{next}].\n\n"),
}


def steps_to_read(opening, repeated, count):
    text = "# Use a queue\n\n" + opening + "".join(repeated.format(n=n, next=n + 1) for n in range(count))
    steps = 0

    def count_a_step(frame, event, argument):
        nonlocal steps
        steps += 1
        return count_a_step if frame.f_globals.get("__name__", "").startswith("bankbook") else None

    before = sys.gettrace()
    sys.settrace(count_a_step)
    try:
        parsed = parse_adr(AdrFile(text.encode(), "0001-use-a-queue.md", "adr", Vocabulary()))
        render(Body(parsed.body.packed_html))
    finally:
        sys.settrace(before)
    assert parsed.record
    return steps


@pytest.mark.parametrize("shape", SHAPES)
def test_each_further_repeat_takes_as_many_steps_as_the_last(shape):
    steps_to_read(*SHAPES[shape], 100)  # to compile the patterns that it needs
    few, more, most = (steps_to_read(*SHAPES[shape], count) for count in (100, 130, 160))
    # A binary search takes a little of the margin. One step for each pair of repeats would take over 1%.
    assert most - more < 1.005 * (more - few)


@pytest.mark.parametrize("series", ["adr", "eip"])
@pytest.mark.parametrize("link", ["./{series}-1.md", "{series}.md"])
def test_a_commit_links_only_the_records_that_a_supersession_could_touch(series, link, monkeypatch):
    write(f"docs/{series}-2.md", f"# New\n\nStatus: accepted\n\nSupersedes [the old]({link.format(series=series)})\n")
    for number in (1, *range(3, 9)):
        write(f"docs/{series}-{number}.md", f"# Choice {number}\n\nStatus: accepted\n")
        commit()
    configure(sources=["docs"])
    sizes, link_all = [], supersession.link_supersessions

    def counting(entries, *others):
        sizes.append(len(entries))
        return link_all(entries, *others)

    monkeypatch.setattr(supersession, "link_supersessions", counting)
    run("query", "--at", DAY)
    today, *past = sizes
    assert today == 8
    assert 0 < max(past) <= 2


def test_git_goes_through_all_the_commits_once(monkeypatch):
    write("docs/0001-a.md", "# A\n\nStatus: accepted\n")
    configure(sources=["docs"])
    commit()
    walks = Mock(wraps=moves.commits_touching)
    monkeypatch.setattr(moves, "commits_touching", walks)
    run("query", "--at", DAY)
    assert walks.call_count == 1


def test_a_glob_that_many_records_have_is_tried_on_each_file_once(monkeypatch):
    matches = Mock(side_effect=lambda path: path.endswith(".py"))
    monkeypatch.setattr(globs, "matcher", lambda *_, **__: matches)
    files = ["counted/a.py", "counted/b.ts"]
    for _ in range(3):
        assert list(globs.Globs.of(["counted/*.py"], None).matching(files)) == ["counted/a.py"]
    assert matches.call_count == len(files)
