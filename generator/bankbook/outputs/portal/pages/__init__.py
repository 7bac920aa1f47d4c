"""Each kind of page is one function from the Portal to Pages, and one row here."""

from collections.abc import Iterator, Set
from itertools import islice

from bankbook.outputs.portal.page_writer import Page, Portal
from bankbook.outputs.portal.pages import applies, controls, home, lists, memories, record, register, revisions, upkeep

_KINDS = (
    home.pages,
    applies.pages,
    lists.browse_pages,
    lists.change_pages,
    register.pages,
    controls.pages,
    memories.pages,
    record.pages,
    revisions.pages,
    upkeep.discover_pages,
    # Last, since they need the health checks, which a preview of another page should not wait for.
    upkeep.health_pages,
    upkeep.owner_pages,
)


def all_pages(portal: Portal) -> Iterator[Page]:
    """Yields every generated page of the portal."""
    return (page for kind in _KINDS for page in kind(portal))


def pages_at(portal: Portal, paths: Set[str]) -> Iterator[Page]:
    """Yields the generated pages at some paths, and looks no further once it has them all."""
    return islice((page for page in all_pages(portal) if page.path in paths), len(paths))
