"""Reduces a statement's entries to one verdict, and an ADR's statements to one ruling."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from bankbook.markup.markdown import plain
from bankbook.model.finding import Problem
from bankbook.model.record import Status
from bankbook.sources.adr.header.layout import Statement
from bankbook.sources.adr.header.read.clauses import without_links
from bankbook.sources.adr.header.read.status import read_history, speaks_of_status
from bankbook.sources.adr.header.read.status_rules import ENDED, NAMES_SUCCESSOR, StatusEntry, StatusHistory
from bankbook.sources.adr.header.sections import FRONT_MATTER
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.text.words import shorten


class Verdict(NamedTuple):
    """The status that one statement gives, or None if it is unknown, and its dates."""

    status: Status | None
    day: dt.date | None = None
    is_plain: bool = False  # the statement says nothing but the status, so the body needn't repeat it
    first_day: dt.date | None = None
    last_day: dt.date | None = None


class Doubt(NamedTuple):
    """Words that speak against an acceptance, such as the mark of a draft."""

    words: str
    file_line: int
    status: Status | None = None  # what they say that the ADR is, if they say so plainly


class Ruling(NamedTuple):
    """The status of a whole ADR."""

    verdict: Verdict
    words: str = ""  # the author's own, which are shown when the status is unknown
    accepted_on: dt.date | None = None  # the latest day, among all statements
    contradiction: Doubt | None = None  # a later statement that disagrees with an acceptance
    problems: tuple[Problem, ...] = ()


def read_status(lines: Sequence[str], words: Vocabulary) -> Verdict:
    """Reads and settles one statement."""
    return settle_history(read_history(lines, words))


def settle_history(history: StatusHistory) -> Verdict:
    """Settles the entries of one statement."""
    entries = history.entries
    if entries[:1] == [StatusEntry(None)]:  # it doesn't open with a status
        return Verdict(None)
    latest = _latest(entries)
    is_single = len(history.clauses) == len(entries) == 1
    is_plain = is_single and (latest.is_bare or NAMES_SUCCESSOR.sub("", history.clauses[0].said) == " link")
    day = latest.day
    if latest.status in ENDED:  # the day that it ended is not the day of the decision
        day = next((entry.day for entry in entries if entry.status is Status.ACCEPTED), None)
    return Verdict(latest.status, day, is_plain, history.first_day, history.last_day)


def _latest(entries: list[StatusEntry]) -> StatusEntry:
    """The entry that holds now: the newest if all are dated, and otherwise the last, unless that is in doubt."""
    bare = {entry.status for entry in entries if entry.is_bare}
    if not entries or len(bare) > 2 or bare >= {Status.ACCEPTED, Status.REJECTED}:  # a template's list of choices
        return StatusEntry(None)
    if all(entry.day for entry in entries):
        return max(reversed(entries), key=lambda entry: entry.day or dt.date.min)
    last, earlier = entries[-1], {entry.status for entry in entries[:-1]}
    if last.status is Status.ACCEPTED and not last.in_sequence and earlier - {Status.PROPOSED}:
        # Some histories run newest first, so without dates this may or may not be a revival.
        return StatusEntry(Status.SUPERSEDED if Status.SUPERSEDED in earlier else None)
    return last


def settle_statements(verdicts: dict[Statement, Verdict], words: Vocabulary) -> Ruling:
    """Lets the first statement decide, and keeps for the veto any other that contradicts its acceptance."""
    if not verdicts:
        return Ruling(Verdict(None))
    (first, verdict), *others = verdicts.items()
    days = (one.day for one in verdicts.values() if one.day and one.status is Status.ACCEPTED)
    # A second Status section often reports progress in prose, which contradicts nothing.
    contrary = (
        Doubt(_own_words(one), one.file_line, other.status)
        for one, other in others
        if other.status is not verdict.status and (other.status or speaks_of_status(one.lines[0].text, words))
    )
    return Ruling(verdict, _own_words(first), max(days, default=None), next(contrary, None))


def _own_words(statement: Statement) -> str:
    """The start of a statement in plain words, to be shown when the status is unknown."""
    first_block = [statement.lines[0], *(line for line in statement.lines[1:6] if len(line.text) < 60)]
    # The filter for withheld Records knows the links in a body, but not those in front matter.
    texts = (without_links(line.text) if line.span is FRONT_MATTER else line.text for line in first_block)
    return shorten("; ".join(plain(text.replace("<", "\\<")) or text for text in texts), 200)
