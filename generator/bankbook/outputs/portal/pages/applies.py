"""What applies to me: the picker, and a page for each Facet and Consumer repo."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from bankbook.model.catalog import Catalog, digest_order
from bankbook.model.facet_scopes import facet_scope
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import ORG_WIDE, Relief, Reliefs, by_scope, in_scope, rules_relieved, scopes_reaching
from bankbook.model.standing import Standing, binding_period
from bankbook.outputs.portal.dated import dated_count
from bankbook.outputs.portal.page_writer import PAGE_SIZE, Page, Portal, with_feed
from bankbook.text.words import path_under, shorten

_SECTION = "applies/"
_ORG_WIDE_PATH = "org-wide/"
# A scope with more Records than this is linked to, not repeated on every page that it is a part of.
_MOST_REPEATED = PAGE_SIZE
# So is one whose rows would come to more than this on all those pages, or a site would grow with repos times rules.
_MOST_REPEATED_IN_ALL = 5_000


class _Reader(NamedTuple):
    """Whom a page is for: a repo, a Facet, or everyone."""

    name: str
    path: str
    kind: str
    facets: Sequence[str] = ()  # a Facet is the first of its own
    repo: str | None = None
    repos: Sequence[str] = ()  # those that have the Facet
    is_whole: bool = True  # or else a part of it may have other Facets too


class Elsewhere(NamedTuple):
    """A scope too large to repeat, and the page that lists it."""

    name: str
    path: str
    size: int


class _Scopes:
    """Each Facet's Records, worked out once."""

    def __init__(self, portal: Portal, readers: Iterable[_Reader]) -> None:
        self.portal = portal
        self._reliefs = Reliefs(portal.catalog, portal.day)
        self._readers_of = Counter(scope for reader in readers for scope in scopes_reaching(reader.facets))
        self._records = everything = by_scope(portal.catalog.records)
        self.in_force = {facet: portal.in_force(records) for facet, records in everything.items()}
        self.exceptions = {
            facet: [one for one in records if one.type is RecordType.EXCEPTION]
            for facet, records in self.in_force.items()
        }
        self.unknown = {
            facet: {one.id for one in records if portal.standings[one.id] is Standing.UNKNOWN}
            for facet, records in everything.items()
        }

    def count_in_force(self, facet: str) -> Markup:
        """How many of a Facet's Records are in force, as HTML that stays true on later days."""
        return dated_count(self.portal.day, map(binding_period, self._records.get(facet, ())))

    def _is_too_large_to_repeat(self, scope: str) -> bool:
        size = len(self.in_force.get(scope, ()))
        return size > _MOST_REPEATED or size * self._readers_of[scope] > _MOST_REPEATED_IN_ALL

    def pages(self, reader: _Reader) -> Iterator[Page]:
        """The pages of one reader."""
        portal, repo, facets = self.portal, reader.repo, frozenset(reader.facets)
        own = None if repo else next(iter(reader.facets), ORG_WIDE)
        records: dict[str, Record] = {}
        elsewhere = []
        for facet in scopes_reaching(reader.facets):
            binding = self.in_force.get(facet, [])
            if facet != own and self._is_too_large_to_repeat(facet):
                there = _ORG_WIDE_PATH if facet == ORG_WIDE else path_under("facets", facet)
                elsewhere.append(Elsewhere(facet, there, len(binding)))
                # The page that is linked to can't know that these are this reader's.
                binding = self.exceptions[facet] if repo or facet != ORG_WIDE else []
            records.update((record.id, record) for record in binding)
        # A rule that this reader is relieved of is always shown here, with that relief.
        rules = portal.in_force([rule for one in records.values() for rule in rules_relieved(portal.catalog, one)])
        relieved = {rule.id: rule for rule in rules if in_scope(rule, facets)}
        records |= relieved
        listed = sorted(records.values(), key=lambda record: _reading_order(record, is_relieved=record.id in relieved))

        def relief_of(record: Record) -> Relief | None:
            return self._reliefs.of(record, facets) if record.type is RecordType.POLICY_RULE else None

        return portal.paged(
            "scope.html",
            reader.path,
            reader.name,
            _SECTION,
            listed,
            by_type=Counter(record.type for record in listed),
            reader=reader,
            elsewhere=elsewhere,
            relief_of=relief_of,
            unknown=len(set().union(*(self.unknown.get(facet, ()) for facet in scopes_reaching(facets)))),
            query=urlencode([("repo", repo)] if repo else [("facet", facet) for facet in reader.facets[:1]]),
        )


def _reading_order(record: Record, *, is_relieved: bool) -> tuple[int, bool, bool, str, str]:
    """Within each type, the rules that the reader is relieved of, then those for their own scope, then everyone's.

    The portal's binding.js must do the same.
    """
    type_rank, title, record_id = digest_order(record)
    return type_rank, not is_relieved, not record.applies_to, title, record_id


def _readers(catalog: Catalog) -> Iterator[_Reader]:
    yield _Reader("Org-wide", _ORG_WIDE_PATH, "everyone")
    for facet in catalog.facets:
        scope, path = facet_scope(catalog, facet), path_under("facets", facet)
        yield _Reader(facet, path, "the scope", scope.facets, repos=scope.repos, is_whole=scope.is_whole)
    for repo, facets in catalog.consumers.items():
        yield _Reader(repo, path_under("repos", repo), "the repo", facets, repo)


def pages(portal: Portal) -> Iterator[Page]:
    """The picker, each reader's pages, and the directories of Facets and repos."""
    catalog = portal.catalog
    repos = list(catalog.consumers)
    yield portal.page("applies.html", _SECTION, "What applies to me", _SECTION, repos=repos)
    readers = list(_readers(catalog))
    scopes = _Scopes(portal, readers)
    for reader in readers:
        yield from with_feed(scopes.pages(reader), reader.repo) if reader.repo else scopes.pages(reader)
    by_facet = [(facet, scopes.count_in_force(facet) + " in force for this scope itself") for facet in catalog.facets]
    by_repo = [(repo, shorten(", ".join(facets), 200)) for repo, facets in catalog.consumers.items()]
    yield from portal.paged("directory.html", "facets/", "Scopes", _SECTION, by_facet, folder="facets")
    yield from portal.paged("directory.html", "repos/", "Repos", _SECTION, by_repo, folder="repos")
