"""Looks through the whole ADR for doubt. It can take an ADR out of force, and never put one in."""

import datetime as dt
import re
from collections.abc import Iterator
from typing import NamedTuple

from bankbook.markup.markdown import plain
from bankbook.model.finding import warning
from bankbook.model.record import RETIRED, Status
from bankbook.sources.adr.header.fields.naming import aliases_of, split_number
from bankbook.sources.adr.header.fields.record_fields import date_of
from bankbook.sources.adr.header.find.labelled_values import key_of
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.read.clauses import STRUCK, normalised, ticked_only, without_links
from bankbook.sources.adr.header.read.status_rules import NO_LONGER
from bankbook.sources.adr.header.sections import searchable
from bankbook.sources.adr.header.settle.ruling import Doubt, Ruling, Verdict, read_status
from bankbook.sources.adr.header.veto.cautions import cautions_in
from bankbook.sources.adr.header.veto.cjk_signs import cjk_signs_in
from bankbook.sources.adr.header.veto.drafts import calls_itself_a_draft
from bankbook.sources.adr.header.veto.passages import VetoPassage, marks_of, passages_of, why_set_aside
from bankbook.sources.adr.header.veto.policies import as_said_of_a_policy, policy_passages
from bankbook.sources.adr.header.veto.signs import THIS_DOCUMENT, Sign, signs_in
from bankbook.sources.adr.words import cjk
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, POLICIES, Label, Vocabulary
from bankbook.text.dates import DatedText
from bankbook.text.languages import any_word, one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold, shorten, words_only

_SENTENCE_BREAK = lazy_pattern(r"[.!?](?: |$)|[;|·•]")
# In "**DEPRECATED** Do not follow this", the stress ends a sentence as a full stop would.
_STRESSED_OPENING = lazy_pattern(r"^\W*?(?:\*\*[^*:]{4,40}\*\*|[A-Z]{7,12}\b)(?= +[A-Z])")
_SWITCHED_OFF = lazy_pattern(r"^ (?:is )?(active|current|valid|applicable|binding|in force|in effect): (?:false|no) $")
_ABOUT_ENDINGS = lazy_pattern(r"(?i)deprecat|retir|replac|remov|drop|migrat|instead| from | over ")
_SPEAKS_OF_ITSELF = lazy_pattern(rf"{THIS_DOCUMENT}|{cjk.THIS_DOCUMENT}|^\W*superseded by")
_THIS = lazy_pattern(r"\bthis\b")
_THIS_AS_SUBJECT = lazy_pattern(r"^\s*this (?=is|was|has)")
_NUMBER_AS_SUBJECT = lazy_pattern(r"\W*adr\W?(\d+) (?=is|was|has)")
_IT_AT_THE_START = lazy_pattern(r"(^|: )\s*it(?:['’]s)?\b")
_IT_ANYWHERE = lazy_pattern(r"(^|[,:–—] |\b(?:and|but|so) )\s*it(?:['’]s)?\b")
_TAG = lazy_pattern(r"</?(?:[A-Z][a-z]\w*|details|summary|aside|blockquote|h\d)\b[^<>]*>|\{#[\w-]+\}")
# Such as `deprecated: true`, typing:deprecated or @warnings.deprecated.
_CODE = lazy_pattern(r"`[\w .@/-]*[:=(@][^`]*`|\b(?!stat|lifecycle)[a-z]+:[a-z]+\b|@\w+\.\w+")
_LABELS_CODE = lazy_pattern(r"\W*\w+\W*: *`")  # "Deprecated: `foo()`"
# What a template leaves for its user to fill in, such as {ADR link, if any}.
_UNFILLED = lazy_pattern(r"(?i)[{<\[][^{}<>\[\]/]{0,40}\b(?:link|number|id|if any)\b[^{}<>\[\]/]{0,40}[}>\]](?![(\[])")
_THIS_POLICY = lazy_pattern(rf"(?i)\bthis ({POLICIES})\b")
# What ends in "Exceptions to this policy are revoked" is not the policy.
_BESIDE_ITSELF = lazy_pattern(
    r"\b(?:under|(?:exceptions?|exemptions?|waivers?|deviations?|breach(?:es)?|violations?|cop(?:y|ies)|changes"
    rf"|(?:previous|earlier|older|prior|printed) versions?) (?:of|to|from)) this (?={DOCUMENTS}\b)"
)
_PERIOD: tuple[Label, ...] = ("effective_from", "effective_to")
_DRAFT_MARKS = phrases("drafts.draft")
_MARKED = lazy_pattern(any_word("drafts.draft", "drafts.unfinished"))
_A_SENTENCE = lazy_pattern(rf"\b(?:are|may|must|{one_of('grammar.is', 'grammar.if', 'grammar.duty')})\b")
_LONGEST_READ = 2000


