"""The rules that look past one key: at a body, or at other Records. Most run on strict Sources, such as Banks."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from bankbook.corpus.duplicates import shared_aliases
from bankbook.corpus.required import unmet_requirements
from bankbook.model.catalog import grouped
from bankbook.model.finding import Finding, Problem, Severity, error, warning
from bankbook.model.record import CONSTRAINED_BY, RETIRED, Record, RecordType, Status
from bankbook.model.scope import scopes_are_apart
from bankbook.model.source import Source, SourceRecord
from bankbook.settings.project import Project
from bankbook.sources.gather import gather
from bankbook.sources.rule_keys import CHECKS_LEFT_OUT
from bankbook.system.workers import Workers
from bankbook.text.checks import CHECKS, CheckKind, parse_check
from bankbook.text.globs import unusable_globs
from bankbook.text.words import bare, shorten

_SECTIONS = {
    "Context": ("Context and Problem Statement",),
    "Decision": ("Decision Outcome",),
    "Consequences": (),
}


@dataclass(frozen=True)
class _AllRecords:
    entries: Mapping[str, SourceRecord]
    sources: Mapping[str, Source]
    linked_from_rules: frozenset[str]
    project: Project

    def record(self, record_id: str | None) -> Record | None:
        entry = self.entries.get(record_id or "")
        return entry.record if entry else None

    def must_link_back(self, record: Record) -> bool:
        """An ADR can't name a Bank's ids, and a broken header has its own findings."""
        return self.sources[record.source].traits.is_strict and self.entries[record.id].is_sound

    def is_rule(self, record_id: str) -> bool:
        record = self.record(record_id)
        return record.type is RecordType.POLICY_RULE if record else record_id in self._unread_rules

    @cached_property
    def _unread_rules(self) -> set[str]:
        """The ids of the policy documents that this run left out of its portal, as `validate bank` does."""
        read = {spec.path for spec in self.project.specs}
        portals = (
            Project(portal.specs, portal.settings)
            for portal in self.project.portals
            if not read.isdisjoint(spec.path for spec in portal.specs)
            and any(spec.settings.type and spec.path not in read for spec in portal.specs)
        )
        entries = (entry for portal in portals for entry in gather(portal, Workers()).records)
        return {entry.record.id for entry in entries if entry.record.type is RecordType.POLICY_RULE}


def _missing_target(entry: SourceRecord, known: _AllRecords) -> Iterator[Problem]:
    record = entry.record
    named = [("supersedes", old) for old in record.supersedes] + [("superseded_by", record.superseded_by or "")]
    for key, target in named:
        if target and target not in known.entries:
            message = f"{key} names {target}, and no Record has that id; correct the id, or add its Source"
            yield error(entry.line_of(key), "supersession-missing-target", message)


def _one_sided(entry: SourceRecord, known: _AllRecords) -> Iterator[Problem]:
    record, rule = entry.record, "supersession-incomplete"
    for old in filter(None, map(known.record, record.supersedes)):
        is_proposal = record.status is Status.PROPOSED and not old.superseded_by
        if old.superseded_by != record.id and not is_proposal and known.must_link_back(old):
            other = known.entries[old.id].shown
            mend = (
                f"{other} names {old.superseded_by} as its successor; make the two agree"
                if old.superseded_by
                else f"run `bankbook supersede {old.id} {record.id}` to write it in {other} too, or drop it here"
            )
            yield error(entry.line_of("supersedes"), rule, f"it supersedes {old.id}, on this side only: {mend}")
    new = known.record(record.superseded_by)
    if new and record.id not in new.supersedes and known.must_link_back(new):
        mend = f"run `bankbook supersede {record.id} {new.id}` to write it in {known.entries[new.id].shown} too"
        message = f"{new.id} doesn't name this Record; {mend}"
        yield error(entry.line_of("superseded_by"), rule, message)


def _superseded_status(entry: SourceRecord, known: _AllRecords) -> Iterator[Problem]:
    record = entry.record
    if record.superseded_by and record.status is not Status.SUPERSEDED:
        mend = f"run `bankbook supersede {record.id} {record.superseded_by}`, or remove the key"
        message = f"superseded_by is set, but the status is {record.status}; {mend}"
        yield error(entry.line_of("status"), "supersession-status", message)


def _superseded_facets(entry: SourceRecord, known: _AllRecords) -> Iterator[Problem]:
    record = entry.record
    for old in filter(None, map(known.record, record.supersedes)):
        if known.must_link_back(old) and scopes_are_apart(record, old):
            message = (
                f"it shares no Facet with {old.id}, which it supersedes and which applies to "
                f"{', '.join(old.applies_to)}; add one of those, or deprecate that Record instead"
            )
            yield error(entry.line_of("supersedes"), "supersession-facets", message)


def _exception_link(entry: SourceRecord, known: _AllRecords) -> Iterator[Problem]:
    record = entry.record
    report = {Status.ACCEPTED: error, Status.PROPOSED: warning}.get(record.status or Status.REJECTED)
    if report and record.type is RecordType.EXCEPTION and not any(map(known.is_rule, record.rule_ids)):
        named = ", ".join(record.rule_ids)
        cause = f"no PolicyRule has the id {named} in the Sources that were read" if named else "it names no PolicyRule"
        message = f"{cause}; an Exception needs `related: [{CONSTRAINED_BY}::<the rule's id>]`"
        if named:
            message += ". A document's id comes from its path, so if the rule was moved or renamed, put its new id "
            message += "there. `bankbook new Exception TITLE --rule FILE` writes a Proposal to copy that line from"
        yield report(entry.line_of("related"), "exception-link", message)


def _body_sections(entry: SourceRecord, known: _AllRecords) -> Iterator[Problem]:
    if entry.record.type is not RecordType.DECISION:
        return
    aliases = known.sources[entry.record.source].heading_aliases
    present = _bare_headings(entry.body.headings)
    missing = [
        section
        for section, others in _SECTIONS.items()
        if present.isdisjoint(_bare_headings((section, *others, *aliases.get(section, ()))))
    ]
    if missing:
        message = f"a Decision needs the heading {' and '.join(missing)}; add it, or name yours under heading_aliases"
        yield warning(entry.line_of("title"), "body-sections", message)


@lru_cache(maxsize=2_000)  # for a server, which checks every Record again after each edit
def _bare_headings(headings: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(bare, headings))


def _bright_line(entry: SourceRecord, known: _AllRecords) -> Iterator[Problem]:
    record = entry.record
    is_local = len(record.applies_to) == 1 and record.applies_to[0].startswith("service:")
    is_tied = record.id in known.linked_from_rules or any(known.is_rule(link.target) for link in record.related)
    if is_local and not is_tied:
        message = "it concerns one service and no PolicyRule; keep it in that service's repo, or relate it to a rule"
        yield warning(entry.line_of("applies_to"), "bright-line", message)


def _unusable_checks(entry: SourceRecord, known: _AllRecords) -> Iterator[Problem]:
    """Finds the Checks, and the `paths` that limit them, that `bankbook check` can't use. It runs on every Source."""
    record, line = entry.record, entry.line_of(CHECKS)
    if record.status in RETIRED or not record.limits_findings:
        return
    for check in filter(lambda one: one.flaw, map(parse_check, record.checks)):
        # Anything else under `checks` may be its author's own words, which must not stop a build.
        is_fatal = check.kind is not CheckKind.SCANNER and known.sources[record.source].traits.is_strict
        yield (error if is_fatal else warning)(line, "check", f"{shorten(check.written, 80)} {check.flaw}")
    if record.type is RecordType.EXCEPTION:
        rules = filter(None, map(known.record, record.rule_ids))
        of_its_rules = [parse_check(written) for rule in rules for written in rule.checks]
        if not of_its_rules:
            return
        for check in map(parse_check, record.checks):
            if not (check.flaw or any(map(check.may_overlap, of_its_rules))):
                message = f"its rule has no Check like {shorten(check.written, 80)}, so that excuses nothing"
                yield warning(line, "check", f"{message}; copy one from the rule")
    if record.checks_left_out:
        yield warning(line, "check", _why_left_out(record, known.sources[record.source]))
    for glob in unusable_globs(record.paths):
        yield warning(entry.line_of("paths"), "check", f"the glob {shorten(glob.written, 80)} {glob.flaw}")


