"""Places that give a status without a label for it. They are read only in an ADR that states none."""

from collections.abc import Iterator

from bankbook.sources.adr.header.layout import Layout, Statement
from bankbook.sources.adr.header.read.clauses import STRUCK, clauses_of
from bankbook.sources.adr.header.sections import FRONT_MATTER, Section, label_of
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, Vocabulary
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_OUTCOME_LABELS = ("decision", "resolution", "outcome", "implementation status")
_OUTCOMES = ("accepted", "approved", "adopted", "implemented", "proposed", "rejected", "withdrawn", "superseded")
_OWN_MAPPING = lazy_pattern(f"meta|{DOCUMENTS}")
LOG_HEADING = lazy_pattern(
    rf"(?:{DOCUMENTS} )?(?:change ?log|(?:version |revision |change )?history|version control|revisions|control)"
)


_Hint = tuple[list[str], range]  # the entries of a status, in the order in which they are written, and their start


def status_hinted(layout: Layout) -> Statement | None:
    """The first status in a place without a label. None if something else in the ADR is called a status."""
    for place in (_in_own_mapping, _as_an_outcome, _alone_under_the_title, _under_the_decision, _in_a_log):
        for entries, span in place(layout):
            is_alone = all(other == span for other in _called_a_status(layout))
            return layout.status_left_in_body(entries, span) if is_alone else None
    return None


def _called_a_status(layout: Layout) -> Iterator[range]:
    """Yields the place of each heading and label that has the word "status"."""
    for section in layout.sections:
        if "status" in section.heading.lower():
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


def _in_a_log(layout: Layout) -> Iterator[_Hint]:
    """A log of versions with a Status column, or a change log in which each entry is only a status."""
    for section in layout.main_sections:
        if LOG_HEADING.fullmatch(section.name):
            entries = _status_column(section, layout.words) or [line.text for line in section.lines]
            # Without dates, nothing tells whether the newest comes first or last.
            if entries and all(_is_dated_status(one, layout.words) for one in entries):
                yield entries, section.span


def _status_column(section: Section, words: Vocabulary) -> list[str]:
    """The date and the status of each version."""
    for rows, _ in section.tables:
        labels = [words.label(cell) for cell in rows[0]] if rows else []
        if "status" in labels and "date" in labels and bare(rows[0][0]) in ("version", "revision", "rev"):
            wanted = (labels.index("date"), labels.index("status"))
            return [" ".join(cell for place, cell in enumerate(row) if place in wanted) for row in rows[1:]]
    return []


def _is_dated_status(text: str, words: Vocabulary) -> bool:
    clauses = clauses_of(STRUCK.sub(" ", text[:1000]), words)
    return len(clauses) == 1 and clauses[0].said in words.statuses and bool(clauses[0].day)
