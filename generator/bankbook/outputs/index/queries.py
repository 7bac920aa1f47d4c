"""The questions that the CLI and MCP both ask."""

import datetime as dt
import posixpath
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from bankbook.model import limits
from bankbook.model.catalog import Catalog
from bankbook.model.clauses import CLAUSE_ID_PATTERN, Clause
from bankbook.model.controls import ControlMap, Coverage
from bankbook.model.facet_scopes import FacetScope, facet_scope, is_bound_by_more
from bankbook.model.finding import BankbookError, UsageError
from bankbook.model.memory import MEMORY_TYPE, Memory
from bankbook.model.record import ID_PATTERN, Record, RecordType, Status
from bankbook.model.scope import in_scope
from bankbook.model.standing import Standing, in_force, standing, why_not_in_force
from bankbook.outputs.index.control_search import ControlMatches, why_partial
from bankbook.outputs.index.headers import Json, memory_header, record_header
from bankbook.outputs.index.naming import exact_records
from bankbook.outputs.index.reader import BuildReplacedError, Index, IndexProvider, UnavailableError
from bankbook.outputs.index.search import Ranking, rank
from bankbook.outputs.index.search_index import Terms
from bankbook.sources.control_ids import controls_as_listed, framework_in
from bankbook.system.git import parse_remote
from bankbook.text.words import did_you_mean, first_few, fold, nearest, shorten

Result = TypeVar("Result")
_KEY_ALIASES = {
    "memory_type": "type",
    "tag": "tags",
    "concept": "tags",
    "owner": "owners",
    "alias": "aliases",
    "file": "files",
    "control": "controls",
}
_MOST_NAMED = 10
_LABEL_KEYS = ("applies_to", "owners", "tags")
_BEST_MATCHES = 3  # as in search-hits.js


@dataclass(frozen=True)
class Query:
    """Words to search for and filters to apply, with standing judged on `day`."""

    day: dt.date
    text: str = ""
    types: Sequence[str] = ()
    facets: Sequence[str] = ()
    repos: Sequence[str] = ()
    statuses: Sequence[str] = ()
    keys: Mapping[str, Sequence[str]] = field(default_factory=dict)
    every_standing: bool = False
    min_importance: float = 0


@dataclass
class Answer:
    """What a Query found, and the notes to show with it."""

    items: list[Record | Memory] = field(default_factory=list)
    not_in_force: list[Record] = field(default_factory=list)  # the other matches
    notes: list[str] = field(default_factory=list)
    controls_met: dict[str, list[str]] = field(default_factory=dict)  # by id, those in the text that a Record names


def from_one_build(provider: IndexProvider, ask: Callable[[Index], Result]) -> Result:
    """Asks a question of the current index, and again if the site is published again midway.

    There is a third try, since a host may have the new index before it has the new files.
    """
    for recheck in (False, True):
        with suppress(BuildReplacedError):
            return ask(provider.current(recheck=recheck))
    return ask(provider.current(recheck=True))


def header(item: Record | Memory, index: Index, day: dt.date) -> Json:
    """Gives the JSON header of a Record or a Memory. That of a past day names the day and its Source's commit."""
    if isinstance(item, Memory):
        return memory_header(item)
    past = {"at": str(day), "commit": index.catalog.sources[item.source].commit} if index.past_notes else {}
    return record_header(item, index.catalog, day) | past


def run(index: Index, query: Query) -> Answer:
    """Finds the Records and Memories that match a Query."""
    keys: dict[str, set[str]] = {}
    for key, values in query.keys.items():
        keys.setdefault(_KEY_ALIASES.get(_key(key), _key(key)), set()).update(map(fold, values))
    types = [_choice("type", word, [*RecordType, MEMORY_TYPE]) for word in (*query.types, *keys.pop("type", ()))]
    answer = Answer()
    if set(types) != {MEMORY_TYPE}:
        _add_records(index, query, types, keys, answer)
        answer.notes += filter(None, [index.catalog.unread_note])
    if MEMORY_TYPE in types and index.past_notes:
        answer.notes.append("Memories have no history, since they never bound and may have been taken down.")
    elif MEMORY_TYPE in types:
        answer.items += _memories(index, query, keys)
    return answer


def _key(key: str) -> str:
    return fold(key).strip().replace("-", "_").replace(" ", "_")


def _choice(what: str, word: str, choices: Iterable[str]) -> str:
    by_spelling = {_key(choice).replace("_", ""): str(choice) for choice in choices}
    if chosen := by_spelling.get(_key(word).replace("_", "")):
        return chosen
    raise UsageError(f"{word!r} is not a {what}; use one of {', '.join(by_spelling.values())}")


