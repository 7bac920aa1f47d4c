"""The last word on an ADR that seems to be accepted. It can take an ADR out of force, and never put one in."""

import datetime as dt
import re
from collections.abc import Iterator
from typing import NamedTuple

from bankbook.markup.document import Document
from bankbook.markup.markdown import plain
from bankbook.model.record import RETIRED, Status
from bankbook.sources.adr.clauses import DAY, day_in, normalised, without_links
from bankbook.sources.adr.naming import split_number
from bankbook.sources.adr.passages import Passage, marks_of, passages_of, why_set_aside
from bankbook.sources.adr.signs import THIS_DOCUMENT, Sign, signs_in
from bankbook.sources.adr.statements import Layout
from bankbook.sources.adr.status import STRUCK, read_status, ticked_only
from bankbook.sources.adr.vocabulary import Vocabulary
from bankbook.text.words import bare, fold, shorten

_STATUSES = {Sign.SUPERSEDED: Status.SUPERSEDED, Sign.DEPRECATED: Status.DEPRECATED, Sign.REJECTED: Status.REJECTED}
_SENTENCE_BREAK = re.compile(r"[.!?](?: |$)|[;|·•]")
# In "**DEPRECATED** Do not follow this", the stress ends a sentence as a full stop would.
_STRESSED_OPENING = re.compile(r"^\W*?(?:\*\*[^*:]{4,40}\*\*|[A-Z]{7,12}\b)(?= +[A-Z])")
_SWITCHED_OFF = re.compile(r"^ (?:is )?(active|current|valid|applicable|binding|in force|in effect): (?:false|no) $")
_MAY_SPEAK_OF_ITSELF = re.compile(rf"{THIS_DOCUMENT}|^\W*superseded by")
_IT_AT_THE_START = re.compile(r"(^|: )\s*it(?:['’]s)?\b")
_IT_ANYWHERE = re.compile(r"(^|[,:–—] |\b(?:and|but|so) )\s*it(?:['’]s)?\b")
_TAG = re.compile(r"</?(?:[A-Z][a-z]\w*|details|summary|aside|blockquote|h\d)\b[^<>]*>")
_LABELS_CODE = re.compile(r"\W*\w+\W*: *`")  # "Deprecated: `foo()`"
# What a template leaves for its user to fill in, such as {ADR link, if any}.
_UNFILLED = re.compile(r"(?i)[{<\[][^{}<>\[\]/]{0,40}\b(?:link|number|id|if any)\b[^{}<>\[\]/]{0,40}[}>\]](?![(\[])")
_LONGEST_READ = 2000


class Veto(NamedTuple):
    status: Status | None  # what the sign says that the ADR is, if it says so plainly
    words: str
    line: int


def veto(
    layout: Layout, file: Document, title: str, path: str, words: Vocabulary, accepted_on: dt.date | None
) -> Veto | None:
    """The first sign that the ADR was superseded, or else the first sign of any other doubt."""
    found = [*_marks(layout, title, path, words)]
    for passage in passages_of(layout, file, words):
        signs = list(_signs(passage, title, split_number(path)[0], words, accepted_on))
        for sign in [Sign.SUPERSEDED] if Sign.SUPERSEDED in signs else signs[:1]:
            found.append(Veto(_STATUSES.get(sign), shorten(plain(without_links(passage.text)), 120), passage.line))
    if reason := why_set_aside(layout, path):
        found.append(Veto(None, reason, 1))
    return min(found, key=lambda one: one.status is not Status.SUPERSEDED, default=None)


def _marks(layout: Layout, title: str, path: str, words: Vocabulary) -> Iterator[Veto]:
    # Only a mark can say "draft": elsewhere the word is as likely to be history.
    for mark in marks_of(layout, title, path):
        status = read_status([mark], words).status
        if status in RETIRED or (mark.lower() == "draft" and f"{mark}/" not in path):
            yield Veto(status, mark, 1)
        elif f"{mark}/" not in path and any(_signs(Passage(mark, 1), "", "", words, None)):
            yield Veto(None, mark, 1)


def _signs(passage: Passage, title: str, number: str, words: Vocabulary, accepted_on: dt.date | None) -> Iterator[Sign]:
    if not (passage.is_notice or _MAY_SPEAK_OF_ITSELF.search(re.sub("[*_]", "", fold(passage.text)))):
        return
    if passage.is_aside and _LABELS_CODE.match(passage.text):
        return
    text = _TAG.sub(". ", STRUCK.sub(" ", passage.text[:_LONGEST_READ])).lstrip(". ")
    text = _UNFILLED.sub("none", text)
    text = _STRESSED_OPENING.sub(r"\g<0>.", "; ".join(ticked_only([text])))
    text = _SWITCHED_OFF.sub(r"not \1", normalised(text, words, _LONGEST_READ))
    if passage.is_status and _is_history(text, words, accepted_on):
        return
    # "Update: MySQL is no longer used" ends "Use MySQL", unless ending things is what the ADR is about.
    is_about_endings = re.search(r"(?i)deprecat|retir|replac|remov|drop|migrat|instead| from | over ", title)
    topic = frozenset(bare(title).split() if (passage.is_update or passage.is_status) and not is_about_endings else ())
    follows_itself = True  # whether "it" would mean this document
    for sentence in _SENTENCE_BREAK.split(DAY.sub(" date ", text)):
        if follows_itself and passage.is_notice:
            sentence = (_IT_ANYWHERE if "this" in sentence else _IT_AT_THE_START).sub(r"\1this ", sentence)
        elif passage.is_aside:  # "We considered gRPC. This was rejected."
            sentence = re.sub(r"^\s*this (?=is|was|has)", "the other ", sentence)
        if number.isdigit():
            sentence = re.sub(rf"^\W*adr\W?0*{number.lstrip('0')} (?=is|was|has)", "this adr ", sentence)
        yield from signs_in(sentence, words, is_notice=passage.is_notice, topic=topic)
        follows_itself = bool(re.search(r"\bthis\b", sentence) or words.status_pattern.match(bare(sentence)))


def _is_history(text: str, words: Vocabulary, accepted_on: dt.date | None) -> bool:
    """Whether an entry of a status was overtaken by the acceptance, as in "Rejected → Accepted"."""
    last_step = re.split(r"→|⇒|-+>|=>", text)[1:][-1:]
    if any(words.statuses.get(bare(step)) is Status.ACCEPTED for step in last_step):
        return True
    days = [day_in(stamp) for stamp in DAY.finditer(text)]
    return bool(days and accepted_on) and all(day and accepted_on and day < accepted_on for day in days)
