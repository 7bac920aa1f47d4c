"""Reads a status statement. It takes little to unsettle an acceptance, and a plain entry to make one."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bankbook.model.record import RETIRED, Status
from bankbook.sources.adr.clauses import Clause, clauses_of
from bankbook.sources.adr.vocabulary import PARTLY, SUPERSEDED_BY, SUPERSEDES, Vocabulary, any_of

ENDED = (Status.SUPERSEDED, Status.DEPRECATED)  # unlike a rejection, these are seldom said of an option
STRUCK = re.compile(r"(~~?)[^~]+\1|<(del|s|strike)>.*?</\2>", re.IGNORECASE)
_BOX = re.compile(r"(?P<ticked>\[[xX✓✔]\]|\([xX*]\)|[☑☒])|\[ ?\](?!\()|\( \)|[☐⬜]")
_JOINERS = """by, on, in, at, as, since, after, during, with, per, via, for, from, see, because, due, unanimously,
    retroactively, retrospectively, par, le, en, depuis, lors, avec, am, von, vom, durch, seit, im, mit, por, pelo,
    pela, el, em, desde, con, com"""
_DOUBTS = """not, never, no longer, false, won t, if, unless, once, when, until, upon, on merge, subject to,
    or not, pending, awaiting, in principle, provisional, provisionally, tentative, tentatively, conditional,
    conditionally, condition, conditions, reservations, maybe, probably, tbd, tbc, todo, to be, will be, on hold, only,
    except, for review, for discussion, for comment, trial, pas, non, si, sous reserve, reserves, provisoirement, nicht,
    nein, wenn, falls, vorlaufig, vorbehalt, vorbehaltlich, auflagen, nao, condiciones, reservas, ressalvas, condicoes,
    provisionalmente, provisoriamente"""
_UNCLEAR_WORDS = """on hold, paused, suspended, stagnant, deferred, postponed, reopened, disputed, expired, lapsed,
    under reconsideration, experimental, in progress, inactive, tbd, unknown, en pause, suspendu, pausiert,
    zuruckgestellt, suspendido, suspenso"""
_ASIDES = """amends, amended, extends, extended, clarifies, clarified, refines, refined, relates, related, see, updated,
    last updated, revised, reviewed, last reviewed, next review, edited, created, date, complements, depends, builds,
    modifie, amende, voir, siehe, aktualisiert, ver, actualizado, atualizado, previously, formerly, originally"""
_NEGATIONS = "not, not yet, never, non, pas, pas encore, nicht, noch nicht, no, nao, ya no"

_JOINER, _UNCLEAR, _PARTLY = (re.compile(any_of(words)) for words in (_JOINERS, _UNCLEAR_WORDS, PARTLY))
_DOUBT = re.compile(any_of(f"{PARTLY}, {_DOUBTS}"))
_ASIDE = re.compile(rf"(?:{any_of(PARTLY)} )?{any_of(f'{SUPERSEDES}, superseding, replacing, {_ASIDES}')}")
_QUALIFIER = re.compile(rf"(?:(?P<negation>{any_of(_NEGATIONS)})|{any_of(PARTLY)}) ")
NAMES_SUCCESSOR = re.compile(any_of(SUPERSEDED_BY))
_NOBODY = re.compile(rf"{any_of(SUPERSEDED_BY)}(?: (?:n|na|none|nothing|not applicable|tbd|adr|x+|n+|adr x+|adr n+))?$")
_REPLACES_ANOTHER = re.compile(rf"{any_of(SUPERSEDES)} (?:(?:l|la|le|a|o|das|den|die) )?(?:link|adr|\d)")
NO_LONGER = re.compile(
    r"no longer (?:appl|valid|in force|in effect|current|relevant|active|accepted|binding|used|accurate|authoritative"
    r"|reflects|describes|(?:the|a|our) (?:\w+ ){0,3}source of truth)"
    r"|(?:n est|ne s applique) plus(?: en vigueur| valable| valide| d actualite|$)|gilt nicht mehr|nicht mehr gultig"
    r"|ya no (?:es valid|esta vigente|(?:se )?aplica)|nao (?:e mais valid|esta mais em vigor|se aplica mais)"
    r"|^(?:legacy|historical|archived) (?:document|adr|record|decision)$"
)
_GONE = re.compile(any_of("dropped, removed, undone, discontinued, shelved, historical, legacy"))
_AWAITS = re.compile(r"(?:needs|requires|waiting (?:for|on)) (?:\w+ ){0,3}(?:approval|sign ?off|ratification)")
_HISTORY = re.compile(any_of("by, on, in, at, during, from, via, par, le, en, lors, am, von, vom, im, por, el, em"))
_ENDS = re.compile(rf"{any_of('expires, until, valid until, effective until, effective to, valid to, through')}$")
_STARTS = re.compile(rf"{any_of('effective, effective from, valid from, starting, starts, from')}$")
_PROGRESS = re.compile(r"implement|umgesetzt")
# After a status has been given, these head a note or a link, and are no step back.
_NOTE_WORDS = {"review", "discussion", "proposal", "rfc", "open", "proposition", "vorschlag"}
_SHORT = 8  # words


class Verdict(NamedTuple):
    status: Status | None
    day: dt.date | None = None
    is_plain: bool = False  # the statement says nothing but the status, so the body needn't repeat it
    first_day: dt.date | None = None
    last_day: dt.date | None = None


class _Entry(NamedTuple):
    status: Status | None
    day: dt.date | None = None
    is_bare: bool = False  # one word, as in a template's list of choices
    in_sequence: bool = False
    is_signed: bool = False  # "by" someone


@dataclass
class _History:
    words: Vocabulary
    entries: list[_Entry] = field(default_factory=list)
    first_day: dt.date | None = None
    last_day: dt.date | None = None

    def read(self, clauses: list[Clause]) -> None:
        named = {self.words.statuses.get(one.said) for one in clauses if one.mark != "sequence" and not one.is_timed}
        if len(named - {None}) > 1 and not named.isdisjoint({Status.PROPOSED, Status.REJECTED}):
            self.entries.append(_Entry(None))  # "Proposed, Accepted, Rejected"
            return
        follows = is_prose = False  # whether this sentence has given a status, or has turned to something else
        for clause in clauses:
            if clause.mark == "sentence":
                follows = is_prose = False
            if is_prose and not (follows and NAMES_SUCCESSOR.match(clause.said)):
                continue
            count = len(self.entries)
            is_about_it = self._read_clause(clause, follows, is_alone=len(clauses) == 1)
            follows = follows or len(self.entries) > count
            is_prose = not is_about_it and (not follows or bool(_ASIDE.match(clause.said)))

    def _read_clause(self, clause: Clause, follows: bool, *, is_alone: bool) -> bool:
        said = clause.said
        if _NOBODY.match(said) or _REPLACES_ANOTHER.match(said):
            return False
        if clause.is_timed and (period := _ENDS.search(said) or _STARTS.search(said)):
            self.last_day, self.first_day = (
                (clause.day, self.first_day) if period.re is _ENDS else (self.last_day, clause.day)
            )
            if lead := said[: period.start()].strip():
                self._read_clause(
                    Clause(lead, lead, clause.mark, clause.is_aside, False, None), follows, is_alone=False
                )
            if clause.day is None:
                self.entries.append(_Entry(None))
            return True
        word = self.words.status_pattern.match(said)
        entry = self._stated(word, clause, follows, is_alone) if word else None
        if entry is None and follows and self.entries[-1].status is Status.ACCEPTED and self._takes_back(clause):
            entry = _Entry(None, clause.day)
        if entry is None and self._unsettles(clause, follows, has_status_word=bool(word)):
            entry = _Entry(None, clause.day)
        self.entries += [entry] if entry else []
        return bool(entry or word)

    def _stated(self, word: re.Match[str], clause: Clause, follows: bool, is_alone: bool) -> _Entry | None:
        status, rest = self.words.statuses[word[0]], clause.said[word.end() :].strip()
        is_clean = not rest or bool(re.fullmatch(r"link|(?:adr|pr|v) ?\d[\d ]*", rest))
        has_colon = ":" in clause.written and not (is_clean and clause.is_timed)
        # "Rejected options are below" is prose.
        if not (is_clean or _JOINER.match(rest) or re.match(rf"\W*(?:\w+\W+)?{word[0]}\W*:", clause.written)):
            return None
        entry = _Entry(
            status,
            clause.day,
            is_bare=is_alone and not rest and not clause.is_timed,
            in_sequence=clause.mark == "sequence",
            is_signed=rest.startswith(("by ", "par ", "von ", "por ")),
        )
        unknown = entry._replace(status=None, is_bare=False)
        is_same = bool(self.entries) and self.entries[-1].status is status
        if _PARTLY.search(rest) or (clause.mark == "choice" and follows and not is_same and not clause.is_timed):
            return unknown
        if status is Status.ACCEPTED:
            if self.entries and (clause.is_aside or is_same):
                return None
            if self._is_doubtful(rest, clause, has_colon):
                return None if self.entries else unknown
            # After "Proposed", "Approved by Ana" may be one sign-off of several.
            return (
                entry if not self.entries or is_clean or (entry.is_signed and self.entries[-1].is_signed) else unknown
            )
        if not self.entries:
            return entry
        if rest in ("no", "false", "none"):
            return None
        if status is Status.PROPOSED:
            is_step = is_clean and not (has_colon or clause.is_aside or word[0] in _NOTE_WORDS)
            return entry if is_step and not (follows and word[0].startswith("pending")) else None
        # "Rejected: option B" may be about an option.
        return unknown if status is Status.REJECTED and (has_colon or not is_clean) else entry

    def _is_doubtful(self, rest: str, clause: Clause, has_colon: bool) -> bool:
        is_blank = (has_colon and not rest) or (_JOINER.fullmatch(rest) and not rest.endswith("ly"))
        named = (self.words.statuses[found[0]] for found in self.words.status_pattern.finditer(rest))
        is_denied = rest == "no" or (has_colon and any(status in RETIRED for status in named))
        return bool(is_blank or is_denied or _DOUBT.search(rest) or re.search("[?❌✗✘⛔]", clause.written))

    def _takes_back(self, clause: Clause) -> bool:
        """Whether the rest of an acceptance's own sentence qualifies it: "(proposed detail)", "later dropped"."""
        said = clause.said
        if _ASIDE.match(said) or _QUALIFIER.match(said):
            return False
        if _GONE.fullmatch(said) or _AWAITS.match(said) or said.startswith("historical"):
            return True
        for word in self.words.status_pattern.finditer(said):
            status, rest = self.words.statuses[word[0]], said[word.end() :].strip()
            if status in ENDED and not rest:
                return True
            if status is Status.PROPOSED and word[0].startswith(("propos", "draft")) and word[0] not in _NOTE_WORDS:
                return bool(rest) and not (word.start() or clause.is_timed or _HISTORY.match(rest))
        return False

    def _unsettles(self, clause: Clause, follows: bool, *, has_status_word: bool) -> bool:
        """Whether a clause that is no entry leaves the status unknown."""
        said = clause.said
        is_short = len(said.split()) <= _SHORT
        if NO_LONGER.search(said) and (follows or is_short or "this" in clause.written):
            return True
        if NAMES_SUCCESSOR.search(said) and not _ASIDE.match(said) and (follows or _PARTLY.search(said)):
            return not said.startswith("not ")
        if _ASIDE.match(said):
            return False
        if not self.entries:
            return True
        if _PROGRESS.search(said):
            return False
        qualifier = _QUALIFIER.match(said)
        if qualifier and (word := self.words.status_pattern.match(said, qualifier.end())):
            return not qualifier["negation"] or self.words.statuses[word[0]] is Status.ACCEPTED
        is_step = clause.is_timed and len(said.split()) <= 3 and not (follows or has_status_word)
        return bool((follows and _DOUBT.match(said)) or is_step or (is_short and _UNCLEAR.match(said)))

    def outcome(self) -> _Entry:
        entries = self.entries
        bare = {entry.status for entry in entries if entry.is_bare}
        if not entries or len(bare) > 2 or bare >= {Status.ACCEPTED, Status.REJECTED}:
            return _Entry(None)
        if all(entry.day for entry in entries):
            return max(reversed(entries), key=lambda entry: entry.day or dt.date.min)
        last, earlier = entries[-1], [entry.status for entry in entries[:-1]]
        if last.status is Status.ACCEPTED and not last.in_sequence and set(earlier) - {Status.PROPOSED}:
            # Some histories run newest first, so without dates this may or may not be a revival.
            return _Entry(Status.SUPERSEDED if Status.SUPERSEDED in earlier else None)
        return last


