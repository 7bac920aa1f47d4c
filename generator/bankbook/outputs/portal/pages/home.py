"""The home page, and the Digest's downloads."""

from collections import Counter
from collections.abc import Iterator

from markupsafe import Markup

from bankbook.model.changes import first_and_last_days
from bankbook.model.record import RecordType
from bankbook.model.standing import binding_period, turning_days
from bankbook.outputs.index.tables import EVENTS_AT_HOME
from bankbook.outputs.portal.dated import dated_count
from bankbook.outputs.portal.page_writer import Page, Portal
from bankbook.outputs.portal.pages.register import CSV_FILE


def pages(portal: Portal) -> Iterator[Page]:
    """Yields the home page and the Digest's page."""
    catalog, day = portal.catalog, portal.day
    coming = [one for one in first_and_last_days(catalog) if one.day >= day]
    types = {record.type for record in catalog.records}
    # The Digest's files are out of date from the first day on which any standing changes.
    digest_days = turning_days(catalog.records, day)[:1]

    def in_force(record_type: RecordType) -> Markup:
        return dated_count(day, (binding_period(one) for one in catalog.records if one.type is record_type))

    yield portal.page(
        "home.html",
        "",
        "Home",
        in_force=in_force,
        by_standing=Counter(portal.standings.values()),
        types=types,
        only_type=next(iter(types)) if len(types) == 1 else None,  # as in a portal of ADRs alone
        soon=coming[:EVENTS_AT_HOME],
        later=len(coming[EVENTS_AT_HOME:]),
        recent=portal.edition.past_changes[:EVENTS_AT_HOME],
        facets=sorted(catalog.facets, key=lambda facet: -len(catalog.by_facet.get(facet, ()))),
        repos=list(catalog.consumers),
        owners=sorted(catalog.by_owner, key=lambda owner: -len(catalog.by_owner[owner])),
        controls_path=portal.controls_path if catalog.controls.all else "",
        digest_days=digest_days,
    )
    register_file = CSV_FILE if RecordType.EXCEPTION in types else ""
    yield portal.page(
        "digest.html", "digest/", "The Digest", "digest/", digest_days=digest_days, csv_file=register_file
    )
