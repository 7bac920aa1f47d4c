"""The Checks that will judge a task's files, so that an agent knows of them before `bankbook check` runs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bankbook.model.record import Record, RecordType
from bankbook.outputs.rules.audience import Audience
from bankbook.text.globs import Globs
from bankbook.text.words import counted

_HOW_TO_RUN = "`bankbook check` runs the Checks, and fails on a finding that no Exception excuses."


class Judging(NamedTuple):
    """The Checks of some Records."""

    checks: list[tuple[Record, str]]
    left_out: int  # how many Records have Checks that are not run

    @classmethod
    def of(cls, records: Iterable[Record]) -> "Judging":
        """Collects them. Those of an Exception only say what it excuses."""
        rules = [record for record in records if record.type is not RecordType.EXCEPTION]
        checks = [(rule, check) for rule in rules if not rule.checks_left_out for check in rule.checks]
        return cls(checks, sum(rule.checks_left_out for rule in rules))

    @property
    def note(self) -> str:
        """Says how they are run, and that some are not. It is empty if there are none."""
        sentences = [_HOW_TO_RUN] if self.checks else []
        if self.left_out:
            sentences.append(f"Not run, as withheld or unreadable: the Checks of {counted(self.left_out, 'Record')}.")
        return " ".join(sentences)


def judging_of(audience: Audience, files: Sequence[str], given: Iterable[Record]) -> Judging:
    """The Checks that judge some files, or without files, those of the Records that an answer gives."""
    return Judging.of(governing(audience, files) if files else given)


def governing(audience: Audience, files: Sequence[str]) -> list[Record]:
    """The binding Records whose Checks judge any of some files or folders, whether or not they are for agents."""
    found = []
    for record in (one for one in audience.binding if one.limits_findings):
        if Globs.limiting_checks(record.paths, audience.repo).matching(files):
            found.append(record)
    return sorted(found, key=lambda one: not one.paths)  # a list may be cut short, so those for these files go first
