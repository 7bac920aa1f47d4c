"""Says what changed between two versions of a Record. A new layout, or a new order in a list, is no change."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from bankbook.markup.words import wording_of
from bankbook.model.body import Body, TargetKind
from bankbook.model.history import Aspect
from bankbook.model.record import Record

_wording_of = lru_cache(maxsize=8)(wording_of)  # each body is compared with the one before and the one after


@dataclass(frozen=True, eq=False)
class Form:
    """A Record as one commit had it."""

    record: Record
    make_body: Callable[[], Body]
    file: str
    number: int  # among the versions of its Record

    @cached_property
    def body(self) -> Body:
        """Its body, which is made only when it is compared or published."""
        return self.make_body()


def has_same_words(old: Body, new: Body) -> bool:
    """Whether two bodies say the same, and link to the same Records."""
    if set(old.targets_of(TargetKind.RECORD)) != set(new.targets_of(TargetKind.RECORD)):
        return False
    return old.packed_html == new.packed_html or _wording_of(old.html) == _wording_of(new.html)


def aspects_of(old: Form, new: Form) -> tuple[Aspect, ...]:
    """What differs between two forms of one Record."""
    found = [aspect for aspect, read in _READERS.items() if read(old.record) != read(new.record)]
    if Aspect.TEXT not in found and not has_same_words(old.body, new.body):
        found.append(Aspect.TEXT)
    if old.file != new.file:
        found.append(Aspect.MOVED)
    if not found and list(_details(old.record)) != list(_details(new.record)):
        found.append(Aspect.DETAILS)
    return tuple(aspect for aspect in Aspect if aspect in found)


_READERS: dict[Aspect, Callable[[Record], object]] = {
    Aspect.STATUS: lambda record: record.status,
    Aspect.TEXT: lambda record: (record.type, record.title.split(), record.summary.split()),
    Aspect.SCOPE: lambda record: (set(record.applies_to), set(record.rule_ids)),
    Aspect.DATES: lambda record: (record.effective_from, record.effective_to),
    Aspect.OWNERS: lambda record: set(record.owners),
}


def _details(record: Record) -> Iterator[object]:
    """The fields whose change is only a matter of details, in a form that ignores their order."""
    yield from (record.date, record.last_confirmed, record.review_by, record.status_text, record.number)
    yield from map(set, (record.aliases, record.tags, record.source_refs, record.supersedes, record.successors))
    yield from (set(record.paths), set(record.related), record.promoted_from, record.promoted_to)
    yield {key: set(values) for key, values in record.extra.items()}
