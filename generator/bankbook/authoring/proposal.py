"""A new Proposal, as a file in the Bank."""

import datetime as dt
import secrets
import string
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from bankbook.authoring.bank import LocalBank
from bankbook.authoring.header_edit import known_lines
from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model.finding import BankbookError, errors_among
from bankbook.model.record import Record, RecordType, Status
from bankbook.settings.source_specs import BANK_FILE
from bankbook.sources.bank.record_file import RecordFile, parse_record
from bankbook.system.files import relative_name, write_atomically
from bankbook.text.printable import one_line
from bankbook.text.words import slug

Faults = defaultdict[str, list[str]]  # by a field of ProposalRequest

_LIMITS_NOT_COPIED = (
    "Some of the original's paths or checks are withheld or unreadable, so `bankbook check` leaves this Record out; "
    "write them in, and remove checks_left_out."
)
# The hints are comments, so that one left in is never published as a rule.
TEMPLATES = {
    RecordType.DECISION: {
        "Context": "What forces a choice, and which options there are.",
        "Decision": "What was chosen, and why.",
        "Consequences": "What becomes easier, and what harder.",
    },
    RecordType.POLICY_RULE: {
        "Rule": "What must be true, in words that can be checked.",
        "Why": "The harm that it prevents.",
    },
    RecordType.EXCEPTION: {
        "Departure": "What is allowed, and what still applies.",
        "Why": "Why the rule can't be met yet.",
        "Way back": "How it will be met by the last day.",
    },
    RecordType.CONTEXT: {"Background": "What a newcomer needs to know."},
}


class ProposalError(BankbookError):
    """Everything that is wrong with a ProposalRequest, under the names of its fields."""

    def __init__(self, faults: Mapping[str, list[str]]) -> None:
        lines = (f"{name.replace('_', ' ')}: {fault}" for name, found in faults.items() for fault in found)
        super().__init__("\n  ".join(["nothing was written:", *lines]))
        self.faults = dict(faults)


class Proposal(NamedTuple):
    """A new Record's file, not yet written."""

    path: Path
    text: str
    record: Record
    bank: LocalBank
    notes: tuple[str, ...] = ()
    rules: tuple[Record, ...] = ()  # those that it departs from

    def write(self) -> list[Path]:
        """Writes it, after what its Bank must declare for it. Returns the files."""
        files = {self.bank.spec.path / BANK_FILE: self.bank.unwritten} if self.bank.unwritten else {}
        files[self.path] = self.text.encode()
        for path, data in files.items():
            write_atomically(path, data)
        return list(files)


def blank(record_type: RecordType, title: str, day: dt.date) -> Record:
    """A proposed Record with a new random id, and nothing but its title and date."""
    # It starts with a letter, so that no shell takes it for a flag and no YAML parser for a number.
    fresh = secrets.choice(string.ascii_letters) + "".join(
        secrets.choice(string.ascii_letters + string.digits) for _ in range(9)
    )
    return Record(fresh, record_type, one_line(title), Status.PROPOSED, source="", path="", date=day)


def template(record_type: RecordType, without: frozenset[str] = frozenset()) -> str:
    """The headings of a type's body, each with a hint."""
    return "\n".join(
        f"## {name}\n\n<!-- {hint} -->\n" for name, hint in TEMPLATES[record_type].items() if name not in without
    )


def proposal(bank: LocalBank, record: Record, body: str, faults: Faults) -> Proposal:
    """Makes a Record's file. It is read back and written from what was read, so it is valid and canonical."""
    name = slug(scrub(record.title, is_record=True).text) or "record"  # a file's name is published too
    path = bank.spec.path / bank.config.type_folders[record.type] / f"{name}-{record.id}.md"

    def text_of(header: Record) -> str:
        return "\n".join(("---", *known_lines(header).values(), "---", "", body.strip(), ""))

    parsed = parse_record(
        RecordFile(text_of(record).encode(), relative_name(path, bank.spec.path), record.type, bank.rules)
    )
    keys = list(known_lines(record))
    for problem in errors_among(parsed.problems):
        key = keys[problem.line - 2] if 1 < problem.line < len(keys) + 2 else "title"
        faults["scopes" if key == "applies_to" else key].append(problem.message)
    if faults or parsed.record is None:
        raise ProposalError(faults)
    notes = (_LIMITS_NOT_COPIED,) if parsed.record.checks_left_out else ()
    return Proposal(path, text_of(parsed.record), parsed.record, bank, notes)
