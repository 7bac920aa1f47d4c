"""The rules that say what one clause of a status statement means. `status.py` applies them.

Each clause is tried against CLAUSE_RULES, and a note also against NOTE_RULES. In both tables, the first rule that
applies decides. The rules lean one way: only a plain clause makes an acceptance, and any doubt undoes one.
"""

import datetime as dt
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from bankbook.model.record import RETIRED, Status
from bankbook.sources.adr.header.read.clauses import Clause
from bankbook.sources.adr.words.cjk_words import BLANKS
from bankbook.sources.adr.words.vocabulary import (
    OPENING_STATUSES,
    PARTLY,
    SUPERSEDED_BY,
    SUPERSEDES,
    SUPERSEDING,
    Vocabulary,
    any_of,
    phrases,
)
from bankbook.text.patterns import lazy_pattern

ENDED = (Status.SUPERSEDED, Status.DEPRECATED)  # unlike a rejection, these are seldom said of an option
_JOINERS = """by, on, in, at, as, since, after, during, with, per, via, for, from, see, because, due, unanimously,
    retroactively, retrospectively, par, le, en, depuis, lors, avec, am, von, vom, durch, seit, im, mit, por, pelo,
    pela, el, em, desde, con, com"""
_DOUBTS = """not, never, no longer, false, won t, if, unless, once, when, until, upon, on merge, subject to,
    or not, pending, awaiting, in principle, provisional, provisionally, tentative, tentatively, conditional,
    conditionally, condition, conditions, reservations, maybe, probably, tbd, tbc, todo, to be, will be, on hold, only,
    except, for review, for discussion, for comment, for approval, for drafting, in draft, as draft, as a draft,
    as experimental, as an experiment, a prototype, proof of concept, a branch, trial,
    pas, non, si, sous reserve, reserves, provisoirement, nicht,
    nein, wenn, falls, vorlaufig, vorbehalt, vorbehaltlich, auflagen, nao, condiciones, reservas, ressalvas, condicoes,
    provisionalmente, provisoriamente"""
_UNCLEAR_WORDS = """on hold, paused, suspended, stagnant, deferred, postponed, reopened, disputed, expired, lapsed,
    under reconsideration, experimental, in progress, inactive, parked, dormant, unconfirmed,
    tbd, unknown, en pause, suspendu, pausiert,
    zuruckgestellt, suspendido, suspenso"""
_ASIDES = """amends, amended, extends, extended, clarifies, clarified, refines, refined, relates, related, see, updated,
    last updated, revised, reviewed, last reviewed, next review, edited, created, date, complements, depends, builds,
    modifie, amende, voir, siehe, aktualisiert, ver, actualizado, atualizado, previously, formerly, originally,
    original"""
_NEGATIONS = "not, not yet, never, non, pas, pas encore, nicht, noch nicht, no, nao, ya no"

JOINER, UNCLEAR, _PARTLY = (lazy_pattern(any_of(words)) for words in (_JOINERS, _UNCLEAR_WORDS, PARTLY))
DOUBT = lazy_pattern(any_of(f"{PARTLY}, {_DOUBTS}"))
ASIDE = lazy_pattern(rf"(?:{any_of(PARTLY)} )?{any_of(f'{SUPERSEDING}, {_ASIDES}')}")
_NEGATION, QUALIFIER = (lazy_pattern(f"{any_of(words)} ") for words in (_NEGATIONS, f"{_NEGATIONS}, {PARTLY}"))
NAMES_SUCCESSOR = lazy_pattern(any_of(SUPERSEDED_BY))
_NOBODY = lazy_pattern(
    rf"{any_of(SUPERSEDED_BY)}(?: (?:n|na|none|nothing|not applicable|tbd|adr|x+|n+|adr x+|adr n+))?$"
)
_REPLACES_ANOTHER = lazy_pattern(rf"{any_of(SUPERSEDES)} (?:(?:l|la|le|a|o|das|den|die) )?(?:link|adr|\d)")
NO_LONGER = lazy_pattern(
    r"no longer (?:appl|valid|in force|in effect|current|relevant|active|accepted|binding|used|accurate|authoritative"
    r"|reflects|describes|(?:the|a|our) (?:\w+ ){0,3}source of truth)"
    r"|(?:n est|ne s applique) plus(?: en vigueur| valable| valide| d actualite|$)|gilt nicht mehr|nicht mehr gultig"
    r"|ya no (?:es valid|esta vigente|(?:se )?aplica)|nao (?:e mais valid|esta mais em vigor|se aplica mais)"
    r"|^(?:legacy|historical|archived) (?:document|adr|record|decision)$"
)
_GONE = ("dropped", "removed", "undone", "discontinued", "shelved", "legacy", "moved")
_AWAITS = lazy_pattern(r"(?:needs|requires|waiting (?:for|on)) (?:\w+ ){0,3}(?:approval|sign ?off|ratification)")
_HISTORY = lazy_pattern(any_of("by, on, in, at, during, from, via, par, le, en, lors, am, von, vom, im, por, el, em"))
PERIOD = lazy_pattern(
    rf"(?P<ends>{any_of('expires, until, valid until, effective until, effective to, valid to, through')})$"
    rf"|{any_of('effective, effective from, valid from, starting, starts, from')}$"
)
_NAME = lazy_pattern(r"link(?: link)*|(?:adr|pr|v|version) ?\d[\d ]*|\d \d|adr|q[1-4](?: \d{4})?")
# After a status has been given, these head a note or a link, and are no step back.
_NOTE_WORDS = {"review", "discussion", "proposal", "rfc", "open", "proposition", "vorschlag"}
_STILL_OPEN = lazy_pattern(r"(?:pending|awaiting|if|tbd|in progress|not (?:yet )?(?:accepted|approved|decided))\b")
_STILL_TO_END = lazy_pattern(any_of("yet, until, fully, entirely, completely, all, superseded, deprecated, rejected"))
# Dated steps that leave a status as it was.
_MERE_EVENTS = phrases("discussed, written, recorded, modified, merged, released, completed, done, confirmed, meeting")
_SHORT = 8  # words


