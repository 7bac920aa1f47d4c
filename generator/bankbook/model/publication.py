"""The one filter between what was read and what is published. Every output is written from its result."""

from collections.abc import Mapping, Set
from dataclasses import replace

from bankbook.model.body import Body, Target, TargetKind
from bankbook.model.record import UNPUBLISHED, Record, Relation, Status

UNPUBLISHED_WORDS = "an unpublished Record"
WITHHELD_WORDS = "a withheld Record"
WITHHELD_NOTICE = "The text of this Record is withheld. Its owners can say what it requires."
_ONCE_ACCEPTED = frozenset({Status.ACCEPTED, Status.SUPERSEDED, Status.DEPRECATED})


def publishable(
    records: list[Record], bodies: Mapping[str, Body], *, accepted_only: bool, withhold: Set[str]
) -> tuple[list[Record], dict[str, Body]]:
    dropped = {record.id for record in records if accepted_only and record.status not in _ONCE_ACCEPTED}
    # A link's own words often repeat its target's title, so they go too.
    hidden = dict.fromkeys(withhold, WITHHELD_WORDS) | dict.fromkeys(dropped, UNPUBLISHED_WORDS)
    titles = {record.id: record.title for record in records}
    kept = [
        _without_links_to(
            dropped, _stub(record) if record.id in withhold else _without_titles(record, bodies, hidden, titles)
        )
        for record in records
        if record.id not in dropped
    ]
    return kept, {
        record.id: Body(WITHHELD_NOTICE) if record.withheld else _hiding(hidden, bodies[record.id]) for record in kept
    }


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
        applies_to=record.applies_to,
        owners=record.owners,
        related=record.related,
        withheld=True,
    )


def _without_titles(
    record: Record, bodies: Mapping[str, Body], hidden: Mapping[str, str], titles: Mapping[str, str]
) -> Record:
    """An ADR's summary and status words are taken from its body, links' words included."""
    for _, target in bodies[record.id].targets:
        if target.kind is TargetKind.RECORD and target.value in hidden:
            title, words = titles[target.value], hidden[target.value]
            summary, status_text = record.summary.replace(title, words), record.status_text.replace(title, words)
            record = replace(record, summary=summary, status_text=status_text)
    return record


def _without_links_to(dropped: Set[str], record: Record) -> Record:
    def shown(record_id: str) -> str:
        return UNPUBLISHED if record_id in dropped else record_id

    if not dropped:
        return record
    return replace(
        record,
        supersedes=tuple(dict.fromkeys(map(shown, record.supersedes))),
        superseded_by=record.superseded_by and shown(record.superseded_by),
        related=tuple(dict.fromkeys(Relation(link.name, shown(link.target)) for link in record.related)),
    )


def _hiding(hidden: Mapping[str, str], body: Body) -> Body:
    def shown(target: Target) -> Target:
        if target.kind is TargetKind.RECORD and target.value in hidden:
            return Target(TargetKind.HIDDEN, hidden[target.value])
        return target

    return replace(body, targets=tuple((href, shown(target)) for href, target in body.targets))
