"""The Exceptions register: a table and its CSV. The portal's register.js and register-csv.js must do the same."""

import csv
import datetime as dt
import io
import unicodedata
from collections.abc import Iterator

from bankbook.model.record import Record, RecordType
from bankbook.model.scope import relieves_nothing, scope_label
from bankbook.model.standing import Standing
from bankbook.outputs.portal.page_writer import Page, Portal

CSV_FILE = "exceptions/exceptions.csv"
_ORDER = list(Standing)


def _exceptions(portal: Portal) -> list[Record]:
    exceptions = (record for record in portal.catalog.records if record.type is RecordType.EXCEPTION)
    return sorted(exceptions, key=lambda one: (_ORDER.index(portal.standings[one.id]), one.effective_to or dt.date.max))


def _days_left(record: Record, portal: Portal) -> int | None:
    is_live = portal.standings[record.id] in (Standing.IN_FORCE, Standing.UPCOMING)
    return (record.effective_to - portal.day).days if is_live and record.effective_to else None


def pages(portal: Portal) -> Iterator[Page]:
    """Yields the pages of the Exceptions register."""
    return portal.paged(
        "register.html",
        "exceptions/",
        "Exceptions register",
        "exceptions/",
        _exceptions(portal),
        csv_file=CSV_FILE,
        days_left=lambda record: _days_left(record, portal),
    )


def register_csv(portal: Portal) -> bytes:
    """Writes the Exceptions register as CSV."""
    output = io.StringIO()
    table = csv.writer(output, quoting=csv.QUOTE_ALL)
    table.writerow(
        [
            "id",
            "title",
            "standing",
            "rule",
            "rule_id",
            "rule_in_force",
            "scope",
            "owners",
            "first_day",
            "last_day",
            "days_left",
            "link",
            "approved_by",
            "aliases",
            "rule_aliases",
            "as_of",
        ]
    )
    for record in _exceptions(portal):
        rules = portal.catalog.rules_of(record)
        cells = (
            record.id,
            record.title,
            portal.standings[record.id],
            "; ".join(rule.title for rule in rules),
            "; ".join(rule.id for rule in rules),
            "no" if relieves_nothing(portal.catalog, record, portal.day) else "yes",
            scope_label(record),
            ", ".join(record.owners),
            record.effective_from,
            record.effective_to,
            _days_left(record, portal),
            portal.edition.site.address(record.url),
            ", ".join(record.approvers),
            ", ".join(record.aliases),
            "; ".join(alias for rule in rules for alias in rule.aliases),
            portal.day,
        )
        table.writerow(as_text_cell("" if cell is None else str(cell)) for cell in cells)
    return output.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def as_text_cell(value: str) -> str:
    """Keeps a spreadsheet from running a value as a formula, even one that splits cells at semicolons."""

    def defused(piece: str) -> str:
        return (
            f"'{piece}" if unicodedata.normalize("NFKC", piece).lstrip(' "').startswith(("=", "+", "-", "@")) else piece
        )

    return ";".join(map(defused, value.split(";")))
