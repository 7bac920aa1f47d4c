"""Reads what an ADR states besides its status, and works out which lines the body then needn't repeat."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bankbook.markup.markdown import plain
from bankbook.model.finding import Problem, warning
from bankbook.sources.adr.finder import serial_of
from bankbook.sources.adr.header.fields.naming import choose_title
from bankbook.sources.adr.header.layout import Layout, Statement
from bankbook.sources.adr.header.read.clauses import STRUCK
from bankbook.sources.adr.header.sections import FRONT_MATTER
from bankbook.sources.adr.header.settle.ruling import Verdict, read_status
from bankbook.sources.adr.words import cjk
from bankbook.sources.adr.words.vocabulary import Label
from bankbook.sources.path_keys import GLOB_KEYS
from bankbook.text.checks import CHECKS
from bankbook.text.dates import NOT_A_WHOLE_DATE, DateError, find_dates, is_date, latest_reading
from bankbook.text.languages import one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, shorten

_NOTHING = lazy_pattern(rf"(?i)[\W_]*+(?:n/?a|none|tbd|{one_of('unspaced.blank')})?[\W_]*")
_SITE_KEYS = {"layout", "parent", "nav_order", "permalink", "slug", "sidebar_position", "sidebar_label", "weight"}
_LAST_CHANGED = phrases("dates.last_changed")
_MINOR_DATES = phrases("dates.minor")
_SLUG = lazy_pattern(r"[a-z0-9]+(?:[-_][a-z0-9]+)+|(?:[A-Za-z]+-)?\d+(?:[-_][A-Za-z0-9]+)+")


class Title(NamedTuple):
    """An ADR's title and number."""

    text: str
    number: str
    is_written: bool  # and not made from the file's name
    taken: list[range]  # the body's lines that say nothing more


class StatedDate(NamedTuple):
    """A date that an ADR gives, or the reason why it can't be read."""

    day: dt.date | None = None
    problem: Problem | None = None
    taken: Iterable[range] = ()  # the body's lines that say nothing more


def title_of(layout: Layout) -> Title:
    """Chooses among the stated titles, the headings and the file's name. A slug is tried after any other."""
    stated = layout.stated("title")
    headings = [plain(STRUCK.sub("", one.heading)) or plain(one.heading) for one in layout.titles]
    spans = [one.span for one in layout.titles]
    if layout.title_line:
        headings.append(plain(layout.title_line.text.lstrip("#")))
        spans.append(layout.title_line.span)
    written = [*(plain(one.lines[0].text) for one in stated), *headings]
    if stated and _yields_to_the_heading(stated[0], headings, layout):
        written = [*headings, *written]
    title, number = choose_title(sorted(written, key=lambda one: bool(_SLUG.fullmatch(one))), layout.path)
    is_repeated = stated and (stated[0].in_table or title in plain(stated[0].text) or not layout.is_policy)
    taken = stated[0].body_spans if is_repeated else []
    in_heading, _ = choose_title(headings, layout.path)
    if not stated or in_heading == title:
        taken += spans
    texts = [*headings, *(plain(one.text) for one in stated)]
    return Title(title, number, any(title in text for text in texts), taken)


def _yields_to_the_heading(stated: Statement, headings: list[str], layout: Layout) -> bool:
    """Whether a stated title says less than the heading does."""
    if stated.span is FRONT_MATTER:
        return stated.key.lower() == "name" and not layout.is_policy
    if layout.is_policy and bare(stated.key) == "title" and not stated.in_table:
        return True  # it may be the title of whoever signs
    return stated.in_table and _bears_its_number(headings, layout.path)


def _bears_its_number(headings: list[str], path: str) -> bool:
    """Whether the first heading has the file's own serial, as "PEP-7: Queues" has in pep-7.md.

    Such a heading is the real title, and was not left behind by a template.
    """
    return bool(headings and serial_of(headings[0])) and serial_of(headings[0]) == serial_of(path.rpartition("/")[2])


def serials_of(layout: Layout) -> tuple[str, ...]:
    """Finds the names such as POL-18 that an ADR gives itself."""
    ids = (one.text for one in layout.statements if one.label == "title" or one.key.lower() == "id")
    names = (layout.path.rpartition("/")[2], *(section.heading for section in layout.titles), *ids)
    return tuple(filter(None, map(serial_of, names)))


def date_of(layout: Layout, label: Label) -> StatedDate:
    """Reads the first date of the first statement with that label."""
    # The day of the last change says least about the day of the decision.
    stated = sorted(layout.stated(label), key=lambda one: bare(one.key) in _LAST_CHANGED)
    if not stated:
        return StatedDate()
    statement = stated[0]
    text = plain(STRUCK.sub(" ", statement.lines[0].text))
    if layout.is_policy and label == "effective_from" and not is_date(text, layout.words.months):
        latest = latest_reading(text, layout.words.months)
        if latest:  # days.py gives the warning
            return StatedDate(latest)
    try:
        days = find_dates(text.strip("{}[] "), layout.words.months)
        if days:
            return StatedDate(days[0], taken=statement.body_spans if len(statement.lines) == len(days) == 1 else ())
        reason = NOT_A_WHOLE_DATE
    except DateError as unclear:
        reason = str(unclear)
    problem = warning(statement.file_line, "adr-date", f"“{shorten(text, 60)}” {reason}")
    # A warning stops a strict build. An unread date stays in the body, so these can do without one.
    is_quiet = _NOTHING.fullmatch(text) or bare(statement.key) in _MINOR_DATES or cjk.has_cjk(statement.key + text)
    return StatedDate(problem=None if is_quiet else problem)