class _Identity(NamedTuple):
    """What tells whether a sentence is about this document, and is news."""

    number: str = ""
    kinds: frozenset[str] = frozenset()  # the words such as "standard" that mean the document after "this"
    topic: frozenset[str] = frozenset()  # the words of its title
    accepted_on: dt.date | None = None
    policy_names: tuple[str, ...] = ()  # if it is a policy, its title and its ids as folded words


def veto(ruling: Ruling, layout: Layout, title: str, draft: Doubt | None) -> Ruling:
    """Overrules an acceptance, or the lack of any status, if something else in the ADR speaks against it."""
    is_accepted = ruling.verdict.status is Status.ACCEPTED
    if layout.stated("status") and not is_accepted:
        return ruling
    if layout.is_status_hinted and draft:
        return Ruling(Verdict(None), f"{ruling.words}, but marked as a draft")
    doubts = _doubts(layout, title, ruling.accepted_on)
    # The first that says "superseded" wins, or else the first of all.
    doubt = min(doubts, key=lambda one: one.status is not Status.SUPERSEDED, default=ruling.contradiction)
    if doubt is None:
        if is_accepted and _has_unreadable_period(layout):
            return Ruling(Verdict(None), f"{ruling.words}, for a period that can't be read")
        return ruling
    if not is_accepted:
        return Ruling(Verdict(doubt.status), doubt.words)
    if doubt.status is Status.SUPERSEDED:
        return Ruling(ruling.verdict._replace(status=Status.SUPERSEDED))
    message = (
        f"it is said to be accepted, but also “{doubt.words}”, so its status is unknown; "
        "make the two agree, or give it a status under statuses in the settings"
    )
    both = ruling.words if doubt.words in ruling.words else f"{ruling.words}; {doubt.words}"
    return Ruling(Verdict(None, ruling.verdict.day), both, problems=(warning(doubt.file_line, "adr-status", message),))


def speaks_against_a_policy(line: str, title: str, words: Vocabulary) -> bool:
    """Whether a line that isn't published, such as a page's footer, may say that a policy has ended or is a draft.

    Such a line is often several stamps run together, so any such word counts unless it is in a sentence.
    """
    words = words.for_policies
    for part in _SENTENCE_BREAK.split(line):
        said = bare(part).replace(bare(title), "")
        if _A_SENTENCE.search(said):
            identity = _Identity(policy_names=(bare(title),))
            if calls_itself_a_draft(part) or list(_signs(VetoPassage(part, 1), identity, words)):
                return True
            continue
        is_proposed = Status.PROPOSED in words.statuses_in(said.partition("status ")[2][:20])
        if is_proposed or words.statuses_in(said) & set(RETIRED) or _MARKED.search(said) or NO_LONGER.search(said):
            return True
    return False


def _has_unreadable_period(layout: Layout) -> bool:
    has_digits = any(re.search(r"\d", one.text) for label in _PERIOD for one in layout.stated(label))
    return has_digits and any(layout.stated(label) and not date_of(layout, label).day for label in _PERIOD)


def _doubts(layout: Layout, title: str, accepted_on: dt.date | None) -> Iterator[Doubt]:
    """Yields all that speaks against an acceptance, in the file's marks, its passages and its folder."""
    words = layout.words
    for mark in marks_of(layout, title):
        status = read_status([mark], words).status
        is_folder = f"{mark}/" in layout.path
        # Only a mark can say "draft": elsewhere the word is as likely to be history.
        is_old_copy = layout.is_policy and bare(mark) in phrases("names.old_copy")
        if status in RETIRED or is_old_copy or (mark.lower() in _DRAFT_MARKS and not is_folder):
            yield Doubt(mark, 1, status)
        elif not is_folder and list(_signs(VetoPassage(mark, 1), _Identity(), words)):
            yield Doubt(mark, 1)

    identity = _identity_of(layout, title, accepted_on)
    for passage in policy_passages(layout, identity.policy_names) if layout.is_policy else passages_of(layout):
        for sign in dict.fromkeys(_signs(passage, identity, words)):
            yield Doubt(quoted(passage.text), passage.line, sign)
    for caution in cautions_in(layout) if layout.is_policy else ():
        if not caution.is_unready:
            yield Doubt(quoted(caution.words), caution.file_line)
    if layout.stated("status"):
        for line in layout.notices:
            if calls_itself_a_draft(line.text):
                yield Doubt(quoted(line.text), layout.file_line(line.span))
    reason = why_set_aside(layout)
    if reason:
        yield Doubt(reason, 1)


