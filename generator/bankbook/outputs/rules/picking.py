"""Picks, among the Records that bind, those that matter to a task or to some files. It never adds to what binds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from bankbook.model import limits
from bankbook.model.finding import UsageError
from bankbook.model.record import Record, RecordType, Status
from bankbook.model.scope import binds, in_scope
from bankbook.model.standing import why_not_in_force
from bankbook.outputs.index.queries import search_records
from bankbook.outputs.index.search import scores
from bankbook.outputs.index.search_index import Terms
from bankbook.outputs.rules.audience import Audience
from bankbook.outputs.rules.task_words import task_words
from bankbook.text.globs import Globs
from bankbook.text.words import first_few, shorten

# A match with a rule counts most, since that is what an agent may break. Background counts least.
_WEIGHTS = {RecordType.POLICY_RULE: 1.0, RecordType.EXCEPTION: 1.0, RecordType.DECISION: 0.7, RecordType.CONTEXT: 0.4}
_FILE_NAME_WEIGHT = 0.5
_IN_TITLE_WEIGHT = 1.5  # a task has many words that a long text holds by chance, but a title says what it is about
_INHERITED_WEIGHT = 0.9  # of a match that is passed to an Exception's rule, or to a dead Record's successor
# Parts of the best match's score. Below these, a match is mostly a common word.
_LEAST_RELEVANT, _LEAST_TRIED = 0.15, 0.5
FEW, _MOST_TRIED = 5, 3
_FIRST_BY_PATH, _THEN_BY_WORDS = 3, 2


class Pick(NamedTuple):
    """A Record that binds and matters, with the reason."""

    record: Record
    why: str
    is_by_words_alone: bool


class Picks(NamedTuple):
    """What `pick` found."""

    relevant: list[Pick]  # best first
    rules: list[Record]  # every PolicyRule that binds, the likeliest to matter first
    tried: list[Record]  # rejected or superseded, and so not binding
    task_terms: frozenset[str]

    @property
    def shown_in_full(self) -> list[Pick]:
        """For a reader with room to spare: the first few, and every other that is named or governs a path."""
        return [one for place, one in enumerate(self.relevant) if place < FEW or not one.is_by_words_alone]

    @property
    def other_rules(self) -> list[Record]:
        """The PolicyRules that bind, and are not among those shown in full."""
        shown = {one.record.id for one in self.shown_in_full}
        return [rule for rule in self.rules if rule.id not in shown]


class _Match(NamedTuple):
    score: float = 0
    why: str = ""


def pick(audience: Audience, task: str, paths: Sequence[str]) -> Picks:
    """Ranks what binds an audience: what the task names, what governs its paths, and then what shares its words."""
    if len(task) > limits.TASK_CHARACTERS:
        raise UsageError(f"the task is over {limits.TASK_CHARACTERS:,} characters; give it in a few sentences")
    (own, task_terms), caveat = search_records(audience.index, partial(_matches, audience, task, paths))
    audience.notes += filter(None, (caveat, audience.left_out_note))
    matches = _passed_on(audience, own)
    candidates = audience.rules_for_agents
    ranked = sorted(candidates, key=lambda one: -matches.get(one.id, _Match()).score)
    # File names alone are too weak a sign to pick by, though they still order the rules.
    close = _near_the_best(ranked, matches, _LEAST_RELEVANT) if task.strip() else []

    by_name = _named_in(audience, task)
    by_path = _governing(audience, paths)
    by_words = {one.id: matches[one.id].why for one in close}
    named = [one for one in candidates if one.id in by_name]
    governing = _without_repeats([one for one in (*close, *candidates) if one.id in by_path])
    worded = [one for one in close if one.id not in by_path]
    # The best matches by words go before most matches by path, which could crowd them out.
    relevant = _without_repeats([*named, *governing[:_FIRST_BY_PATH], *worded[:_THEN_BY_WORDS], *governing, *worded])

    def picked(record: Record) -> Pick:
        why = "; ".join(reasons[record.id] for reasons in (by_name, by_path, by_words) if record.id in reasons)
        return Pick(record, why, record.id not in by_name and record.id not in by_path)

    rules = [one for one in _without_repeats([*relevant, *ranked]) if one.type is RecordType.POLICY_RULE]
    tried = _tried(audience, own, by_name) if task.strip() else []
    return Picks(list(map(picked, relevant)), rules, tried, task_terms)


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


def _near_the_best(records: Iterable[Record], matches: Mapping[str, _Match], share: float) -> list[Record]:
    """Those of some Records that score at least a share of what the best of them does, best first."""
    matching = sorted((one for one in records if one.id in matches), key=lambda one: -matches[one.id].score)
    return [one for one in matching if matches[one.id].score >= share * matches[matching[0].id].score]


def _matches(
    audience: Audience, task: str, paths: Sequence[str], terms: Terms
) -> tuple[dict[str, _Match], frozenset[str]]:
    """Scores each Record on the task's words, whatever its standing and scope. Also gives the task's terms."""
    said, of_files = task_words(task, paths, terms)
    weighted = [(one, 1.0) for one in said] + [(one, _FILE_NAME_WEIGHT) for one in of_files]
    titles: dict[str, list[int]] = {}
    for _, term, positions in terms.title_words:
        titles.setdefault(term, []).extend(positions)
    parts: dict[int, dict[str, float]] = {}  # each Record's score for each word, by its position
    for meaning, weight in weighted:
        in_title = {position for term in meaning.shares for position in titles.get(term, ())}
        for position, score in scores([meaning], terms, audience.facets).items():
            if score > 0:
                boost = _IN_TITLE_WEIGHT if position in in_title else 1
                parts.setdefault(position, {})[meaning.word] = score * weight * boost
    matches = {}
    for position, by_word in sorted(parts.items()):
        record = audience.index.catalog.records[position]
        best_words = ", ".join(sorted(by_word, key=by_word.__getitem__, reverse=True)[:3])
        matches[record.id] = _Match(sum(by_word.values()) * _WEIGHTS[record.type], f"matches {best_words}")
    return matches, frozenset(term for meaning, _ in weighted for term in meaning.shares)


def _passed_on(audience: Audience, own: Mapping[str, _Match]) -> dict[str, _Match]:
    """The matches, where a rule also has those of its Exceptions, and a Record those of what it replaced."""
    matches = dict(own)
    for record_id, match in own.items():
        for other, lead in _inheriting(audience, audience.index.catalog.by_id[record_id]):
            score = match.score * _INHERITED_WEIGHT
            if score > matches.get(other.id, _Match()).score:
                matches[other.id] = _Match(score, f"{lead} {match.why}")
    return matches


def _inheriting(audience: Audience, record: Record) -> Iterator[tuple[Record, str]]:
    """A Record's rules and last successors, which inherit its match. Each comes with words that say how."""
    catalog = audience.index.catalog
    for rule in catalog.rules_of(record):
        is_theirs = binds(record, audience.facets, audience.day)
        yield rule, "your Exception to it" if is_theirs else "an Exception that gives you no relief"
    for successor in catalog.successors(record):
        yield catalog.chain_end(successor) or successor, "what it replaced"