def read_status(lines: Sequence[str], words: Vocabulary) -> Verdict:
    history = _History(words)
    statement = [clauses_of(text, words) for text in ticked_only([STRUCK.sub(" ", line[:1000]) for line in lines[:60]])]
    for clauses in statement:
        history.read(clauses)
        if history.entries and history.entries[0] == _Entry(None):  # it doesn't open with a status
            return Verdict(None)
    outcome = history.outcome()
    said = [clause.said for clauses in statement for clause in clauses]
    is_pointer = len(said) == 1 and NAMES_SUCCESSOR.sub("", said[0]) == " link"
    is_plain = len(said) == len(history.entries) == 1 and (outcome.is_bare or is_pointer)
    day = outcome.day
    if outcome.status in ENDED:  # the day that it ended is not the day of the decision
        day = next((entry.day for entry in history.entries if entry.status is Status.ACCEPTED), None)
    return Verdict(outcome.status, day, is_plain, history.first_day, history.last_day)


def speaks_of_status(text: str, words: Vocabulary) -> bool:
    said = [clause.said for clause in clauses_of(text[:1000], words)]
    return any(words.status_pattern.search(one) or _UNCLEAR.match(one) or NO_LONGER.search(one) for one in said)


def ticked_only(texts: list[str]) -> list[str]:
    """Among boxes, only the ticked ones count."""
    chosen = []
    for text in texts:
        boxes = list(_BOX.finditer(text))
        ends = [box.start() for box in boxes[1:]] + [len(text)]
        chosen += (
            [text[box.end() : end] for box, end in zip(boxes, ends, strict=False) if box["ticked"]] if boxes else [text]
        )
    return chosen