class Entry(NamedTuple):
    """One step in an ADR's history. Its status is None if it is unknown."""

    status: Status | None
    day: dt.date | None = None
    is_bare: bool = False  # one word, as in a template's list of choices
    in_sequence: bool = False  # after an arrow, or a word such as "then"
    is_signed: bool = False  # "by" someone


@dataclass
class History:
    """What one status statement says, in the order in which it is written."""

    clauses: list[Clause] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    first_day: dt.date | None = None
    last_day: dt.date | None = None


class Context:
    """A clause, with what the rules ask about it and about the entries before it."""

    def __init__(self, clause: Clause, history: History, words: Vocabulary, follows: bool) -> None:
        self.clause, self.said, self.words = clause, clause.said, words
        self.follows = follows  # whether its own sentence has already made an entry
        self.previous = history.entries[-1] if history.entries else None
        opening = words.status_pattern.match(clause.said)
        self.word = opening[0] if opening else ""  # the word for a status that it opens with, if any
        self.status = words.statuses[self.word] if opening else None
        is_all = not history.entries and len(history.clauses) == 1
        if is_all and not opening and clause.said in OPENING_STATUSES and ":" not in clause.written:
            self.word, self.status = clause.said, OPENING_STATUSES[clause.said]
        self.rest = clause.said.removeprefix(self.word).strip()  # what follows that word
        self.is_clean = not self.rest or bool(_NAME.fullmatch(self.rest))  # at most a name such as ADR-3 follows
        self.has_colon = ":" in clause.written and not (self.is_clean and clause.date)
        self.is_signed = self.rest.startswith(("by ", "par ", "von ", "por "))
        self.repeats = self.previous is not None and self.previous.status is self.status


class Effect(Enum):
    """What a clause adds to the history."""

    NOTHING = auto()
    PERIOD = auto()  # a first or a last day
    STATUS = auto()  # an entry with the status that it opens with
    UNKNOWN = auto()  # an entry that leaves the status unknown
    NOTE = auto()  # no status of its own, so NOTE_RULES decide whether it casts doubt


# A table's row is a test of a clause, and the clause's effect if that test returns anything true.
Rules = dict[Callable[[Context], object], Effect]


def effect_of(at: Context) -> Effect:
    """What a clause adds to the history, by the first of CLAUSE_RULES that applies."""
    return _first_effect(CLAUSE_RULES, at) or Effect.STATUS


def casts_doubt(at: Context) -> bool:
    """Whether a note leaves the status unknown, by the first of NOTE_RULES that applies."""
    return _first_effect(NOTE_RULES, at) is Effect.UNKNOWN


def _first_effect(rules: Rules, at: Context) -> Effect | None:
    return next((effect for applies, effect in rules.items() if applies(at)), None)


# Rules for any clause. Each docstring is an example of a statement that the rule is for.


def _names_no_successor(at: Context) -> object:
    """Superseded by N/A"""
    return _NOBODY.match(at.said)


def _replaces_another(at: Context) -> object:
    """Ersetzt ADR-3"""
    return _REPLACES_ANOTHER.match(at.said)  # in German and French, the same word can mean "superseded"


