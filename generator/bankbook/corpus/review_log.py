"""The log of reviews of documents that Bankbook may not edit. It is a CSV file beside the settings."""

import datetime as dt
import os
from dataclasses import dataclass, field
from pathlib import Path

from bankbook.markup.document import CONFLICT_MESSAGE
from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model.catalog import Catalog, grouped
from bankbook.model.finding import Finding, warning
from bankbook.model.record import Record
from bankbook.model.reviews import Review
from bankbook.settings.project import Project
from bankbook.sources.reading import decode_file
from bankbook.sources.register.delimited import read_delimited
from bankbook.system.files import UnreadableError, read_bytes, shown
from bankbook.text.dates import DateError, is_date, parse_date
from bankbook.text.placeholders import names_nobody
from bankbook.text.printable import one_line
from bankbook.text.words import bare, did_you_mean, shorten

LOG_NAME = "bankbook-reviews.csv"
COLUMNS = ("date", "source", "document", "title", "reviewed_by", "next_review")
FORMULA_MARKS = ("=", "+", "-", "@")  # a cell that starts with one is written after an apostrophe
NO_HEADINGS = f"it has no headings; start it with the line {','.join(COLUMNS)}"
_RULE = "review-log"
_MOST_HINTS = 20  # each takes a search of every path


class _BadLineError(ValueError):
    """A line of the log doesn't count. The message says why, and what to do."""


@dataclass
class ReviewLog:
    """The reviews in the log, and what there is to say of it."""

    reviews: dict[str, list[Review]] = field(default_factory=dict)  # by a Record's id
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def log_files(project: Project) -> list[Path]:
    """Where a project's reviews are logged: beside its settings, or else beside those that its Sources bring."""
    settings_files = [project.config_file] if project.config_file else project.borrowed
    return [file.with_name(LOG_NAME) for file in settings_files]


def columns_in(row: list[str]) -> list[str]:
    """A row of headings as they are compared, so that "Reviewed by" is `reviewed_by`."""
    return [bare(cell).replace(" ", "_") for cell in row]


def are_headings(row: list[str]) -> bool:
    """Whether a row names the columns that every log needs."""
    return {"date", "document"} <= set(columns_in(row))


def read_review_log(project: Project, catalog: Catalog) -> ReviewLog:
    """Reads the project's log, if it has one. A line that can't be used is a warning, and stops no other."""
    log = ReviewLog()
    # Lines about Sources that this run leaves out are not wrong.
    has_every_source = bool(project.config_file) and not project.unread
    for file in filter(os.path.lexists, log_files(project)):
        try:
            _LogReader(file, catalog, log, has_every_source=has_every_source).read()
        except UnreadableError as cause:
            log.findings.append(warning(1, _RULE, f"no review in it counts, since {cause.reason}").at(shown(file)))
    return log


class _LogReader:
    """Reads one file into a ReviewLog."""

    def __init__(self, file: Path, catalog: Catalog, log: ReviewLog, *, has_every_source: bool) -> None:
        self._file, self._catalog, self._log, self._has_every_source = file, catalog, log, has_every_source
        self._by_path = grouped(catalog.records, lambda record: [record.path])
        self._by_title = grouped(catalog.records, lambda record: [record.title])

    def read(self) -> None:
        text = decode_file(self._file, read_bytes(self._file), "save it as CSV UTF-8").text
        grid = read_delimited(self._file, text, lambda row: len(set(columns_in(row)) & set(COLUMNS)))
        rows = [(number, row) for number, row in enumerate(grid.rows, 1) if any(row)]
        start, columns = next(((number, columns_in(row)) for number, row in rows if are_headings(row)), (0, []))
        if rows and not columns:
            raise UnreadableError(self._file, NO_HEADINGS)
        for number, row in rows:
            if number < start and not is_date(row[0]):  # a title above the headings
                continue
            if columns_in(row) == columns or row[0] == "=======":  # a merge may repeat the headings
                continue
            try:
                self._take(number, columns, row)
            except _BadLineError as fault:
                self._warn(number, _RULE, f"this review doesn't count: {fault}")

    def _take(self, number: int, columns: list[str], row: list[str]) -> None:
        if row[0].startswith(("<<<<<<<", ">>>>>>>")):
            self._warn(number, "merge-conflict", CONFLICT_MESSAGE.replace("one side", "both sides"))
            return
        if any(row[len(columns) :]):
            raise _BadLineError("it has more cells than there are headings; put a cell that holds a comma in quotes")
        cells = dict.fromkeys(COLUMNS, "") | dict(zip(columns, map(_unguarded, row), strict=False))
        day = _day(cells, "date")
        next_review = _day(cells, "next_review") if cells["next_review"] else None
        if next_review and next_review <= day:
            raise _BadLineError("its next_review is not after its date; correct one of them")
        record = self._record_named(number, cells["source"], cells["document"], cells["title"])
        if record:
            review = Review(day, self._reviewers(number, cells["reviewed_by"]), next_review)
            self._log.reviews.setdefault(record.id, []).append(review)

    def _record_named(self, number: int, source: str, document: str, title: str) -> Record | None:
        """Finds a line's Record by its path, id or alias, or else by its title, which outlasts a move."""
        if source and source not in self._catalog.sources:
            if not self._has_every_source:
                return None
            hint = did_you_mean(source, self._catalog.sources)
            raise _BadLineError(f"no Source is named {shorten(source, 100)}; correct it, or delete the line.{hint}")
        in_any_source = self._by_path.get(document) or self._catalog.named(document)
        named = [one for one in in_any_source if source in ("", one.source)]
        if len(named) == 1:
            return named[0]
        quoted = f"“{shorten(document, 100)}”"
        if named:
            raise _BadLineError(f"{quoted} fits {len(named):,} Records; give its source, or write its id")
        same_title = [one for one in self._by_title.get(title, []) if one.source == source]
        if len(same_title) == 1:
            self._log.notes.append(
                f"{shown(self._file)}:{number}: {quoted} is gone, so its review counts for {same_title[0].path}, "
                "which has its title. Write that path there."
            )
            return same_title[0]
        if not (source or self._has_every_source):
            return None
        hint = did_you_mean(document, self._by_path) if len(self._log.findings) < _MOST_HINTS else ""
        raise _BadLineError(
            f"{quoted} is no Record's file; if it has moved, write its new path, or else delete the line.{hint}"
        )

    def _reviewers(self, number: int, cell: str) -> tuple[str, ...]:
        scrubbed = scrub(cell, is_record=True)
        for problem in scrubbed.problems(0):
            self._warn(number, problem.rule, problem.message)
        names = (shorten(one_line(name).strip(), 100) for name in scrubbed.text.split(";"))
        return tuple(name for name in names if not names_nobody(name))

    def _warn(self, number: int, rule: str, message: str) -> None:
        self._log.findings.append(warning(number, rule, message).at(shown(self._file)))


def _unguarded(cell: str) -> str:
    """A cell without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_MARKS) else cell


def _day(cells: dict[str, str], column: str) -> dt.date:
    try:
        return parse_date(cells[column], dots_are_day_first=True)
    except DateError as reason:
        raise _BadLineError(f"its {column}, “{shorten(cells[column], 60)}”, {reason}") from reason