def _why_left_out(record: Record, source: Source) -> str:
    if record.type is RecordType.EXCEPTION and not source.traits.is_strict:
        return (
            f"{record.aliases[0]} excuses no finding, since a cell of paths or Checks is hidden, struck out, private "
            "or no plain list; write them as `legacy/**, docs/` and `ruff:S324`, under the headings Paths and Checks. "
            "If such a column means something else, rename it"
        )
    if CHECKS_LEFT_OUT in record.extra:
        return f"{CHECKS_LEFT_OUT} keeps it out of `bankbook check`; write its `paths` and `checks`, and remove it"
    message = "`checks` or `paths` is misspelt, nested or partly private, so `bankbook check` leaves it out"
    return f"{message}; write each as a plain list"


_RULES: tuple[Callable[[SourceRecord, _AllRecords], Iterable[Problem]], ...] = (
    _missing_target,
    _one_sided,
    _superseded_status,
    _superseded_facets,
    _exception_link,
    _body_sections,
    _bright_line,
)
_MERE_ADVICE = (_body_sections, _bright_line)


def validate(entries: list[SourceRecord], sources: list[Source], project: Project) -> list[Finding]:
    """Runs each rule on each Record that must pass it, and then the checks that span all Records."""
    rules = (entry.record for entry in entries if entry.record.type is RecordType.POLICY_RULE)
    known = _AllRecords(
        {entry.record.id: entry for entry in entries},
        {source.name: source for source in sources},
        frozenset(link.target for rule in rules for link in rule.related),
        project,
    )
    checked = [one for one in entries if one.is_sound and known.sources[one.record.source].traits.is_strict]
    findings = [problem.at(one.shown) for one in checked for rule in _RULES for problem in rule(one, known)]
    return [
        *findings,
        *(problem.at(one.shown) for one in entries for problem in _unusable_checks(one, known)),
        *_shared_ids(entries),
        *_shared_aliases(known),
        *_cycles(known),
        *_facet_spellings(checked, sources),
        *unmet_requirements(entries, project),
    ]


