"""Some of a Record's Clauses as lines of text, in the author's words, each under its headings and lead-ins."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import pairwise

from bankbook.model.body import BlockKind
from bankbook.model.clauses import Clause
from bankbook.model.record import Record
from bankbook.outputs.rules.audience import Audience
from bankbook.outputs.rules.task_words import terms_in
from bankbook.text.clause_numbers import split_number
from bankbook.text.clause_text import as_lead_in, ends_a_list, section_of, words_of
from bankbook.text.languages import one_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.strength import STRUCK_OUT, sentences_of
from bankbook.text.words import counted, first_few, shorten

_SHORT_LIST = 300  # in characters. It is given whole, since its items may be conditions that must all hold
_LONGEST_WHOLE, _LONGEST_CODE = 700, 200
_LIMITS_WHAT_CAME_BEFORE = lazy_pattern(rf"(?i){one_of('grammar.limits')}\b")
_PART = "[part of a long paragraph]"


class Quoter:
    """Quotes one Record for an audience. Of a very long Clause, the part that has most of `task_terms` is given."""

    def __init__(self, audience: Audience, record: Record, task_terms: Set[str] = frozenset()) -> None:
        self._task_terms = task_terms
        self._duties = {duty.clause.id: duty.clause for duty in audience.duties_of(record)}
        self._relieved = audience.relief_from(record).by_clause
        self._places = {clause_id: place for place, clause_id in enumerate(self._duties)}
        self._under: dict[str, list[Clause]] = defaultdict(list)
        for clause in self._duties.values():
            self._under[_parent_id(clause)].append(clause)
        self._tied: dict[str, list[Clause]] = defaultdict(list)  # a proviso and the Clause before it, each to the other
        for one, after in (pair for beside in self._under.values() for pair in pairwise(beside)):
            if _LIMITS_WHAT_CAME_BEFORE.match(split_number(after)[1]):
                self._tied[one.id].append(after)
                self._tied[after.id].append(one)
        self._words: dict[str, str] = {}

    def quote(self, clauses: Iterable[Clause]) -> tuple[list[str], int]:
        """A line for each run of Clauses that have the same lead-in and relief; and how many duties are left out."""
        given = {one.id: one for clause in clauses for one in self._with_its_conditions(clause)}
        leading = {above.id for one in given.values() for above in one.above if as_lead_in(above) == words_of(above)}
        runs: dict[tuple[str, str], list[Clause]] = {}
        for clause in sorted(given.values(), key=lambda one: self._places[one.id]):
            if clause.id not in leading:
                runs.setdefault((_parent_id(clause) or f"only {clause.id}", self._mark(clause)), []).append(clause)
        shown = given.keys() | leading
        lines = [mark + self._line(run, shown) for (_, mark), run in runs.items()]
        return lines, len(self._duties.keys() - shown)

    def _with_its_conditions(self, clause: Clause) -> Iterator[Clause]:
        """A Clause, with those that its sense depends on: the rest of a short list, or a proviso and its rule."""
        beside = self._under[_parent_id(clause)]
        yield clause
        parts = self._under.get(clause.id, [])
        for items in (parts, beside if clause.parent and not clause.parent.is_heading else []):
            is_short = len(items) < _SHORT_LIST and sum(len(one.text) for one in items) <= _SHORT_LIST
            yield from items if is_short else filter(ends_a_list, items[-1:])
        yield from self._tied.get(clause.id, ())

    def _mark(self, clause: Clause) -> str:
        names = []
        for one in self._relieved.get(clause.id, ()):
            names.append(f"{one.id} (last day {one.effective_to})" if one.effective_to else f"{one.id} (no last day)")
        return f"[Relieved here, on its terms, by Exception {first_few(names, 3)}] " if names else ""

    def _line(self, run: list[Clause], shown: Set[str]) -> str:
        parent = run[0].parent
        texts = list(map(self._text, run))
        if parent is None:
            return texts[0]
        if parent.is_heading:
            return f"{section_of(run[0])} › {' ¶ '.join(texts)}"
        if more := sum(one.id not in shown for one in self._under[parent.id]):
            texts.append(f"[and {counted(more, 'more item')}]")
        return " • ".join([section_of(run[0]), *texts])

    def _text(self, clause: Clause) -> str:
        if clause.id not in self._words:
            text = words_of(clause)
            if clause.kind is BlockKind.CODE:  # joining its lines could change what it means
                text = text if len(text) <= _LONGEST_CODE and "\n" not in text else "[code in the full text]"
            self._words[clause.id] = text if len(text) <= _LONGEST_WHOLE else self._best_part(text)
        return self._words[clause.id]

    def _best_part(self, text: str) -> str:
        """The sentence with most of the task's terms, and as many as fit of those after it and then before it."""
        sentences = [text] if STRUCK_OUT.search(text) else sentences_of(text)
        start = max(range(len(sentences)), key=lambda place: len(self._task_terms & terms_in(sentences[place])))
        end, size = start + 1, len(sentences[start])
        while end < len(sentences) and size + len(sentences[end]) < _LONGEST_WHOLE:
            size += len(sentences[end]) + 1
            end += 1
        while start and size + len(sentences[start - 1]) < _LONGEST_WHOLE:
            start -= 1
            size += len(sentences[start]) + 1
        part = shorten(" ".join(sentences[start:end]), 2 * _LONGEST_WHOLE)
        return text if len(part) + len(_PART) >= len(text) else f"{part} {_PART}"


def _parent_id(clause: Clause) -> str:
    return clause.parent.id if clause.parent else ""
