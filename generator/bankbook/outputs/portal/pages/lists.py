"""All Records, each type's Records, and what changed."""

from collections import Counter
from collections.abc import Iterator

from bankbook.model.record import RecordType
from bankbook.outputs.index.tables import newest_first
from bankbook.outputs.portal.page_writer import Page, Portal
from bankbook.outputs.portal.wording import type_plural


def browse_pages(portal: Portal) -> Iterator[Page]:
    """Yields the list of all Records, and a list for each type."""
    records = newest_first(portal.catalog.records)
    counts = Counter(record.type for record in records)
    yield from portal.paged("browse.html", "browse/", "All Records", "browse/", records, counts=counts, type=None)
    for kind in RecordType:
        same = [record for record in records if record.type is kind]
        yield from portal.paged(
            "browse.html", f"browse/{kind.slug}/", type_plural(kind), "browse/", same, counts=counts, type=kind
        )


def change_pages(portal: Portal) -> Iterator[Page]:
    """Yields the list of what changed."""
    changes = portal.edition.past_changes
    kinds = {change.is_stated for change in portal.edition.changes}
    return portal.paged(
        "changes.html",
        "changes/",
        "What changed",
        "changes/",
        changes,
        has_stated=True in kinds,
        has_merged=False in kinds,
        detail_since=portal.edition.detail_since,
    )
