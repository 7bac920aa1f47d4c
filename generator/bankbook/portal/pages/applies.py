"""What applies to me: the picker, and a page for each Facet and Consumer repo."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from bankbook.model.catalog import digest_order
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import ORG_WIDE, Relief, relief
from bankbook.portal.writing import PAGE_SIZE, Page, Portal, path_under

_SECTION = "applies/"
_ORG_WIDE_PATH = "org-wide/"
# A scope with more Records than this is linked to, not repeated on every page that it is a part of.
_MOST_REPEATED = PAGE_SIZE
_CHIPS = 60


class Elsewhere(NamedTuple):
    name: str
    path: str
    size: int


class _Scopes:
    """Each Facet's Records, worked out once."""

    def __init__(self, portal: Portal) -> None:
        self.portal = portal
        org_wide = [record for record in portal.catalog.records if not record.applies_to]
        everything = {**portal.catalog.by_facet, ORG_WIDE: org_wide}
        self.in_force = {facet: portal.in_force(records) for facet, records in everything.items()}
        self.unknown = {facet: {one.id for one in records if not one.status} for facet, records in everything.items()}

    def pages(self, path: str, title: str, kind: str, facets: Sequence[str], own: str | None) -> Iterator[Page]:
        portal, reader = self.portal, frozenset(facets)
        records: dict[str, Record] = {}
        elsewhere = []
        for facet in (*facets, ORG_WIDE):
            binding = self.in_force.get(facet, [])
            if facet == own or len(binding) <= _MOST_REPEATED:
                records.update((record.id, record) for record in binding)
            else:
                there = _ORG_WIDE_PATH if facet == ORG_WIDE else path_under("facets", facet)
                elsewhere.append(Elsewhere(facet, there, len(binding)))
        # A rule that this reader is relieved of is always shown here, with that relief.
        for rule in [rule for record in records.values() for rule in portal.in_force(portal.catalog.rules_of(record))]:
            if not rule.applies_to or not reader.isdisjoint(rule.applies_to):
                records[rule.id] = rule

        def relief_of(record: Record) -> Relief | None:
            return relief(portal.catalog, record, reader, portal.day) if record.type is RecordType.POLICY_RULE else None

        return portal.paged(
            "scope.html",
            path,
            title,
            _SECTION,
            sorted(records.values(), key=digest_order),
            kind=kind,
            facets=list(facets),
            elsewhere=elsewhere,
            relief_of=relief_of,
            unknown=len(set().union(*(self.unknown.get(facet, ()) for facet in (*facets, ORG_WIDE)))),
            query=urlencode([("facet", facet) for facet in facets]),
        )


def pages(portal: Portal) -> Iterator[Page]:
    catalog, scopes = portal.catalog, _Scopes(portal)
    repos = list(catalog.consumers)
    yield portal.page(
        "applies.html", _SECTION, "What applies to me", _SECTION, facets=catalog.facets[:_CHIPS], repos=repos[:_CHIPS]
    )
    yield from scopes.pages(_ORG_WIDE_PATH, "Org-wide", "What applies to everyone", (), ORG_WIDE)
    for facet in catalog.facets:
        yield from scopes.pages(path_under("facets", facet), facet, "What applies to the Facet", [facet], facet)
    for repo, facets in catalog.consumers.items():
        yield from scopes.pages(path_under("repos", repo), repo, "What applies to the repo", facets, None)
    by_facet = [
        (facet, f"{len(scopes.in_force.get(facet, ())):,} in force, besides org-wide") for facet in catalog.facets
    ]
    by_repo = [(repo, ", ".join(facets)) for repo, facets in catalog.consumers.items()]
    yield from portal.paged("directory.html", "facets/", "Facets", _SECTION, by_facet, folder="facets")
    yield from portal.paged("directory.html", "repos/", "Consumer repos", _SECTION, by_repo, folder="repos")
