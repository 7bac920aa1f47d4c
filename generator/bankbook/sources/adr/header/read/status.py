"""Turns a status statement into a history of entries, clause by clause.

This module walks the lines and clauses. What each clause means is decided in `status_rules.py`.
"""

import re
from collections.abc import Sequence

from bankbook.model.record import Status
from bankbook.sources.adr.header.read import status_rules as rules
from bankbook.sources.adr.header.read.clauses import STRUCK, StatusClause, clauses_of, ticked_only
from bankbook.sources.adr.header.read.status_rules import ClauseContext, ClauseEffect, StatusEntry, StatusHistory
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.text.words import bare


def read_history(lines: Sequence[str], words: Vocabulary) -> StatusHistory:
    """Reads the lines of one status statement. What is struck out or not ticked doesn't count."""
    history = StatusHistory()
    has_chosen = any(bare(line[:80]) in words.statuses for line in lines[:60])
    for line in lines[:60]:
        if has_chosen and lists_the_choices(line[:1000], words):
            continue
        for text in ticked_only(STRUCK.sub(" ", line[:1000])):
            _read_line(clauses_of(text, words), history, words)
    return history


def lists_the_choices(line: str, words: Vocabulary) -> bool:
    """Whether a line is a template's reminder of the statuses, with none of them marked or dated."""
    named = words.statuses_in(bare(line))
    is_marked = re.search(r"\d|\*\*|~|→|->|\]\(", line) or ticked_only(line) != [line]
    is_list = len(named) > 2 and named >= {Status.PROPOSED, Status.ACCEPTED} and re.search(r"[|/]| or ", line)
    return bool(is_list and not is_marked)


def opens_with_status(text: str, words: Vocabulary) -> bool:
    """Whether a text starts as a status would, known or unclear, and not as a sentence that has such a word."""
    history = read_history([text], words)
    if not history.clauses:
        return False
    said = history.clauses[0].said
    qualifier = rules.QUALIFIER.match(said)
    if qualifier:
        said = said[qualifier.end() :]
    word = words.status_pattern.match(said) or rules.UNCLEAR.match(said)
    rest = said[word.end() :].strip() if word else ""
    is_status = word and (len(rest.split()) < 2 or rules.JOINER.match(rest) or rules.DOUBT.match(rest))
    return bool(is_status or said in rules.OPENING_STATUSES or rules.NO_LONGER.match(said))


def speaks_of_status(text: str, words: Vocabulary) -> bool:
    """Whether a text has any word for a status, known or unclear."""
    said = [clause.said for clause in clauses_of(text[:1000], words)]
    return any(
        words.status_pattern.search(one) or rules.UNCLEAR.match(one) or rules.NO_LONGER.search(one) for one in said
    )


def _read_line(clauses: list[StatusClause], history: StatusHistory, words: Vocabulary) -> None:
    """Adds the entries of one line. Once a sentence turns to something else, only a successor in it is read."""
    history.clauses += clauses
    named = {words.statuses.get(one.said) for one in clauses if one.mark != "sequence" and not one.date}
    if len(named - {None}) > 1 and named & {Status.PROPOSED, Status.REJECTED}:
        history.entries.append(StatusEntry(None))  # a template's choices: "Proposed, Accepted, Rejected"
        return
    follows = is_prose = False  # whether this sentence has made an entry, or has turned to something else
    for clause in clauses:
        if clause.mark == "sentence":
            follows = is_prose = False
        if not is_prose or (follows and rules.NAMES_SUCCESSOR.match(clause.said)):
            count = len(history.entries)
            is_about_status = _read_clause(ClauseContext(clause, history, words, follows), history, len(clauses) == 1)
            follows = follows or len(history.entries) > count
            is_prose = not is_about_status and (not follows or bool(rules.ASIDE.match(clause.said)))


def _read_clause(at: ClauseContext, history: StatusHistory, is_alone: bool) -> bool:
    """Adds the clause's effect to the history, and returns whether the clause is about the status at all."""
    clause = at.clause
    match rules.first_effect(rules.CLAUSE_RULES, at) or ClauseEffect.STATUS:
        case ClauseEffect.NOTHING:
            return False
        case ClauseEffect.PERIOD:
            _read_period(at, history)
        case ClauseEffect.DATE:
            history.entries[-1] = history.entries[-1]._replace(day=clause.day)
        case ClauseEffect.STATUS:
            is_bare = is_alone and not at.rest and not clause.date
            history.entries.append(StatusEntry(at.status, clause.day, is_bare, clause.mark == "sequence", at.is_signed))
        case ClauseEffect.UNKNOWN:
            history.entries.append(StatusEntry(None, clause.day, False, clause.mark == "sequence", at.is_signed))
        case ClauseEffect.NOTE:
            if rules.first_effect(rules.NOTE_RULES, at) is not ClauseEffect.UNKNOWN:
                return at.status is not None
            history.entries.append(StatusEntry(None, clause.day))
    return True


def _read_period(at: ClauseContext, history: StatusHistory) -> None:
    """Notes the first or last day that a clause gives, and reads any status that comes before it."""
    period = rules.PERIOD.search(at.said)
    if period and period["ends"]:
        history.last_day = at.clause.day
    else:
        history.first_day = at.clause.day
    lead = rules.PERIOD.sub("", at.said).strip()  # the "Accepted" of "Accepted until 2025-03-15"
    if lead:
        clause = StatusClause(lead, lead, at.clause.mark, at.clause.is_aside, None)
        _read_clause(ClauseContext(clause, history, at.words, at.follows), history, is_alone=False)
    if at.clause.day is None:
        history.entries.append(StatusEntry(None))
