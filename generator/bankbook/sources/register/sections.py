"""What a heading such as "Expired exceptions", or a sentence about a register, says of its rows."""

from collections.abc import Iterable

from bankbook.model.record import RETIRED, Status
from bankbook.sources.register.grid import RowNotice
from bankbook.text.cycles import cycle_in_sentence
from bankbook.text.languages import any_word, either, meanings, one_of, phrases, whole_words
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, shorten

# These match folded words with single spaces between.
_FILLER = lazy_pattern(any_word("register_sections.rows", "register_sections.filler"))
_EXAMPLE = lazy_pattern(any_word("register_sections.example"))
_OF_DOCUMENTS = meanings("status") | meanings("policy_status")
_RETIRED = {word: status for word, status in _OF_DOCUMENTS.items() if status in RETIRED}
_STATUSES = _RETIRED | meanings("register_status")
_ENDED = rf"\b{either(_RETIRED.keys() | phrases('register_sections.ended'))}(?:e|s|es)?\b"  # "Abgelaufene", "Archives"
_DENIED = rf"\b(?:{one_of('endings.no_longer')}\w*|(?:not|no longer) {one_of('endings.holding')})\b"
_STATUS = lazy_pattern(rf"{whole_words(_STATUSES.keys() - phrases('register_sections.filler'))}|{_ENDED}|{_DENIED}")
_WHOLE = rf"{one_of('grammar.this')} (?:\w+ ){{0,2}}?{one_of('register_sections.whole', 'names.document')}"
_NOUN = rf"(?:\w+ )?{one_of('register_sections.rows')}"
_ROWS = rf"(?:all (?:of )?)?(?:(?:the following|these|this)(?: {_NOUN})?|(?:the )?{_NOUN} below)"
_IS = rf"(?:{one_of('grammar.is', 'register_sections.is', 'endings.before')} )"
_SUBJECT = lazy_pattern(rf"{_IS}*(?:{_WHOLE}|{_ROWS}) {_IS}*(?={_STATUS.pattern})")
_REGISTER_AS_SUBJECT = lazy_pattern(rf"\b{_WHOLE} {_IS}*(?={_STATUS.pattern})")
_CONDITION = lazy_pattern(any_word("grammar.if"))

_PARTS = lazy_pattern(r"[():–—]| - ")
_SENTENCE_BREAK = lazy_pattern(r"[.;!](?:\s|$)")


def is_about_examples(heading: str) -> bool:
    """Whether a heading is one such as "Template" or "Example entry"."""
    rest, count = _EXAMPLE.subn("", bare(_PARTS.split(heading)[0]))
    return count > 0 and _is_filler(rest)


def leads_into_an_example(paragraph: str) -> bool:
    """Whether a paragraph ends as "Add a row like this:" does."""
    return paragraph.endswith(":") and bool(_EXAMPLE.search(bare(_SENTENCE_BREAK.split(paragraph)[-1])))


def notice_in(heading: str, *, may_be_unclear: bool) -> RowNotice | None:
    """Why the rows under a heading don't bind, if it says so.

    "Deprecated APIs" may or may not say so. With `may_be_unclear`, that gives a notice without a status.
    """
    statuses = _statuses_in(bare(heading))
    if not statuses or Status.ACCEPTED in statuses:
        return None
    for part in map(bare, _PARTS.split(heading)):
        stated = _statuses_in(part)
        if stated and _is_filler(_STATUS.sub("", part)):
            return _notice(stated[0], heading)
    return _notice(None, heading) if may_be_unclear else None


def notice_in_sentences(paragraph: str) -> RowNotice | None:
    """What a sentence such as "These exceptions were revoked" says.

    Its subject must be the register or the rows that follow. That of "Expired exceptions are removed" is neither.
    """
    for sentence in _SENTENCE_BREAK.split(paragraph):
        words = bare(sentence)
        subject = _SUBJECT.match(words)
        if not subject or _CONDITION.search(words) or cycle_in_sentence(sentence):
            continue
        status, *later = _statuses_in(words[subject.end() :])
        is_granted = status is Status.ACCEPTED or (status is Status.PROPOSED and Status.ACCEPTED in later)
        if not is_granted:
            return _notice(status, sentence.strip())
    return None


def is_about_the_register(paragraph: str) -> bool:
    """Whether a paragraph gives the whole register a status, and not only the rows that follow."""
    return bool(_REGISTER_AS_SUBJECT.search(bare(paragraph)))


def strongest(notices: Iterable[RowNotice | None]) -> RowNotice | None:
    """The innermost notice that has a status, or else the innermost."""
    found = list(filter(None, notices))
    return max(reversed(found), key=lambda one: one.status is not None, default=None)


def _notice(status: Status | None, words: str) -> RowNotice:
    return RowNotice(status, f"it stands under “{shorten(words, 60)}”")


def _is_filler(words: str) -> bool:
    return not _FILLER.sub("", words).strip()


def _statuses_in(words: str) -> list[Status]:
    return [Status(_STATUSES.get(word, Status.DEPRECATED)) for word in _STATUS.findall(words)]
