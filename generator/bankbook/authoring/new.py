"""A new Proposal, as a file in the Bank."""

import datetime as dt
import secrets
import string
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bankbook.authoring.bank import LocalBank, project_around
from bankbook.authoring.header_edit import known_lines
from bankbook.corpus.clause_names import fault_in_names, with_clauses_found
from bankbook.corpus.edition_filter import published_clauses
from bankbook.corpus.opening import open_corpus
from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model.catalog import Catalog
from bankbook.model.finding import BankbookError, UsageError, errors_among
from bankbook.model.record import CONSTRAINED_BY, NamedClause, Record, RecordType, Relation, Status
from bankbook.model.scope import scopes_are_apart
from bankbook.sources.bank.record_file import RecordFile, parse_record
from bankbook.system.files import relative_name
from bankbook.text.printable import one_line
from bankbook.text.words import did_you_mean, slug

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


class Proposal(NamedTuple):
    """A new Record's file, not yet written."""

    path: Path
    text: str
    record: Record
    notes: tuple[str, ...] = ()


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


def with_links(
    record: Record, rule: str | None, supersedes: Sequence[str], clauses: Sequence[str], bank: Path | None
) -> Record:
    """A new Record with the Records and Clauses that it names. Raises if it can't depart from or supersede one."""
    if clauses and not (rule and record.type is RecordType.EXCEPTION):
        raise UsageError("--clause limits an Exception to a part of its rule; use it with `new Exception --rule ID`")
    if not (rule or supersedes):
        return record
    corpus = open_corpus(project_around(bank))
    catalog = corpus.catalog
    named_rule = _find(rule, catalog) if rule else None
    olds = [_find(name, catalog) for name in supersedes]
    if named_rule and record.type is RecordType.EXCEPTION and named_rule.type is not RecordType.POLICY_RULE:
        raise BankbookError(f"nothing was written: {rule} is a {named_rule.type}, not a PolicyRule")
    _check_replaceable(olds, record, catalog)
    related = (Relation(CONSTRAINED_BY, named_rule.id),) if named_rule else ()
    record = replace(record, related=related, supersedes=tuple(old.id for old in olds))
    # A successor is no wider than what it replaces, unless its author says so.
    kept = (named for old in olds if set(record.rule_ids) & set(old.rule_ids) for named in old.clauses)
    rules = corpus.clauses_for(record)
    record = with_clauses_found(replace(record, clauses=tuple(map(NamedClause, clauses)) or tuple(kept)), rules)
    if fault := fault_in_names(record, rules):
        raise BankbookError(f"nothing was written: {fault}")
    shown = published_clauses(record, corpus.restrictions.withheld_ids)
    names = (rules[0].lasting_name(named) for named in record.clauses)
    return replace(record, clauses=tuple(replace(one, name=name) for one, name in zip(shown, names, strict=True)))


def _find(name: str, catalog: Catalog) -> Record:
    if not catalog.named(name):
        hint = did_you_mean(name, catalog.names)
        raise BankbookError(f"nothing was written: no Record has the id {name}, nor that alias.{hint}")
    return catalog.only_named(name)


def _check_replaceable(olds: list[Record], record: Record, catalog: Catalog) -> None:
    for old in olds:
        if old.superseded_by:
            raise BankbookError(f"nothing was written: {old.id} is superseded already; supersede {old.superseded_by}")
        if catalog.traits_of(old).is_strict and scopes_are_apart(record, old):
            raise BankbookError(
                f"nothing was written: it shares no Facet with {old.id}; add one of {', '.join(old.applies_to)}"
            )


def proposal(bank: LocalBank, record: Record, body: str) -> Proposal:
    """Makes a Record's file. It is read back and written from what was read, so it is valid and canonical."""
    name = slug(scrub(record.title, is_record=True).text) or "record"  # a file's name is published too
    path = bank.spec.path / bank.config.type_folders[record.type] / f"{name}-{record.id}.md"

    def text_of(header: Record) -> str:
        return "\n".join(("---", *known_lines(header).values(), "---", "", body.strip(), ""))

    parsed = parse_record(
        RecordFile(text_of(record).encode(), relative_name(path, bank.spec.path), record.type, bank.rules)
    )
    errors = [problem.message for problem in errors_among(parsed.problems)]
    if errors or parsed.record is None:
        raise BankbookError(f"nothing was written: {'; '.join(errors)}")
    return Proposal(path, text_of(parsed.record), parsed.record)
