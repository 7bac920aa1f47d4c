"""Picks, among the Records that bind, those that matter to a task or to some files. It never adds to what binds."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from bankbook.model import limits
from bankbook.model.catalog import in_batches
from bankbook.model.finding import UsageError
from bankbook.model.record import Record, RecordType, Status
from bankbook.model.scope import binds, in_scope, reaches, rules_relieved
from bankbook.model.standing import why_not_in_force
from bankbook.outputs.index.meanings import Meaning
from bankbook.outputs.index.queries import search_records
from bankbook.outputs.index.search import scores
from bankbook.outputs.index.search_index import Terms
from bankbook.outputs.rules.audience import Audience
from bankbook.outputs.rules.ranking import Offer, offer_of, scores_for_a_task
from bankbook.outputs.rules.task_words import task_words
from bankbook.text.globs import Globs
from bankbook.text.words import first_few, shorten

# A match with a rule counts most, since that is what an agent may break. Background counts least.
_WEIGHTS = {RecordType.POLICY_RULE: 1.0, RecordType.EXCEPTION: 1.0, RecordType.DECISION: 0.7, RecordType.CONTEXT: 0.4}
_IN_TITLE_WEIGHT = 1.5  # a task has many words that a long text holds by chance, but a title says what it is about
_INHERITED_WEIGHT = 0.9  # of a match that is passed to an Exception's rule, or to a dead Record's successor
# Parts of the best match's score. Below these, a match is mostly a common word.
_LEAST_RELEVANT, _LEAST_TRIED = 0.15, 0.5
# What a Clause gets from its Record, where the Clause that best matches the task has 1 of its own.
_FOR_THE_BEST_RECORD, _FOR_A_PATH, _FOR_A_NAME = 0.3, 0.4, 1.0
_WHOLE_RECORD = 1.5  # the least that it is worth to give the Record that matches best
_MOST_BY_WORDS, _RANKED_TOGETHER = 30, 60  # Records whose Clauses are ranked
_ROOM, _ROOM_FOR_A_SURE_ONE = 8_000, 2_500
_MOST_TRIED, LONGEST_REASON = 3, 400
_MOST_MET = 8  # of the relevant Records, whose rejected Exceptions count as tried
_FIRST_BY_PATH, _THEN_BY_WORDS = 3, 2
_ASK_FOR_TOPICS = (
    "No topics were given, so this reply may well miss the rule that matters. Ask again with 5 to 8 topics: words that "
    "a policy about this work would use, for the risks and duties that it touches."
)


class Task(NamedTuple):
    """What an agent is about to do."""

    words: str = ""
    topics: Sequence[str] = ()
    paths: Sequence[str] = ()

    @property
    def has_words(self) -> bool:
        """Whether it has more than paths."""
        return any(map(str.strip, (self.words, *self.topics)))


class Picks(NamedTuple):
    """What `pick` found."""

    relevant: list[Offer]  # best first, each with its reason
    sure: frozenset[str]  # the ids of those that the task names, or that govern its paths
    rules: list[Record]  # every PolicyRule that binds, the likeliest to matter first
    tried: list[Record]  # rejected or superseded, and so not binding
    task_terms: frozenset[str]

    @property
    def with_every_sure_one(self) -> list[Offer]:
        """The offers for a reader who can't ask for another page: the sure ones first, and never left out."""
        sure = [one._replace(worth=math.inf) for one in self.relevant if one.record.id in self.sure]
        return sure + [one for one in self.relevant if one.record.id not in self.sure]

    @property
    def room(self) -> int:
        """The bytes that such a reader is given."""
        return _ROOM + _ROOM_FOR_A_SURE_ONE * len(self.sure)


class _Candidate(NamedTuple):
    record: Record
    match: float  # its score as a whole, as a part of the best Record's
    bonus: float  # for being named, or for governing a path
    why: str


class _Match(NamedTuple):
    score: float
    position: int  # of the Record that has the words
    lead: str = ""  # how it came to this one from that


class _Matches(NamedTuple):
    """How each Record matches a task's words, whatever its standing and scope."""

    meanings: list[tuple[Meaning, float]]
    by_word: list[dict[int, float]]  # for each meaning, the scores by a Record's position
    totals: dict[int, float]

    def why(self, match: _Match) -> str:
        its_scores = [by_position.get(match.position, 0) for by_position in self.by_word]
        parts = sorted(zip(its_scores, self.meanings, strict=True), key=lambda part: -part[0])
        best = [meaning.word for score, (meaning, _) in parts[:3] if score]
        return f"{match.lead} matches {', '.join(best)}".lstrip()


