"""All Records and Memories, linked."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from bankbook.model.controls import ControlMap, Framework
from bankbook.model.finding import BankbookError
from bankbook.model.memory import Memory
from bankbook.model.record import ONCE_ACCEPTED, UNPUBLISHED, Record, RecordType, Status, alias_key
from bankbook.model.source import Source, Traits

MENTIONS = "mentions"
_TYPE_RANK = {record_type: rank for rank, record_type in enumerate(RecordType)}
Item = TypeVar("Item")


class Backlink(NamedTuple):
    """A Record that points at another, and by which relation."""

    relation: str
    record: Record


def digest_order(record: Record) -> tuple[int, str, str]:
    """The key that sorts Records as the Digest lists them: by type, and then by title."""
    return _TYPE_RANK[record.type], record.title.casefold(), record.id


def in_batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    """Cuts items into runs of `size`, in their own order. The last run may be shorter."""
    return [items[start : start + size] for start in range(0, len(items), size)]


def grouped(items: Iterable[Item], keys: Callable[[Item], Iterable[str]]) -> dict[str, list[Item]]:
    """Items under each of their keys, in their own order; the keys are sorted."""
    groups = defaultdict(list)
    for item in items:
        for key in dict.fromkeys(keys(item)):
            groups[key].append(item)
    return dict(sorted(groups.items()))


def once_each(records: Sequence[Record]) -> list[Record]:
    """Counts a promoted Record and its original as one: the original, until the copy has superseded it."""
    by_id = {record.id: record for record in records}
    for copy in records:
        if not copy.promoted_from:
            continue
        for original in filter(None, map(by_id.get, copy.supersedes)):
            has_taken_over = copy.id in original.successors and copy.status in ONCE_ACCEPTED
            by_id.pop(original.id if has_taken_over else copy.id, None)
    return list(by_id.values())


class Catalog:
    """Records, their Sources and Memories, with look-ups for the links between them."""

    def __init__(
        self,
        records: Iterable[Record],
        sources: Iterable[Source] = (),
        memories: Iterable[Memory] = (),
        mentions: Mapping[str, tuple[str, ...]] | None = None,
        frameworks: Iterable[Framework] = (),
    ) -> None:
        self.records = sorted(records, key=digest_order)
        self.by_id = {record.id: record for record in self.records}
        self.sources = {source.name: source for source in sources}
        self.memories = sorted(memories, key=lambda memory: (memory.time or "", memory.id), reverse=True)
        self.mentions = mentions or {}  # the ids that each Record's body links to
        self.frameworks = list(frameworks)

    @cached_property
    def listings(self) -> dict[str, list[tuple[str, ...]]]:
        """The Facets that each Source gives a Consumer repo. Git hosts ignore the case of a repo's name."""
        spellings: dict[str, str] = {}
        listings = defaultdict(list)
        for source in self.sources.values():
            for repo, facets in source.consumers.items():
                listings[spellings.setdefault(repo.casefold(), repo)].append(facets)
        return {name: listings[name] for name in sorted(listings, key=str.casefold)}

    @cached_property
    def consumers(self) -> dict[str, tuple[str, ...]]:
        """Each Consumer repo's Facets, joined over all Sources."""
        return {repo: tuple(dict.fromkeys(itertools.chain(*listed))) for repo, listed in self.listings.items()}

    @cached_property
    def holders(self) -> dict[str, list[str]]:
        """The Consumer repos that have each Facet."""
        return grouped(self.consumers, self.consumers.__getitem__)

    @cached_property
    def stated_facets(self) -> set[tuple[str, str]]:
        """Pairs of a repo, in small letters, and a Facet that a Bank, a catalogue or a register gives it."""
        lists = (source.consumers for source in self.sources.values() if not source.traits.can_be_promoted)
        return {(repo.casefold(), facet) for listed in lists for repo, facets in listed.items() for facet in facets}

    @cached_property
    def implied_facets(self) -> dict[str, tuple[str, ...]]:
        """The Facets that come with each one that a catalogue describes."""
        return {facet: more for source in self.sources.values() for facet, more in source.implied_facets.items()}

    def listed_name(self, repo: str) -> str | None:
        """A Consumer repo's name as the Sources spell it, or None if it is not listed."""
        return next((name for name in self.consumers if name.casefold() == repo.casefold()), None)

    def facets_of(self, repo: str) -> tuple[str, ...] | None:
        """A Consumer repo's Facets, or None if it is not listed."""
        name = self.listed_name(repo)
        return None if name is None else self.consumers[name]

    @cached_property
    def by_facet(self) -> dict[str, list[Record]]:
        """The Records that name each Facet."""
        return grouped(self.records, lambda record: record.applies_to)

    @cached_property
    def facets(self) -> list[str]:
        """Every Facet that a Record or a Consumer repo has."""
        return sorted({*self.by_facet, *(facet for facets in self.consumers.values() for facet in facets)})

    @cached_property
    def by_owner(self) -> dict[str, list[Record]]:
        """Each owner's Records."""
        return grouped(self.records, lambda record: record.owners)

    @cached_property
    def owner_spellings(self) -> dict[str, str]:
        """Each owner as the Records spell it, by its name without case."""
        return {owner.casefold(): owner for owner in self.by_owner}

    @cached_property
    def by_alias(self) -> dict[str, list[Record]]:
        """The Records that have each alias, by its `alias_key`."""
        return grouped(self.records, lambda record: map(alias_key, record.aliases))

    @cached_property
    def names(self) -> list[str]:
        """Every id and alias, from which to suggest the one that was meant."""
        return [name for record in self.records for name in (record.id, *record.aliases)]

    @cached_property
    def controls(self) -> ControlMap:
        """The Controls that the Records name or the frameworks list."""
        return ControlMap(self.records, self.frameworks)

    @property
    def unread_documents(self) -> int:
        """How many documents in folders of policies were not read, and so are in no list."""
        return sum(source.unread_documents for source in self.sources.values())

    @property
    def unread_note(self) -> str:
        """What a list of all that binds says if some documents were not read. Otherwise nothing."""
        count = self.unread_documents
        documents = (
            "1 document among the policies was" if count == 1 else f"{count:,} documents among the policies were"
        )
        return f"{documents} not read, so there may be rules that are not listed here." if count else ""

    def named(self, name: str) -> list[Record]:
        """The Record with that id, or else all that have that alias. Callers report several, and never pick one."""
        return [self.by_id[name]] if name in self.by_id else once_each(self.by_alias.get(alias_key(name), []))

    def only_named(self, name: str) -> Record:
        """The one Record among those `named`. There must be at least one; if there are more, it raises."""
        first, *others = found = self.named(name)
        if others:
            listed = "; ".join(f"{one.id} ({one.title})" for one in found[:5])
            raise BankbookError(f"{len(found)} Records have the alias {name.strip()}; use the id of one: {listed}")
        return first

    def traits_of(self, record: Record) -> Traits:
        """The traits of the Source that a Record came from."""
        return self.sources[record.source].traits

    def rules_of(self, exception: Record) -> list[Record]:
        """The PolicyRules that an Exception departs from."""
        named = (self.by_id.get(rule_id) for rule_id in exception.rule_ids)
        return [rule for rule in named if rule and rule.type is RecordType.POLICY_RULE]

    def exceptions_to(self, rule_id: str) -> list[Record]:
        """The Exceptions that name a PolicyRule, whatever their standing."""
        return self._exceptions.get(rule_id, [])

    @cached_property
    def _exceptions(self) -> dict[str, list[Record]]:
        return grouped(self.records, lambda record: (rule.id for rule in self.rules_of(record)))

    def backlinks(self, record_id: str) -> list[Backlink]:
        """The Records that relate to one or mention it, but for its successors and predecessors."""
        return self._backlinks.get(record_id, [])

    @cached_property
    def _backlinks(self) -> dict[str, list[Backlink]]:
        links = defaultdict(list)
        for record in self.records:
            named = dict.fromkeys(self.mentions.get(record.id, ()), MENTIONS)
            named.update((link.target, link.name) for link in record.related)
            for target, relation in named.items():
                if target not in (record.id, *record.successors, *record.supersedes):
                    links[target].append(Backlink(relation, record))
        return links

    def successor(self, record: Record) -> Record | None:
        """The Record that `superseded_by` names, if it is here."""
        return self.by_id.get(record.superseded_by or "")

    def successors(self, record: Record) -> list[Record]:
        """All that replace it and are published."""
        return [self.by_id[one] for one in record.successors if one in self.by_id]

    def predecessors(self, record: Record) -> list[Record]:
        """The Records that it has replaced."""
        return self._predecessors.get(record.id, [])

    @cached_property
    def _predecessors(self) -> dict[str, list[Record]]:
        return grouped(self.records, lambda record: record.successors)

    def chain_ends(self, record: Record) -> list[Record]:
        """What stands in a Record's place: the last successor on each branch, and any before it that may still bind."""
        return [self.by_id[one] for one in self._chain_ends.get(record.id, ()) if one not in (UNPUBLISHED, record.id)]

    def leads_to_unpublished(self, record: Record) -> bool:
        """Whether some branch of its successors goes on to a Record that is not published."""
        return UNPUBLISHED in self._chain_ends.get(record.id, ())

    @cached_property
    def _chain_ends(self) -> dict[str, list[str]]:
        """Each Record's ends are made from those of its successors, so a long chain is walked only once."""
        ends: dict[str, list[str]] = {}
        waiting = [(record, False) for record in self.records if record.successors]
        while waiting:
            record, has_waited = waiting.pop()
            if has_waited:
                ends[record.id] = self._ends_after(record, ends)
            elif record.id not in ends:
                ends[record.id] = []  # so that a circle is not entered twice
                waiting.append((record, True))
                waiting += [(newer, False) for newer in self.successors(record)]
        return ends

    def _ends_after(self, record: Record, ends: dict[str, list[str]]) -> list[str]:
        """The ids of one Record's ends, given the `ends` of its successors."""
        found = [UNPUBLISHED] if UNPUBLISHED in record.successors else []
        for newer in self.successors(record):
            further = ends[newer.id]
            if further in ([], [UNPUBLISHED]) or newer.status in (Status.ACCEPTED, None):
                found.append(newer.id)
            found += further
        return list(dict.fromkeys(found))

    def chain(self, record: Record, reach: int) -> list[Record]:
        """The Record amid up to `reach` predecessors and as many successors, oldest first."""
        seen = {record.id}

        def nearest(neighbours: Callable[[Record], list[Record]]) -> list[Record]:
            found = [record]
            for current in found:
                for other in neighbours(current)[:reach]:
                    if other.id not in seen and len(found) <= reach:
                        seen.add(other.id)
                        found.append(other)
            return found[1:]

        return [*reversed(nearest(self.predecessors)), record, *nearest(self.successors)]

    def proposed_successors(self, record: Record) -> list[Record]:
        """The Proposals that would replace it."""
        return self._proposed_successors.get(record.id, [])

    @cached_property
    def _proposed_successors(self) -> dict[str, list[Record]]:
        proposals = (record for record in self.records if record.status is Status.PROPOSED)
        return grouped(proposals, lambda record: (old for old in record.supersedes if old != UNPUBLISHED))
