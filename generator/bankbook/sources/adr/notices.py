"""What an ADR says of its status outside a status statement. This can retire it, but never make it bind."""

import re
from collections.abc import Iterator

from bankbook.model.record import RETIRED, Status
from bankbook.sources.adr.clauses import clauses_of
from bankbook.sources.adr.layout import Layout
from bankbook.sources.adr.status import ENDED, NAMES_SUCCESSOR, NO_LONGER, STRUCK, read_status, speaks_of_status
from bankbook.sources.adr.vocabulary import Vocabulary, any_of
from bankbook.text.markdown import plain
from bankbook.text.words import bare, shorten

_TITLE_NOTE = re.compile(
    r"^[\[(]([^\[\]()]{4,40})[\])]|[\[(]([^\[\]()]{4,40})[\])]$|^([A-Z]{7,12}):|[-–—:] ([A-Z]{7,12})$"
)
_LOGS = ("changelog", "change log", "history", "revision history")
_ARCHIVES = ("archive", "archives", "archiv", "archivo", "arquivo")
_NOTE_LABEL = re.compile(r"^[^:]{1,30}:\s+")
_ITSELF = re.compile(any_of("this, cette, cet, ce, diese, dieser, dieses, esta, este"))
_THIS_RECORD = re.compile(r"(?i)\W*(?:\w+\W*:\W*)?this (?:adr|decision|record) (?:is|was|has)\b")
_STRESSED_OPENING = re.compile(r"\W*?(?:\*\*([^*]{4,40})\*\*|([A-Z]{7,12})\b)")


def notice_in(layout: Layout, title: str, path: str, words: Vocabulary) -> tuple[Status | None, str] | None:
    """The status that a flag, a title, a banner, a heading or a folder's name gives, and its words."""
    # Only a flag or the title can say "draft": elsewhere the word is as likely to be history.
    marks = [one.key for one in layout.statements if one.text.lower() in ("true", "yes")]
    marks += filter(None, note.groups()) if (note := _TITLE_NOTE.search(title)) else ()
    for mark in marks:
        if (status := read_status([mark], words).status) in RETIRED or mark.lower() == "draft":
            return status, mark
    if any(STRUCK.fullmatch(section.heading) for section in layout.titles):
        return None, "Its title is struck out"
    for text in _candidates(layout, path, words):
        status = read_status([text], words).status
        if status in RETIRED or _disowns_itself(text, words):
            return status if status in RETIRED else None, shorten(plain(text), 120)
    for text in _late_candidates(layout, words):
        if (status := read_status([text], words).status) in ENDED:
            return status, shorten(plain(text), 120)
    return next(((None, f"It is in {name}/") for name in path.split("/")[:-1] if bare(name) in _ARCHIVES), None)


def _disowns_itself(text: str, words: Vocabulary) -> bool:
    """As in "This ADR no longer applies", and not "The old API no longer applies"."""
    if NO_LONGER.search(text.lower()) and bare(text).startswith(("this", "no longer")):
        return True
    return any(
        NO_LONGER.match(clause.said) or (NO_LONGER.search(clause.said) and _ITSELF.match(clause.said))
        for clause in clauses_of(_NOTE_LABEL.sub("", plain(text[:1000])), words)
    )


def _late_candidates(layout: Layout, words: Vocabulary) -> Iterator[str]:
    """A notice added at the foot. Subsections are left out, since each option may have a status there."""
    for section in (section for section in layout.sections if section.level <= 2):
        is_log = bare(section.heading) in _LOGS
        for line in section.lines:
            label, colon, rest = line.text[:300].partition(":")
            if colon and words.label(label) == "status":
                yield rest
            elif _THIS_RECORD.match(line.text) or (is_log and NAMES_SUCCESSOR.match(bare(line.text[:100]))):
                yield line.text


def _candidates(layout: Layout, path: str, words: Vocabulary) -> Iterator[str]:
    for line in layout.preamble[:3]:
        yield line.text
        yield from filter(None, opening.groups()) if (opening := _STRESSED_OPENING.match(line.text)) else ()
    # Further down, "Rejected" heads a list of options.
    opening_headings = [section.heading for section in layout.sections[1:3] if section not in layout.titles]
    yield from (heading for heading in opening_headings[:1] if bare(heading) in words.statuses)
    for log in (section for section in layout.sections if bare(section.heading) in _LOGS):
        yield from (line.text for line in log.lines[:60] if bare(line.text) in words.statuses)
    yield from path.split("/")[:-1]


def may_state_status(layout: Layout, words: Vocabulary) -> bool:
    """Whether a status seems to be written somewhere that isn't read, so that no default may stand in for it."""

    def names_status(text: str) -> bool:
        return any(words.label(word) == "status" for word in bare(text[:40]).split()[:3])

    for section in layout.sections:
        rows = [" ".join(row) for table, _ in section.tables for row in table]
        texts = [*(line.text for line in section.lines), *rows]
        is_headed = names_status(section.heading) or any(map(names_status, rows))
        if any(speaks_of_status(text, words) for text in (section.heading, *texts) if is_headed or names_status(text)):
            return True
    return any(names_status(line.text) for statement in layout.statements for line in statement.lines)
