"""The portal's past: a page for each Revision and each removed Record, and one at each earlier address."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from bankbook.corpus.history.aspects import has_same_header
from bankbook.model.body import Block, BlockKind, unpacked
from bankbook.model.changes import Change, described
from bankbook.model.edition import Edition
from bankbook.model.history import TODAYS_WORDING, Aspect, History, Revision, revision_url
from bankbook.model.record import Record, record_url
from bankbook.outputs.digest.compared import changes_between
from bankbook.outputs.portal.page_writer import Page, Portal
from bankbook.text.comparison import GAP, tagged

_SECTION = "changes/"
# Search engines and assistants that read the site must not take old words for the rule.
_NOT_FOR_ROBOTS = '<meta name="robots" content="noindex, nosnippet">'
# A refresh drops the # part, which names a Clause, so it is only for browsers without scripts.
_REDIRECT = (
    '<script>location.replace("{0}" + location.search + location.hash)</script>'
    '<noscript><meta http-equiv="refresh" content="0; url={0}"></noscript>'
)


class Entry(NamedTuple):
    """One line of a Record's timeline."""

    day: dt.date
    what: str
    revision: Revision | None  # None if a date brought it about


def timeline_of(record_id: str, portal: Portal) -> list[Entry]:
    """A Record's Revisions and the days on which its dates take effect, newest first. Empty without `history`."""
    history = portal.edition.history
    revisions = history.revisions.get(record_id, ()) if history else ()
    by_commit = {one.commit: one for one in revisions}
    events: list[Change] = portal.changes_by_subject.get(record_id, []) if revisions else []
    entries = [Entry(one.day, one.what, by_commit.get(one.commit)) for one in events if not one.is_stated]
    if revisions and Aspect.EARLIEST in revisions[0].changes and not revisions[0].is_dropped:
        entries.append(Entry(revisions[0].day, described(None, revisions[0]), revisions[0]))
    return entries


def pages(portal: Portal) -> Iterator[Page]:
    """Yields the pages at earlier addresses and of removed Records, and under `history: true` those of Revisions."""
    edition, history = portal.edition, portal.edition.history
    for old, new in edition.earlier_ids.items():
        yield _redirect(portal, record_url(old), record_url(new))
    if history is None:
        for record_id in sorted(edition.absent_ids - edition.earlier_ids.keys()):
            yield _removed(portal, record_id, None)
        return
    for old, new in _earlier_addresses(edition, history).items():
        yield _redirect(portal, old, new)
    for record_id, revisions in history.revisions.items():
        yield from _revision_pages(portal, history, revisions)
        if record_id not in portal.catalog.by_id:
            yield _removed(portal, record_id, revisions[-1].record)


def _removed(portal: Portal, record_id: str, last: Record | None) -> Page:
    """The page at a removed Record's address. Without its `last` header, it has only what the Changes page has."""
    name = last.title if last else f"Record {record_id}"
    values = {
        "record": last,
        "record_id": record_id,
        "name": name,
        "removal": portal.edition.removals.get(record_id),
        "timeline": timeline_of(record_id, portal),
    }
    page = portal.page("removed.html", record_url(record_id), f"Removed: {name}", _SECTION, **values)
    return page._replace(head=_NOT_FOR_ROBOTS)


def _revision_pages(portal: Portal, history: History, revisions: Sequence[Revision]) -> Iterator[Page]:
    ends = {revision.order: following.day for revision, following in pairwise(revisions)}
    shown = list(filter(_has_page, revisions))
    now = portal.catalog.by_id.get(revisions[0].record.id)
    # The working files may be ahead of the latest commit, so today is not always that Revision.
    today = replace(shown[-1], record=now, wording=TODAYS_WORDING + now.id) if now and shown else None
    for before, revision, after in zip([None, *shown], shown, [*shown[1:], None], strict=False):
        record = revision.record
        has_todays_words = today and after is None and revision.wording == today.wording
        values = {
            "revision": revision,
            "record": record,
            "today": today,
            "is_todays": has_todays_words and now and has_same_header(record, now),
            "until": ends.get(revision.order),
            "before": before,
            "after": after,
            "comparison": partial(_comparison, history),
        }
        title, with_body = f"As of {revision.day}: {record.title}", partial(_with_body, portal, revision, values)
        page = portal.page_made_later("revision.html", revision.url, title, _SECTION, with_body)
        yield page._replace(head=_NOT_FOR_ROBOTS)


def _has_page(revision: Revision) -> bool:
    return revision.is_present and not revision.is_dropped


def _earlier_addresses(edition: Edition, history: History) -> dict[str, str]:
    """Today's address of each Revision, by those that it had before its Record's file moved."""
    ids = [*edition.earlier_ids.items(), *((first, now) for now, first in edition.lasting_ids.items())]
    addresses = {
        revision_url(old, revision.commit): revision.url
        for old, new in ids
        for revision in filter(_has_page, history.revisions.get(new, ()))
    }
    in_use = {revision.url for revisions in history.revisions.values() for revision in revisions}
    return {old: new for old, new in addresses.items() if old not in in_use}


def _redirect(portal: Portal, old: str, new: str) -> Page:
    page = portal.page("moved.html", old, "This Record has moved", "browse/", target=new)
    return page._replace(head=_NOT_FOR_ROBOTS + _REDIRECT.format(f"../../{new}"))


def _with_body(portal: Portal, revision: Revision, values: dict[str, Any]) -> dict[str, Any]:
    return values | {"body": Markup(unpacked(portal.old_rendered[revision.wording].html))}


def _comparison(history: History, old: Revision, new: Revision) -> Markup:
    return Markup("".join(map(_as_html, changes_between(old, new, history.clauses))))


def _as_html(block: Block) -> str:
    if block is GAP:
        return '<p class="bb-compared__gap">⋯</p>'
    tag = "pre" if block.kind is BlockKind.CODE else "p"
    return f'<{tag} class="bb-compared__{block.kind}">{tagged(block, escape)}</{tag}>'
