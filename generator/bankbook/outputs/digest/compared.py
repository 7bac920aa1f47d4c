"""Two forms of a Record as the words that differ, for the portal, the audit file and `diff`."""

from collections.abc import Sequence

from bankbook.model.body import Block, BlockKind, text_block
from bankbook.model.record import Record
from bankbook.model.scope import scope_label
from bankbook.text.comparison import changed_passages


def changed_facts(old: Record, new: Record) -> list[Block]:
    """A labelled line for each fact that differs."""
    before, after = _facts(old), _facts(new)
    pairs = (
        (f"{label}: {before.get(label) or 'none'}", f"{label}: {after.get(label) or 'none'}")
        for label in before | after
    )
    return [block for was, now in pairs if was != now for block in _changed_line(was, now)]


def changed_words(old: Record, old_prose: Sequence[Block], new: Record, new_prose: Sequence[Block]) -> list[Block]:
    """The changes to the title, the summary and the body."""
    body = changed_passages(old_prose, new_prose) if old_prose is not new_prose else []
    # An ADR's summary is taken from its body, whose changes would then be shown twice.
    is_own = not any(new.summary.rstrip("…") in block.text for block in new_prose) if body else True
    lines = [("Title", old.title, new.title), *([("Summary", old.summary, new.summary)] if is_own else [])]
    pairs = ((f"{label}: {was}", f"{label}: {now}") for label, was, now in lines if was != now)
    return [*(block for was, now in pairs for block in _changed_line(was, now)), *body]


def _changed_line(old: str, new: str) -> list[Block]:
    return changed_passages([text_block(BlockKind.FACT, old)], [text_block(BlockKind.FACT, new)])


def _facts(record: Record) -> dict[str, object]:
    return {
        "Type": record.type,
        "Status": record.status or record.status_text or "none stated",
        "Applies to": ", ".join(sorted(scope_label(record).split(", "))),
        "Exception to": ", ".join(record.rule_ids),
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
        "Tags": ", ".join(sorted(record.tags)),
        "File": record.path,
    }
