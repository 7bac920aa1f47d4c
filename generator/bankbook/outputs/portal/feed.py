"""The Atom feed of changes."""

import datetime as dt
from urllib.parse import quote

from lxml import etree

from bankbook.model.changes import Change
from bankbook.model.record import Record, derive_id
from bankbook.model.scope import scope_label
from bankbook.model.standing import in_force, why_not_in_force
from bankbook.outputs.portal.page_writer import Portal
from bankbook.outputs.portal.wording import type_name
from bankbook.text.words import slug

FEED_FILE = "feed.xml"
_ATOM = "http://www.w3.org/2005/Atom"
_ENTRIES = 50


def feed(portal: Portal) -> bytes:
    """Writes the Atom feed of the latest changes."""
    edition = portal.edition
    site, changes = edition.site, edition.past_changes[:_ENTRIES]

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
    for change in changes:
        record = edition.catalog.by_id.get(change.subject)
        is_dead = bool(change.scopes) and not (record and in_force(record, portal.day))
        entry = add(root, "entry")
        add(entry, "id", f"urn:bankbook:{quote(change.subject)}:{change.day}:{change.commit or slug(change.what)}")
        add(entry, "title", f"{change.what}: {edition.name_of(change)}" + (" (not in force)" if is_dead else ""))
        add(entry, "updated", f"{change.day}T00:00:00Z")
        add(entry, "link", href=site.address(edition.page_of(change) or "changes/"))
        for term in (*([record.type] if record else []), *change.kinds):
            add(entry, "category", term=term)
        add(entry, "summary", _summary(change, record, portal.day))
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _summary(change: Change, record: Record | None, day: dt.date) -> str:
    if record is None:
        return "It is no longer published, and binds nobody." if change.scopes else "Other Records may bind it now."
    why_not = why_not_in_force(record, day)
    state = f"Not in force on {day}: it {why_not}." if why_not else f"In force on {day}."
    basis = "git has no history for this, so the day is one that the Record states." if change.is_stated else ""
    return " ".join(
        filter(None, (state, f"{type_name(record.type)} for {scope_label(record)}.", record.summary, basis))
    )
