"""Two forms of a Record as the words that differ, for the portal, the audit file and `diff`."""

from collections.abc import Sequence

from bankbook.model.body import Block, BlockKind, text_block
from bankbook.model.clauses import ClausesById
from bankbook.model.controls import controls_in_words
from bankbook.model.history import Aspect, Revision
from bankbook.model.record import APPROVED_BY, Record
from bankbook.model.scope import extent_of, scope_label
from bankbook.outputs.digest.entries import as_paragraph
from bankbook.text.comparison import changed_passages


def changed_facts(old: Record, new: Record) -> list[Block]:
    """A labelled line for each fact that differs."""
    before, after = _facts(old), _facts(new)
    blocks = []
    for label in before | after:
        blocks += _changed_line(label, before.get(label) or "none", after.get(label) or "none")
    return blocks


def differing_labels(old: Record, new: Record) -> list[str]:
    """The labels of the lines that `changed_facts` gives."""
    before, after = _facts(old), _facts(new)
    return [label for label in before | after if (before.get(label) or None) != (after.get(label) or None)]


# Clauses keep no emphasis, cuts or anchors, so a comparison of words can't show every edit.
SAME_WORDS = as_paragraph("No published word differs, but the emphasis, the structure, a picture or a link does.")


def changed_words(old: Record, old_clauses: Sequence[Block], new: Record, new_clauses: Sequence[Block]) -> list[Block]:
    """The changes to the title, the summary and the body."""
    body = changed_passages(old_clauses, new_clauses) if old_clauses is not new_clauses else []
    blocks = _changed_line("Title", old.title, new.title)
    # An ADR's summary is taken from its body, whose changes would then be shown twice.
    if not body or not any(new.summary.rstrip("…") in block.text for block in new_clauses):
        blocks += _changed_line("Summary", old.summary, new.summary)
    return blocks + body


def changes_between(old: Revision, new: Revision, clauses: ClausesById) -> list[Block]:
    """All that differs between two Revisions. `clauses` has their bodies."""
    facts = changed_facts(old.record, new.record)
    if old.file and new.file:
        facts += _changed_line("File", old.file, new.file)
    words = changed_words(old.record, clauses[old.wording], new.record, clauses[new.wording])
    if not words and old.wording != new.wording and Aspect.TEXT in new.changes:
        words = [SAME_WORDS]
    return [*facts, *words]


def _changed_line(label: str, old: object, new: object) -> list[Block]:
    if old == new:
        return []
    before, after = (text_block(BlockKind.FACT, f"{label}: {value}") for value in (old, new))
    return changed_passages([before], [after])


def _facts(record: Record) -> dict[str, object]:
    return {
        "Type": record.type,
        "Status": record.status or record.status_text or "none stated",
        "Applies to": ", ".join(sorted(scope_label(record).split(", "))),
        "Exception to": ", ".join(record.rule_ids),
        "Covers": extent_of(record) or "the whole rule",
        "Date": record.date,
        "First day": record.effective_from,
        "Last day": record.effective_to,
        "Confirmed": record.last_confirmed,
        "Review by": record.review_by,
        "Owners": ", ".join(sorted(record.owners)),
        "Approved by": ", ".join(record.approvers),
        "Superseded by": ", ".join(record.successors),
        "Also known as": ", ".join(record.aliases),
        "Paths": ", ".join(sorted(record.paths)),
        "Controls": controls_in_words(record),
        "Checks": ", ".join(sorted(record.checks)),
        "For agents": "yes" if record.for_agents else "no",
        "Tags": ", ".join(sorted(record.tags)),
        "Number": record.number,
        "Supersedes": ", ".join(sorted(record.supersedes)),
        "Related": ", ".join(sorted(str(link) for link in record.related if link.target not in record.rule_ids)),
        "References": ", ".join(sorted(record.source_refs)),
        "Promoted from": record.promoted_from,
        "Promoted to": record.promoted_to,
        **{f"“{key}”": ", ".join(values) for key, values in record.extra.items() if key != APPROVED_BY},
    }