def decision_date(layout: Layout, verdict: Verdict) -> StatedDate:
    """Prefers the stated date to the date in the status, and that to one such as "Created"."""
    stated = date_of(layout, "date")
    is_yet_to_come = not stated.day and all(bare(one.key) in _MINOR_DATES for one in layout.stated("date"))
    if not is_yet_to_come:
        return stated
    return StatedDate(verdict.day) if verdict.day else date_of(layout, "other_date")


def names_of(layout: Layout, label: Label) -> tuple[str, ...]:
    """Reads a list of tags or people."""
    names = (name for one in _lists(layout, label) for name in _items(one))
    return tuple(dict.fromkeys(name.strip(" #{}[]") for name in names if not _NOTHING.fullmatch(name)))


def _items(statement: Statement) -> list[str]:
    """Splits a value into names. A tag in a front matter's list stays whole, even "Build, release and deploy"."""
    if statement.is_list and statement.label == "tags":
        return [plain(line.text) for line in statement.lines]
    return re.split(r"[,;]|\s(?=#\w)", plain(statement.text))


def _lists(layout: Layout, label: Label) -> list[Statement]:
    """The statements with that label that are short enough to be lists of names."""
    return [one for one in layout.stated(label) if sum(len(line.text) for line in one.lines) <= 1000]


def extra_of(layout: Layout, title: str) -> dict[str, tuple[str, ...]]:
    """Keeps the deciders, the author's own keys, and a table's other rows, since a table leaves the body whole."""
    extra = {"deciders": names_of(layout, "deciders")}
    for statement in layout.statements:
        is_own = statement.label in (None, "other", "other_date", "context", "metadata", "decision")
        is_own |= statement.label == "title" and statement.in_table and bare(title) not in bare(statement.text)
        is_out_of_body = statement.in_table or statement.span is FRONT_MATTER
        if is_own and is_out_of_body and statement.key.lower() not in _SITE_KEYS:
            # The stars of a glob or a Check are not Markdown's.
            holds_globs = statement.span is FRONT_MATTER and statement.key.lower() in (*GLOB_KEYS, CHECKS)
            values = (line.text if holds_globs else _with_addresses(line.text) for line in statement.lines)
            extra[statement.key] = tuple(value for value in values if not _NOTHING.fullmatch(value))
    return {key: values for key, values in extra.items() if values}


def _with_addresses(text: str) -> str:
    """Some Markdown as plain words, followed by the addresses of its links in brackets."""
    addresses = re.findall(r"\]\(<?([^\s()<>@]+)", text)
    words = plain(text)
    return " ".join([words, *(f"({one})" for one in addresses if one not in words)])


def taken_lines(
    layout: Layout, title: Title, dates: Iterable[StatedDate], verdicts: dict[Statement, Verdict]
) -> frozenset[int]:
    """Lists the body's lines, from 0, that say nothing that the header doesn't."""
    spans = {*title.taken, *(span for date in dates for span in date.taken), *_status_spans(layout, verdicts)}
    lists = {*_lists(layout, "tags"), *_lists(layout, "deciders")}
    for statement in layout.statements:
        may_be_blank = statement.label in ("supersedes", "superseded_by", "tags", "deciders", "date")
        is_blank = may_be_blank and all(_NOTHING.fullmatch(line.text) for line in statement.lines)
        if is_blank or statement.in_table or statement in lists:
            spans.update(statement.body_spans)
    taken = {line for span in spans for line in span}
    for section in layout.sections:
        if section.label != "metadata":
            continue
        starts = [line.span.start for line in section.lines] + [table.span.start for table in section.tables]
        if taken and taken.issuperset(starts):
            taken.update(section.span)
    # A line that holds two statements stays if either must.
    return frozenset(taken).difference(*(line.span for line in layout.preamble if line != layout.title_line))


def _status_spans(layout: Layout, verdicts: dict[Statement, Verdict]) -> Iterator[range]:
    """Yields the lines of the status statements that the header repeats in full.

    Whatever says more than the header will, such as a history or "Amended by", stays in the body.
    """
    first = next(iter(verdicts.values()), Verdict(None))
    for statement, verdict in verdicts.items():
        if verdict.status is not first.status:
            continue
        opening, *rest = statement.lines
        is_quoted_whole = not verdict.status and not rest and len(opening.text) < 100 and "](" not in opening.text
        if verdict.is_plain or is_quoted_whole:
            yield from statement.body_spans
        elif not statement.key and opening.span != statement.span:
            alone = read_status([opening.text], layout.words)
            if alone.is_plain and alone.status is verdict.status:
                yield opening.span
