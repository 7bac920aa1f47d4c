"""What a Facet stands for, when someone asks what binds it.

A service is also bound through its System, its team and its repo, so its own Facet is only a part of its scope.
"""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from bankbook.model.catalog import Catalog

_SERVICE = "service:"
_REPO = ("repo:", "only-repo:")  # a register takes the second if the first has another meaning


@dataclass(frozen=True, slots=True)
class FacetScope:
    """A Facet with all the others that are known to come with it."""

    facets: tuple[str, ...]  # itself first
    repos: Sequence[str]  # the Consumer repos that have it
    is_whole: bool  # or else a Record for some other Facet may bind a part of it

    @property
    def others(self) -> tuple[str, ...]:
        """The Facets that come with it."""
        return self.facets[1:]


def facet_scope(catalog: Catalog, facet: str) -> FacetScope:
    """A Facet's whole scope. What only some of its repos have is left out, since that binds or relieves only those."""
    homes = _homes_of(catalog, facet)
    repos = homes or catalog.holders.get(facet, [])
    in_each_home = [_shared_in(catalog, repo, facet) for repo in homes]
    in_all_repos = set.intersection(*in_each_home) if homes else set()
    others = in_all_repos.union(catalog.implied_facets.get(facet, ())) - {facet}
    facets = (facet, *sorted(others))
    if repos:
        known = {repo: _of_neighbours(catalog, repo, facet).union(facets) for repo in repos}
        is_whole = not any(is_bound_by_more(catalog, repo, known[repo]) for repo in repos)
    else:
        is_whole = facet.startswith(_SERVICE) and facet in catalog.implied_facets
    return FacetScope(facets, repos, is_whole)


def is_bound_by_more(catalog: Catalog, repo: str, facets: Set[str]) -> bool:
    """Whether some Record is for a Facet that a repo has besides these."""
    return any(one not in facets and one in catalog.by_facet for one in catalog.consumers[repo])


def _homes_of(catalog: Catalog, facet: str) -> list[str]:
    """The repos that surely are a Facet's. A handbook has a service's Facet too, if it keeps that service's ADRs."""
    holders = catalog.holders.get(facet, [])
    if not facet.startswith(_SERVICE):
        return holders
    return [repo for repo in holders if (repo.casefold(), facet) in catalog.stated_facets]


def _shared_in(catalog: Catalog, repo: str, facet: str) -> set[str]:
    """Those of a repo's Facets that hold for a service in it, or for the repo itself. A team takes on none."""
    if facet.startswith(_REPO):
        return set(catalog.consumers[repo])
    if not facet.startswith(_SERVICE):
        return set()
    shared = {one for one in catalog.consumers[repo] if one.startswith(_REPO)}
    if facet not in catalog.implied_facets:
        return shared  # a Bank's list doesn't say which of a repo's Facets are the service's
    for listed in catalog.listings[repo]:
        # Where a Source lists several services for one repo, its other Facets may be those of any of them.
        if _services_among(listed) <= {facet}:
            shared.update(listed)
    return shared


def _of_neighbours(catalog: Catalog, repo: str, facet: str) -> set[str]:
    """The Facets that a catalogue gives a repo for the services beside this one, and which so don't bind it."""
    described = {one for one in _services_among(catalog.consumers[repo]) if one in catalog.implied_facets}
    if facet not in described:
        return set()
    return described.union(*(catalog.implied_facets[one] for one in described))


def _services_among(facets: Iterable[str]) -> set[str]:
    return {one for one in facets if one.startswith(_SERVICE)}
