"""Step 4, the veto: looks through the whole ADR for doubt. It can take an ADR out of force, and never put one in."""

import datetime as dt
import re
from collections.abc import Iterator

from bankbook.markup.markdown import plain
from bankbook.model.finding import warning
from bankbook.model.record import RETIRED, Status
from bankbook.sources.adr.header.fields.fields import date_of
from bankbook.sources.adr.header.fields.naming import split_number
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.read.clauses import STRUCK, normalised, ticked_only, without_links
from bankbook.sources.adr.header.settle.ruling import Doubt, Ruling, Verdict, read_status
from bankbook.sources.adr.header.veto.cjk_signs import cjk_signs_in
from bankbook.sources.adr.header.veto.drafts import draft_mark
from bankbook.sources.adr.header.veto.passages import Passage, marks_of, opening_of, passages_of, why_set_aside
from bankbook.sources.adr.header.veto.signs import THIS_DOCUMENT, Sign, signs_in
from bankbook.sources.adr.words import cjk_words
from bankbook.sources.adr.words.draft_words import calls_itself_a_draft
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, POLICIES, Label, Vocabulary
from bankbook.text.dates import DatedText
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold, shorten

_SENTENCE_BREAK = lazy_pattern(r"[.!?](?: |$)|[;|·•]")
# In "**DEPRECATED** Do not follow this", the stress ends a sentence as a full stop would.
_STRESSED_OPENING = lazy_pattern(r"^\W*?(?:\*\*[^*:]{4,40}\*\*|[A-Z]{7,12}\b)(?= +[A-Z])")
_SWITCHED_OFF = lazy_pattern(r"^ (?:is )?(active|current|valid|applicable|binding|in force|in effect): (?:false|no) $")
_MAY_SPEAK_OF_ITSELF = lazy_pattern(rf"{THIS_DOCUMENT}|{cjk_words.THIS_DOCUMENT}|^\W*superseded by")
_IT_AT_THE_START = lazy_pattern(r"(^|: )\s*it(?:['’]s)?\b")
_IT_ANYWHERE = lazy_pattern(r"(^|[,:–—] |\b(?:and|but|so) )\s*it(?:['’]s)?\b")
_TAG = lazy_pattern(r"</?(?:[A-Z][a-z]\w*|details|summary|aside|blockquote|h\d)\b[^<>]*>")
_LABELS_CODE = lazy_pattern(r"\W*\w+\W*: *`")  # "Deprecated: `foo()`"
# What a template leaves for its user to fill in, such as {ADR link, if any}.
_UNFILLED = lazy_pattern(r"(?i)[{<\[][^{}<>\[\]/]{0,40}\b(?:link|number|id|if any)\b[^{}<>\[\]/]{0,40}[}>\]](?![(\[])")
_THIS_POLICY = lazy_pattern(rf"(?i)\bthis ({POLICIES})\b")
# What ends in "Exceptions to this policy are revoked" is not the policy.
_BESIDE_ITSELF = lazy_pattern(
    r"\b(?:under|(?:exceptions?|exemptions?|waivers?|deviations?|breach(?:es)?|violations?|cop(?:y|ies)|changes"
    rf"|(?:previous|earlier|older|prior|printed) versions?) (?:of|to|from)) this (?=(?:{DOCUMENTS})\b)"
)
_PERIOD: tuple[Label, ...] = ("effective_from", "effective_to")
_DRAFT_MARKS = ("draft", "ドラフト", "下書き", "草案", "草稿")
_LONGEST_READ = 2000


def veto(ruling: Ruling, layout: Layout, title: str) -> Ruling:
    """Overrules an acceptance, or the lack of any status, if something else in the ADR speaks against it."""
    is_accepted = ruling.verdict.status is Status.ACCEPTED
    if layout.stated("status") and not is_accepted:
        return ruling
    if layout.is_status_hinted and draft_mark(layout, title):
        return Ruling(Verdict(None), f"{ruling.words}, but marked as a draft")
    doubts = _doubts(layout, title, ruling.accepted_on)
    # The first that says "superseded" wins, or else the first of all.
    doubt = min(doubts, key=lambda one: one.status is not Status.SUPERSEDED, default=ruling.contradiction)
    if doubt is None:
        is_unclear = is_accepted and _has_unreadable_period(layout)
        return Ruling(Verdict(None), f"{ruling.words}, for a period that can't be read") if is_unclear else ruling
    if not is_accepted:
        return Ruling(Verdict(doubt.status), doubt.words)
    if doubt.status is Status.SUPERSEDED:
        return Ruling(ruling.verdict._replace(status=Status.SUPERSEDED))
    message = (
        f"it is said to be accepted, but also “{doubt.words}”, so its status is unknown; "
        "make the two agree, or give it a status under statuses in the settings"
    )
    both = ruling.words if doubt.words in ruling.words else f"{ruling.words}; {doubt.words}"
    return Ruling(Verdict(None, ruling.verdict.day), both, problems=(warning(doubt.line, "adr-status", message),))


