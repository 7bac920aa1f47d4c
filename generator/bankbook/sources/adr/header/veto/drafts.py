"""Finds the places where a document shows that it is a draft without stating a status."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

from bankbook.model.record import Status
from bankbook.sources.adr.header.fields.naming import own_name
from bankbook.sources.adr.header.find.labelled_values import key_of, labelled_pairs, plain_words
from bankbook.sources.adr.header.find.policy_places import cover_sections, without_legend
from bankbook.sources.adr.header.find.versions import VersionEntry, newest_versions
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.read.clauses import STRUCK, without_links
from bankbook.sources.adr.header.read.status import speaks_of_status
from bankbook.sources.adr.header.sections import label_of
from bankbook.sources.adr.header.settle.ruling import Doubt, read_status
from bankbook.sources.adr.header.veto.cautions import cautions_in, is_stale
from bankbook.sources.adr.words import cjk
from bankbook.sources.adr.words.vocabulary import AUXILIARY_VERBS, DOCUMENTS, OWN_NAME, POLICIES, Vocabulary
from bankbook.text.languages import either, keywords, one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold, shorten

# These match folded words with single spaces between.
_DRAFT = one_of("drafts.draft", "drafts.unfinished")
_APPROVED = one_of("drafts.approved")
_AWAITS = (
    r"(?:(?:awaiting|pending|for|subject to) (?!annual)(?:\w+ )?(?:approval|sign off|ratification|consultation)"
    rf"|{one_of('drafts.awaits')})\b"
)
_NOT = rf"(?:{one_of('grammar.not')}|(?:is|has)n t)"
_BETWEEN = rf"(?:{either(AUXILIARY_VERBS | phrases('drafts.between'))} )"
_TAIL = one_of("drafts.tails", "grammar.and", "grammar.about", "grammar.not", "grammar.which")
# "A draft of the feature statement" is not the whole document.
_ENDS_A_DRAFT = rf"(?! of the (?!.*{DOCUMENTS}))(?=$| {_TAIL}\b)"
_SAID_OF_ITSELF = lazy_pattern(
    rf"(?:\w+ |(?:please )?note that )?(?:this draft {DOCUMENTS}\b"
    rf"|(?:{OWN_NAME}(?: {one_of('grammar.about')}(?: \w+){{1,5}}?)?|this version|{one_of('grammar.this')}) (?:"
    rf"{_BETWEEN}+(?:{one_of('drafts.draft', 'drafts.in_a_sentence')}(?: {DOCUMENTS}| version)?{_ENDS_A_DRAFT}"
    rf"|{_AWAITS}|proposed {DOCUMENTS})"
    rf"|(?:is (?:\w+ ){{1,3}}and )?{_BETWEEN}*{_NOT} {_BETWEEN}*{_APPROVED}))"
)
_SAID_IN_CJK = lazy_pattern(
    rf"{cjk.THIS_DOCUMENT}[はが]?(?:まだ|現在|目前|仍|尚|[为為是]|[处處][于於])*{one_of('unspaced.drafts')}"
)
_MARK = lazy_pattern(
    rf"(?:{one_of('drafts.heads', 'policy_labels.version')} )*(?:{_DRAFT}|{_AWAITS}"
    rf"|(?:under|in) (?:review|consultation|construction|development)|{_NOT} (?:{_BETWEEN})*{_APPROVED})"
    rf"(?: {DOCUMENTS})?"
    rf"(?: (?:v|version|{one_of('drafts.heads')}|only|{one_of('drafts.tails', 'grammar.not')} [\w ]+))?"
)
_EITHER_END = rf"{one_of('drafts.draft')}|unapproved|not (?:yet )?approved"
_AT_EITHER_END = lazy_pattern(
    rf"(?:{_EITHER_END}|for (?:review|approval|consultation|comment)|work in progress)\b(?! date).*"
    rf"|.* (?:{_EITHER_END})(?: v| version)?|proposed .*{POLICIES}"
)
_POLICY_ON_THINGS = lazy_pattern(rf"((?:draft|proposed) (?!{DOCUMENTS}s)\w+s) {POLICIES}")
_AWAITED = lazy_pattern(rf"pending|awaiting|not yet|{one_of('drafts.awaited')}")
_UNSIGNED = lazy_pattern(rf"(?:{_AWAITED.pattern}|tb[acd]|to be \w+|not approved)\b")

# As in "Passwords (draft)", and not "Draft contracts".
_IN_A_NAME = lazy_pattern(rf"(?i)^\W*{_DRAFT}\s*[:\])–—]|[-_.:(\[–—] ?{_DRAFT}[\])]?$|(?-i:\b(?:DRAFT|WIP)\b)")
_SENTENCE_END = lazy_pattern(r"[.!;](?: |$)| [-–—] |。")
# A text without one of these doesn't speak of a draft.
_KEYWORDS = keywords(*(f"drafts.{key}" for key in ("draft", "unfinished", "in_a_sentence", "approved", "awaits")))
_KEYWORDS |= {"approval", "sign", "ratification", "consultation", "review", "construction", "development"}
_THIS = keywords("grammar.this", "grammar.the_present") | {"draft"}
_OF_A_STAGE = lazy_pattern(r"(?i)(?:status|state|stage|phase|tags|type)\W*$")
_FIRST_VERSION = lazy_pattern("initial|first")
_FOLDERS = phrases("names.draft_folder")
_APPROVAL_LABELS = phrases("drafts.approval_labels")
_SWITCHES = {"wip": "true", "is draft": "true", "published": "false", "approved": "false"}


def draft_mark(layout: Layout, title: str) -> Doubt | None:
    """The first words that mark a draft. Beside a stated status, the weaker marks don't count."""
    marks = [_stamps(layout, title)]
    if layout.is_policy or not _has_labelled_status(layout):
        marks.append(_hints(layout))
    if not _has_labelled_status(layout):
        marks.append(_missing_approvals(layout))
    if layout.is_policy:
        marks.append(_marks_of_policies(layout, title))
    mark = next(chain(*marks), None)
    return mark and mark._replace(words=shorten(plain_words(mark.words), 80))


