"""What Checks find, and the verdict on it."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from bankbook.model.record import Record
from bankbook.text.checks import Check


class CheckHit(NamedTuple):
    """One thing that a Check found, or could not look at. It never holds a line's text, which may be a secret."""

    message: str
    file: str | None = None  # from the repo's root
    line: int | None = None
    rule: str = ""  # a scanner's

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place}: {self.message}" if place else self.message


class Found(NamedTuple):
    """What running one Check gave."""

    hits: Sequence[CheckHit] = ()
    gaps: Sequence[CheckHit] = ()  # what it could not look at


class Result(StrEnum):
    """What became of a Check, the most urgent first."""

    BREACH = "breach"
    NOT_CHECKED = "not_checked"
    UPCOMING = "upcoming"
    RELIEVED = "relieved"
    PASSED = "passed"


class CheckOutcome(NamedTuple):
    """Those hits of one Record's Check that have the same result, and the same Exception."""

    record: Record
    check: Check
    result: Result
    hits: Sequence[CheckHit]  # a Check that passed has one, which says so
    exception: Record | None = None


@dataclass
class RepoVerdict:
    """How a repo stands on a day, with all that was not judged."""

    repo: str
    day: dt.date
    allows_unchecked: bool
    outcomes: list[CheckOutcome] = field(default_factory=list)
    binding: int = 0  # Records, not counting Exceptions
    without_checks: int = 0  # of those
    left_out: int = 0  # Records whose Checks are withheld or unreadable
    not_applying: int = 0  # Checks
    unclaimed: Counter[str] = field(default_factory=Counter)  # findings, by TOOL:RULE
    untouched: int = 0  # findings outside the files that the branch touches
    base: str | None = None  # what --changed was given
    is_scope_unknown: bool = False  # the repo is not listed, and some Checks are only for repos that are

    def count(self, result: Result) -> int:
        """How many hits have a result."""
        return sum(len(one.hits) for one in self.outcomes if one.result is result)

    def is_fatal(self, result: Result) -> bool:
        """Whether a result fails the run."""
        return result is Result.BREACH or (result is Result.NOT_CHECKED and not self.allows_unchecked)

    @property
    def fails(self) -> bool:
        """Whether the command exits 1."""
        return self.is_scope_unknown or any(self.is_fatal(one.result) for one in self.outcomes)
