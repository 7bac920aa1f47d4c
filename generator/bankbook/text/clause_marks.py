"""What a Clause's words say of it: how strongly it is put, and whether it is only an aside, such as an example."""

from enum import StrEnum
from functools import cache, lru_cache

from bankbook.model.body import LIST_ITEMS, BlockKind
from bankbook.model.clauses import Clause
from bankbook.text.clause_numbers import split_number
from bankbook.text.languages import any_word, meanings, one_of, phrases, whole_words
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold

STRUCK_OUT = lazy_pattern(r"\[struck out: [^\]]*\]?")  # as a block has it
_SENTENCE_END = lazy_pattern(r"[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\b[A-Z].)[\"”’)]?\s+(?=[^a-z\d])|[。！？]")
_EXAMPLE = any_word("asides.example")
# "Bad example", "Example request" and "Examples of misuse"; but not "Lead by example" or "Example Corp's rules".
_HEADS_EXAMPLES = lazy_pattern(
    rf"(?:\w+ ){{0,2}}(?<!by ){_EXAMPLE}|{_EXAMPLE}(?: \w+| {one_of('asides.example_of')} .*)"
)
_OPENS_AN_EXAMPLE = lazy_pattern(rf"{_EXAMPLE} ?\d* ?[:–—-] ")
_LEADS_TO_EXAMPLES = lazy_pattern(rf"^(?:\w+ ){{0,3}}{_EXAMPLE}|{_EXAMPLE}(?: \w+){{0,2}}$")
_REJECTED = one_of("asides.rejected")
_SAYS_REJECTED = lazy_pattern(rf"^{_REJECTED} ?[:–—-] |[(\[]{_REJECTED}[)\]]|[:–—-] {_REJECTED}$")
_LONGEST_LABEL = 100


class Strength(StrEnum):
    """How strongly a Clause is put. It only marks and boosts: many duties have no such word."""

    MUST = "must"
    MUST_NOT = "must_not"
    SHOULD = "should"
    MAY = "may"


class Aside(StrEnum):
    """Why a Clause asks nothing of anyone, whatever its words."""

    EXAMPLE = "example"
    OPTION = "option"  # one that was weighed or rejected
    HISTORY = "history"  # a list of versions, or wording that was withdrawn
    MYTH = "myth"
    CONTENTS = "contents"
    STRUCK_OUT = "struck_out"

    @property
    def label(self) -> str:
        """The words for readers."""
        return "option that was weighed" if self is Aside.OPTION else self.value.replace("_", " ")


_WEAKNESS = {Strength.MUST: 0, Strength.MUST_NOT: 0, Strength.SHOULD: 1, Strength.MAY: 2}
_STRENGTHS = meanings("strength")
_MODAL = lazy_pattern(rf"{whole_words(_STRENGTHS)}|^{one_of('strength_alone.must_not')}\b")


def sentences_of(text: str) -> list[str]:
    """Cuts a text where a sentence surely ends."""
    ends = [found.end() for found in _SENTENCE_END.finditer(text)]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return list(filter(None, pieces)) or [text]


def strength_in(text: str) -> Strength | None:
    """The strongest of a text's sentences. In each, the first modal word counts, as in "may skip it if required to"."""
    found = []
    for sentence in sentences_of(STRUCK_OUT.sub("", text)):
        modal = _MODAL.search(bare(sentence))
        word = modal and _STRENGTHS.get(modal[0], Strength.MUST_NOT)
        if word and word != "none" and not sentence.endswith("?"):
            found.append(Strength(word))
    return min(found, key=_WEAKNESS.__getitem__, default=None)


def strength_of(clause: Clause) -> Strength | None:
    """A Clause's own strength, or else that of the words that lead into it. An aside has none."""
    if aside_of(clause):
        return None
    own = None if clause.kind is BlockKind.CODE else strength_in(clause.text)
    parent = clause.parent
    if own or not parent or (parent.is_heading and clause.kind not in LIST_ITEMS):
        return own
    return strength_in(sentences_of(parent.text)[-1]) or (None if parent.is_heading else strength_of(parent))


def aside_of(clause: Clause) -> Aside | None:
    """The kind of aside that a Clause is, or stands in, if any."""
    for above in clause.above:
        if aside := _aside_under(above):
            return aside
    text = clause.text
    if clause.kind is BlockKind.SECTION_LINK:
        return Aside.CONTENTS
    if _is_struck_out(text):
        return Aside.STRUCK_OUT
    if clause.is_heading or (text.endswith(":") and len(text.split()) < 4):
        return _aside_under(clause)
    return Aside.EXAMPLE if _OPENS_AN_EXAMPLE.match(fold(text[:40])) else None


def leads_to_examples(text: str) -> bool:
    """Whether a paragraph announces examples, as "Good example" and "Keys are long, for example:" do."""
    if text.endswith(":"):
        return bool(_LEADS_TO_EXAMPLES.search(bare(sentences_of(text)[-1])))
    return _aside_called(text) is Aside.EXAMPLE


def _aside_under(clause: Clause) -> Aside | None:
    _, words = split_number(clause)
    return _aside_after(words, clause.is_heading)


@lru_cache(maxsize=1_000)  # it is asked again for each Clause below
def _aside_after(words: str, is_heading: bool) -> Aside | None:
    if _is_struck_out(words) and (is_heading or words.rstrip("]").endswith(":")):
        return Aside.STRUCK_OUT
    if not is_heading and leads_to_examples(words):
        return Aside.EXAMPLE
    return _aside_called(words)


def _aside_called(heading: str) -> Aside | None:
    """The kind of aside that a heading, or a label in its place, names."""
    if len(heading) > _LONGEST_LABEL:
        return None
    words = bare(heading)
    if words in _headings():
        return _headings()[words]
    if _OPENS_AN_EXAMPLE.match(fold(heading)) or (_HEADS_EXAMPLES.fullmatch(words) and not strength_in(heading)):
        return Aside.EXAMPLE
    return Aside.OPTION if _SAYS_REJECTED.search(fold(heading)) else None


@cache
def _headings() -> dict[str, Aside]:
    kinds = (Aside.OPTION, Aside.HISTORY, Aside.MYTH)
    return {phrase: kind for kind in kinds for phrase in phrases(f"asides.{kind}")}


def _is_struck_out(text: str) -> bool:
    return "[struck out: " in text and not STRUCK_OUT.sub("", text).strip(" .:;")