def calls_itself_a_draft(text: str) -> bool:
    """Whether a paragraph is only "Draft", or has a sentence such as "This policy has not yet been approved"."""
    if cjk.has_cjk(text) and _SAID_IN_CJK.search(fold(text)):
        return True
    said = bare(text).split()
    if _KEYWORDS.isdisjoint(said) or _THIS.isdisjoint(said):
        return False
    sentences = list(_sentences(text))
    return sentences in (["draft"], ["draft true"]) or any(map(_SAID_OF_ITSELF.match, sentences))


def _is_draft_mark(text: str) -> bool:
    """Whether a line opens with nothing but a mark such as "Draft for comment" or "Version 0.3 (draft)"."""
    if _KEYWORDS.isdisjoint(bare(text).split()):
        return False
    return bool(_MARK.fullmatch(next(filter(None, _sentences(text)), "")))


def _may_name_a_draft(name: str) -> bool:
    """Whether a name starts or ends with such a word, as "Draft Keys Policy" does, and "Draft contracts" too."""
    return bool(_AT_EITHER_END.fullmatch(bare(name[:200])))


def _sentences(text: str) -> Iterator[str]:
    return map(bare, _SENTENCE_END.split(without_links(STRUCK.sub(" ", text[:2000]))))


def _stamps(layout: Layout, title: str) -> Iterator[Doubt]:
    """Finds the marks of a draft in a document's names, its opening and its version."""
    yield from (
        Doubt(name, 1) for name in _names(layout, title) if _IN_A_NAME.search(unicodedata.normalize("NFKC", name[:300]))
    )
    for line in layout.notices:
        if _is_draft_mark(line.text) or calls_itself_a_draft(line.text):
            yield Doubt(line.text, layout.file_line(line.span))
    for key, value, mark in _labelled(layout):
        if key_of(key) == "version" and _is_draft_mark(value):
            yield mark


