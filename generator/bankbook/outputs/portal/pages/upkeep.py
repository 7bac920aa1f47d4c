"""Pages for a Bank's keepers: its health, each owner's reviews, and decisions to promote."""

import datetime as dt
from collections.abc import Iterator

from bankbook.model.catalog import grouped
from bankbook.outputs.index.discovery import bank_records, candidates, nearest_finder
from bankbook.outputs.portal.page_writer import Page, Portal, path_under
from bankbook.text.words import counted

_SECTION = "health/"
_MOST_CANDIDATES = 500


def health_pages(portal: Portal) -> Iterator[Page]:
    """Yields the list of Records with concerns, by owner and then by urgency."""
    # The concerns come most urgent first, so a Record takes the place of its first.
    by_record = grouped(portal.concerns, lambda one: [one.record.id])
    records = {concern.record.id: concern.record for concern in portal.concerns}
    by_owner = grouped(records.values(), lambda record: record.owners or [""])
    owners = sorted(by_owner, key=lambda owner: (not owner, owner))
    items = [(owner, record, by_record[record.id]) for owner in owners for record in by_owner[owner]]
    by_rule = {rule: len(same) for rule, same in grouped(portal.concerns, lambda one: [one.rule]).items()}
    return portal.paged("health.html", _SECTION, "Health", _SECTION, items, by_rule=by_rule)


def owner_pages(portal: Portal) -> Iterator[Page]:
    """Yields each owner's Records, those to review first, and the list of owners."""
    concerns = grouped(portal.concerns, lambda one: [one.record.id])
    directory = []
    for owner, records in portal.catalog.by_owner.items():
        ordered = sorted(
            records, key=lambda one: (one.id not in concerns, one.review_by or one.effective_to or dt.date.max)
        )
        due = sum(record.id in concerns for record in records)
        directory.append((owner, f"{counted(len(records), 'Record')}, {due:,} to review"))
        items = [(record, concerns.get(record.id, [])) for record in ordered]
        yield from portal.paged("owner.html", path_under("owners", owner), owner, _SECTION, items, due=due)
    yield from portal.paged("directory.html", "owners/", "Owners", _SECTION, directory, folder="owners")


def discover_pages(portal: Portal) -> Iterator[Page]:
    """Yields the list of decisions that could be promoted to Records."""
    catalog = portal.catalog
    found = candidates(catalog, catalog.memories)
    nearest = nearest_finder(catalog) if found and bank_records(catalog) else lambda item: None
    items = [(*candidate, nearest(candidate.item)) for candidate in found[:_MOST_CANDIDATES]]
    return portal.paged("discover.html", "discover/", "Decisions to promote", _SECTION, items, total=len(found))
