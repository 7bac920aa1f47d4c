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
from bankbook.sources.adr.header.read.clauses import StatusClause
from bankbook.sources.adr.words.vocabulary import PARTLY, SUPERSEDED_BY, SUPERSEDING, Vocabulary
from bankbook.text.languages import any_word, meanings, one_of, phrases
from bankbook.text.patterns import lazy_pattern

ENDED = (Status.SUPERSEDED, Status.DEPRECATED)  # unlike a rejection, these are seldom said of an option
OPENING_STATUSES = {word: Status(status) for word, status in meanings("status_alone").items()}

JOINER = lazy_pattern(any_word("status_notes.joiners"))
UNCLEAR = lazy_pattern(any_word("status_notes.unclear"))
DOUBT = lazy_pattern(any_word("grammar.partly", "status_notes.doubts"))
ASIDE = lazy_pattern(rf"(?:{PARTLY} )?(?:{SUPERSEDING}|{any_word('status_notes.asides')})")
QUALIFIER = lazy_pattern(f"{any_word('grammar.not', 'grammar.partly')} ")
NAMES_SUCCESSOR = lazy_pattern(SUPERSEDED_BY)
NO_LONGER = lazy_pattern(
    rf"{one_of('endings.no_longer')}|n est plus$|no longer (?:the|a|our) (?:\w+ ){{0,3}}source of truth"
    r"|^(?:legacy|historical|archived) (?:document|adr|record|decision)$"
)
PERIOD = lazy_pattern(rf"(?P<ends>{any_word('status_notes.last_day')})$|{any_word('status_notes.first_day')}$")

_PARTLY = lazy_pattern(PARTLY)
_NEGATION = lazy_pattern(f"{any_word('grammar.not')} ")
_SIGNED = lazy_pattern(f"{one_of('grammar.by')} ")
_NOBODY = lazy_pattern(rf"{SUPERSEDED_BY}(?: (?:n|na|none|nothing|not applicable|tbd|adr|x+|n+|adr x+|adr n+))?$")
_REPLACES_ANOTHER = lazy_pattern(rf"{one_of('supersession.supersedes')} (?:{one_of('grammar.the')} )?(?:link|adr|\d)")
_AWAITS = lazy_pattern(r"(?:needs|requires|waiting (?:for|on)) (?:\w+ ){0,3}(?:approval|sign ?off|ratification)")
_WHO_OR_WHEN = lazy_pattern(any_word("status_notes.who_or_when"))
_NAME = lazy_pattern(r"link(?: link)*|(?:adr|pr|v|version) ?\d[\d ]*|\d \d|adr|q[1-4](?: \d{4})?")
_STILL_OPEN = lazy_pattern(r"(?:pending|awaiting|if|tbd|in progress|not (?:yet )?(?:accepted|approved|decided))\b")
_STILL_TO_END = lazy_pattern(r"\b(?:yet|until|fully|entirely|completely|all|superseded|deprecated|rejected)\b")
_PROGRESS = lazy_pattern(one_of("status_notes.progress"))
_GONE = phrases("status_notes.gone")
_NOTE_WORDS = phrases("status_notes.links")
_MERE_EVENTS = phrases("status_notes.events")
_NO = phrases("unspaced.blank") | {"no", "false", "none"}
_SHORT = 8  # words


class StatusEntry(NamedTuple):
    """One step in an ADR's history. Its status is None if it is unknown."""

    status: Status | None
    day: dt.date | None = None
    is_bare: bool = False  # one word, as in a template's list of choices
    in_sequence: bool = False  # after an arrow, or a word such as "then"
    is_signed: bool = False  # "by" someone


@dataclass
class StatusHistory:
    """What one status statement says, in the order in which it is written."""

    clauses: list[StatusClause] = field(default_factory=list)
    entries: list[StatusEntry] = field(default_factory=list)
    first_day: dt.date | None = None
    last_day: dt.date | None = None


class ClauseContext:
    """A clause, with what the rules ask about it and about the entries before it."""

    def __init__(self, clause: StatusClause, history: StatusHistory, words: Vocabulary, follows: bool) -> None:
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
        self.is_signed = bool(_SIGNED.match(self.rest))
        self.repeats = self.previous is not None and self.previous.status is self.status


class ClauseEffect(Enum):
    """What a clause adds to the history."""

    NOTHING = auto()
    PERIOD = auto()  # a first or a last day
    DATE = auto()  # the day of the entry before it
    STATUS = auto()  # an entry with the status that it opens with
    UNKNOWN = auto()  # an entry that leaves the status unknown
    NOTE = auto()  # no status of its own, so NOTE_RULES decide whether it casts doubt


# A table's row is a test of a clause, and the clause's effect if that test returns anything true.
Rules = dict[Callable[[ClauseContext], object], ClauseEffect]


