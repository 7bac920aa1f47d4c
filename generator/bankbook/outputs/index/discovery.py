"""Decisions among Memories and ADRs that no Record in a Bank cites yet."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from bankbook.model.catalog import Catalog, grouped
from bankbook.model.memory import Memory
from bankbook.model.record import RETIRED, Record, RecordType
from bankbook.outputs.index.search_index import Analysed, SearchText, analyse, rarity_of_terms
from bankbook.text.analyser import words

# The least cosine at which two texts are taken to be about one subject. docs/search.md says how it was chosen.
_NEAR = 0.2
_TITLE_WEIGHT = 3
_OPENING_CHARACTERS = 400


class Candidate(NamedTuple):
    """A decision that could be promoted."""

    item: Record | Memory
    projects: tuple[str, ...]  # where the same decision was seen


def citations(records: Iterable[Record]) -> dict[str, Record]:
    """What these Records cite, in lower case: each reference whole, and any Memory's id within one."""
    references = [(ref.lower(), one) for one in records for ref in (*one.source_refs, one.promoted_from) if ref]
    return {key: one for ref, one in references for key in (ref, *re.findall(r"\bm-[a-z0-9]{12}\b", ref))}


def names_of(item: Record | Memory, catalog: Catalog) -> list[str]:
    """Every way in which a Record may cite it."""
    if isinstance(item, Memory):
        return [name.lower() for name in (item.id, *item.aliases)]
    source = catalog.sources[item.source]
    path = source.repo_path(item.path)
    return [name.lower() for name in (source.reference(item.path), source.web_url(path) or path)]


def bank_records(catalog: Catalog) -> list[Record]:
    """The Records that others are promoted into, and that so may cite them."""
    return [record for record in catalog.records if not catalog.traits_of(record).can_be_promoted]


def candidates(catalog: Catalog, memories: Iterable[Memory]) -> list[Candidate]:
    """The decisions that no Record cites yet, those seen in the most projects first."""
    cited = citations(bank_records(catalog))
    adrs = (
        one for one in catalog.records if one.type is RecordType.DECISION and catalog.traits_of(one).can_be_promoted
    )
    decisions: list[Record | Memory] = [
        *(record for record in adrs if record.status not in RETIRED and not record.withheld),
        *(memory for memory in memories if memory.kind == "decision" or "decision" in memory.tags),
    ]
    found = []
    for same in grouped(decisions, lambda item: [" ".join(words(item.title.lower())) or item.id]).values():
        if not any(name in cited for item in same for name in names_of(item, catalog)):
            seen_in = (place for one in same for place in (one.projects if isinstance(one, Memory) else [one.source]))
            found.append(Candidate(same[0], tuple(sorted(set(filter(None, seen_in))))))
    return sorted(found, key=lambda candidate: -len(candidate.projects))


def nearest_finder(catalog: Catalog) -> Callable[[Record | Memory], Record | None]:
    """Gives a function that finds the Bank's Record most like a decision, or None if no Record is near.

    It compares titles and opening words by their cosine. A search's score says only which Record is nearest.
    """
    records = bank_records(catalog)
    analysed = {record.id: _opening_of(record) for record in catalog.records}
    rarity = rarity_of_terms(list(analysed.values()))
    holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for position, record in enumerate(records):
        for term, weight in _unit_vector(analysed[record.id], rarity).items():
            holders[term].append((position, weight))

    def nearest(item: Record | Memory) -> Record | None:
        cosines: defaultdict[int, float] = defaultdict(float)
        for term, weight in _unit_vector(_opening_of(item), rarity).items():
            for position, its_weight in holders.get(term, ()):
                cosines[position] += weight * its_weight
        best = max(sorted(cosines), key=cosines.__getitem__, default=None)
        return records[best] if best is not None and cosines[best] >= _NEAR else None

    return nearest


def _opening_of(item: Record | Memory) -> Analysed:
    text = item.text if isinstance(item, Memory) else item.summary
    return analyse(SearchText(item.title, text[:_OPENING_CHARACTERS]))


def _unit_vector(text: Analysed, rarity: dict[str, float]) -> dict[str, float]:
    title, _, whole = text.fields
    weights = {term: rarity.get(term, 1) * (_TITLE_WEIGHT if term in title else 1) for term in whole}
    length = math.hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}
