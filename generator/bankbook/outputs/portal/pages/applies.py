"""What applies to me: the picker, and a page for each Facet and Consumer repo."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from bankbook.model.catalog import digest_order
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import ORG_WIDE, Relief, by_scope, in_scope, relief, rules_relieved, scopes_reaching
from bankbook.model.standing import Standing, binding_period
from bankbook.outputs.portal.dated import dated_count
from bankbook.outputs.portal.page_writer import PAGE_SIZE, Page, Portal, with_feed
from bankbook.text.words import path_under, shorten

_SECTION = "applies/"
_ORG_WIDE_PATH = "org-wide/"
# A scope with more Records than this is linked to, not repeated on every page that it is a part of.
_MOST_REPEATED = PAGE_SIZE


class Elsewhere(NamedTuple):
    """A scope too large to repeat, and the page that lists it."""

    name: str
    path: str
    size: int


class _Scopes:
    """Each Facet's Records, worked out once."""

    def __init__(self, portal: Portal) -> None:
        self.portal = portal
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

    def pages(
        self, path: str, title: str, whom: str, facets: Sequence[str], *, repo: str | None = None
    ) -> Iterator[Page]:
        """The pages of one reader: a repo, one Facet, or everyone."""
        portal, reader = self.portal, frozenset(facets)
        own = None if repo else next(iter(facets), ORG_WIDE)
        records: dict[str, Record] = {}
        elsewhere = []
        for facet in scopes_reaching(facets):
            binding = self.in_force.get(facet, [])
            if facet != own and len(binding) > _MOST_REPEATED:
                there = _ORG_WIDE_PATH if facet == ORG_WIDE else path_under("facets", facet)
                elsewhere.append(Elsewhere(facet, there, len(binding)))
                # The page that is linked to can't know that these are this repo's.
                binding = self.exceptions[facet] if repo else []
            records.update((record.id, record) for record in binding)
        # A rule that this reader is relieved of is always shown here, with that relief.
        rules = portal.in_force([rule for one in records.values() for rule in rules_relieved(portal.catalog, one)])
        relieved = {rule.id: rule for rule in rules if in_scope(rule, reader)}
        records |= relieved
        listed = sorted(records.values(), key=lambda record: _reading_order(record, is_relieved=record.id in relieved))

        def relief_of(record: Record) -> Relief | None:
            return relief(portal.catalog, record, reader, portal.day) if record.type is RecordType.POLICY_RULE else None

        return portal.paged(
            "scope.html",
            path,
            title,
            _SECTION,
            listed,
            by_type=Counter(record.type for record in listed),
            kind=f"What applies to {whom}",
            repo=repo,
            facets=list(facets),
            elsewhere=elsewhere,
            relief_of=relief_of,
            unknown=len(set().union(*(self.unknown.get(facet, ()) for facet in scopes_reaching(facets)))),
            query=urlencode([("repo", repo)] if repo else [("facet", facet) for facet in facets]),
        )


def _reading_order(record: Record, *, is_relieved: bool) -> tuple[int, bool, bool, str, str]:
    """Within each type, the rules that the reader is relieved of, then those for their own scope, then everyone's.

    The portal's binding.js must do the same.
    """
    type_rank, title, record_id = digest_order(record)
    return type_rank, not is_relieved, not record.applies_to, title, record_id


def pages(portal: Portal) -> Iterator[Page]:
    """The picker, each reader's pages, and the directories of Facets and repos."""
    catalog, scopes = portal.catalog, _Scopes(portal)
    repos = list(catalog.consumers)
    yield portal.page("applies.html", _SECTION, "What applies to me", _SECTION, repos=repos)
    yield from scopes.pages(_ORG_WIDE_PATH, "Org-wide", "everyone", ())
    for facet in catalog.facets:
        yield from scopes.pages(path_under("facets", facet), facet, "the scope", [facet])
    for repo, facets in catalog.consumers.items():
        yield from with_feed(scopes.pages(path_under("repos", repo), repo, "the repo", facets, repo=repo), repo)
    by_facet = [(facet, scopes.count_in_force(facet) + " in force, besides org-wide") for facet in catalog.facets]
    by_repo = [(repo, shorten(", ".join(facets), 200)) for repo, facets in catalog.consumers.items()]
    yield from portal.paged("directory.html", "facets/", "Scopes", _SECTION, by_facet, folder="facets")
    yield from portal.paged("directory.html", "repos/", "Repos", _SECTION, by_repo, folder="repos")