def _gives_a_period(at: Context) -> object:
    """Accepted until 2025-03-15"""
    return at.clause.date and PERIOD.search(at.said)


def _opens_with_no_status(at: Context) -> object:
    """Amended by ADR-2"""
    return at.status is None


def _is_prose(at: Context) -> object:
    """Rejected options are listed below"""
    return not (at.is_clean or JOINER.match(at.rest) or re.match(rf"\W*(?:\w+\W+)?{at.word}\W*:", at.clause.written))


def _is_partial(at: Context) -> object:
    """Superseded in part by ADR-2"""
    return _PARTLY.search(at.rest)


def _is_another_choice(at: Context) -> object:
    """Accepted / Deprecated"""
    return at.clause.mark == "choice" and at.follows and not at.repeats and not at.clause.date


def _recalls_acceptance(at: Context) -> object:
    """Deprecated (accepted 2023-01-01)"""
    return at.status is Status.ACCEPTED and at.previous and (at.clause.is_aside or at.repeats)


def _is_doubtful_acceptance(at: Context) -> object:
    """Accepted in principle"""
    if at.status is not Status.ACCEPTED:
        return False
    has_no_value = at.has_colon and not at.rest and not at.clause.written.rstrip().endswith(" implemented")
    is_blank = has_no_value or (JOINER.fullmatch(at.rest) and not at.rest.endswith("ly"))
    is_denied = at.rest == "no" or (at.has_colon and RETIRED & at.words.statuses_in(at.rest))
    return is_blank or is_denied or DOUBT.search(at.rest) or set("?❌✗✘⛔") & set(at.clause.written)


def _is_acceptance_to_come(at: Context) -> object:
    """Proposed. Approved by: TBD"""
    return at.previous and _is_doubtful_acceptance(at)


def _may_be_one_sign_off(at: Context) -> object:
    """Proposed. Approved by Ana"""
    return (
        at.status is Status.ACCEPTED and at.previous and not (at.is_clean or (at.is_signed and at.previous.is_signed))
    )


def _is_answered_no(at: Context) -> object:
    """Accepted. Superseded: No"""
    return at.previous and at.rest in ("no", "false", "none", *BLANKS)


def _recalls_proposal(at: Context) -> object:
    """Accepted. Proposed by Ana"""
    is_note = at.has_colon or at.clause.is_aside or at.word in _NOTE_WORDS or not at.is_clean
    return at.status is Status.PROPOSED and at.previous and (is_note or (at.follows and at.word.startswith("pending")))


def _may_reject_an_option(at: Context) -> object:
    """Accepted. Rejected: option B"""
    return at.status is Status.REJECTED and at.previous and (at.has_colon or not at.is_clean)


# A clause that no rule takes is an entry, with the status that it opens with.
CLAUSE_RULES: Rules = {
    _names_no_successor: Effect.NOTHING,
    _replaces_another: Effect.NOTHING,
    _gives_a_period: Effect.PERIOD,
    _opens_with_no_status: Effect.NOTE,
    _is_prose: Effect.NOTE,
    _is_partial: Effect.UNKNOWN,
    _is_another_choice: Effect.UNKNOWN,
    _recalls_acceptance: Effect.NOTE,
    _is_acceptance_to_come: Effect.NOTE,
    _is_doubtful_acceptance: Effect.UNKNOWN,
    _may_be_one_sign_off: Effect.UNKNOWN,
    _is_answered_no: Effect.NOTE,
    _recalls_proposal: Effect.NOTE,
    _may_reject_an_option: Effect.UNKNOWN,
}


# Rules for a note: a clause that gives no status of its own. The docstring of each row is an example.


def _qualifies_acceptance(at: Context) -> object:
    """Whether the note is in an acceptance's own sentence, and opens with no word such as "amends" or "not"."""
    is_accepted = at.follows and at.previous and at.previous.status is Status.ACCEPTED
    return is_accepted and not (ASIDE.match(at.said) or QUALIFIER.match(at.said))


def _means_proposed(word: str, words: Vocabulary) -> bool:
    return word.startswith(("propos", "draft")) and word not in _NOTE_WORDS and words.statuses[word] is Status.PROPOSED


def _agrees_that_it_has_ended(at: Context) -> object:
    """Deprecated, no longer relevant"""
    is_retired = at.previous and at.previous.status in RETIRED
    is_denial = NO_LONGER.search(at.said) or at.said.startswith(("no longer ", "not ", "only kept "))
    return is_retired and is_denial and not (_PARTLY.search(at.said) or _STILL_TO_END.search(at.said))


