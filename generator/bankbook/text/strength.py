"""How strongly a Clause is put, by its modal words."""

from enum import StrEnum

from bankbook.model.body import LIST_ITEMS, BlockKind
from bankbook.model.clauses import Clause
from bankbook.text.languages import meanings, one_of, whole_words
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

LONGEST_SENTENCE = 1_000  # of a lead-in, which is looked at again for each Clause under it
STRUCK_OUT = lazy_pattern(r"\[struck out: [^\]]*\]?")  # as a block has it
_SENTENCE_END = lazy_pattern(r"[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\b[A-Z].)[\"”’)]?\s+(?=[^a-z\d])|[。！？]")


class Strength(StrEnum):
    """How strongly a Clause is put. It only marks and boosts: many duties have no such word."""

    MUST = "must"
    MUST_NOT = "must_not"
    SHOULD = "should"
    MAY = "may"


_WEAKNESS = {Strength.MUST: 0, Strength.MUST_NOT: 0, Strength.SHOULD: 1, Strength.MAY: 2}
_STRENGTHS = meanings("strength")
_MODAL = lazy_pattern(rf"{whole_words(_STRENGTHS)}|^{one_of('strength_alone.must_not')}\b")
_NOBODY = lazy_pattern(rf"{one_of('strength_alone.nobody')} (?!later|more|less|fewer|matter|debe)")
_THE_MONTH = lazy_pattern(r"(?<=[a-z\d] )May\b|\bMay(?= \d)")


def sentences_of(text: str) -> list[str]:
    """Cuts a text where a sentence surely ends."""
    ends = [found.end() for found in _SENTENCE_END.finditer(text)]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return list(filter(None, pieces)) or [text]


def strength_in(text: str) -> Strength | None:
    """The strongest of a text's sentences. In each, the first modal word counts, as in "may skip it if required to"."""
    found = []
    for sentence in sentences_of(STRUCK_OUT.sub("", text)):
        if (strength := _strength_of_a_sentence(sentence)) and not sentence.endswith("?"):
            found.append(strength)
    return min(found, key=_WEAKNESS.__getitem__, default=None)


def _strength_of_a_sentence(sentence: str) -> Strength | None:
    words = bare(_THE_MONTH.sub("", sentence))
    modal = _MODAL.search(words)
    name = _STRENGTHS.get(modal[0], Strength.MUST_NOT) if modal else "none"
    if modal and name in (Strength.MUST, Strength.MAY) and _NOBODY.match(words):
        # "No one may" forbids, and "No approval is required" asks nothing.
        return None if " " in modal[0] else Strength.MUST_NOT
    return None if name == "none" else Strength(name)


def strength_of(clause: Clause) -> Strength | None:
    """A Clause's own strength, or else that of the words that lead into it. An aside has none."""
    if clause.aside:
        return None
    strength = None if clause.kind is BlockKind.CODE else strength_in(clause.text)
    while not strength and clause.parent and _completes(clause, clause.parent):
        clause = clause.parent
        strength = strength_in(sentences_of(clause.text[-LONGEST_SENTENCE:])[-1])
    return strength


def _completes(clause: Clause, parent: Clause) -> bool:
    """An item under a heading or a paragraph does. Under "Do not use cursors", another may say what to use instead."""
    if parent.kind in LIST_ITEMS:
        return parent.spans[-1].text.endswith(":") or clause.text[:1].islower()
    return clause.kind in LIST_ITEMS or not parent.is_heading