def _add_records(index: Index, query: Query, types: list[str], keys: dict[str, set[str]], answer: Answer) -> None:
    catalog, day = index.catalog, query.day
    facets = scope_of_facets(index, query.facets, answer.notes)
    repos_facets = facets_of_repos(catalog, query.repos, answer.notes)
    records = catalog.records
    ranking = Ranking([], [])
    if query.text.strip():
        labels = {*facets, *repos_facets, *(value for key in _LABEL_KEYS for value in keys.get(key, ()))}
        ranking = ranked_records(index, query.text, labels)
        answer.controls_met = {records[position].id: ids for position, ids in ranking.controls_met.items()}
        records = [records[position] for position in ranking.positions]
        answer.notes += ranking.notes
    if types:
        records = [record for record in records if record.type in types]
    if statuses := {_choice("status", word, [*Status, *Standing]) for word in query.statuses}:
        records = [record for record in records if not statuses.isdisjoint((record.status, standing(record, day)))]
    if query.facets:
        records = _for_facets(records, facets, catalog)
    if query.repos:
        records = _for_facets(records, repos_facets, catalog)
    if wanted := keys.get("controls", set()) - {""}:
        records = _with_controls(records, wanted, catalog, answer.notes)
        keys = {key: values for key, values in keys.items() if key != "controls"}
    if keys:
        headers = [record_header(record, catalog, day) for record in records]
        _note_unknown_keys(keys, headers, answer.notes)
        records = [record for record, one in zip(records, headers, strict=True) if _has_values(one, keys)]
    best = _best_matches(records, ranking, catalog)
    if best:
        answer.notes += _note_on_successors(best[0], catalog, day)
    if query.every_standing or statuses or keys.keys() & {"status", "standing"}:
        answer.items += records
        return
    for record in records:
        if in_force(record, day):
            answer.items.append(record)
        else:
            answer.not_in_force.append(record)
    for record in best:
        if why_not := why_not_in_force(record, day):
            lead = "The best match" if record is best[0] else "A close match"
            answer.notes.append(f"{lead} is left out, since it {why_not}, and so binds nobody: {_named(record)}.")
    if not (types or keys):
        answer.notes += _note_on_memories(index, query.text, ranking.unknown_words)


def _best_matches(records: list[Record], ranking: Ranking, catalog: Catalog) -> list[Record]:
    """The first few matches of a text. If it names some of them, or their titles have all its words, only those."""
    if not ranking.positions:
        return []
    first = records[:_BEST_MATCHES]
    by_title = {catalog.records[position].id for position in ranking.positions[: ranking.by_title]}
    return [record for record in first if record.id in by_title] or first


def _note_on_successors(best: Record, catalog: Catalog, day: dt.date) -> list[str]:
    names = " and ".join(f"{end.id} ({standing(end, day)})" for end in catalog.chain_ends(best))
    return [f"The best match, {best.id}, was superseded by {names}."] if names else []


def _note_on_memories(index: Index, text: str, unknown_words: Sequence[str]) -> list[str]:
    """Names the best Memory, if Memories have a word that no Record has. Its twin is `memoryNote` in search-hits.js."""
    if not (unknown_words and index.memory_count):
        return []
    try:
        ranking = rank(text, index.memory_terms())
        words = [f"“{word}”" for word in unknown_words if word not in ranking.unknown_words]
        if not (words and ranking.positions):
            return []
        memory = index.memories()[ranking.positions[0]]
    except UnavailableError:
        return []  # the Records are still an answer
    return [f"Only Memories have {first_few(words, 3)}, and they bind nobody. The best of them: {_named(memory)}."]


def _named(item: Record | Memory) -> str:
    return f"“{shorten(item.title, 200)}” ({item.id})"


def ranked_records(index: Index, text: str, filtered_by: Collection[str]) -> Ranking:
    """Ranks the Records for a query, with those that it names first. Its twin is `rankRecords` in ranking.js."""
    named = index.names.named_in(text[: limits.QUERY_CHARACTERS])
    controls = index.control_finder.named_in(text[: limits.QUERY_CHARACTERS])
    if named.positions and not controls.met:
        controls = ControlMatches()
    first = [*named.positions, *controls.met]
    # Any text has a 1 or a 6 in it, which is no sign that it is about CC6.1.
    search = partial(rank, text, exact=first, filtered_by=filtered_by, needs_every_word=controls.is_whole_query)
    ranking, caveat = search_records(index, search)
    notes = list(controls.notes or named.notes)
    return ranking._replace(notes=[caveat, *notes] if caveat else notes or ranking.notes, controls_met=controls.met)


