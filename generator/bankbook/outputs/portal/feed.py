"""The Atom feed of changes."""

from lxml import etree

from bankbook.model.record import derive_id
from bankbook.model.scope import scope_label
from bankbook.model.standing import why_not_in_force
from bankbook.outputs.portal.page_writer import Portal
from bankbook.outputs.portal.pages.lists import past_changes

FEED_FILE = "feed.xml"
_ATOM = "http://www.w3.org/2005/Atom"
_ENTRIES = 50


def feed(portal: Portal) -> bytes:
    """Writes the Atom feed of the latest changes."""
    site, changes = portal.edition.site, past_changes(portal)[:_ENTRIES]

    def add(parent: etree._Element, tag: str, text: str | None = None, **attributes: str) -> etree._Element:
        element = etree.SubElement(parent, f"{{{_ATOM}}}{tag}", attributes)
        element.text = text
        return element

    root = etree.Element(f"{{{_ATOM}}}feed", nsmap={None: _ATOM})
    add(root, "id", site.url or f"urn:bankbook:{derive_id(site.name)}")
    add(root, "title", f"{site.name}: what changed")
    add(root, "updated", f"{changes[0].day if changes else portal.day}T00:00:00Z")
    add(add(root, "author"), "name", site.name)
    add(root, "link", rel="self", href=site.address(FEED_FILE))
    add(root, "link", href=site.address("changes/"))
    for day, what, record in changes:
        why_not = why_not_in_force(record, portal.day)
        state = f"Not in force on {portal.day}: it {why_not}." if why_not else f"In force on {portal.day}."
        entry = add(root, "entry")
        add(entry, "id", f"urn:bankbook:{record.id}:{day}:{what.lower().replace(' ', '-')}")
        add(entry, "title", f"{what}: {record.title}" + (" (not in force)" if why_not else ""))
        add(entry, "updated", f"{day}T00:00:00Z")
        add(entry, "link", href=site.address(record.url))
        add(entry, "category", term=record.type)
        add(entry, "summary", f"{state} {record.type} for {scope_label(record)}. {record.summary}".strip())
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
