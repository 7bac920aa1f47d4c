"""What goes to SharePoint: a built site's Word parts, and one small status document."""

import datetime as dt
from operator import attrgetter
from pathlib import Path

from bankbook.model.edition import Edition
from bankbook.model.finding import BankbookError
from bankbook.model.record import RecordType
from bankbook.model.scope import scope_label
from bankbook.model.standing import Standing, in_force, standing
from bankbook.outputs.digest.entries import as_bullet, as_heading, as_paragraph, name_of, short_name_of
from bankbook.outputs.digest.files import PARTS_FOLDER
from bankbook.outputs.digest.word import to_word
from bankbook.outputs.index.reader import SiteFolder
from bankbook.services.copilot.sync import STATUS
from bankbook.system.files import read_bytes, shown

_LATELY_DAYS = 60
_MOST_ENDED = 50


def payload(site: Path, day: dt.date) -> tuple[str, dict[str, bytes]]:
    """Gives the portal's name and the files to upload by name, unless the built site is out of date."""
    index = SiteFolder(site).current()
    built_for = dt.date.fromisoformat(index.built_for or str(day))
    if any(in_force(record, built_for) != in_force(record, day) for record in index.catalog.records):
        raise BankbookError(
            f"{shown(site)} was built for {built_for}, and other Records bind today; run `bankbook build` again"
        )
    files = {path.name: read_bytes(path) for path in (site / PARTS_FOLDER).glob("*.docx")}
    if not files:
        raise BankbookError(f"{shown(site / PARTS_FOLDER)} has no Word files; run `bankbook build` again")
    return index.site.name, files | {STATUS: _status(Edition(index.catalog, {}, day, index.site))}


def _status(edition: Edition) -> bytes:
    day = edition.day
    lately = []
    for record in edition.catalog.records:
        ended_lately = record.effective_to and (day - record.effective_to).days <= _LATELY_DAYS
        if ended_lately and record.type is RecordType.EXCEPTION and standing(record, day) is Standing.EXPIRED:
            lately.append(record)
    lately.sort(key=attrgetter("effective_to"), reverse=True)
    lines = [
        f"Exception {short_name_of(record)} for {scope_label(record)} ended after {record.effective_to}, "
        f"and no longer gives relief from {'a part of ' if record.clauses else ''}"
        f"{'; '.join(name_of(rule, edition) for rule in edition.catalog.rules_of(record)) or 'its PolicyRule'}."
        for record in lately[:_MOST_ENDED]
    ]
    if len(lately) > _MOST_ENDED:
        lines.append(f"{len(lately) - _MOST_ENDED} more ended before these.")
    title = f"{edition.site.name}: status of the Digest"
    blocks = [
        as_heading(title, 1),
        as_paragraph(
            f"The last sync was on {day}. The Digest in this folder holds the Records in force on that day.",
        ),
        as_heading(f"Exceptions that ended in the {_LATELY_DAYS} days before", 2),
        *(as_bullet(line) for line in lines or ["None."]),
    ]
    return to_word(blocks, title)