def search_records(index: Index, search: Callable[[Terms], Result]) -> tuple[Result, str]:
    """Runs a search on the Records' terms. If those are out of reach, it uses their headers, and gives a caveat too."""
    try:
        return search(index.record_terms()), ""
    except UnavailableError as cause:
        return search(index.header_terms), f"Only titles and summaries were searched. {cause}"


def _for_facets(records: list[Record], facets: set[str], catalog: Catalog) -> list[Record]:
    """Keeps the Records in scope, less the org-wide ones of a Bank that asks to leave them out of queries."""
    narrow = {name for name, source in catalog.sources.items() if not source.query_org_wide and facets}
    return [one for one in records if in_scope(one, facets) and (one.applies_to or one.source not in narrow)]


def _with_controls(records: list[Record], wanted: set[str], catalog: Catalog, notes: list[str]) -> list[Record]:
    """Keeps the Records that name any of some Controls, each with or without its framework, or a whole framework."""
    ids = set()
    for written in sorted(wanted):
        found = controls_named(catalog.controls, written)
        meeting = {record.id for one in found for record in one.records}
        if not meeting:
            notes.append(f"No Record says that it meets {written.upper()}.")
        if len(found) > 1 and len(controls_as_listed([written])) == 1:
            names = " and ".join(one.control.framework or "no stated framework" for one in found)
            notes.append(f"{found[0].control.id} is in {names}. To ask for one, write “{found[0].control}”.")
        ids |= meeting
    notes += filter(None, [why_partial(catalog)])
    return [record for record in records if record.id in ids]


def controls_named(controls: ControlMap, written: str) -> list[Coverage]:
    """The Controls that some words name: ids, with or without their framework, or else a whole framework."""
    asked = controls_as_listed([written])
    if not asked and (framework := framework_in(written)):
        return [one for one in controls.all if one.control.framework and one.control.fits(framework)]
    return [one for control in asked for one in controls.matching(control)]


def _has_values(item: Json, keys: dict[str, set[str]]) -> bool:
    own = {_key(key): value for key, value in item.get("extra", {}).items()}
    for key, wanted in keys.items():
        held = item.get(key, [])
        if held == []:
            held = own.get(key, item.get(key))
        if not isinstance(held, list):
            held = ["" if held is None else held]
        if wanted.isdisjoint(fold(str(one)) for one in held):
            return False
    return True


def _note_unknown_keys(keys: Iterable[str], headers: list[Json], notes: list[str]) -> None:
    known = {_key(key) for one in headers for key in (*one, *one["extra"])}
    notes += [
        f"No Record here has the key {key}.{did_you_mean(key, known)}" for key in keys if headers and key not in known
    ]


def _memories(index: Index, query: Query, keys: dict[str, set[str]]) -> list[Memory]:
    """Finds Memories, newest first if there is no text; a filter by status or scope matches none."""
    if query.statuses or query.facets or query.repos:
        return []
    memories = index.memories()
    if text := query.text.strip():
        exact = [index.memory_positions[text]] if text in index.memory_positions else []
        memories = [memories[position] for position in rank(query.text, index.memory_terms(), exact).positions]
    memories = [memory for memory in memories if memory.importance >= query.min_importance]
    if not keys:
        return memories
    return [
        memory
        for memory in memories
        if _has_values(memory_header(memory) | {"project": list(memory.projects), "kind": list(memory.kinds)}, keys)
    ]


def known_facets(catalog: Catalog, asked: Iterable[str], notes: list[str]) -> set[str]:
    """Tidies the Facets asked for, and adds a note for each that the Catalog doesn't have."""
    facets = {":".join(part.strip() for part in facet.split(":", 1)) for facet in asked}
    for facet in sorted(facets.difference(catalog.facets)):
        same_value = [known for known in catalog.facets if fold(_value_of(known)) == fold(facet)]
        hint = f" Did you mean {' or '.join(same_value)}?" if same_value else did_you_mean(facet, catalog.facets)
        notes.append(f"No Record or repo has the Facet {facet}, so it adds nothing to the org-wide Records.{hint}")
    return facets


