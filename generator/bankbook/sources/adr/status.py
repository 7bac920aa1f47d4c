"""Reads a status statement. Whatever leaves doubt that a decision binds is unknown."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bankbook.model.record import RETIRED, Status
from bankbook.sources.adr.layout import Line
from bankbook.sources.adr.vocabulary import PARTLY, SUPERSEDED_BY, SUPERSEDES, Vocabulary, any_of
from bankbook.text.dates import DateError, find_dates, without_dates
from bankbook.text.markdown import plain

_LINK = re.compile(r"(?<!!)\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]+\])|<a\s.*?</a>|https?://\S+")
_STRUCK = re.compile(r"(~~?)[^~]+\1|<(del|s|strike)>.*?</\2>", re.IGNORECASE)
_BADGE = re.compile(r"!\[([^\[\]]*)\]\(([^()]*)\)")
_BOX = re.compile(r"(?P<ticked>\[[xX✓✔]\]|\([xX*]\)|[☑☒])|\[ ?\](?!\()|\( \)|[☐⬜]")
_SHORT_CODE = re.compile(r"(?<!\w):[a-z_]{1,30}:(?!\w)")
_CLAUSE_END = re.compile(
    r"(?P<sequence>→|⇒|➡|-+>|=>|(?<= )(?:then|later|now|puis|dann|luego|depois)(?= ))"
    r"|(?P<sentence>[.!](?: |$))"
    r"|(?P<choice>[|/]|(?<= )(?:or|ou|oder|o)(?= ))"
    r"|[,;()\[\]{}<>]|(?<= )(?:[-–—]|and|but|et|mais|und|aber|y|pero|mas)(?= )|[–—]"
)
_SUBJECT = re.compile(
    r"(?:(?:note|warning|update|important|caution) )?"
    r"(?:(?:this|the|cette|cet|ce|diese[rs]?|esta|este) (?:\w+ )?(?:adr|decision|record|proposal|document|rfc|"
    r"entscheidung|decisao) )?(?:(?:is|was|has been|est|a ete|ist|wurde|esta|fue|ha sido|foi) )?"
    r"(?:(?:currently|now|fully|formally|hereby|unanimously|wholly|completely) )?"
    r"(?:(?:status|statut|estado) )?"
)
_JOINER = re.compile(
    any_of(
        """by, on, in, at, as, since, after, during, with, per, via, for, from, see, because, due, unanimously, par, le,
        en, depuis, lors, avec, am, von, vom, durch, seit, im, mit, por, pelo, pela, el, em, desde, con, com, no dia"""
    )
)
_DOUBT = re.compile(
    any_of(
        PARTLY
        + """, not, never, no longer, if, unless, once, when, until, subject to, pending, awaiting, in principle,
        provisional, provisionally, tentative, tentatively, conditional, conditionally, condition, conditions,
        reservations, maybe, probably, tbd, tbc, todo, to be, will be, on hold, only, except, for review,
        for discussion, for comment, trial, pas, non, si, sous reserve, provisoirement, nicht, wenn, falls, vorlaufig,
        unter vorbehalt, vorbehaltlich, nao, provisionalmente, provisoriamente"""
    )
)
_UNCLEAR = re.compile(
    any_of(
        """on hold, paused, suspended, stagnant, deferred, postponed, reopened, disputed, under reconsideration,
        experimental, in progress, inactive, tbd, unknown, en pause, suspendu, pausiert, zuruckgestellt, suspendido,
        suspenso"""
    )
)
_NEGATION = re.compile(
    rf"(?:{any_of('not, not yet, never, no longer, non, pas, pas encore, nicht, noch nicht, no, nao, ya no')}) "
)
_NO_LONGER = re.compile(r"no longer (?:appl|valid|in force|in effect|current|relevant|active|accepted|binding)")
_ASIDE = re.compile(
    any_of(
        SUPERSEDES
        + """, amends, amended, extends, extended, clarifies, clarified, refines, refined, relates, related, see,
        updated, last updated, revised, reviewed, last reviewed, edited, created, date, complements, depends,
        builds, modifie, amende, voir, siehe, aktualisiert, ver, actualizado, atualizado, was, previously, formerly,
        originally"""
    )
)
_PARTLY = re.compile(any_of(PARTLY))
_SUPERSEDED_BY = re.compile(any_of(SUPERSEDED_BY))
_SUPERSEDES_ANOTHER = re.compile(rf"{any_of(SUPERSEDES)} (?:(?:l|la|le|a|o|das|den|die) )?(?:link|adr|\d)")
_NOBODY = re.compile(rf"{any_of(SUPERSEDED_BY)}(?: (?:n|na|none|nothing|tbd|adr|x+|n+|adr x+|adr n+))?$")
_LONGEST_ENTRY = 8  # words; anything longer on a later line is prose


class Verdict(NamedTuple):
    status: Status | None
    day: dt.date | None = None
    is_plain: bool = False  # the statement says nothing but the status, so the body needn't repeat it


class _Entry(NamedTuple):
    status: Status | None
    day: dt.date | None
    is_bare: bool  # one word, as in a template's list of choices
    in_sequence: bool


def read_status(lines: Sequence[Line], words: Vocabulary) -> Verdict:
    texts = _chosen([_STRUCK.sub(" ", line.text[:1000]) for line in lines[:60]])
    entries: list[_Entry] = []
    for text in texts:
        found = list(_entries(text, words, is_first=not entries))
        entries += found
        if found and found[0].status is None and len(entries) == 1 and not found[0].day:
            break
    if not entries or _is_list_of_choices(entries):
        return Verdict(None)
    last = (
        max(reversed(entries), key=lambda one: one.day or dt.date.min)
        if all(one.day for one in entries)
        else entries[-1]
    )
    retired = [entry for entry in entries if entry.status in RETIRED]
    if last.status is Status.ACCEPTED and retired and not (last.in_sequence or (last.day and retired[-1].day)):
        # Some histories run newest first, so without dates this may or may not be a revival.
        return Verdict(retired[-1].status if retired[-1].status is Status.SUPERSEDED else None)
    is_plain = len(entries) == len(texts) == 1 and (last.is_bare or _is_only_a_pointer(texts[0], words))
    return Verdict(last.status, last.day, is_plain)


def speaks_of_status(text: str, words: Vocabulary) -> bool:
    said = _words_of(_normalised(text[:1000], words))
    return bool(words.status_pattern.search(said) or _UNCLEAR.match(said) or _NO_LONGER.search(said))


def _chosen(texts: list[str]) -> list[str]:
    """Among boxes, only the ticked ones count. Two ticks are a history."""
    if not any(_BOX.search(text) for text in texts):
        return texts
    chosen = []
    for text in texts:
        boxes = list(_BOX.finditer(text))
        ends = [box.start() for box in boxes[1:]] + [len(text)]
        chosen += [text[box.end() : end] for box, end in zip(boxes, ends, strict=False) if box["ticked"]]
    return [" → ".join(one.strip(" ,|/") for one in chosen)] if chosen else []


def _normalised(text: str, words: Vocabulary) -> str:
    text = _BADGE.sub(lambda badge: _badge_words(badge, words), text)
    text = _LINK.sub(lambda link: _link_words(link[0], words), _SHORT_CODE.sub(" ", text))
    return " " + without_dates(plain(text.replace("<", "\\<")), words.months).replace("n/a", "none") + " "


def _badge_words(badge: re.Match[str], words: Vocabulary) -> str:
    painted = re.search(r"status-([\w%]+)-", badge[2], re.IGNORECASE)
    return re.sub("%20|_", " ", painted[1]) if painted else badge[1]


def _link_words(link: str, words: Vocabulary) -> str:
    """Another record's title says nothing about this one's status, but `[Accepted](the pull request)` does."""
    return text if (text := plain(link).lower()) in words.statuses else " link "


def _words_of(clause: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", clause))


def _clauses(text: str) -> Iterator[tuple[str, str | None]]:
    """Each clause, with the kind of mark that came before it."""
    start, kind = 0, None
    for mark in _CLAUSE_END.finditer(text):
        if _words_of(text[start : mark.start()]):
            yield text[start : mark.start()], kind
            kind = None
        start, kind = mark.end(), mark.lastgroup or kind
    if _words_of(text[start:]):
        yield text[start:], kind


def _entries(text: str, words: Vocabulary, *, is_first: bool) -> Iterator[_Entry]:
    try:
        days = find_dates(_LINK.sub(" ", text), words.months)
    except DateError:
        days = []
    normalised = _normalised(text, words)
    clauses = list(_clauses(normalised))
    is_statement = False  # whether the sentence so far has stated a status
    for place, (clause, mark) in enumerate(clauses):
        said = _words_of(clause)
        said = said[_end_of(_SUBJECT, said) :] if not said.startswith("was ") or place == 0 else said
        is_statement = is_statement and mark != "sentence"
        opens = is_first and place == 0
        day = days[-1] if days else None
        if _NOBODY.match(said) or _SUPERSEDES_ANOTHER.match(said):
            is_statement = False
        elif word := words.status_pattern.match(said):
            status, rest = words.statuses[word[0]], said[word.end() :].strip()
            if _is_entry(status, rest, clause, opens=opens, is_dated=bool(days), follows=is_statement, words=words):
                is_doubtful = _PARTLY.search(rest) or (status is Status.ACCEPTED and _in_doubt(rest, clause, words))
                is_choice = mark == "choice" and is_statement and not days and not rest
                is_pending = is_statement and word[0] in ("pending", "pending review", "pending approval")
                certain = None if is_doubtful or is_choice or is_pending else status
                yield _Entry(certain, day, not rest and not days and len(clauses) == 1, mark == "sequence")
                is_statement = True
                if is_choice:
                    return
            elif opens:
                yield _Entry(None, day, False, False)
                return
            elif is_statement and _DOUBT.match(said):
                yield _Entry(None, day, False, False)
        elif _unsettles(said, opens=opens, is_statement=is_statement, is_dated=bool(days) and place == 0, words=words):
            yield _Entry(None, day, False, False)
            if opens and not days:
                return
        elif not is_statement and mark != "sentence" and not opens and place == 0 and len(clauses) > 1:
            # Prose. Only a sentence of its own can still be a statement.
            later = normalised.partition(". ")[2]
            yield from _entries(later, words, is_first=False) if later.strip() else ()
            return
    if is_statement and len(clauses) > 1 and _lists_choices(clauses, words) and not days:
        yield _Entry(None, None, False, False)


def _end_of(pattern: re.Pattern[str], text: str) -> int:
    found = pattern.match(text)
    return found.end() if found else 0


def _is_entry(
    status: Status, rest: str, clause: str, *, opens: bool, is_dated: bool, follows: bool, words: Vocabulary
) -> bool:
    """Tells "Rejected on 5 May" from "Rejected options are below", and from a sign-off such as "Approved by: Ana"."""
    if not rest or re.fullmatch(r"(?:link|(?:adr|pr|v) ?\d[\d ]*)", rest):
        return opens or is_dated or follows or not clause.rstrip(" *_").endswith(":")
    if opens and re.match(r"[^:]{1,25}:", clause) and not _JOINER.match(rest):
        return True
    if not _JOINER.match(rest) and not (is_dated and rest.split()[0] in ("date", "de")):
        return False
    return opens or status in (Status.SUPERSEDED, Status.DEPRECATED) or (is_dated and ":" not in clause.strip(" :"))


def _in_doubt(rest: str, clause: str, words: Vocabulary) -> bool:
    return "?" in clause or bool(_DOUBT.search(rest.replace("not ", "", ":" in clause.strip(" :"))))


def _unsettles(said: str, *, opens: bool, is_statement: bool, is_dated: bool, words: Vocabulary) -> bool:
    """Whether a clause that names no status leaves the status unknown."""
    if _NO_LONGER.search(said) and (is_statement or opens or len(said.split()) <= _LONGEST_ENTRY):
        return True
    if _PARTLY.search(said) and _SUPERSEDED_BY.search(said):
        return True
    if _ASIDE.match(said) or _ASIDE.match(said[_end_of(_PARTLY, said) :].strip()):
        return False
    negated = words.status_pattern.match(said[_end_of(_NEGATION, said) :]) if _NEGATION.match(said) else None
    if negated and negated[0].startswith(("implement", "umgesetzt")):
        return opens
    is_short = len(said.split()) <= _LONGEST_ENTRY
    partly = words.status_pattern.match(said[_end_of(_PARTLY, said) :].strip()) if _PARTLY.match(said) else None
    retires = is_statement and _SUPERSEDED_BY.search(said)
    doubts = is_statement and _DOUBT.match(said)
    is_history = is_dated and len(said.split()) <= 3
    return bool(opens or negated or partly or retires or doubts or is_history or (is_short and _UNCLEAR.match(said)))


def _lists_choices(clauses: list[tuple[str, str | None]], words: Vocabulary) -> bool:
    """`Proposed, Accepted, Rejected`, as against `Proposed → Accepted` or `Accepted and implemented`."""
    named = [words.statuses.get(_words_of(clause)) for clause, mark in clauses if mark != "sequence"]
    return len(set(filter(None, named))) > 1 and not {Status.PROPOSED, Status.REJECTED}.isdisjoint(named)


def _is_list_of_choices(entries: list[_Entry]) -> bool:
    bare = {entry.status for entry in entries if entry.is_bare}
    return len(bare) > 2 or bare >= {Status.ACCEPTED, Status.REJECTED}


def _is_only_a_pointer(text: str, words: Vocabulary) -> bool:
    said = _words_of(_normalised(text, words))
    return bool(_SUPERSEDED_BY.match(said)) and said[_end_of(_SUPERSEDED_BY, said) :] == " link"
