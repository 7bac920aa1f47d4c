"""The home page, and the Digest's downloads."""

from collections import Counter
from collections.abc import Iterator

from bankbook.model.standing import Standing
from bankbook.portal.pages.lists import past_changes
from bankbook.portal.writing import Page, Portal

_SHOWN = 6
_CHIPS = 12


def pages(portal: Portal) -> Iterator[Page]:
    catalog, day = portal.catalog, portal.day
    facets = sorted(catalog.facets, key=lambda facet: -len(catalog.by_facet.get(facet, ())))
    coming = [one for one in portal.changes if one.what.endswith(" day") and one.day >= day]
    yield portal.page(
        "home.html",
        "",
        "Home",
        in_force=Counter(record.type for record in portal.in_force(catalog.records)),
        unknown=sum(one is Standing.UNKNOWN for one in portal.standings.values()),
        soon=coming[:_SHOWN],
        recent=past_changes(portal)[:_SHOWN],
        facets=sorted(facets[:_CHIPS]),
        repos=list(catalog.consumers)[:_CHIPS],
    )
    yield portal.page("digest.html", "digest/", "The Digest", "digest/")
