"""Reads how often a document is to be reviewed, and the days of its versions."""

import datetime as dt
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from bankbook.markup.markdown import plain
from bankbook.sources.adr.header.find.labelled_values import key_of, labelled_pairs, plain_words
from bankbook.sources.adr.header.find.versions import logs_of
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.sections import Section
from bankbook.text.cycles import cycle_in_sentence, cycle_in_value
from bankbook.text.dates import DateError, find_dates, find_month
from bankbook.text.languages import phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, spaced

_CYCLE_LABELS = phrases("reviews.cycle")
_NOT_YET = {"draft", "planned", "scheduled", "pending"}
_LAST_CHANGED = phrases("dates.last_changed")
_WORDS_OF_A_REVIEW_HEADING = phrases("reviews.heading")
_OWN_NOUN = r"(?:policy|document|standard|procedure|guidelines?|guidance|plan|charter|code|handbook|manual)"
_ABOUT_ITSELF = lazy_pattern(rf"^{_OWN_NOUN} ")
_ASIDE = lazy_pattern(r"\([^()]*\)")
_SENTENCE_END = lazy_pattern(r"[.;!?](?:\s|$)")
_SUBJECT = (
    rf"(?:this (?:\w+ ){{0,5}}?{_OWN_NOUN}(?: and (?:\w+ ){{1,5}}?)?|the (?:policy|document)"
    r"|(?:all|these) (?:(?:information )?security )?policies)"
)
_IS_REVIEWED = (
    r" ?(?:is|are|(?:shall|will|must|should|is to|needs to) be|(?:is|are|(?:shall|will) be) subject to|undergoes)"
    r" (?:\w+ ){0,4}?review"
)
# The document must open the sentence: "Exceptions to this policy are reviewed monthly" is about those.
_PASSIVE = lazy_pattern(
    rf"(?:\w |(?:at (?:a )?minimum|at least|once|annually|every) (?:\w+ ){{0,3}})?{_SUBJECT}{_IS_REVIEWED}"
)
_ACTIVE = lazy_pattern(
    rf"\breview(?:s|ing)? (?:(?:and|or|of|updat\w+|approv\w+|revis\w+|maintain\w*) ){{0,4}}this {_OWN_NOUN}\b(?! s\b)"
)
# Staff who "review this policy annually" only read it.
_READERS = lazy_pattern(
    r"\b(?:employees?|staff|personnel|users?|workforce|contractors?|everyone|acknowledg\w+|attest\w*)\b"
)
_WITHOUT_SUBJECT = lazy_pattern(r"(?:it (?:is|(?:shall|will|must) be) |to be )?reviewed ")


def review_months(layout: Layout, title: str) -> int | None:
    """The months between the document's own reviews, from a label, or else from a sentence about it."""
    return next(filter(None, _stated_cycles(layout, bare(title))), None)


def revision_days(layout: Layout, *, has_cycle: bool) -> tuple[dt.date, ...]:
    """The days of its versions, in order, and with a cycle those under a label such as "Last updated" too."""
    entries = (entry for log in logs_of(layout) for entry in log)
    texts = [plain_words(entry.date) for entry in entries if _NOT_YET.isdisjoint(map(bare, entry.cells))]
    for label, value in _pairs(layout):
        if has_cycle and (_name(label) in _LAST_CHANGED or key_of(label) == "last_confirmed"):
            texts.append(value)
    days: set[dt.date | None] = set()
    for text in texts:
        with suppress(DateError):  # an earlier day only brings the next review forward
            whole = find_dates(text, layout.words.months)
            days.add(whole[0] if whole else find_month(text, layout.words.months))
    return tuple(sorted(filter(None, days)))


def _pairs(layout: Layout) -> Iterator[tuple[str, str]]:
    """The labels and values of its header, with those that front matter nests under `review`."""
    for label, value, _ in labelled_pairs(layout):
        yield label, value
        if label == "review":
            inner_label, _, inner_value = value.partition(": ")
            yield inner_label, inner_value


@lru_cache(maxsize=1000)
def _name(label: str) -> str:
    return _ABOUT_ITSELF.sub("", bare(spaced(label[:80])))


def _stated_cycles(layout: Layout, title: str) -> Iterator[int | None]:
    for label, value in _pairs(layout):
        if _name(label) in _CYCLE_LABELS:
            yield cycle_in_value(value)
        elif key_of(label) == "review_by":  # "Next review: 2027-03-01 (annual)"
            yield cycle_in_sentence(value)
    if "eview" not in layout.document.body:
        return
    for section in layout.sections:
        # Such as "Policy review and maintenance", and not "Access review".
        is_about_reviews = "review" in section.name and _WORDS_OF_A_REVIEW_HEADING.issuperset(section.name.split())
        for line in section.lines if is_about_reviews else ():
            label, _, value = line.text.partition(":")
            if _name(label) in _CYCLE_LABELS:
                yield cycle_in_value(value)
        for sentence in _sentences_on_reviews(section):
            if _is_about_itself(sentence, title) or (is_about_reviews and _WITHOUT_SUBJECT.match(bare(sentence))):
                yield cycle_in_sentence(sentence)


def _sentences_on_reviews(section: Section) -> Iterator[str]:
    """Those of its paragraphs, and of its tables' rows, which may give a role and then its duty."""
    texts = [paragraph.text for paragraph in section.paragraphs]
    texts += (": ".join(row) for table in section.tables for row in table.rows)
    for text in texts:
        if "eview" in text:
            yield from _SENTENCE_END.split(plain(text, keep_struck=False))


def _is_about_itself(sentence: str, title: str) -> bool:
    """Whether a sentence says that this document is reviewed, or that someone reviews it."""
    sentence = _ASIDE.sub(" ", sentence[:400])
    if _ACTIVE.search(bare(sentence)):
        return not _READERS.search(bare(sentence))
    for words in (bare(sentence), bare(sentence.partition(": ")[2])):
        if title and words.startswith(f"the {title} "):
            words = words.replace(title, "policy", 1)
        if _PASSIVE.match(words):
            return True
    return False
