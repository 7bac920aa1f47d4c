"""The home page, and the Digest's downloads."""

from collections import Counter
from collections.abc import Iterator

from bankbook.model.changes import first_and_last_days
from bankbook.outputs.portal.page_writer import Page, Portal

_SHOWN = 6
_CHIPS = 12


def pages(portal: Portal) -> Iterator[Page]:
    """Yields the home page and the Digest's page."""
    catalog, day = portal.catalog, portal.day
    facets = sorted(catalog.facets, key=lambda facet: -len(catalog.by_facet.get(facet, ())))
    coming = [one for one in first_and_last_days(catalog) if one.day >= day]
    types = {record.type for record in catalog.records}
    yield portal.page(
        "home.html",
        "",
        "Home",
        in_force=Counter(record.type for record in portal.in_force(catalog.records)),
        by_standing=Counter(portal.standings.values()),
        only_type=types.pop() if len(types) == 1 else None,  # as in a portal of ADRs alone
        soon=coming[:_SHOWN],
        recent=portal.edition.past_changes[:_SHOWN],
        facets=sorted(facets[:_CHIPS]),
        repos=list(catalog.consumers)[:_CHIPS],
    )
    yield portal.page("digest.html", "digest/", "The Digest", "digest/")