def pick(audience: Audience, task: Task, needed: int = 0) -> Picks:
    """Ranks what binds an audience: what the task names, what governs its paths, and what shares its words.

    Where very many govern its paths, those far past the first `needed` come without their Clauses.
    """
    if len(task.words) + sum(map(len, task.topics)) > limits.TASK_CHARACTERS:
        limit = f"{limits.TASK_CHARACTERS:,} characters"
        raise UsageError(f"the task and its topics are over {limit}; give it in a few sentences")
    own, caveat = search_records(audience.index, partial(_matches, audience, task))
    audience.notes += filter(None, (caveat, audience.left_out_note))
    if task.words.strip() and not any(map(str.strip, task.topics)):
        audience.notes.append(_ASK_FOR_TOPICS)
    records = audience.index.catalog.records
    matches = {records[at].id: _Match(score, at) for at, score in own.totals.items()}
    own_totals = {record_id: match.score for record_id, match in matches.items()}
    matches |= _inherited(audience, matches)
    totals = {record_id: match.score for record_id, match in matches.items()}
    ranked = sorted(audience.rules_for_agents, key=lambda one: -totals.get(one.id, 0))
    # File names alone are too weak a sign to pick by, though they still order the rules.
    close = _near_the_best(ranked, totals, _LEAST_RELEVANT)[:_MOST_BY_WORDS] if task.has_words else []

    by_name, by_path = _named_in(audience, task.words), _governing(audience, task.paths)
    by_words = {one.id: own.why(matches[one.id]) for one in close}
    chosen = _without_repeats([one for ids in (by_name, by_words, by_path) for one in ranked if one.id in ids])
    best = max((totals.get(one.id, 0) for one in chosen), default=0) or 1
    candidates = []
    for record in chosen:
        bonus = _FOR_A_PATH * (record.id in by_path) + _FOR_A_NAME * (record.id in by_name)
        why = "; ".join(reasons[record.id] for reasons in (by_name, by_path, by_words) if record.id in reasons)
        candidates.append(_Candidate(record, totals.get(record.id, 0) / best, bonus * _WEIGHTS[record.type], why))
    offers: list[Offer] = []
    for batch in in_batches(candidates, _RANKED_TOGETHER):
        if len(offers) <= needed:
            offers += _with_clauses(audience, batch, own.meanings)
        else:
            offers += (Offer(one.record, one.bonus, (), one.why) for one in batch)

    relevant = _in_order(offers, by_name, by_path)
    likeliest = _without_repeats([*(one.record for one in relevant), *ranked])
    return Picks(
        relevant,
        frozenset({*by_name, *by_path}),
        [one for one in likeliest if one.type is RecordType.POLICY_RULE],
        _tried(audience, own_totals if task.has_words else {}, by_name, relevant[:_MOST_MET]),
        frozenset(term for meaning, _ in own.meanings for term in meaning.shares),
    )


def _with_clauses(
    audience: Audience, candidates: Sequence[_Candidate], meanings: Sequence[tuple[Meaning, float]]
) -> list[Offer]:
    """Ranks some Records' Clauses, each of which also gets something from its Record. The worthiest comes first."""
    duties = {one.record.id: audience.duties_of(one.record) for one in candidates}
    own_scores = scores_for_a_task(duties, meanings)
    best = max((score for some in own_scores.values() for score in some), default=0) or 1
    offers = []
    for record, match, bonus, why in candidates:
        from_its_record = bonus + _FOR_THE_BEST_RECORD * match
        worths = [_WEIGHTS[record.type] * score / best + from_its_record for score in own_scores[record.id]]
        offer = offer_of(record, duties[record.id], worths)
        # A Record may match by its summary, by an Exception to it, or by words that are spread over its Clauses.
        offers.append(offer._replace(worth=max(offer.worth, bonus + _WHOLE_RECORD * match), why=why))
    return sorted(offers, key=lambda one: -one.worth)


def _in_order(offers: Sequence[Offer], named_ids: Container[str], governing_ids: Container[str]) -> list[Offer]:
    """The best matches by words go before most matches by path, which could crowd them out."""
    named = [one for one in offers if one.record.id in named_ids]
    governing = [one for one in offers if one.record.id in governing_ids]
    worded = [one for one in offers if one.record.id not in governing_ids]
    with_repeats = (*named, *governing[:_FIRST_BY_PATH], *worded[:_THEN_BY_WORDS], *offers)
    return list({one.record.id: one for one in with_repeats}.values())


def _named_in(audience: Audience, task: str) -> dict[str, str]:
    """Finds the Records that a task names by id or alias, with their rules and successors. Gives each one's reason.

    If a named Record doesn't bind, a note says so.
    """
    named = [audience.index.catalog.records[place] for place in audience.index.names.named_in(task).positions]
    for record in named[:_MOST_TRIED]:
        if not binds(record, audience.facets, audience.day):
            why_not = why_not_in_force(record, audience.day) or "is for others"
            audience.notes.append(f"The task names {record.id}, which {shorten(why_not, 100)}. It does not bind you.")
        elif not record.for_agents:
            audience.notes.append(f"The task names {record.id}, which binds you and is not listed here; fetch it.")
    reasons = {other.id: f"the task names {words}" for one in named for other, words in _inheriting(audience, one)}
    return reasons | {one.id: "the task names it" for one in named}


