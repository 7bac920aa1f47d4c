"""Each kind of page is one function from the Portal to Pages, and one row here."""

from collections.abc import Iterator

from bankbook.outputs.portal.page_writer import Page, Portal
from bankbook.outputs.portal.pages import applies, home, lists, memories, record, register, revisions, upkeep

_KINDS = (
    home.pages,
    applies.pages,
    lists.browse_pages,
    lists.change_pages,
    register.pages,
    memories.pages,
    record.pages,
    revisions.pages,
    upkeep.discover_pages,
    # Last, since they wait for the health checks, which a build runs meanwhile.
    upkeep.health_pages,
    upkeep.owner_pages,
)


def all_pages(portal: Portal) -> Iterator[Page]:
    """Yields every generated page of the portal."""
    return (page for kind in _KINDS for page in kind(portal))
