"""The Exceptions register: a table and its CSV."""

import datetime as dt
from collections.abc import Iterator
from functools import partial
from typing import Any

from bankbook.model.record import Record, RecordType
from bankbook.model.scope import extent_of, relieves_nothing, scope_label, why_no_relief
from bankbook.model.standing import Standing, in_force, standing, turning_days
from bankbook.outputs.csv_text import csv_line
from bankbook.outputs.portal.page_writer import Page, Portal
from bankbook.text.reasons import reason_of

CSV_FILE = "exceptions/exceptions.csv"
_ORDER = list(Standing)
_COLUMNS = (
    *("id", "title", "standing", "rule", "rule_id", "rule_in_force", "scope", "owners", "first_day", "last_day"),
    *("days_left", "link", "approved_by", "aliases", "rule_aliases", "as_of", "clauses", "no_relief_because"),
    *("reason", "paths", "checks", "checks_left_out"),
)
# Blanks, which register.js fills. No text holds them.
_DAYS_LEFT, _AS_OF, _SITE, _REASON = "\x02", "\x03", "\x04", "\x05"
_UP_TO_THE_SITE = "../"  # from the built file, which can't know where a site without `site_url` will be served


def pages(portal: Portal) -> Iterator[Page]:
    """Yields the pages of the Exceptions register."""
    path, days_left = "exceptions/", partial(_days_left, portal)
    return portal.paged(
        "register.html", path, "Exceptions register", path, _exceptions(portal), csv_file=CSV_FILE, days_left=days_left
    )


def register_csv(portal: Portal) -> bytes:
    """Writes the Exceptions register as CSV, for the day of the build."""
    lines = [csv_line(_COLUMNS)]
    for record in _exceptions(portal):
        days_left, reason = _days_left(portal, record), _reason(portal, record)
        lines.append(csv_line(_cells(portal, record, portal.day, days_left, portal.day, _UP_TO_THE_SITE, reason)))
    return "".join(lines).encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def dated_csv(portal: Portal) -> dict[str, Any]:
    """The CSV's heading, and each Exception's line for the day of the build and each later day that changes it.

    A reason may be long and never changes, so its cell is given once, apart from the lines.
    """
    lines, reasons = {}, {}
    for record in _exceptions(portal):
        turns = turning_days([record, *portal.catalog.rules_of(record)], portal.day)
        # The first line has no first day, so that the file stays the same for as long as the lines do.
        starts = {portal.day: ""} | {day: str(day) for day in turns}
        lines[record.id] = [
            (start, csv_line(_cells(portal, record, day, _DAYS_LEFT, _AS_OF, _SITE, _REASON)))
            for day, start in starts.items()
        ]
        reasons[record.id] = csv_line([_reason(portal, record)]).rstrip()
    return {"heading": csv_line(_COLUMNS), "lines": lines, "reasons": reasons}


def _exceptions(portal: Portal) -> list[Record]:
    exceptions = (record for record in portal.catalog.records if record.type is RecordType.EXCEPTION)
    return sorted(exceptions, key=lambda one: (_ORDER.index(portal.standings[one.id]), one.effective_to or dt.date.max))


def _days_left(portal: Portal, record: Record) -> int | None:
    is_live = portal.standings[record.id] in (Standing.IN_FORCE, Standing.UPCOMING)
    return (record.effective_to - portal.day).days if is_live and record.effective_to else None


def _reason(portal: Portal, record: Record) -> str:
    return reason_of(record, portal.edition.clauses[record.id])


def _cells(
    portal: Portal, record: Record, day: dt.date, days_left: object, as_of: object, root: str, reason: str
) -> list[object]:
    rules = portal.catalog.rules_of(record)
    return [
        record.id,
        record.title,
        standing(record, day),
        "; ".join(rule.title for rule in rules),
        "; ".join(rule.id for rule in rules),
        "yes" if any(in_force(rule, day) for rule in rules) else "no",
        scope_label(record),
        ", ".join(record.owners),
        record.effective_from,
        record.effective_to,
        days_left,
        (portal.edition.site.url or root) + record.url,
        ", ".join(record.approvers),
        ", ".join(record.aliases),
        "; ".join(alias for rule in rules for alias in rule.aliases),
        as_of,
        extent_of(record, most=len(record.clauses)),
        why_no_relief(portal.catalog, record) if relieves_nothing(portal.catalog, record, day) else "",
        reason,
        "; ".join(record.paths),
        "; ".join(record.checks),
        "yes" if record.checks_left_out else "",
    ]