def first_effect(rules: Rules, at: ClauseContext) -> ClauseEffect | None:
    """What a clause adds to the history, by the first of the rules that applies."""
    return next((effect for applies, effect in rules.items() if applies(at)), None)


# Rules for any clause. Each docstring is an example of a statement that the rule is for.


def _is_not_replaced(at: ClauseContext) -> object:
    """Superseded by N/A. Ersetzt ADR-3"""
    # In German and French, one word means both "supersedes" and "superseded".
    return _NOBODY.match(at.said) or _REPLACES_ANOTHER.match(at.said)


def _gives_a_period(at: ClauseContext) -> object:
    """Accepted until 2025-03-15"""
    return at.clause.date and PERIOD.search(at.said)


def _dates_the_acceptance(at: ClauseContext) -> object:
    """Approved (by a vote on 3/25/20)"""
    is_undated = at.previous and at.previous.status is Status.ACCEPTED and not at.previous.day
    is_plain = not (DOUBT.search(at.said) or at.words.status_pattern.search(at.said))
    return is_undated and at.clause.date and _SIGNED.match(at.said) and is_plain


def _is_prose(at: ClauseContext) -> object:
    """Amended by ADR-2. Rejected options are listed below"""
    if at.status is None:
        return True
    return not (at.is_clean or JOINER.match(at.rest) or re.match(rf"\W*(?:\w+\W+)?{at.word}\W*:", at.clause.written))


def _is_partial(at: ClauseContext) -> object:
    """Superseded in part by ADR-2"""
    return _PARTLY.search(at.rest)


def _is_another_choice(at: ClauseContext) -> object:
    """Accepted / Deprecated"""
    return at.clause.mark == "choice" and at.follows and not at.repeats and not at.clause.date


def _recalls_acceptance(at: ClauseContext) -> object:
    """Deprecated (accepted 2023-01-01)"""
    return at.status is Status.ACCEPTED and at.previous and (at.clause.is_aside or at.repeats)


def _is_doubtful_acceptance(at: ClauseContext) -> object:
    """Accepted in principle"""
    if at.status is not Status.ACCEPTED:
        return False
    has_no_value = at.has_colon and not at.rest and not at.clause.written.rstrip().endswith(" implemented")
    is_blank = has_no_value or (JOINER.fullmatch(at.rest) and not at.rest.endswith("ly"))
    is_denied = at.rest == "no" or (at.has_colon and RETIRED & at.words.statuses_in(at.rest))
    return is_blank or is_denied or DOUBT.search(at.rest) or set("?❌✗✘⛔") & set(at.clause.written)


def _is_acceptance_to_come(at: ClauseContext) -> object:
    """Proposed. Approved by: TBD"""
    return at.previous and _is_doubtful_acceptance(at)


def _may_be_one_sign_off(at: ClauseContext) -> object:
    """Proposed. Approved by Ana"""
    if at.status is not Status.ACCEPTED or not at.previous:
        return False
    return not (at.is_clean or (at.is_signed and at.previous.is_signed))


def _is_answered_no(at: ClauseContext) -> object:
    """Accepted. Superseded: No"""
    return at.previous and at.rest in _NO


def _recalls_proposal(at: ClauseContext) -> object:
    """Accepted. Proposed by Ana"""
    is_note = at.has_colon or at.clause.is_aside or at.word in _NOTE_WORDS or not at.is_clean
    return at.status is Status.PROPOSED and at.previous and (is_note or (at.follows and at.word.startswith("pending")))


def _may_reject_an_option(at: ClauseContext) -> object:
    """Accepted. Rejected: option B"""
    return at.status is Status.REJECTED and at.previous and (at.has_colon or not at.is_clean)


# A clause that no rule takes is an entry, with the status that it opens with.
CLAUSE_RULES: Rules = {
    _is_not_replaced: ClauseEffect.NOTHING,
    _gives_a_period: ClauseEffect.PERIOD,
    _dates_the_acceptance: ClauseEffect.DATE,
    _is_prose: ClauseEffect.NOTE,
    _is_partial: ClauseEffect.UNKNOWN,
    _is_another_choice: ClauseEffect.UNKNOWN,
    _recalls_acceptance: ClauseEffect.NOTE,
    _is_acceptance_to_come: ClauseEffect.NOTE,
    _is_doubtful_acceptance: ClauseEffect.UNKNOWN,
    _may_be_one_sign_off: ClauseEffect.UNKNOWN,
    _is_answered_no: ClauseEffect.NOTE,
    _recalls_proposal: ClauseEffect.NOTE,
    _may_reject_an_option: ClauseEffect.UNKNOWN,
}


# Rules for a note: a clause that gives no status of its own. The docstring of each row is an example.


