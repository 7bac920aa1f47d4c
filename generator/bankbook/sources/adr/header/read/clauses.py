"""Cuts a line of a status statement into clauses of plain words, each with its own date."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from bankbook.markup.markdown import plain
from bankbook.sources.adr.header.find.badges import badges_as_words
from bankbook.sources.adr.words import cjk
from bankbook.sources.adr.words.vocabulary import SUBJECTS, THIS, Vocabulary, in_usual_order
from bankbook.text.dates import DatedText, Unclear, split_at_dates
from bankbook.text.languages import any_word, one_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import fold, words_only

STRUCK = lazy_pattern(r"(~~?)[^~]+\1|<(del|s|strike)>.*?</\2>", re.IGNORECASE)
_BOX = lazy_pattern(r"(\[[xX✓✔]\]|\([xX*]\)|[☑☒])|\[ ?\](?!\()|\( \)|[☐⬜]")  # the group is a ticked one
_LINK = lazy_pattern(
    r"(?<!!)\[(?:[^\[\]]|\[[^\[\]]*\])*+\](?:\([^()]*\)|\[[^\[\]]+\])|<a\s.*?</a>"
    r"|<https?://[^\s<>]+>|https?://\S+|\[(?:PR ?#?|#)\d+\]"
)
_SHORT_CODE = lazy_pattern(r"(?<!\w):[a-z_]{1,30}:(?!\w)|^:::\w*")
_END = lazy_pattern(
    rf"(?P<sequence>→|⇒|➡|-+>|=>|(?<= ){one_of('grammar.then')}(?= ))"
    r"|(?P<sentence>[.!](?: |$))"
    rf"|(?P<choice>[|/]|(?<= ){one_of('grammar.or')}(?= ))"
    r"|(?P<opening>\()|(?P<closing>\))"
    rf"|[,;&\[\]{{}}<>–—]|(?<= )(?:-|{one_of('grammar.and')})(?= )"
)
_SUBJECT = lazy_pattern(
    r"(?:(?:note|warning|update|important|caution) )?"
    rf"(?:(?:{THIS}|the) (?!(?:previous|old|older|earlier|former|prior|other) )(?:\w+ )?{SUBJECTS} ?)?"
    rf"(?:{one_of('grammar.is', 'status_notes.lead_in')}(?: |$))*"
)
_PROGRESS = lazy_pattern("(?:not|not yet|partially|partly) implemented")
_BEFORE_A_DATE = lazy_pattern(rf"(?:{any_word('grammar.before_a_date')}\W*)+$")


@dataclass
class StatusClause:
    """The words between two commas, brackets, arrows or the like, and the date that goes with them."""

    written: str  # folded, with its punctuation
    said: str  # its words alone, less a subject such as "this ADR is"
    mark: str | None  # what came before it: a sequence, a sentence or a choice
    is_aside: bool  # in brackets
    date: dt.date | Unclear | None

    @property
    def day(self) -> dt.date | None:
        """The clause's date, if it has a clear one."""
        return self.date if isinstance(self.date, dt.date) else None


def clauses_of(line: str, words: Vocabulary) -> list[StatusClause]:
    """Cuts a line into clauses. A date that stands alone goes to the clause before it, or else to the next."""
    clauses: list[StatusClause] = []
    mark, waiting_date, depth = None, None, 0
    for text, end in _cut(normalised(line, words)):
        clause = _clause(text, mark, depth > 0 and bool(clauses))
        clause.said = _said_once(clause.said, words)
        if clause.said:
            clause.date = clause.date or waiting_date
            clauses.append(clause)
            mark = waiting_date = None
        elif clauses and not clauses[-1].date:
            clauses[-1].date = clause.date
        else:
            waiting_date = clause.date or waiting_date
        depth += {"opening": 1, "closing": -1}.get(end or "", 0)
        if end in ("sequence", "sentence", "choice"):
            mark = end
    return clauses


def _said_once(said: str, words: Vocabulary) -> str:
    """Keeps only the status in "已采纳 Accepted", which gives it twice, and in "Proposed Not Implemented"."""
    first, _, rest = said.partition(" ")
    status = words.statuses.get(first)
    says_no_more = _PROGRESS.fullmatch(rest) or words.statuses.get(rest) is status
    return first if status and says_no_more else said


def _cut(text: DatedText) -> Iterator[tuple[DatedText, str | None]]:
    """Yields the text of each clause, and the name of the group of _END that ended it."""
    held = DatedText([], [])
    for part, date in zip_longest(text.parts, text.dates):
        start = 0
        for end in _END.finditer(part):
            held.parts.append(part[start : end.start()])
            yield held, end.lastgroup
            held, start = DatedText([], []), end.end()
        held.parts.append(part[start:])
        if date:
            held.dates.append(date)
    yield held, None


def _clause(text: DatedText, mark: str | None, is_aside: bool) -> StatusClause:
    *before, last = text.parts
    said = words_only(" ".join([*(_BEFORE_A_DATE.sub("", part) for part in before), last]))
    subject = _SUBJECT.match(said)
    # A whole date counts as a word: "Accepted 2024: …" has a label before its colon, and "Accepted 2024-01-05: …" not.
    written = "".join(part + "date" if isinstance(date, dt.date) else part for part, date in zip_longest(*text))
    return StatusClause(
        written, said[subject.end() :] if subject else said, mark, is_aside, next(iter(text.dates), None)
    )


def normalised(line: str, words: Vocabulary, longest: int = 400) -> DatedText:
    """Folds a line, drops its markup, writes `link` for each link, and takes its dates out."""
    text = badges_as_words(in_usual_order(line.removeprefix(": ")), words)
    if ":" in text:
        text = _SHORT_CODE.sub(" ", text)
    text = _LINK.sub(lambda link: _link_words(link[0], words), text)
    text = fold(plain(text.replace("<", "\\<"))).replace("@", " ")
    parts, dates = split_at_dates(text, words.months, longest)
    return DatedText([f" {cjk.with_western_marks(part).replace('n/a', 'none')} " for part in parts], dates)


def ticked_only(text: str) -> list[str]:
    """Returns what follows each ticked box, or the whole text if it has no boxes."""
    _, *pieces = _BOX.split(text)
    if not pieces:
        return [text]
    return [after for tick, after in zip(pieces[::2], pieces[1::2], strict=True) if tick]


def without_links(text: str) -> str:
    """Hides the links in words that a header will quote, since a link's text may be a withheld Record's title."""
    return _LINK.sub("(a link)", text)


def _link_words(link: str, words: Vocabulary) -> str:
    """What stands for a link in a status: its words if they are a status, and otherwise the word "link".

    Another Record's title says nothing about this one's status, but `[Accepted](the pull request)` does.
    """
    if not words.status_pattern.search(link.lower()):  # which spares most links the parser
        return " link "
    text = plain(link).lower().strip()
    return text if text in words.statuses or text.startswith(("superseded by", "replaced by")) else " link "
