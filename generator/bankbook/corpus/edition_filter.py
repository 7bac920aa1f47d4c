"""The one filter between what was read and what is published. Every output is written from its result."""

import re
from collections.abc import Mapping, Set
from dataclasses import replace

from bankbook.model.body import Body, Target, TargetKind
from bankbook.model.edition import UNPUBLISHED_WORDS, WITHHELD_WORDS
from bankbook.model.record import UNPUBLISHED, Record, Relation, Status
from bankbook.model.source import SourceRecord

WITHHELD_NOTICE = "The text of this Record is withheld. Its owners can say what it requires."
_FILE_NAME = re.compile(r"(?<![\w.-])[\w.-]+\.md\b", re.IGNORECASE)
_ONCE_ACCEPTED = frozenset({Status.ACCEPTED, Status.SUPERSEDED, Status.DEPRECATED})


def publishable(
    documents: list[SourceRecord], bodies: Mapping[str, Body], *, accepted_only: Set[str], withhold: Set[str]
) -> tuple[list[Record], dict[str, Body]]:
    """`accepted_only` has the ids that are published only if they were once accepted, and `withhold` those of stubs."""
    records = [document.record for document in documents]
    dropped = {record.id for record in records if record.id in accepted_only and record.status not in _ONCE_ACCEPTED}
    # A link's own words often repeat its target's title, so they go too.
    hidden = dict.fromkeys(withhold, WITHHELD_WORDS) | dict.fromkeys(dropped, UNPUBLISHED_WORDS)
    names = {record.path.rpartition("/")[2]: hidden[record.id] for record in records if record.id in hidden}
    kept, shown = [], {}
    for document in (document for document in documents if document.record.id not in dropped):
        record, body = document.record, _hiding(hidden, bodies[document.record.id])
        if record.id in withhold:
            record, body = _stub(record), Body(WITHHELD_NOTICE)
        elif hidden:
            record = _without_mentions(document, body, names)
        kept.append(_without_links_to(dropped, record))
        shown[record.id] = body
    return kept, shown


def _stub(record: Record) -> Record:
    """Keeps what standing and scope need, so that nobody concludes that no rule exists."""
    return Record(
        id=record.id,
        type=record.type,
        title=f"Withheld {record.type}",
        status=record.status,
        source=record.source,
        path="",  # a file's name repeats its title
        date=record.date,
        effective_from=record.effective_from,
        effective_to=record.effective_to,
        supersedes=record.supersedes,
        superseded_by=record.superseded_by,
        also_superseded_by=record.also_superseded_by,
        applies_to=record.applies_to,
        owners=record.owners,
        related=record.related,
        withheld=True,
    )


def _without_mentions(document: SourceRecord, body: Body, names: Mapping[str, str]) -> Record:
    """A header can name a hidden Record's file, and an ADR's is taken from its body, links' words included."""
    record = document.record
    hidden_links = {href for href, target in body.targets if target.kind is TargetKind.HIDDEN}
    # Their openings, since a summary may be cut short.
    telling = [words[:20] for href, _, words in document.outline.references if href in hidden_links and words]

    def shown(text: str, instead: str = "") -> str:
        named = next((names[name] for name in _FILE_NAME.findall(text) if name in names), None)
        return named or (instead if any(words in text for words in telling) else text)

    return replace(
        record,
        summary=shown(record.summary),
        status_text=shown(record.status_text),
        source_refs=tuple(shown(reference, reference) for reference in record.source_refs),
        promoted_from=record.promoted_from and shown(record.promoted_from, record.promoted_from),
        extra={key: tuple(shown(value, "…") for value in values) for key, values in record.extra.items()},
    )


def _without_links_to(dropped: Set[str], record: Record) -> Record:
    def shown(record_id: str) -> str:
        return UNPUBLISHED if record_id in dropped else record_id

    if not dropped:
        return record
    # A published successor comes last, so that it is the one that `superseded_by` names.
    successors = sorted(dict.fromkeys(map(shown, record.successors)), key=lambda one: one != UNPUBLISHED)
    return replace(
        record,
        supersedes=tuple(dict.fromkeys(map(shown, record.supersedes))),
        superseded_by=successors[-1] if successors else None,
        also_superseded_by=tuple(successors[:-1]),
        related=tuple(dict.fromkeys(Relation(link.name, shown(link.target)) for link in record.related)),
    )


def _hiding(hidden: Mapping[str, str], body: Body) -> Body:
    def shown(target: Target) -> Target:
        if target.kind is TargetKind.RECORD and target.value in hidden:
            return Target(TargetKind.HIDDEN, hidden[target.value])
        return target

    return replace(body, targets=tuple((href, shown(target)) for href, target in body.targets))
