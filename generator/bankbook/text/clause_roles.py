"""The part that a Clause plays in its Record, as far as its headings and lead-ins say so."""

from collections.abc import Iterable
from functools import cache, lru_cache

from bankbook.model.body import BlockKind
from bankbook.model.clauses import ClauseRole
from bankbook.text.languages import any_word, one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.strength import STRUCK_OUT, sentences_of, strength_in
from bankbook.text.words import bare, fold

_EXAMPLE, _REJECTED = any_word("asides.example"), one_of("asides.rejected")
# "Bad example", "Example request" and "Examples of misuse"; but not "Lead by example" or "Rules and examples".
_HEADS_EXAMPLES = lazy_pattern(
    rf"(?:\w+ ){{0,2}}(?<!by )(?<!and ){_EXAMPLE}|{_EXAMPLE}(?: \w+| {one_of('asides.example_of')} .*)"
)
_OPENS_AN_EXAMPLE = lazy_pattern(rf"(?i){_EXAMPLE} ?\d* ?[:–—-] ")
_STARTS_WITH_EXAMPLES = lazy_pattern(rf"(?:\w+ ){{0,3}}{_EXAMPLE}")
_ENDS_WITH_EXAMPLES = lazy_pattern(rf"{_EXAMPLE}(?: {one_of('asides.example_verbs')})?$")
_ANNOUNCES = lazy_pattern(rf"(?i){any_word('grammar.announces')}(?!,)[^.]*\.$")
_OPTION, _WEIGHED = any_word("asides.option_nouns"), any_word("asides.weighed", "asides.rejected")
_HEADS_WEIGHED_OPTIONS = lazy_pattern(rf"{_WEIGHED} (?:\w+ ){{0,2}}{_OPTION}$|{_OPTION} (?:\w+ ){{0,2}}{_WEIGHED}$")
_HEADS_AN_OPTION = lazy_pattern(rf"{one_of('asides.option')}(?:$| ?[#:\d]| [a-z]\b)")
_IS_CHOSEN = lazy_pattern(any_word("asides.chosen"))
_LEADS_ON = (":", "：", "...", "…", "—", "–")
_SAYS_REJECTED = lazy_pattern(rf"^{_REJECTED} ?[:–—-] |[(\[]{_REJECTED}[)\]]|[:–—-] {_REJECTED}$")
_LONGEST_LABEL, _LONGEST_BARE_LEAD_IN = 100, 25
_DECIDED, _OF_A_PROPOSAL = phrases("headings.decided"), phrases("headings.proposal") - phrases("asides.option")
_HEADINGS = {
    ClauseRole.PREAMBLE: ("headings.background", "headings.purpose"),
    ClauseRole.DECISION: ("headings.decided",),
    ClauseRole.HISTORY: ("asides.history",),
    ClauseRole.MYTH: ("asides.myth",),
}


def leads_on(words: str) -> bool:
    """Whether a paragraph announces what comes next: by its last sign, as a short question, or with "the following"."""
    if words.endswith(_LEADS_ON):
        return True
    is_short = len(words) < _LONGEST_LABEL
    return is_short and (words.endswith("?") or bool(_ANNOUNCES.search(words)))


def own_role(kind: BlockKind, words: str) -> ClauseRole | None:
    """The role that a Clause's own words give it."""
    if kind in (BlockKind.SECTION_LINK, BlockKind.FACT):
        return ClauseRole.CONTENTS
    if _is_struck_out(words):
        return ClauseRole.STRUCK_OUT
    if kind is BlockKind.HEADING or (len(words) < _LONGEST_BARE_LEAD_IN and words.endswith(":")):
        return role_under(words, is_heading=kind is BlockKind.HEADING)
    return ClauseRole.EXAMPLE if _OPENS_AN_EXAMPLE.match(words) else None


@lru_cache(maxsize=1_000)  # it is asked again for each Clause below
def role_under(words: str, *, is_heading: bool = False) -> ClauseRole | None:
    """The role of what stands under a heading, or under words that lead into it."""
    if _is_struck_out(words):
        return ClauseRole.STRUCK_OUT if is_heading or words.rstrip("]").endswith(":") else None
    if not is_heading and leads_on(words) and _leads_to_examples(sentences_of(words)[-1]):
        return ClauseRole.EXAMPLE
    if len(words) > _LONGEST_LABEL:
        return None
    plain = bare(words)
    if plain in _roles_by_heading():
        return _roles_by_heading()[plain]
    if _OPENS_AN_EXAMPLE.match(words) or (_HEADS_EXAMPLES.fullmatch(plain) and not strength_in(words)):
        return ClauseRole.EXAMPLE
    is_weighed = _HEADS_WEIGHED_OPTIONS.search(plain) and not strength_in(words)
    return ClauseRole.OPTION if is_weighed or _SAYS_REJECTED.search(fold(words)) else None


def shows_deliberation(headings: Iterable[str]) -> bool:
    """Whether its headings show a document to weigh options. In a policy, "Alternatives" are what is allowed."""
    plain = set(map(bare, headings))
    return bool(plain & _DECIDED) or len(plain & _OF_A_PROPOSAL) > 1


def heads_an_option(heading: str) -> bool:
    """Whether a heading is one such as "Alternatives" or "Option 2", and doesn't say that this was chosen."""
    folded = fold(heading)
    return bool(_HEADS_AN_OPTION.match(folded)) and not _IS_CHOSEN.search(folded)


def is_about(heading: str, words: str) -> bool:
    """Whether a Clause states a duty about its heading's subject, as one on keeping a "Changelog" does."""
    subject = bare(heading[:_LONGEST_LABEL])
    return len(subject) > len("examples") and subject in bare(words) and bool(strength_in(words))


def _leads_to_examples(sentence: str) -> bool:
    """Whether a lead-in announces examples. One such as "Secrets, for example keys, must be:" leads to duties."""
    words = bare(sentence)
    return bool(_ENDS_WITH_EXAMPLES.search(words) or (_STARTS_WITH_EXAMPLES.match(words) and not strength_in(sentence)))


@cache
def _roles_by_heading() -> dict[str, ClauseRole]:
    return {phrase: role for role, keys in _HEADINGS.items() for phrase in phrases(*keys)}


def _is_struck_out(text: str) -> bool:
    return "[struck out: " in text and not STRUCK_OUT.sub("", text).strip(" .:;")