def _hints(layout: Layout) -> Iterator[Doubt]:
    """Finds weaker signs: its folder, its first heading, later words, or its newest version."""
    yield from (Doubt(f"{folder}/", 1) for folder in layout.folders if bare(folder) in _FOLDERS)
    for section in cover_sections(layout) if layout.is_policy else layout.content[:1]:
        if _is_draft_mark(section.heading):
            yield Doubt(section.heading, layout.file_line(section.span))
    for section in layout.sections:
        if layout.is_policy and _THIS.isdisjoint(section.word_set) and not cjk.has_cjk(section.said):
            continue
        for text, is_item in without_legend(section.paragraphs, layout.words):
            if not is_item and calls_itself_a_draft(text):
                yield Doubt(text, layout.file_line(section.span))
    has_status = _has_labelled_status(layout)
    for entry in newest_versions(layout):
        mark = "" if is_stale(entry, layout) else _mark_of_version(entry, layout.words, has_status=has_status)
        if mark:
            yield Doubt(f"Newest version: {mark}", layout.file_line(entry.span))


def _missing_approvals(layout: Layout) -> Iterator[Doubt]:
    """Finds a switch such as `published: false`, or an approval that is awaited."""
    for key, value, mark in _labelled(layout):
        if _SWITCHES.get(key) == value or (key in _APPROVAL_LABELS and _AWAITED.match(value)):
            yield mark


def _mark_of_version(entry: VersionEntry, words: Vocabulary, *, has_status: bool) -> str:
    """The cell that shows the newest version to be a draft, if any does."""
    if speaks_of_status(entry.status, words):
        return "" if read_status([entry.status], words).status is Status.ACCEPTED else entry.status
    # Many a first version is described as "Initial draft", and then approved as it stands.
    is_approved = entry.number >= (1,) and (bool(bare(entry.approver)) or has_status)
    for cell in entry.cells:
        if _is_draft_mark(cell) and not (is_approved and _FIRST_VERSION.match(bare(cell))):
            return cell
    return ""


def _marks_of_policies(layout: Layout, title: str) -> Iterator[Doubt]:
    """Finds the looser marks, which count only in a policy. An ADR called "Draft contracts" is no draft."""
    for name in _names(layout, title):
        if (_may_name_a_draft(name) and not _is_its_subject(name, layout)) or _is_draft_mark(name.partition("(")[2]):
            yield Doubt(name, 1)
    for line in layout.notices:
        text = plain_words(line.text)
        is_stamp = len(bare(text).split()) <= 10 and (text.startswith("DRAFT") or not text.endswith("."))
        if is_stamp and _may_name_a_draft(text):
            yield Doubt(line.text, layout.file_line(line.span))
    for label, text, file_line in labelled_pairs(layout):
        key = key_of(label)
        if key == "version" and (_may_name_a_draft(text) or _is_draft_mark(text)):
            yield Doubt(f"Version: {text.strip()}", file_line)
        if _has_labelled_status(layout):  # beside which a blank in the form, or a review under way, says little
            continue
        is_unsigned = key == "approvers" and _UNSIGNED.match(bare(text))
        if is_unsigned or (_OF_A_STAGE.search(label) and _is_draft_mark(text)):
            yield Doubt(f"{label.strip()}: {text.strip()}", file_line)
    yield from (Doubt(one.words, one.file_line) for one in cautions_in(layout) if one.is_unready)


def _is_its_subject(name: str, layout: Layout) -> bool:
    """Whether a name such as "Proposed Changes Policy" is of things that the text goes on to speak of."""
    things = _POLICY_ON_THINGS.fullmatch(bare(name[:200]))
    if not things:
        return False
    return any(re.search(rf"\b{things[1]}\b(?! {DOCUMENTS})", one.folded) for one in layout.sections)


def _has_labelled_status(layout: Layout) -> bool:
    return bool(layout.stated("status")) and not layout.is_status_hinted


def _names(layout: Layout, title: str) -> list[str]:
    headings = (plain_words(section.heading) for section in layout.titles)
    return [title, *headings, own_name(layout.path)]


def _labelled(layout: Layout) -> Iterator[tuple[str, str, Doubt]]:
    """Each label in the header with its value, both folded, and the two as written."""
    pairs = [(one.key, one.text, one.file_line) for one in layout.statements]
    pairs += ((label_of(one.text), one.text.partition(":")[2], layout.file_line(one.span)) for one in layout.notices)
    for key, value, line in pairs:
        yield bare(key[:80]), bare(value[:200]), Doubt(f"{key}: {value.strip()}", line)