def _agrees_that_it_has_ended(at: ClauseContext) -> object:
    """Deprecated, no longer relevant"""
    is_retired = at.previous and at.previous.status in RETIRED
    is_denial = NO_LONGER.search(at.said) or at.said.startswith(("no longer ", "not ", "only kept "))
    return is_retired and is_denial and not (_PARTLY.search(at.said) or _STILL_TO_END.search(at.said))


def _agrees_that_it_is_open(at: ClauseContext) -> object:
    """Proposed, not yet accepted"""
    return at.follows and at.previous and at.previous.status is Status.PROPOSED and _STILL_OPEN.match(at.said)


def _undermines_acceptance(at: ClauseContext) -> object:
    """Accepted, later dropped. Accepted; needs approval. Accepted (proposed detail). Accepted (cache superseded)"""
    is_accepted = at.follows and at.previous and at.previous.status is Status.ACCEPTED
    if not is_accepted or ASIDE.match(at.said) or QUALIFIER.match(at.said):
        return False
    if at.said in _GONE or at.said.startswith("historical") or _AWAITS.match(at.said):
        return True
    found = at.words.status_pattern.findall(at.said)
    proposing = [word for word in found if word.startswith(("propos", "draft")) and word not in _NOTE_WORDS]
    if proposing:  # "Accepted (proposed by Ana)" is only history
        return at.word in proposing and at.rest and not (at.clause.date or _WHO_OR_WHEN.match(at.rest))
    return found and at.said.endswith(found[-1]) and at.words.statuses[found[-1]] in ENDED


def _no_longer_holds(at: ClauseContext) -> object:
    """Accepted, but no longer valid"""
    return NO_LONGER.search(at.said) and (at.follows or len(at.said.split()) <= _SHORT or "this" in at.clause.written)


def _is_an_aside(at: ClauseContext) -> object:
    """Supersedes ADR-3. Accepted"""
    return ASIDE.match(at.said)


def _mentions_a_successor(at: ClauseContext) -> object:
    """Accepted, with its cache replaced by ADR-2"""
    is_denied = at.said.startswith("not ")
    return NAMES_SUCCESSOR.search(at.said) and not is_denied and (at.follows or _PARTLY.search(at.said))


def _comes_before_any_status(at: ClauseContext) -> object:
    """To be decided. Accepted"""
    return not at.previous


def _reports_progress(at: ClauseContext) -> object:
    """Accepted, not yet implemented"""
    return _PROGRESS.search(at.said) or (at.follows and at.said == "in progress")


def _qualifies_a_status(at: ClauseContext) -> object:
    """Accepted. Partly deprecated"""
    qualifier = QUALIFIER.match(at.said)
    return qualifier and at.words.status_pattern.match(at.said, qualifier.end())


def _denies_another_status(at: ClauseContext) -> object:
    """Accepted, not superseded"""
    negation = _NEGATION.match(at.said)
    word = negation and at.words.status_pattern.match(at.said, negation.end())
    return word and at.words.statuses[word[0]] is not Status.ACCEPTED


def _sets_a_condition(at: ClauseContext) -> object:
    """Accepted, pending a security review"""
    return at.follows and DOUBT.match(at.said)


def _is_an_unknown_step(at: ClauseContext) -> object:
    """2023-01-01 Accepted. 2023-06-01 Frozen"""
    # After a proposal, "Merged" may be its acceptance.
    is_settled = at.previous is not None and at.previous.status is not Status.PROPOSED
    is_mere_event = at.said in _MERE_EVENTS and (is_settled or at.said in ("discussed", "written"))
    return at.clause.date and len(at.said.split()) <= 3 and not (at.follows or at.status or is_mere_event)


def _is_an_unclear_status(at: ClauseContext) -> object:
    """Accepted. On hold"""
    return len(at.said.split()) <= _SHORT and UNCLEAR.match(at.said)


# A note that no rule takes adds nothing.
NOTE_RULES: Rules = {
    _agrees_that_it_has_ended: ClauseEffect.NOTHING,
    _agrees_that_it_is_open: ClauseEffect.NOTHING,
    _undermines_acceptance: ClauseEffect.UNKNOWN,
    _no_longer_holds: ClauseEffect.UNKNOWN,
    _is_an_aside: ClauseEffect.NOTHING,
    _mentions_a_successor: ClauseEffect.UNKNOWN,
    _comes_before_any_status: ClauseEffect.UNKNOWN,
    _reports_progress: ClauseEffect.NOTHING,
    _denies_another_status: ClauseEffect.NOTHING,
    _qualifies_a_status: ClauseEffect.UNKNOWN,
    _sets_a_condition: ClauseEffect.UNKNOWN,
    _is_an_unknown_step: ClauseEffect.UNKNOWN,
    _is_an_unclear_status: ClauseEffect.UNKNOWN,
}