def _without_repeats(records: Sequence[Record]) -> list[Record]:
    return list({one.id: one for one in records}.values())


def _near_the_best(records: Iterable[Record], totals: Mapping[str, float], share: float) -> list[Record]:
    """Those of some Records that score at least a share of what the best of them does, best first."""
    matching = sorted((one for one in records if one.id in totals), key=lambda one: -totals[one.id])
    least = share * totals[matching[0].id] if matching else 0
    return [one for one in matching if totals[one.id] >= least]


def _matches(audience: Audience, task: Task, terms: Terms) -> _Matches:
    meanings = task_words(task.words, task.topics, task.paths, terms)
    wanted = {term for meaning, _ in meanings for term in meaning.shares}
    titles = [(term, positions) for _, term, positions in terms.title_words if term in wanted]
    by_word = []
    totals: dict[int, float] = defaultdict(float)
    for meaning, weight in meanings:
        own = {position: score * weight for position, score in scores([meaning], terms, audience.facets).items()}
        for position in own.keys() & {at for term, positions in titles if term in meaning.shares for at in positions}:
            own[position] *= _IN_TITLE_WEIGHT
        for position, score in own.items():
            totals[position] += score
        by_word.append(own)
    records = audience.index.catalog.records
    return _Matches(meanings, by_word, {at: score * _WEIGHTS[records[at].type] for at, score in sorted(totals.items())})


def _inherited(audience: Audience, own: Mapping[str, _Match]) -> dict[str, _Match]:
    """The better matches that a rule has from its Exceptions, and a Record from what it replaced."""
    better: dict[str, _Match] = {}
    for match in own.values():
        record = audience.index.catalog.records[match.position]
        for other, lead in _inheriting(audience, record) if record.superseded_by or record.related else ():
            known = better.get(other.id) or own.get(other.id)
            if not known or match.score * _INHERITED_WEIGHT > known.score:
                better[other.id] = _Match(match.score * _INHERITED_WEIGHT, match.position, lead)
    return better


def _inheriting(audience: Audience, record: Record) -> Iterator[tuple[Record, str]]:
    """A Record's rules and last successors, which inherit its match. Each comes with words that say how."""
    catalog = audience.index.catalog
    for rule in catalog.rules_of(record):
        is_theirs = binds(record, audience.facets, audience.day) and reaches(record, rule)
        yield rule, "your Exception to it" if is_theirs else "an Exception that gives you no relief"
    for successor in catalog.chain_ends(record):
        yield successor, "what it replaced"


def _governing(audience: Audience, paths: Sequence[str]) -> dict[str, str]:
    """The reason for each Record whose globs match some of the paths, by id. An Exception's globs pick its rule."""
    reasons: dict[str, str] = {}
    for record in (one for one in audience.for_agents if one.paths and not audience.relieves_nothing(one)):
        if found := Globs.of(record.paths, audience.repo).matching(paths):
            glob = shorten(next(iter(found.values())).written, 80)
            files = first_few((shorten(path, 120) for path in found), 2)
            reasons.setdefault(record.id, f"{glob} matches {files}")
            for rule in rules_relieved(audience.index.catalog, record):
                reasons.setdefault(rule.id, f"{glob}, in your Exception to it, matches {files}")
    return reasons


def outcome_of(tried: Record) -> str:
    """Its status, and any reason for its rejection."""
    return ": ".join(filter(None, [tried.status, shorten(tried.rejection_reason, LONGEST_REASON)]))


def _tried(audience: Audience, own: Mapping[str, float], named: Iterable[str], met: Sequence[Offer]) -> list[Record]:
    """The rejected or superseded Records that the task names, that match it closely, or that its rules refused."""
    catalog = audience.index.catalog
    close = _near_the_best((one for one in catalog.records if in_scope(one, audience.facets)), own, _LEAST_TRIED)
    facets = {*audience.facets, f"repo:{audience.asked_repo}"}  # a rejected row makes no Consumer repo
    asked = (one for offer in met for one in catalog.exceptions_to(offer.record.id))
    refused = [one for one in asked if one.status is Status.REJECTED and in_scope(one, facets)]
    found = _without_repeats([*(catalog.by_id[one] for one in named), *refused[: _MOST_TRIED - 1], *close, *refused])
    retired = (
        record for record in found if record.for_agents and record.status in (Status.REJECTED, Status.SUPERSEDED)
    )
    # A promoted document lives on in its copy, so it was not given up.
    return [one for one in retired if not any(new.promoted_from for new in catalog.successors(one))][:_MOST_TRIED]
