"""Makes a Proposal of what someone asks for by name, or says all that is wrong with that."""

import datetime as dt
import html
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from bankbook.authoring.bank import LocalBank, project_around, the_bank
from bankbook.authoring.names import NameReader
from bankbook.authoring.proposal import Faults, Proposal, blank, proposal, template
from bankbook.corpus.clause_names import fault_in_names, with_clauses_found
from bankbook.corpus.edition_filter import edition_of, published_clauses
from bankbook.corpus.load import Corpus
from bankbook.corpus.opening import open_corpus
from bankbook.model.catalog import Catalog
from bankbook.model.clauses import CLAUSE_ID_PATTERN
from bankbook.model.edition import Edition
from bankbook.model.record import CONSTRAINED_BY, RENEWS, NamedClause, Record, RecordType, Relation
from bankbook.model.scope import reaches, scopes_are_apart
from bankbook.sources.register.rows import CellError
from bankbook.sources.rule_keys import CHECKS_LEFT_OUT
from bankbook.text.exception_terms import limits_of
from bankbook.text.inline_markdown import as_text
from bankbook.text.printable import one_line


@dataclass(frozen=True)
class ProposalRequest:
    """What someone asks for, with scopes, owners and Records by any name that `NameReader` takes."""

    type: RecordType
    title: str
    summary: str = ""
    scopes: Sequence[str] = ()
    owners: Sequence[str] = ()
    rule: str = ""
    clauses: Sequence[str] = ()
    last_day: dt.date | None = None
    supersedes: Sequence[str] = ()
    body: str = ""  # by default, its type's template
    extra: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    source_refs: tuple[str, ...] = ()
    id: str = ""  # by default, a random one
    is_from_issue: bool = False  # then its author may not see what is withheld, or ask for everyone


def propose(request: ProposalRequest, day: dt.date, bank: Path | None = None) -> Proposal:
    """Makes a Proposal, or raises ProposalError. A renewal keeps the old rule, Clauses, scope and other limits."""
    local, corpus = the_bank(bank), open_corpus(project_around(bank))
    names, faults = NameReader(corpus, is_from_issue=request.is_from_issue), Faults(list)
    olds = _superseded(request, names, faults)
    renewed = olds if request.type is RecordType.EXCEPTION else []
    rule_ids = _rule_ids(request, renewed, names, faults)
    if request.last_day and request.last_day < day:
        faults["last_day"].append(f"{request.last_day} is past; give a day from {day} on")
    rows = [old.id for old in renewed if not corpus.catalog.traits_of(old).is_strict]
    record = _header(request, day, rule_ids, [old.id for old in olds if old.id not in rows], rows)

    names.kept_facets = [facet for old in renewed for facet in old.applies_to]
    record, local = with_scope(record, local, names, request.scopes or names.kept_facets, request.owners, faults)
    is_org_wide = not record.applies_to and faults.keys().isdisjoint(["scopes", "supersedes"])
    if request.is_from_issue and is_org_wide:
        faults["scopes"].append("a request can't be for the whole organisation; name the repos or Facets that need it")
    for old in olds:
        with _noting(faults, "supersedes"):
            _check_replaceable(old, record, corpus.catalog)
    if faults.keys().isdisjoint(["rule", "supersedes"]):
        with _noting(faults, "clauses"):
            record = _with_clauses(record, request, corpus, names)
    departure: list[str] = []
    if renewed:
        record, departure = _with_limits(record, renewed, edition_of(corpus, day))

    extents = [f"It is only for {named.words}." for named in record.clauses]
    made = proposal(local, record, _body(request, extents, departure), faults)
    return made._replace(notes=(*extents, *made.notes, *names.notes), rules=tuple(corpus.catalog.rules_of(record)))


def _superseded(request: ProposalRequest, names: NameReader, faults: Faults) -> list[Record]:
    """The Records that it would replace. Only an Exception is held to its own type."""
    wanted = request.type if request.type is RecordType.EXCEPTION else None
    olds = []
    for name in request.supersedes:
        with _noting(faults, "supersedes"):
            olds += names.records(name, wanted)
    return olds


def _rule_ids(request: ProposalRequest, renewed: list[Record], names: NameReader, faults: Faults) -> list[str]:
    """The rules that are named, or else those of the Exceptions that it renews."""
    wanted = RecordType.POLICY_RULE if request.type is RecordType.EXCEPTION else None
    ids = []
    with _noting(faults, "rule"):
        ids = [rule.id for rule in names.records(request.rule, wanted)]
        ids = ids or [rule_id for old in renewed for rule_id in old.rule_ids]
    return list(dict.fromkeys(ids))


def _header(request: ProposalRequest, day: dt.date, rule_ids: list[str], old_ids: list[str], rows: list[str]) -> Record:
    """The new Record with its links, and as yet no scope. `rows` has the ids of the register's rows that it renews."""
    record = blank(request.type, request.title, day)
    related = [Relation(CONSTRAINED_BY, one) for one in rule_ids]
    related += [Relation(RENEWS, one) for one in rows]
    return replace(
        record,
        id=request.id or record.id,
        summary=one_line(request.summary),
        effective_to=request.last_day,
        supersedes=tuple(old_ids),
        related=tuple(related),
        source_refs=request.source_refs,
        extra=request.extra,
    )


