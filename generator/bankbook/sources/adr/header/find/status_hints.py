"""Places that give a status without a label for it. They are read only in an ADR that states none."""

import re
from collections.abc import Iterator

from bankbook.sources.adr.header.find.versions import LOG_HEADING, newest_versions
from bankbook.sources.adr.header.layout import Layout, Statement
from bankbook.sources.adr.header.read.clauses import STRUCK, clauses_of, without_links
from bankbook.sources.adr.header.read.status_rules import DOUBT
from bankbook.sources.adr.header.sections import FRONT_MATTER, label_of
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, Vocabulary
from bankbook.text.dates import is_date
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_OUTCOME_LABELS = ("decision", "resolution", "outcome", "implementation status")
_OUTCOMES = ("accepted", "approved", "adopted", "implemented", "proposed", "rejected", "withdrawn", "superseded")
_OWN_MAPPING = lazy_pattern(f"meta|{DOCUMENTS}")


_Hint = tuple[list[str], range]  # the entries of a status, in the order in which they are written, and their start


def status_hinted(layout: Layout) -> Statement | None:
    """The first status in a place without a label. None if something else in the ADR is called a status."""
    for place in (_in_own_mapping, _as_an_outcome, _alone_under_the_title, _under_the_decision, _in_a_table, _in_a_log):
        for entries, span in place(layout):
            is_alone = all(other == span for other in _called_a_status(layout))
            return layout.status_left_in_body(entries, span) if is_alone else None
    return None


def _called_a_status(layout: Layout) -> Iterator[range]:
    """Yields the place of each heading and label that may announce a status. "Job status API" does not."""
    for section in layout.sections:
        name = bare(label_of(section.heading))
        if name.startswith("status") or name.endswith("status"):
            yield section.span
        for line in section.lines:
            if ":" in line.text[:40] and "status" in label_of(line.text).lower():
                yield line.span


def _in_own_mapping(layout: Layout) -> Iterator[_Hint]:
    """`adr: {status: accepted}` in front matter."""
    for field in layout.document.fields:
        if _OWN_MAPPING.fullmatch(field.name):
            for key, _, value in (pair.partition(": ") for pair in field.values):
                if key.lower() == "status" and value:
                    yield [value], FRONT_MATTER


def _as_an_outcome(layout: Layout) -> Iterator[_Hint]:
    """A line or a row of the header, such as `Resolution: Accepted`."""
    pairs = [(one.key, one.text, one.span) for one in layout.statements]
    if layout.content:  # otherwise the whole ADR is its opening, and the line may be an option's
        pairs += ((label_of(line.text), line.text.partition(":")[2], line.span) for line in layout.preamble)
    outcomes = [(value, span) for key, value, span in pairs if bare(key[:80]) in _OUTCOME_LABELS]
    if len(outcomes) == 1:
        ((value, span),) = outcomes
        if bare(value[:80]) in _OUTCOMES:
            yield [value], span


def _alone_under_the_title(layout: Layout) -> Iterator[_Hint]:
    """An opening that is nothing but `**Accepted**`."""
    lines = layout.preamble
    if len(lines) == 1 and lines[0].text.strip("*_`").lower() in ("accepted", "approved"):
        yield [lines[0].text], lines[0].span


def _under_the_decision(layout: Layout) -> Iterator[_Hint]:
    """The ADR's only Status heading, as the first one under its only Decision."""
    labels = [section.label for section in layout.content]
    if labels.count("status") == labels.count("decision") == 1:
        place = labels.index("status")
        section = layout.content[place]
        if place == labels.index("decision") + 1 and section.lines and section.name == "status":
            yield [line.text for line in section.lines], section.span


def _in_a_table(layout: Layout) -> Iterator[_Hint]:
    """The Status column of the newest version."""
    newest = newest_versions(layout)
    for entry in newest if len(newest) == 1 else ():
        if is_date(entry.date, layout.words.months) and bare(entry.status) in layout.words.statuses:
            yield [f"{entry.date} {entry.status}"], entry.span


def _in_a_log(layout: Layout) -> Iterator[_Hint]:
    """A change log in which each entry gives a status, with at most a remark after a dash."""
    for section in layout.main_sections:
        if LOG_HEADING.fullmatch(section.name):
            top = min((line.depth for line in section.lines), default=0)
            entries = [_dated_status(line.text, layout.words) for line in section.lines if line.depth == top]
            # Without dates, nothing tells whether the newest comes first or last.
            if entries and all(entries):
                yield entries, section.span


def _dated_status(text: str, words: Vocabulary) -> str:
    """The part of an entry that is only a status and its date, if no other part speaks against that."""
    parts = re.split(r" [-–—] (?!\d)", STRUCK.sub(" ", text[:1000]))
    for part in parts:
        clauses = clauses_of(part, words)
        if len(clauses) == 1 and clauses[0].said in words.statuses and clauses[0].day:
            others = bare(without_links(" ".join(other for other in parts if other is not part)))
            is_qualified = DOUBT.search(others) or words.statuses_in(others) - {words.statuses[clauses[0].said]}
            return "" if is_qualified else part
    return ""
