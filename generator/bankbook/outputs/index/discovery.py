"""Decisions among Memories and ADRs that no Record in a Bank cites yet."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from bankbook.model.catalog import Catalog, grouped
from bankbook.model.memory import Memory
from bankbook.model.record import RETIRED, Record, RecordType
from bankbook.text.analyser import stem, words
from bankbook.text.words import slug

# The least cosine at which two texts are taken to be about one subject. Beside the example Bank, it gives a nearest
# Record to 4 of 356 unrelated public ADRs, and finds the successor of 8 of the 10 that are superseded.
_NEAR = 0.3
_TITLE_WEIGHT = 3
_OPENING_CHARACTERS = 400
# A few Records can't show which words are common. So these are left out, and rarity is judged as among at least 100.
_NO_SUBJECT = frozenset(map(stem, ("add", "adopt", "adr", "decision", "it", "may", "must", "not", "record", "use")))
_FEWEST_RECORDS = 100


class Candidate(NamedTuple):
    """A decision that could be promoted."""

    item: Record | Memory
    projects: tuple[str, ...]  # where the same decision was seen


def citations(records: Iterable[Record]) -> dict[str, Record]:
    """What these Records cite, in lower case: each reference whole, and any Memory's id within one."""
    cited = {}
    for record in records:
        for reference in map(str.lower, filter(None, (*record.source_refs, record.promoted_from))):
            for key in (reference, *re.findall(r"\bm-[a-z0-9]{12}\b", reference)):
                cited[key] = record
    return cited


def names_of(item: Record | Memory, catalog: Catalog) -> list[str]:
    """Every way in which a Record may cite it."""
    if isinstance(item, Memory):
        return [name.lower() for name in (item.id, *item.aliases)]
    source = catalog.sources[item.source]
    path = source.repo_path(item.path)
    return [name.lower() for name in (source.reference(item.path), source.web_url(path) or path)]


def log_anchor(entry: Memory) -> str:
    """What follows the # in a reference to an entry of a decision log."""
    return slug(f"{(entry.time or '')[:10]} {entry.title}", 200)


def bank_records(catalog: Catalog) -> list[Record]:
    """The Records that others are promoted into, and that so may cite them."""
    return [record for record in catalog.records if not catalog.traits_of(record).can_be_promoted]


def candidates(catalog: Catalog, memories: Iterable[Memory]) -> list[Candidate]:
    """The decisions that no Record cites yet, those seen in the most projects first."""
    cited = citations(bank_records(catalog))
    # A log's entry may be promoted before it is imported, and so before it has an id.
    cited_entries = {reference.partition("#")[2] for reference in cited if "#" in reference}
    adrs = (
        one for one in catalog.records if one.type is RecordType.DECISION and catalog.traits_of(one).can_be_promoted
    )
    decisions: list[Record | Memory] = [
        *(record for record in adrs if record.status not in RETIRED and not record.withheld),
        *(memory for memory in memories if memory.kind == "decision" or "decision" in memory.tags),
    ]
    found = []
    for same in grouped(decisions, lambda item: [" ".join(words(item.title.lower())) or item.id]).values():
        is_cited = any(name in cited for item in same for name in names_of(item, catalog))
        if not is_cited and cited_entries.isdisjoint(log_anchor(one) for one in same if isinstance(one, Memory)):
            seen_in = (place for one in same for place in (one.projects if isinstance(one, Memory) else [one.source]))
            found.append(Candidate(same[0], tuple(sorted(set(filter(None, seen_in))))))
    return sorted(found, key=lambda candidate: -len(candidate.projects))


def nearest_finder(catalog: Catalog) -> Callable[[Record | Memory], Record | None]:
    """Gives a function that finds the Bank's Record most like a decision, or None if no Record is near.

    It compares titles and opening words by their cosine. A search's score says only which Record is nearest.
    """
    records = bank_records(catalog)
    subjects = {record.id: _subject_of(record) for record in catalog.records}
    spread = Counter(term for subject in subjects.values() for term in subject)

    def unit_vector(subject: dict[str, int]) -> dict[str, float]:
        total = max(len(subjects), _FEWEST_RECORDS)
        weights = {term: weight * math.log(1 + total / (spread[term] or 1)) for term, weight in subject.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for position, record in enumerate(records):
        for term, weight in unit_vector(subjects[record.id]).items():
            holders[term].append((position, weight))

    def nearest(item: Record | Memory) -> Record | None:
        cosines: defaultdict[int, float] = defaultdict(float)
        for term, weight in unit_vector(_subject_of(item)).items():
            for position, its_weight in holders.get(term, ()):
                cosines[position] += weight * its_weight
        best = max(sorted(cosines), key=cosines.__getitem__, default=None)
        return records[best] if best is not None and cosines[best] >= _NEAR else None

    return nearest


def _subject_of(item: Record | Memory) -> dict[str, int]:
    """Gives the terms of a title and of the opening words, each with its weight."""
    opening = (item.text if isinstance(item, Memory) else item.summary)[:_OPENING_CHARACTERS]
    weights = dict.fromkeys(map(stem, words(opening)), 1) | dict.fromkeys(map(stem, words(item.title)), _TITLE_WEIGHT)
    return {term: weight for term, weight in weights.items() if term not in _NO_SUBJECT}