def _governing(audience: Audience, paths: Sequence[str]) -> dict[str, str]:
    """The reason for each Record whose globs match some of the paths, by id. An Exception's globs pick its rule."""
    reasons: dict[str, str] = {}
    for record in (one for one in audience.for_agents if one.paths and not audience.relieves_nothing(one)):
        if found := Globs.of(record.paths, audience.repo).matching(paths):
            glob = shorten(next(iter(found.values())).written, 80)
            files = first_few((shorten(path, 120) for path in found), 2)
            reasons.setdefault(record.id, f"{glob} matches {files}")
            for rule in audience.index.catalog.rules_of(record):
                reasons.setdefault(rule.id, f"{glob}, in your Exception to it, matches {files}")
    return reasons


def _tried(audience: Audience, own: Mapping[str, _Match], named: Iterable[str]) -> list[Record]:
    """The rejected or superseded Records that the task names, or that match it closely."""
    catalog = audience.index.catalog
    close = _near_the_best((one for one in catalog.records if in_scope(one, audience.facets)), own, _LEAST_TRIED)
    found = _without_repeats([*(catalog.by_id[one] for one in named), *close])
    retired = (
        record for record in found if record.for_agents and record.status in (Status.REJECTED, Status.SUPERSEDED)
    )
    # A promoted document lives on in its copy, so it was not given up.
    return [one for one in retired if not any(new.promoted_from for new in catalog.successors(one))][:_MOST_TRIED]
