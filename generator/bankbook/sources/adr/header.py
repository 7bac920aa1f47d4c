"""An ADR's Document to its header."""

import datetime as dt
import re
from typing import NamedTuple

from bankbook.markup.document import Document
from bankbook.markup.markdown import plain
from bankbook.model.finding import Problem, warning
from bankbook.model.record import Record, RecordType, Status, derive_id
from bankbook.sources.adr import naming
from bankbook.sources.adr.claims import Claim, claims_in
from bankbook.sources.adr.clauses import without_links
from bankbook.sources.adr.finder import serial_of
from bankbook.sources.adr.passages import may_state_status
from bankbook.sources.adr.sections import FRONT_MATTER, unwrapped
from bankbook.sources.adr.statements import Layout, Statement, lay_out
from bankbook.sources.adr.status import STRUCK, Verdict, read_status, speaks_of_status
from bankbook.sources.adr.summary import summary_of
from bankbook.sources.adr.veto import Veto, veto
from bankbook.sources.adr.vocabulary import Vocabulary
from bankbook.text.dates import DateError, find_dates
from bankbook.text.words import shorten

_NOTHING = re.compile(r"(?i)[\W_]*(?:n/?a|none|tbd)?[\W_]*")
_SITE_KEYS = {"layout", "parent", "nav_order", "permalink", "slug", "sidebar_position", "sidebar_label", "weight"}
_SLUG = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)+")


class AdrHeader(NamedTuple):
    """What one ADR says about itself."""

    record: Record
    problems: list[Problem]
    taken_lines: frozenset[int]  # the body's lines, from 0, that the header now holds
    claims: tuple[Claim, ...]
    status_line: int
    states_status: bool
    may_state_status: bool
    has_sections: bool  # whether it has an ADR's headings, or is a Y-statement
    has_title: bool
    serials: tuple[str, ...]  # what it calls itself, such as POL-18


def read_header(document: Document, source: str, path: str, words: Vocabulary) -> AdrHeader:
    """Reads the ADR at `path` within the Source of that name."""
    reader = _AdrReader(document, source, path, words)
    record, stated = reader.record(), reader.stated("status")
    return AdrHeader(
        record,
        reader.problems,
        reader.taken_lines(),
        claims_in(reader.layout, document.body, document.split.body_line, words),
        stated[0].file_line if stated else 1,
        states_status=bool(stated or record.status or record.status_text),
        may_state_status=not stated and may_state_status(reader.layout, words),
        has_sections=any(words.label(one.heading) in ("decision", "context") for one in reader.layout.sections)
        or "we decided" in document.body.lower(),
        has_title=reader.has_title,
        serials=reader.serials(),
    )