def _has_unreadable_period(layout: Layout) -> bool:
    has_digits = any(re.search(r"\d", one.text) for label in _PERIOD for one in layout.stated(label))
    return has_digits and any(layout.stated(label) and not date_of(layout, label).day for label in _PERIOD)


def _doubts(layout: Layout, title: str, accepted_on: dt.date | None) -> Iterator[Doubt]:
    """Yields all that speaks against an acceptance, in the file's marks, its passages and its folder."""
    words, number = layout.words, split_number(layout.path).number
    for mark in marks_of(layout, title):
        status, is_folder = read_status([mark], words).status, f"{mark}/" in layout.path
        # Only a mark can say "draft": elsewhere the word is as likely to be history.
        if status in RETIRED or (mark.lower() in _DRAFT_MARKS and not is_folder):
            yield Doubt(status, mark, 1)
        elif not is_folder and list(_signs(Passage(mark, 1), "", "", words, None)):
            yield Doubt(None, mark, 1)
    # In an ADR, "this standard" is more often one that it discusses.
    own_names = fold(f"{title} {layout.path}") if layout.stated("status") else POLICIES
    for passage in passages_of(layout):
        text = _THIS_POLICY.sub(lambda one: "this document" if one[1].lower() in own_names else one[0], passage.text)
        for sign in dict.fromkeys(_signs(passage._replace(text=text), title, number, words, accepted_on)):
            yield Doubt(sign, _quoted(passage), passage.line)
    for passage in opening_of(layout) if layout.stated("status") else ():
        if passage.is_notice and calls_itself_a_draft(passage.text):
            yield Doubt(None, _quoted(passage), passage.line)
    if reason := why_set_aside(layout):
        yield Doubt(None, reason, 1)


def _quoted(passage: Passage) -> str:
    return shorten(plain(without_links(passage.text)), 120)


def _signs(passage: Passage, title: str, number: str, words: Vocabulary, accepted_on: dt.date | None) -> Iterator[Sign]:
    """Yields each sign in a passage that the document has ended, sentence by sentence."""
    if not (passage.is_notice or _MAY_SPEAK_OF_ITSELF.search(re.sub("[*_]", "", fold(passage.text)))):
        return
    if passage.is_aside and _LABELS_CODE.match(passage.text):
        return
    text = _TAG.sub(". ", STRUCK.sub(" ", passage.text[:_LONGEST_READ])).lstrip(". ")
    text = _UNFILLED.sub("none", text)
    text = _STRESSED_OPENING.sub(r"\g<0>.", "; ".join(ticked_only(text)))
    dated = normalised(text, words, _LONGEST_READ)
    if passage.is_status and _is_history(dated, words, accepted_on):
        return
    # "Update: MySQL is no longer used" ends "Use MySQL", unless ending things is what the ADR is about.
    is_about_endings = re.search(r"(?i)deprecat|retir|replac|remov|drop|migrat|instead| from | over ", title)
    topic = frozenset(bare(title).split() if (passage.is_update or passage.is_status) and not is_about_endings else ())
    follows_itself = True  # whether "it" would mean this document
    for sentence in _SENTENCE_BREAK.split(_SWITCHED_OFF.sub(r"not \1", " date ".join(dated.parts))):
        sentence = _BESIDE_ITSELF.sub("another ", sentence)
        if follows_itself and passage.is_notice:
            sentence = (_IT_ANYWHERE if "this" in sentence else _IT_AT_THE_START).sub(r"\1this ", sentence)
        elif passage.is_aside:  # "We considered gRPC. This was rejected."
            sentence = re.sub(r"^\s*this (?=is|was|has)", "the other ", sentence)
        if number.isdigit():
            sentence = re.sub(rf"^\W*adr\W?0*{number.lstrip('0')} (?=is|was|has)", "this adr ", sentence)
        yield from signs_in(sentence, words, is_notice=passage.is_notice, topic=topic)
        if cjk_words.has_cjk(sentence):
            yield from cjk_signs_in(sentence, words, passage)
        follows_itself = bool(re.search(r"\bthis\b", sentence) or words.status_pattern.match(bare(sentence)))


def _is_history(text: DatedText, words: Vocabulary, accepted_on: dt.date | None) -> bool:
    """Whether an entry of a status was overtaken by the acceptance, as in "Rejected → Accepted"."""
    last_step = re.split(r"→|⇒|-+>|=>", " ".join(text.parts))[1:][-1:]
    if any(words.statuses.get(bare(step)) is Status.ACCEPTED for step in last_step):
        return True
    is_earlier = (isinstance(day, dt.date) and accepted_on and day < accepted_on for day in text.dates)
    return bool(text.dates) and all(is_earlier)
