"""The work on one file grows in step with its size. It is counted in lines of our own code that run, and not timed."""

import sys

import pytest

from bankbook.markup.render import render
from bankbook.model.body import Body
from bankbook.sources.adr.adr_file import AdrFile, parse_adr
from bankbook.sources.adr.words.vocabulary import Vocabulary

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