class _AdrReader:
    def __init__(self, content: Document, source: str, path: str, words: Vocabulary) -> None:
        self.content, self.source, self.path, self.words = content, source, path, words
        self.problems: list[Problem] = []
        self.layout: Layout = lay_out(content, self.words)
        self.has_title = False
        self.taken: set[int] = set()  # the body's lines that the header now holds

    def stated(self, label: str) -> list[Statement]:
        return [one for one in self.layout.statements if one.label == label and one.lines]

    def record(self) -> Record:
        title, number = self._title()
        verdict, status_text = self._status(title)
        start, end = self._date("effective_from"), self._date("effective_to")
        unreadable_period = any(
            self.stated(key) and not day for key, day in (("effective_from", start), ("effective_to", end))
        )
        if verdict.status is Status.ACCEPTED and unreadable_period and self._has_period():
            verdict, status_text = Verdict(None), f"{status_text}, for a period that can't be read"
        day = self._date("date")
        return Record(
            id=derive_id(self.source, self.path),
            type=RecordType.DECISION,
            title=title,
            status=verdict.status,
            source=self.source,
            path=self.path,
            summary=summary_of(self.layout, self.words),
            status_text="" if verdict.status else status_text,
            number=number,
            date=day if self.stated("date") else verdict.day or self._date("other_date"),
            effective_from=start or verdict.first_day,
            effective_to=end or verdict.last_day,
            tags=self._names("tags"),
            extra=self._extra(),
        )

    def taken_lines(self) -> frozenset[int]:
        for statement in self.layout.statements:
            is_empty = all(_NOTHING.fullmatch(line.text) for line in statement.lines)
            if statement.label in ("supersedes", "superseded_by", "tags", "deciders", "date") and is_empty:
                self._take(statement)
        # A line that holds two statements stays if either must.
        kept = {number for line in self.layout.preamble for number in line.span}
        for section in self.layout.sections:
            is_emptied = all(line.span.start in self.taken for line in section.lines)
            if self.words.label(section.heading) == "metadata" and is_emptied and self.taken:
                self.taken.update(section.span)
        return frozenset(self.taken - kept)

    def serials(self) -> tuple[str, ...]:
        ids = (one.text for one in self.layout.statements if one.label == "title" or one.key.lower() == "id")
        names = (self.path.rpartition("/")[2], *(section.heading for section in self.layout.titles), *ids)
        return tuple(filter(None, map(serial_of, names)))

    def _take(self, statement: Statement) -> None:
        self.taken.update(statement.span, (number for line in statement.lines for number in line.span))

    def _is_in_table(self, statement: Statement) -> bool:
        return any(span == statement.span for section in self.layout.sections for _, span in section.tables)

    def _has_period(self) -> bool:
        return any(re.search(r"\d", one.text) for key in ("effective_from", "effective_to") for one in self.stated(key))

    def _title(self) -> tuple[str, str]:
        stated = self.stated("title")
        headings = [plain(STRUCK.sub("", one.heading)) or plain(one.heading) for one in self.layout.titles]
        written = [*(plain(one.lines[0].text) for one in stated), *headings]
        title, number = naming.choose_title(sorted(written, key=lambda one: bool(_SLUG.fullmatch(one))), self.path)
        self.has_title = any(title in one for one in (*headings, *(plain(one.text) for one in stated)))
        for statement in stated[:1]:
            self._take(statement)
        if not stated or naming.choose_title(headings, self.path)[0] == title:
            self.taken.update(line for section in self.layout.titles for line in section.span)
        return title, number

    def _status(self, title: str) -> tuple[Verdict, str]:
        """The status, and the author's words for it."""
        verdicts = [
            (read_status([line.text for line in unwrapped(one.lines, self.words)], self.words), one)
            for one in self.stated("status")
        ]
        if not verdicts:
            doubt = self._veto(title, None)
            return (Verdict(doubt.status), doubt.words) if doubt else (Verdict(None), "")
        verdict, first = verdicts[0]
        words = _own_words(first)
        for other, statement in verdicts:
            if other.status is verdict.status:
                self._take_status(statement, other)
        if verdict.status is not Status.ACCEPTED:
            return verdict, words
        # A second Status section often reports progress in prose, which contradicts nothing.
        contrary = (
            Veto(other.status, _own_words(one), one.file_line)
            for other, one in verdicts[1:]
            if other.status is not verdict.status and (other.status or speaks_of_status(one.lines[0].text, self.words))
        )
        days = (one.day for one, _ in verdicts if one.day and one.status is Status.ACCEPTED)
        doubt = self._veto(title, max(days, default=None)) or next(contrary, None)
        if doubt is None:
            return verdict, words
        if doubt.status is Status.SUPERSEDED:
            return verdict._replace(status=Status.SUPERSEDED), words
        message = (
            f"it is said to be accepted, but also “{doubt.words}”, so its status is unknown; "
            "make the two agree, or give it a status under statuses in the settings"
        )
        self.problems.append(warning(doubt.line, "adr-status", message))
        return Verdict(None, verdict.day), words if doubt.words in words else f"{words}; {doubt.words}"

    def _veto(self, title: str, accepted_on: dt.date | None) -> Veto | None:
        return veto(self.layout, self.content, title, self.path, self.words, accepted_on)

    def _take_status(self, statement: Statement, verdict: Verdict) -> None:
        """Whatever says more than the header will, such as a history or "Amended by", stays in the body."""
        opening, *rest = statement.lines
        is_quoted_whole = not verdict.status and not rest and len(opening.text) < 100 and "](" not in opening.text
        if verdict.is_plain or is_quoted_whole:
            self._take(statement)
        elif not statement.key and opening.span != statement.span:
            alone = read_status([opening.text], self.words)
            if alone.is_plain and alone.status is verdict.status:
                self.taken.update(opening.span)

    def _date(self, label: str) -> dt.date | None:
        for statement in self.stated(label)[:1]:
            text = plain(STRUCK.sub(" ", statement.lines[0].text))
            try:
                if days := find_dates(text.strip("{}[] "), self.words.months):
                    if len(statement.lines) == len(days) == 1:
                        self._take(statement)
                    return days[0]
                reason = "is not a whole date; write it as YYYY-MM-DD"
            except DateError as unclear:
                reason = str(unclear)
            if not _NOTHING.fullmatch(text):
                self.problems.append(warning(statement.file_line, "adr-date", f"“{shorten(text, 60)}” {reason}"))
        return None

    def _names(self, label: str) -> tuple[str, ...]:
        names = []
        for statement in self.stated(label):
            if sum(len(line.text) for line in statement.lines) <= 1000:
                self._take(statement)
                names += re.split(r"[,;]|\s(?=#\w)", plain(statement.text))
        return tuple(dict.fromkeys(name.strip(" #{}[]") for name in names if not _NOTHING.fullmatch(name)))

    def _extra(self) -> dict[str, tuple[str, ...]]:
        """A table goes from the body whole, so its other rows are kept here, like other front matter."""
        extra = {"deciders": self._names("deciders")}
        for statement in self.layout.statements:
            in_table = self._is_in_table(statement)
            if in_table:
                self._take(statement)
            is_own = statement.label in (None, "other", "other_date", "context", "metadata", "decision")
            if is_own and (in_table or statement.span is FRONT_MATTER) and statement.key.lower() not in _SITE_KEYS:
                values = (_with_addresses(line.text) for line in statement.lines)
                extra[statement.key] = tuple(value for value in values if not _NOTHING.fullmatch(value))
        return {key: values for key, values in extra.items() if values}


def _own_words(statement: Statement) -> str:
    first_block = [statement.lines[0], *(line for line in statement.lines[1:6] if len(line.text) < 60)]
    # The filter knows a body's links, and not those in front matter.
    texts = (without_links(line.text) if line.span is FRONT_MATTER else line.text for line in first_block)
    return shorten("; ".join(plain(text.replace("<", "\\<")) or text for text in texts), 200)


def _with_addresses(text: str) -> str:
    addresses = re.findall(r"\]\(<?([^\s()<>@]+)", text)
    words = plain(text)
    return " ".join([words, *(f"({one})" for one in addresses if one not in words)])