def first_error_of(
    entry: SourceRecord, entries: Mapping[str, SourceRecord], sources: Mapping[str, Source]
) -> Problem | None:
    """The first rule that one Record fails, given the others by id. Only those that it names are looked at."""
    if not sources[entry.record.source].traits.is_strict:
        return None
    known = _AllRecords(entries, sources, frozenset(), Project(()))
    problems = (problem for rule in _RULES if rule not in _MERE_ADVICE for problem in rule(entry, known))
    return next((problem for problem in problems if problem.severity is Severity.ERROR), None)


def _shared_ids(entries: list[SourceRecord]) -> Iterator[Finding]:
    for first, *others in grouped(entries, lambda entry: [entry.record.id.lower()]).values():
        for other in others:
            clash = "is also the id of"
            if other.record.id != first.record.id:
                clash = f"differs only in case, which macOS and Windows ignore, from {first.record.id} in"
            message = f"{other.record.id} {clash} {first.shown}; delete the newer one's id and run `bankbook fmt`"
            yield error(other.line_of("id"), "unique-id", message).at(other.shown)


def _shared_aliases(known: _AllRecords) -> Iterator[Finding]:
    """Only among policy documents and a register's rows. ADRs often repeat a number, so `doctor` reports the rest."""
    records = [
        record
        for record in (entry.record for entry in known.entries.values())
        if record.type in (RecordType.POLICY_RULE, RecordType.EXCEPTION)
        and not known.sources[record.source].traits.is_strict
    ]
    for shared in shared_aliases(records):
        entry, others = known.entries[shared.record.id], (known.entries[one.id] for one in shared.others)
        message = shared.message(f"{other.shown}:{other.line_of('aliases')}" for other in others)
        yield warning(entry.line_of("aliases"), "shared-alias", message).at(entry.shown)


def _facet_spellings(entries: list[SourceRecord], sources: list[Source]) -> Iterator[Finding]:
    """Facets match exactly, so one in another case binds nobody. A Consumer repo's spelling is the right one."""
    held = {facet for source in sources for facets in source.consumers.values() for facet in facets}
    uses = Counter(facet for entry in entries for facet in entry.record.applies_to)
    usual = {facet.casefold(): facet for facet in (*sorted(uses, key=lambda one: (uses[one], one)), *sorted(held))}
    for entry in entries:
        for facet in entry.record.applies_to:
            if facet not in held and (other := usual[facet.casefold()]) != facet:
                message = f"{facet} differs only in case from {other}, and Facets match exactly; use one spelling"
                yield warning(entry.line_of("applies_to"), "facet-case", message).at(entry.shown)


def _cycles(known: _AllRecords) -> Iterator[Finding]:
    successors = {record_id: one.record.superseded_by for record_id, one in known.entries.items()}
    for entry in known.entries.values():
        for old in entry.record.supersedes:
            if old in successors and not successors[old]:
                successors[old] = entry.record.id
    done: set[str] = set()
    for start in sorted(successors):
        trail: dict[str, None] = {}
        current: str | None = start
        while current in successors and current not in done and current not in trail:
            trail[current] = None
            current = successors[current]
        done.update(trail)
        if current in trail:
            loop = list(trail)[list(trail).index(current) :]
            entry = known.entries[current]
            is_strict = known.sources[entry.record.source].traits.is_strict
            message = (
                f"supersession runs in a loop ({' → '.join([*loop[:10], current])}); remove the link that is wrong"
            )
            line = entry.line_of("superseded_by" if entry.record.superseded_by else "supersedes")
            yield (error if is_strict else warning)(line, "supersession-cycle", message).at(entry.shown)
