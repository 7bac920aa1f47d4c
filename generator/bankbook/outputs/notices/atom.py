"""Writes Atom. An entry is written once, and its bytes then go into every feed that has it."""

import datetime as dt
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lxml import etree
from lxml.builder import E

from bankbook.model.edition import Site
from bankbook.model.record import derive_id
from bankbook.outputs.notices.file_names import FEED_FILE

_END = b"</feed>\n"


class FeedEntry(NamedTuple):
    """One entry of a feed."""

    day: dt.date
    xml: bytes


def entry(name: str, day: dt.date, title: str, link: str, summary: str, categories: Iterable[str] = ()) -> FeedEntry:
    """Writes an entry. Readers know it by `name`, so that must be the same in every build."""
    element = E.entry(
        E.id(f"urn:bankbook:{name}"),
        E.title(title),
        E.updated(_midnight(day)),
        E.link(href=link),
        *(E.category(term=term) for term in categories),
        E.summary(summary),
    )
    return FeedEntry(day, etree.tostring(element, encoding="utf-8") + b"\n")


def feed(site: Site, folder: str, title: str, page: str, entries: Sequence[FeedEntry], day: dt.date) -> bytes:
    """Writes the feed in a folder of the site. `page` is the path of the page that it goes with."""
    if site.url:
        feed_id, own_link = site.address(folder), site.address(folder + FEED_FILE)
    else:
        feed_id, own_link = f"urn:bankbook:{derive_id(site.name, *filter(None, [folder]))}", FEED_FILE
    root = E.feed(
        E.id(feed_id),
        E.title(f"{site.name}: {title}"),
        E.updated(_midnight(entries[0].day if entries else day)),
        E.author(E.name(site.name)),
        E.link(rel="self", href=own_link),
        E.link(href=link_from(site, folder, page)),
        xmlns="http://www.w3.org/2005/Atom",
    )
    head = etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True).removesuffix(_END)
    return b"".join([head, *(one.xml for one in entries), _END])


def link_from(site: Site, folder: str, path: str) -> str:
    """A page's full address, or the way to it from a folder if the site has none."""
    return site.address(path) if site.url else "../" * folder.count("/") + path


def _midnight(day: dt.date) -> str:
    return f"{day}T00:00:00Z"