def _agrees_that_it_is_open(at: Context) -> object:
    """Proposed, not yet accepted"""
    return at.follows and at.previous and at.previous.status is Status.PROPOSED and _STILL_OPEN.match(at.said)


def _says_it_is_gone(at: Context) -> object:
    """Accepted, later dropped"""
    return (at.said in _GONE or at.said.startswith("historical")) and _qualifies_acceptance(at)


def _awaits_approval(at: Context) -> object:
    """Accepted; needs team approval"""
    return _AWAITS.match(at.said) and _qualifies_acceptance(at)


def _is_still_proposed(at: Context) -> object:
    """Accepted (proposed detail), unlike Accepted (proposed by Ana)"""
    is_open = _means_proposed(at.word, at.words) and at.rest and not (at.clause.date or _HISTORY.match(at.rest))
    return is_open and _qualifies_acceptance(at)


def _says_a_part_has_ended(at: Context) -> object:
    """Accepted (persistence superseded)"""
    if not _qualifies_acceptance(at):
        return False
    found = list(at.words.status_pattern.finditer(at.said))
    has_ended = any(word.end() == len(at.said) and at.words.statuses[word[0]] in ENDED for word in found)
    return has_ended and not any(_means_proposed(word[0], at.words) for word in found)


def _no_longer_holds(at: Context) -> object:
    """Accepted, but no longer valid"""
    return NO_LONGER.search(at.said) and (at.follows or len(at.said.split()) <= _SHORT or "this" in at.clause.written)


def _is_an_aside(at: Context) -> object:
    """Supersedes ADR-3. Accepted"""
    return ASIDE.match(at.said)


def _mentions_a_successor(at: Context) -> object:
    """Accepted, with its cache replaced by ADR-2"""
    return NAMES_SUCCESSOR.search(at.said) and (at.follows or _PARTLY.search(at.said))


def _denies_a_successor(at: Context) -> object:
    """Accepted, not superseded by ADR-2"""
    return at.said.startswith("not ") and _mentions_a_successor(at)


def _comes_before_any_status(at: Context) -> object:
    """To be decided. Accepted"""
    return not at.previous


def _reports_progress(at: Context) -> object:
    """Accepted, not yet implemented"""
    return "implement" in at.said or "umgesetzt" in at.said


def _qualifies_a_status(at: Context) -> object:
    """Accepted. Partly deprecated"""
    return (qualifier := QUALIFIER.match(at.said)) and at.words.status_pattern.match(at.said, qualifier.end())


def _denies_another_status(at: Context) -> object:
    """Accepted, not superseded"""
    word = (negation := _NEGATION.match(at.said)) and at.words.status_pattern.match(at.said, negation.end())
    return word and at.words.statuses[word[0]] is not Status.ACCEPTED


def _sets_a_condition(at: Context) -> object:
    """Accepted, pending a security review"""
    return at.follows and DOUBT.match(at.said)


def _is_mere_event(at: Context) -> bool:
    """Whether a dated step leaves the status as it was. After a proposal, "Merged" may be its acceptance."""
    is_settled = at.previous is not None and at.previous.status is not Status.PROPOSED
    return at.said in _MERE_EVENTS and (is_settled or at.said in ("discussed", "written"))


def _is_an_unknown_step(at: Context) -> object:
    """2023-01-01 Accepted. 2023-06-01 Frozen"""
    return at.clause.date and len(at.said.split()) <= 3 and not (at.follows or at.status or _is_mere_event(at))


def _is_an_unclear_status(at: Context) -> object:
    """Accepted. On hold"""
    return len(at.said.split()) <= _SHORT and UNCLEAR.match(at.said)


# A note that no rule takes adds nothing.
NOTE_RULES: Rules = {
    _agrees_that_it_has_ended: Effect.NOTHING,
    _agrees_that_it_is_open: Effect.NOTHING,
    _says_it_is_gone: Effect.UNKNOWN,
    _awaits_approval: Effect.UNKNOWN,
    _is_still_proposed: Effect.UNKNOWN,
    _says_a_part_has_ended: Effect.UNKNOWN,
    _no_longer_holds: Effect.UNKNOWN,
    _is_an_aside: Effect.NOTHING,
    _denies_a_successor: Effect.NOTHING,
    _mentions_a_successor: Effect.UNKNOWN,
    _comes_before_any_status: Effect.UNKNOWN,
    _reports_progress: Effect.NOTHING,
    _denies_another_status: Effect.NOTHING,
    _qualifies_a_status: Effect.UNKNOWN,
    _sets_a_condition: Effect.UNKNOWN,
    _is_an_unknown_step: Effect.UNKNOWN,
    _is_an_unclear_status: Effect.UNKNOWN,
}
