"""Cuts a line of a status statement into clauses of plain words, each with its own date."""

import datetime as dt
import re
from dataclasses import dataclass

from bankbook.markup.markdown import plain
from bankbook.sources.adr.vocabulary import Vocabulary, any_of, in_usual_order
from bankbook.text.dates import replace_dates
from bankbook.text.words import fold

_LINK = re.compile(r"(?<!!)\[(?:[^\[\]]|\[[^\[\]]*\])*+\](?:\([^()]*\)|\[[^\[\]]+\])|<a\s.*?</a>|https?://\S+")
_BADGE = re.compile(r"!\[([^\[\]]*)\]\(([^()]*)\)")
_SHORT_CODE = re.compile(r"(?<!\w):[a-z_]{1,30}:(?!\w)|^:::\w*")
DAY = re.compile(r"@(\d{4})(\d\d)(\d\d)@|@@")
_END = re.compile(
    r"(?P<sequence>→|⇒|➡|-+>|=>|(?<= )(?:then|later|now|puis|dann|luego|depois)(?= ))"
    r"|(?P<sentence>[.!](?: |$))"
    r"|(?P<choice>[|/]|(?<= )(?:or|ou|oder|o)(?= ))"
    r"|(?P<opening>\()|(?P<closing>\))"
    r"|[,;&\[\]{}<>–—]|(?<= )(?:-|and|but|et|mais|und|aber|y|pero|mas)(?= )"
)
_SUBJECT = re.compile(
    r"(?:(?:note|warning|update|important|caution) )?"
    r"(?:(?:this|the|cette|cet|ce|diese[rs]?|esta|este) (?!(?:previous|old|older|earlier|former|prior|other) )(?:\w+ )?"
    r"(?:adr|decision|record|proposal|document|rfc|entscheidung|decisao) ?)?"
    r"(?:(?:is|was|has|been|est|a ete|ist|wurde|esta|fue|ha sido|foi|since|currently|fully|formally|hereby|made|"
    r"now|later|unanimously|wholly|completely|status|statut|estado)(?: |$))*"
)
_BEFORE_A_DATE = re.compile(rf"(?:{any_of('on, in, at, as of, since, le, en, am, im, seit, el, em, de, date')}\W*)+$")


@dataclass
class Clause:
    written: str  # folded, with its punctuation
    said: str  # its words alone, less a subject such as "this ADR is"
    mark: str | None  # what came before it: a sequence, a sentence or a choice
    is_aside: bool  # in brackets
    is_timed: bool
    day: dt.date | None


def clauses_of(line: str, words: Vocabulary) -> list[Clause]:
    text = normalised(line, words)
    clauses: list[Clause] = []
    waiting: Clause | None = None  # a date that comes before its status
    start, mark, depth = 0, None, 0
    for end in (*_END.finditer(text), None):
        clause = _clause(text[start : end.start() if end else None], mark, depth > 0 and bool(clauses))
        if clause.said:
            if waiting and not clause.is_timed:
                clause.is_timed, clause.day = True, waiting.day
            clauses.append(clause)
            mark = waiting = None
        elif clause.is_timed and clauses and not clauses[-1].is_timed:
            clauses[-1].is_timed, clauses[-1].day = True, clause.day
        elif clause.is_timed:
            waiting = clause
        if end:
            depth += {"opening": 1, "closing": -1}.get(end.lastgroup or "", 0)
            start, mark = end.end(), end.lastgroup if end.lastgroup in ("sequence", "sentence", "choice") else mark
    return clauses


def _clause(written: str, mark: str | None, is_aside: bool) -> Clause:
    stamp = DAY.search(written)
    day = day_in(stamp) if stamp else None
    *before, last = DAY.split(written)[::4]
    said = " ".join(re.findall(r"[^\W_]+", " ".join([*(_BEFORE_A_DATE.sub("", part) for part in before), last])))
    subject = _SUBJECT.match(said)
    return Clause(written, said[subject.end() :] if subject else said, mark, is_aside, bool(stamp), day)


def day_in(stamp: re.Match[str]) -> dt.date | None:
    """The day of a match of DAY, unless it was unclear."""
    return dt.date(*map(int, stamp.groups())) if stamp[1] else None


def normalised(line: str, words: Vocabulary, longest: int = 400) -> str:
    """Folded and without markup, with `link` for each link and a stamp that DAY matches for each date."""
    text = _BADGE.sub(_badge_words, in_usual_order(line.removeprefix(": ")))
    text = _LINK.sub(lambda link: _link_words(link[0], words), _SHORT_CODE.sub(" ", text))
    # Folded first, since other characters fold to the @ that only a stamp may hold.
    dated = replace_dates(fold(plain(text.replace("<", "\\<"))).replace("@", " "), words.months, _stamp, longest)
    return f" {dated.replace('n/a', 'none')} "


def without_links(text: str) -> str:
    """For words that are quoted in a header. A link's own words may be the title of a Record that is withheld."""
    return _LINK.sub("(a link)", text)


def _stamp(day: dt.date | None) -> str:
    return f" @{str(day or '').replace('-', '')}@ "


def _badge_words(badge: re.Match[str]) -> str:
    painted = re.search(r"status-([\w%]+)-", badge[2], re.IGNORECASE)
    return re.sub("%20|_", " ", painted[1]) if painted else badge[1]


def _link_words(link: str, words: Vocabulary) -> str:
    """Another record's title says nothing about this one's status, but `[Accepted](the pull request)` does."""
    text = plain(link).lower()
    return text if text in words.statuses or text.startswith(("superseded by", "replaced by")) else " link "
