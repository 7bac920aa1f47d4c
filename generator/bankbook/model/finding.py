"""Problems: those found in a file, and those that stop a job."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeVar

DEBUG_VARIABLE = "BANKBOOK_DEBUG"
VALIDATE_COMMAND = "bankbook validate"
_LINE_BREAK_OR_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LOG_COMMAND = re.compile(r"(?:^|\r)\s*:(?=:)|##(?=(?:vso|teamcity)?\[)", re.MULTILINE)
_EXAMPLES_OF_A_RULE = 3
Item = TypeVar("Item")


def without_log_commands(text: str) -> str:
    """A text with a space in whatever a CI runner would take for a command, such as ::error:: or ##vso[."""
    return _LOG_COMMAND.sub(r"\g<0> ", text)


class Severity(StrEnum):
    """An error stops a build. A warning does so only with --strict."""

    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True, slots=True, order=True)
class Finding:
    """Something wrong at one line of one file, with how to fix it."""

    file: str
    line: int
    rule: str
    severity: Severity
    message: str

    def __str__(self) -> str:
        line = f"{self.file}:{self.line}: {self.severity} {self.rule}: {self.message}"
        return without_log_commands(_LINE_BREAK_OR_CONTROL.sub(" ", line))


class Problem(NamedTuple):
    """A finding, before it is known which file it is in."""

    line: int
    rule: str
    severity: Severity
    message: str

    def at(self, file: str) -> Finding:
        """Makes a Finding of this problem, in the named file."""
        return Finding(file, *self)


def error(line: int, rule: str, message: str) -> Problem:
    """A problem that stops a build."""
    return Problem(line, rule, Severity.ERROR, message)


def warning(line: int, rule: str, message: str) -> Problem:
    """A problem that stops only a strict build."""
    return Problem(line, rule, Severity.WARNING, message)


Found = TypeVar("Found", Finding, Problem)


def errors_among(findings: Iterable[Found]) -> list[Found]:
    """The findings or problems that are errors."""
    return [one for one in findings if one.severity is Severity.ERROR]


def blocks(findings: Iterable[Finding | Problem], *, strict: bool = False) -> bool:
    """Whether these stop a build."""
    return any(strict or finding.severity is Severity.ERROR for finding in findings)


def abridged(
    items: Iterable[Item], kind_of: Callable[[Item], str], most: int, count_line: Callable[[str, int], str]
) -> list[str]:
    """The first `most` items of each kind, as lines. Kinds keep the order in which they first appear.

    A kind that has more items ends with the line that `count_line` makes of the kind and its total.
    """
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(kind_of(item), []).append(item)
    lines: list[str] = []
    for kind, group in groups.items():
        lines += map(str, group[:most])
        if len(group) > most:
            lines.append(count_line(kind, len(group)))
    return lines


def grouped_by_rule(findings: Sequence[Finding], validate_command: str | None) -> list[str]:
    """The lines to print: the first few warnings of each rule, with a count if it has more, and then every error.

    `validate_command` is what prints them all. Where no command would, nothing is left out.
    """
    if validate_command is None:
        return list(map(str, findings))

    def count_line(rule: str, total: int) -> str:
        return f"warning {rule}: {total:,} in all; `{validate_command}` lists them all"

    warnings = (one for one in findings if one.severity is Severity.WARNING)
    return [
        *abridged(warnings, lambda one: one.rule, _EXAMPLES_OF_A_RULE, count_line),
        *map(str, errors_among(findings)),
    ]


class BankbookError(Exception):
    """A job can't be done. The message names the cause and the fix, and is shown without a traceback."""


class UsageError(BankbookError):
    """The request itself is wrong."""


class InvalidSourcesError(BankbookError):
    """The Sources have findings that stop the job. `lines` holds them as they are to be printed."""

    def __init__(self, findings: list[Finding], validate_command: str | None = None) -> None:
        super().__init__("the Sources have findings to mend first; nothing was written")
        self.findings = findings
        self.lines = grouped_by_rule(findings, validate_command)


def unexpected(failure: Exception) -> str:
    """What to say of a failure that nothing foresaw, in place of its traceback."""
    return (
        f"unexpected {type(failure).__name__}: {failure}. If no hook or plugin of yours raised it, "
        f"it is a fault in Bankbook; set {DEBUG_VARIABLE}=1 to see where, and report it"
    )


def first_error(cause: Exception) -> str:
    """A failure in one line: its first error if it has findings, or else its message."""
    findings = cause.findings if isinstance(cause, InvalidSourcesError) else []
    return next(map(str, errors_among(findings)), str(cause))
