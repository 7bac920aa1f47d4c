"""The sheet of Exceptions, with a row for each Term."""

from bankbook.model.history import Revision
from bankbook.model.scope import extent_of, scope_label
from bankbook.model.terms import Term, terms_of
from bankbook.outputs.evidence.period import AuditPeriod
from bankbook.outputs.evidence.table import (
    WITHHELD,
    CellValue,
    EvidenceTable,
    approvers_of,
    day_cells,
    full_name,
    naming_cells,
)
from bankbook.text.reasons import reason_of

CSV_HEADINGS = (
    *("ref", "id", "title", "rule", "clauses", "scope", "first_day", "last_day"),
    *("ended_by", "approved_by", "reason", "commit"),
)
_HEADINGS = (*CSV_HEADINGS, "stated_first_day", "stated_last_day", "file", "paths", "checks", "checks_left_out")


def terms_in(period: AuditPeriod) -> list[Term]:
    """The Terms that touch the period, whole, by their first days."""
    terms = (term for record_id in period.history.revisions for term in terms_of(period.timeline, record_id))
    touching = (term for term in terms if period.is_about(term.approval.record, term.days))
    return sorted(touching, key=lambda term: (term.days.first, term.approval.record.aliases, term.approval.record.id))


def exceptions_table(period: AuditPeriod, terms: list[Term]) -> EvidenceTable:
    """Gives each Term as it was approved."""
    return EvidenceTable("Exceptions", _HEADINGS, [_row(period, term) for term in terms])


def _row(period: AuditPeriod, term: Term) -> dict[str, CellValue]:
    record = term.approval.record
    rules = period.timeline.rules_on(record, term.days.first)
    hidden = period.hidden_columns(record)
    return {
        **naming_cells(record),
        "rule": "; ".join(map(full_name, rules)),
        "clauses": extent_of(record, most=len(record.clauses)),
        "scope": scope_label(record),
        **day_cells(term.days),
        "ended_by": term.ending_by(period.today),
        "approved_by": WITHHELD if "approved_by" in hidden else approvers_of(record),
        "reason": _reason(period, term.approval) or _reason(period, term.latest),
        "commit": term.approval.commit,
        "stated_first_day": term.stated_first,
        "stated_last_day": record.effective_to,
        "file": term.approval.file,
        "paths": "; ".join(record.paths),
        "checks": "; ".join(record.checks),
        "checks_left_out": "yes" if record.checks_left_out else "",
    }


def _reason(period: AuditPeriod, revision: Revision) -> str:
    if revision.record.withheld or "reason" in period.hidden_columns(revision.record):
        return WITHHELD
    return reason_of(revision.record, period.history.clauses[revision.wording])