def _identity_of(layout: Layout, title: str, accepted_on: dt.date | None) -> _Identity:
    if layout.is_policy:
        stated = [one.text for one in layout.statements if key_of(one.key) == "id"]
        ids = [words_only(fold(one)) for one in aliases_of(stated, layout.path, [title])]
        return _Identity(accepted_on=accepted_on, policy_names=(bare(title), *ids))
    # In an ADR, "this standard" is more often one that it discusses.
    names = fold(f"{title} {layout.path}")
    kinds = frozenset(kind for kind in phrases("names.policy") if kind in names or not layout.stated("status"))
    # "Update: MySQL is no longer used" ends "Use MySQL", unless ending things is what the ADR is about.
    topic = frozenset(() if _ABOUT_ENDINGS.search(title) else bare(title).split())
    return _Identity(split_number(layout.path).number, kinds, topic, accepted_on)


def quoted(text: str) -> str:
    """Some of a document's words, fit to be shown as the reason for its status."""
    return shorten(plain(without_links(text)), 120)


def _signs(passage: VetoPassage, identity: _Identity, words: Vocabulary) -> Iterator[Sign]:
    """Yields each sign in a passage that the document has ended, sentence by sentence."""
    if passage.is_aside and _LABELS_CODE.match(passage.text):
        return
    text = _THIS_POLICY.sub(lambda one: "this document" if one[1].lower() in identity.kinds else one[0], passage.text)
    if not (passage.is_notice or identity.policy_names or _SPEAKS_OF_ITSELF.search(searchable(text))):
        return
    text = _TAG.sub(". ", STRUCK.sub(" ", text[:_LONGEST_READ])).lstrip(". ")
    text = _UNFILLED.sub("none", text)
    if not (passage.is_status or _CODE.fullmatch(text)):
        text = _CODE.sub("code", text)
    text = _STRESSED_OPENING.sub(r"\g<0>.", "; ".join(ticked_only(text)))
    dated = normalised(text, words, _LONGEST_READ)
    if passage.is_status and _is_history(dated, words, identity.accepted_on):
        return
    topic = identity.topic if passage.is_update or passage.is_status else frozenset()
    follows_itself = True  # whether "it" would mean this document
    for place, written in enumerate(_SENTENCE_BREAK.split(_SWITCHED_OFF.sub(r"not \1", " date ".join(dated.parts)))):
        if not written.strip():  # after the last full stop
            follows_itself = False
            continue
        if identity.policy_names:
            written = as_said_of_a_policy(written, identity.policy_names, is_first=passage.is_notice or place == 0)
        sentence = _with_subject_resolved(written, passage, identity.number, follows_itself)
        yield from signs_in(sentence, words, is_notice=passage.is_notice, topic=topic)
        if cjk.has_cjk(sentence):
            yield from cjk_signs_in(sentence, words, passage)
        follows_itself = bool(_THIS.search(sentence) or words.status_pattern.match(bare(sentence)))


def _with_subject_resolved(sentence: str, passage: VetoPassage, number: str, follows_itself: bool) -> str:
    """Rewrites a sentence so that "this" stands for the document, and for nothing else."""
    if "this" in sentence:
        sentence = _BESIDE_ITSELF.sub("another ", sentence)
    if follows_itself and passage.is_notice:
        it = _IT_ANYWHERE if "this" in sentence else _IT_AT_THE_START
        sentence = it.sub(r"\1this ", sentence)
    elif passage.is_aside:  # "We considered gRPC. This was rejected."
        sentence = _THIS_AS_SUBJECT.sub("the other ", sentence)
    named = _NUMBER_AS_SUBJECT.match(sentence)
    if named and number and named[1].lstrip("0") == number.lstrip("0"):
        sentence = f"this adr {sentence[named.end() :]}"
    return sentence


def _is_history(text: DatedText, words: Vocabulary, accepted_on: dt.date | None) -> bool:
    """Whether an entry of a status was overtaken by the acceptance, as in "Rejected → Accepted"."""
    last_step = re.split(r"→|⇒|-+>|=>", " ".join(text.parts))[1:][-1:]
    if any(words.statuses.get(bare(step)) is Status.ACCEPTED for step in last_step):
        return True
    is_earlier = (isinstance(day, dt.date) and accepted_on and day < accepted_on for day in text.dates)
    return bool(text.dates) and all(is_earlier)