def scope_of_facets(index: Index, asked: Iterable[str], notes: list[str]) -> set[str]:
    """The Facets asked for with those that come with them, and a note wherever their repos are bound by more.

    History doesn't keep a catalogue's services, so on a past day a Facet stands only for itself.
    """
    catalog = index.catalog
    named = sorted(known_facets(catalog, asked, notes))
    if index.past_notes:
        scopes = [FacetScope((facet,), catalog.holders.get(facet, []), is_whole=False) for facet in named]
    else:
        scopes = [facet_scope(catalog, facet) for facet in named]
    facets = {facet for scope in scopes for facet in scope.facets}
    for facet, scope in zip(named, scopes, strict=True):
        if added := [one for one in scope.others if one not in named and one in catalog.by_facet]:
            notes.append(f"What is for {first_few(added, _MOST_NAMED)} binds {facet} too, and is included.")
        repos = [repo for repo in scope.repos if is_bound_by_more(catalog, repo, facets)]
        if repos and not scope.is_whole:
            notes.append(
                f"This may be only a part of what binds {facet}, since its repos have other Facets too. "
                f"For all of it, ask about a repo: {first_few(repos, _MOST_NAMED)}."
            )
    return facets


def _value_of(facet: str) -> str:
    _, _, value = facet.partition(":")
    return value


def repo_named(written: str) -> str:
    """Gives a repo's name as org/repo, from that or from its address."""
    remote = parse_remote(written)
    return remote.repo if remote else written.strip()


def facets_of_repos(catalog: Catalog, repos: Iterable[str], notes: list[str]) -> set[str]:
    """Gives the Facets of Consumer repos, and adds a note for each repo that isn't listed."""
    facets: set[str] = set()
    for written in repos:
        repo = repo_named(written)
        listed = catalog.facets_of(repo)
        if listed is None:
            hint = did_you_mean(repo, catalog.consumers)
            notes.append(f"{repo} is not a listed Consumer repo, so only org-wide Records are known to bind it.{hint}")
        facets.update(listed or ())
    return facets


def find(index: Index, wanted: str) -> Record | Memory:
    """Finds one Record or Memory by its id in any case, its address, or an alias or ADR number that only it has."""
    records = index.catalog.records
    asked = posixpath.basename(wanted.strip().rstrip("/")).removeprefix("?id=")[:200]
    if asked in index.catalog.by_id:
        return index.catalog.by_id[asked]
    if asked.startswith("m-") and asked in index.memory_positions:
        return index.memories()[index.memory_positions[asked]]
    if index.catalog.named(wanted):  # as it was written, since an alias may hold a slash
        return index.catalog.only_named(wanted)
    close = [records[position] for position in exact_records(asked, records)]
    if len(close) == 1:
        return close[0]
    if not close and index.explain_absence:
        return index.catalog.by_id[index.explain_absence(asked)]
    if ID_PATTERN.fullmatch(asked) and index.earlier_ids().get(asked) in index.catalog.by_id:
        return index.catalog.by_id[index.earlier_ids()[asked]]
    known = {name: record for record in records for name in (record.id, *record.aliases)}
    names = [one.id for one in close] or nearest(asked, known)
    hints = [f"{name} ({known[name].title})" for name in names[:5]]
    if asked.startswith("m-"):
        hints += nearest(asked, index.memory_positions)
    advice = f"Nearest: {'; '.join(hints)}" if hints else "Search for it by its words instead"
    raise BankbookError(f"nothing has the id {asked!r}. {advice}")


def find_clause(index: Index, wanted: str, day: dt.date, notes: list[str]) -> tuple[Record, Clause] | None:
    """Finds a Clause by its id, alone or after its Record's name and a #. None if `wanted` is no such thing.

    If several Records have the same words, one that is in force comes first, and a note names the others.
    """
    name, _, clause_id = wanted.strip().rpartition("#")
    if not CLAUSE_ID_PATTERN.fullmatch(clause_id):
        return None
    named = [find(index, name)] if name else index.records_with_clause(clause_id)
    records = sorted((one for one in named if isinstance(one, Record)), key=lambda one: not in_force(one, day))
    found = [(record, clause) for record in records for clause in index.clauses[record.id] if clause.id == clause_id]
    if not found:
        advice = "Its id changes when its words do; `bankbook show ID --clauses` lists a Record's"
        raise BankbookError(f"there is no Clause {shorten(wanted.strip(), 200)}. {advice}")
    if others := [f"{record.id}#{clause_id}" for record, _ in found[1:]]:
        notes.append(f"Other Records have the same words, perhaps for another scope: {first_few(others, 10)}.")
    return found[0]