def _body(request: ProposalRequest, extents: list[str], departure: list[str]) -> str:
    # For its reviewer, who can't read an id. A comment is never published.
    parts = [f"<!-- {html.escape(extent, quote=False)} -->" for extent in extents]
    written: frozenset[str] = frozenset()
    if departure:
        parts += ["## Departure", *departure]
        written = frozenset(["Departure"])
    parts.append(request.body or template(request.type, without=written))
    return "\n\n".join(parts)


@contextmanager
def _noting(faults: Faults, name: str) -> Iterator[None]:
    try:
        yield
    except CellError as fault:
        faults[name].append(str(fault))


def with_scope(
    record: Record, bank: LocalBank, names: NameReader, scopes: Sequence[str], owners: Sequence[str], faults: Faults
) -> tuple[Record, LocalBank]:
    """A Record with the scopes and owners that are named, and its Bank with what it must declare for them."""
    targets, owning = [], []
    for scope in scopes:
        with _noting(faults, "scopes"):
            targets += names.targets(scope)
    for owner in owners:
        with _noting(faults, "owners"):
            owning += names.owners(owner)
    # Any other new prefix is more likely a slip, and `proposal` refuses it.
    sure = [*(one.facet for one in targets if one.repo or one.is_known), *(one for one in owning if "person:" in one)]
    prefixes = {facet.partition(":")[0] for facet in sure} - set(bank.config.facet_prefixes)
    if prefixes:  # with those that the next request may need, since git merges two edits of a line only if they agree
        prefixes |= {"person", "repo"} - set(bank.config.facet_prefixes)
    bank = bank.declaring(sorted(prefixes), {one.repo: one.facet for one in targets if one.repo})
    return replace(record, applies_to=tuple(one.facet for one in targets), owners=tuple(owning)), bank


def _with_clauses(record: Record, request: ProposalRequest, corpus: Corpus, names: NameReader) -> Record:
    """An Exception with the Clauses that are named or linked to, or else those of what it renews."""
    if request.clauses and not record.rule_ids:
        raise CellError("Clauses limit an Exception to a part of its rule; name that rule")
    written = [*request.clauses, *names.clause_links(request.rule)] if record.rule_ids else []
    is_by_id = request.is_from_issue and not names.hidden.isdisjoint(record.rule_ids)
    if is_by_id:
        written = [piece.rpartition("#")[2].strip() for name in written for piece in name.split(",")]
        if not all(map(CLAUSE_ID_PATTERN.fullmatch, written)):
            raise CellError("its rule is withheld, so name each Clause by its id, which the rule's owners can give")
    olds = [corpus.catalog.by_id[one] for one in record.renewed_ids]
    kept = [one.ids[0] if one.ids else one.name for old in olds for one in old.clauses]  # a number may have moved
    rules, rule_clauses = corpus.catalog.rules_of(record), corpus.clauses_for(record)
    by_rule = dict(zip((rule.id for rule in rules), rule_clauses, strict=True))
    record = with_clauses_found(replace(record, clauses=tuple(map(NamedClause, written or kept))), rule_clauses)
    if fault := fault_in_names(record, rule_clauses):
        is_open = names.hidden.isdisjoint([*record.rule_ids, *record.renewed_ids])
        raise CellError(fault if is_open else "a name fits no one Clause, and the choices are withheld; give its id")
    if written and not all(reaches(record, rule) for rule in rules):
        raise CellError("one rule has no Clause named, and would get no relief; name one of each, or ask for it apart")
    clauses = []
    for named, shown in zip(record.clauses, published_clauses(record, corpus.restrictions.withheld_ids), strict=True):
        clauses.append(replace(shown, name=named.ids[0] if is_by_id else by_rule[named.rule_id].lasting_name(named)))
    return replace(record, clauses=tuple(clauses))


def _with_limits(record: Record, renewed: list[Record], edition: Edition) -> tuple[Record, list[str]]:
    """A renewal with the old paths and checks, and the old limits in words. An Edition has none that are withheld."""
    olds = [edition.catalog.by_id[old.id] for old in renewed if old.id in edition.catalog.by_id]
    paths = tuple(glob for old in olds for glob in old.paths)
    checks = tuple(check for old in olds for check in old.checks)
    passages = [as_text(passage) for old in olds for passage in limits_of(old, edition)]
    extra = {**record.extra, "paths": paths, "checks": checks}
    unpublished = (old for old in renewed if old.id not in edition.catalog.by_id)
    if any(old.checks_left_out for old in olds) or any(old.limits_findings for old in unpublished):
        extra[CHECKS_LEFT_OUT] = ("true",)
    return replace(record, extra=extra), passages


def _check_replaceable(old: Record, record: Record, catalog: Catalog) -> None:
    if old.superseded_by:
        raise CellError(f"{old.id} is superseded already; supersede {old.superseded_by}")
    if catalog.traits_of(old).is_strict and scopes_are_apart(record, old):
        raise CellError(f"it shares no Facet with {old.id}; add one of {', '.join(old.applies_to)}")
    rules = list(catalog.rules_of(old))
    for rule in rules:  # the list grows by their successors
        rules += [one for one in map(catalog.by_id.get, rule.successors) if one and one not in rules]
    if rules and record.rule_ids and not any(rule.id in record.rule_ids for rule in rules):
        raise CellError(
            f"{old.id} is an Exception to another rule; a renewal keeps its rule, so take one of the two out"
        )
