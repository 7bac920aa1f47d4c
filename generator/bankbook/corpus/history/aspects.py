"""Says what changed between two versions of a Record. Only what is surely mere layout is no change."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from bankbook.markup.layout import without_layout
from bankbook.model.body import Body, TargetKind
from bankbook.model.history import Aspect
from bankbook.model.record import Record


@dataclass(frozen=True, eq=False)
class ComparableVersion:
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
    """Whether two bodies differ only in their wrapping, and in the names of the files of Records that they link to."""
    return old == new or _comparable(old) == _comparable(new)


@lru_cache(maxsize=200)  # a Record's bodies are compared with each other, and then each with today's
def _comparable(body: Body) -> str:
    record_ids = {href: target.value for href, target in body.targets if target.kind is TargetKind.RECORD}
    return without_layout(body.html, record_ids)


def has_same_header(old: Record, new: Record) -> bool:
    """Whether two headers differ only in their spacing, and in the order of lists in which that means nothing."""
    return all(read(old) == read(new) for read in _READERS.values()) and list(_details(old)) == list(_details(new))


def aspects_of(old: ComparableVersion, new: ComparableVersion) -> tuple[Aspect, ...]:
    """What differs between two forms of one Record."""
    found = [aspect for aspect, read in _READERS.items() if read(old.record) != read(new.record)]
    if Aspect.TEXT not in found and not has_same_words(old.body, new.body):
        found.append(Aspect.TEXT)
    if old.file != new.file:
        found.append(Aspect.MOVED)
    if not found and not has_same_header(old.record, new.record):
        found.append(Aspect.DETAILS)
    return tuple(aspect for aspect in Aspect if aspect in found)


_READERS: dict[Aspect, Callable[[Record], object]] = {
    Aspect.STATUS: lambda record: record.status,
    Aspect.TEXT: lambda record: (record.type, record.title.split(), record.summary.split()),
    Aspect.SCOPE: lambda record: (set(record.applies_to), set(record.rule_ids), set(record.clauses)),
    Aspect.DATES: lambda record: (record.effective_from, record.effective_to),
    Aspect.OWNERS: lambda record: set(map(str.casefold, record.owners)),
}


def _details(record: Record) -> Iterator[object]:
    """The fields whose change is only a matter of details, in a form that can be compared."""
    yield from (record.date, record.last_confirmed, record.review_by, record.status_text, record.number)
    yield from map(set, (record.aliases, record.tags, record.source_refs, record.supersedes, record.successors))
    yield from (set(record.paths), set(record.related), record.promoted_from, record.promoted_to)
    yield from (set(record.controls), set(record.checks), set(record.from_settings))
    yield from (record.for_agents, record.review_months, record.checks_left_out)
    yield dict(record.extra)  # the order within an author's own list may be a ranking
