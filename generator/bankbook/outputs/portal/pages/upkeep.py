"""Pages for a Bank's keepers: its health, each owner's reviews, and decisions to promote."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from functools import partial

from markupsafe import Markup
from pydantic_core import to_json

from bankbook.corpus.health import Concern, holding_on
from bankbook.model.catalog import Catalog, grouped
from bankbook.model.record import Record
from bankbook.model.timeline import joined
from bankbook.outputs.index.discovery import bank_records, candidates, nearest_finder
from bankbook.outputs.portal.dated import dated_count
from bankbook.outputs.portal.page_writer import Page, Portal, with_feed
from bankbook.text.words import counted, path_under, shorten

CONCERNS_FILE = "health/concerns.json"
_SECTION = "health/"
_MOST_CANDIDATES = 500
# The headings of an owner's page. A withheld Record may have something due that the site must not tell.
_GROUPS = _TO_REVIEW, _NOT_CHECKED, _NOTHING_DUE = "To review", "Withheld, so not checked here", "Nothing due"
# A message's commands, and the words that may be a Record's id.
_COMMAND_OR_ID = re.compile(r"(`[^`]*`|(?<![\w-])[A-Za-z0-9_-]{10}(?![\w-]))")


def health_pages(portal: Portal) -> Iterator[Page]:
    """Yields the list of Records with concerns, by owner and then by urgency."""
    concerns = holding_on(portal.day, portal.concerns)
    # The concerns come most urgent first, so a Record takes the place of its first.
    by_record = grouped(concerns, lambda one: [one.record.id])
    records = {concern.record.id: concern.record for concern in concerns}
    by_owner = grouped(records.values(), lambda record: record.owners or [""])
    owners = sorted(by_owner, key=lambda owner: (not owner, owner))
    items = [(owner, record, by_record[record.id]) for owner in owners for record in by_owner[owner]]
    by_rule = {rule: len(same) for rule, same in grouped(concerns, lambda one: [one.rule]).items()}
    pieces = partial(message_pieces, portal.catalog)
    return portal.paged("health.html", _SECTION, "Health", _SECTION, items, by_rule=by_rule, pieces_of=pieces)


def owner_pages(portal: Portal) -> Iterator[Page]:
    """Yields each owner's Records, those to review first, and the list of owners."""
    ever = grouped(portal.concerns, lambda one: [one.record.id])
    now = grouped(holding_on(portal.day, portal.concerns), lambda one: [one.record.id])
    pieces = partial(message_pieces, portal.catalog)
    directory = []
    for owner, records in portal.catalog.by_owner.items():
        periods = (period for one in records for period in joined(concern.period for concern in ever.get(one.id, ())))
        due = dated_count(portal.day, periods)
        directory.append((owner, Markup("{}, {} to review").format(counted(len(records), "Record"), due)))
        by_group = grouped(_by_next_date(records), lambda one: [_TO_REVIEW if one.id in now else _if_none_is_due(one)])
        items = [(group, one, now.get(one.id, [])) for group in _GROUPS for one in by_group.get(group, ())]
        path = path_under("owners", owner)
        yield from with_feed(portal.paged("owner.html", path, owner, _SECTION, items, due=due, pieces_of=pieces), owner)
    yield from portal.paged("directory.html", "owners/", "Owners", _SECTION, directory, folder="owners")


def _if_none_is_due(record: Record) -> str:
    return _NOT_CHECKED if record.withheld else _NOTHING_DUE


def _by_next_date(records: Sequence[Record]) -> list[Record]:
    return sorted(records, key=lambda one: one.review_by or one.effective_to or dt.date.max)


def message_pieces(catalog: Catalog, concern: Concern) -> list[tuple[str, ...]]:
    """A concern's message as a sentence, cut into its text, its commands, and the Records that it names."""
    pieces: list[tuple[str, ...]] = []
    for piece in _COMMAND_OR_ID.split(f"{concern.message[0].upper()}{concern.message[1:]}."):
        if named := catalog.by_id.get(piece):
            pieces.append(("record", shorten(named.title, 300), named.id))
        elif len(piece) > 1 and piece[0] == piece[-1] == "`":
            pieces.append(("code", piece[1:-1]))
        elif pieces and pieces[-1][0] == "text":
            pieces.append(("text", pieces.pop()[1] + piece))
        else:
            pieces.append(("text", piece))
    return pieces


def concerns_table(portal: Portal) -> bytes:
    """What upkeep.js needs to draw these pages for a later day, or for one check."""
    catalog = portal.catalog
    return to_json(
        {
            "concerns": [
                [one.record.id, one.rule, *map(str, one.period), message_pieces(catalog, one)]
                for one in portal.concerns
            ],
            "owners": [
                [owner, path_under("owners", owner), [record.id for record in _by_next_date(records)]]
                for owner, records in catalog.by_owner.items()
            ],
            "groups": _GROUPS,
            "withheld": [record.id for record in catalog.records if record.withheld],
            "reviews": [[record.id, str(record.review_by)] for record in catalog.records if record.review_by],
        }
    )


def discover_pages(portal: Portal) -> Iterator[Page]:
    """Yields the list of decisions that could be promoted to Records."""
    catalog = portal.catalog
    found = candidates(catalog, catalog.memories)
    nearest = nearest_finder(catalog) if found and bank_records(catalog) else lambda item: None
    items = [(*candidate, nearest(candidate.item)) for candidate in found[:_MOST_CANDIDATES]]
    return portal.paged("discover.html", "discover/", "Decisions to promote", _SECTION, items, total=len(found))
