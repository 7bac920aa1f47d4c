"""Finds any word of ending or of not-yet where a policy speaks of itself, whatever the wording around it.

Such a word counts unless it is plainly said of something else. Patterns here match folded words with single spaces
between, in which a comma is a word and stands for any mark within a sentence.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bankbook.model.record import Status
from bankbook.sources.adr.header.find.labelled_values import key_of, labelled_pairs, plain_words
from bankbook.sources.adr.header.find.policy_places import without_legend
from bankbook.sources.adr.header.find.versions import VersionEntry, newest_versions, version_number
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.read.clauses import STRUCK, normalised, ticked_only
from bankbook.sources.adr.words import cjk
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, OWN_NAME
from bankbook.text.languages import any_word, keywords, one_of, phrases, whole_words
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold, spaced, words_only

_ENDED = phrases("cautions.ended", "endings.ended", "policy_status.deprecated")
_ENDED |= phrases("status.superseded", "status.deprecated", "status.rejected") - phrases("supersession.supersedes")
_UNREADY = phrases("cautions.unready", "drafts.draft", "drafts.unfinished", "drafts.in_a_sentence", "drafts.awaits")
_UNREADY -= {"for review"}  # as often "due for review"
_OTHER_WORDS = phrases("cautions.to_end", "cautions.no_longer", "cautions.holding", "cautions.awaiting")
# A text without one of these needs no closer reading.
_KEYWORDS = {max(one.split(), key=len) for one in _ENDED | _UNREADY | _OTHER_WORDS} | {"yet", "until", "will", "would"}
_THIS = keywords("grammar.this", "grammar.the_present") | {"above", "below", "here"}

_AN_ENDING = whole_words(_ENDED)
_NOT = any_word("cautions.not")
_HOLDS = one_of("cautions.holding")
_CAUTION = lazy_pattern(
    rf"(?P<unready>(?:{_NOT} (?:\w+ ){{0,5}}yet|yet to|{any_word('cautions.awaiting')})\b[^,]*"
    r"|\bpending (?:\w+ ){0,2}(?:approval|sign off|ratification|adoption)\b"
    rf"|{whole_words(_UNREADY)}|{_NOT} (?:(?!only )\w+ ){{0,3}}{_HOLDS}(?=$| ,| by\b))"
    rf"|{_AN_ENDING}|{any_word('cautions.no_longer')}(?!.* draft)(?: \w+){{1,2}}(?=$| ,)"
    rf"|\b(?:applied|held|ran|(?:(?<=was )|(?<=were ))(?:{_HOLDS}|valid|effective|current)) "
    r"(?:until|(?:from|between) (?:\w+ ){1,3}(?:until|to|and)) (?:date|\w* ?\d{4})[^,]*"
)
_STAGE = lazy_pattern(rf"{any_word('cautions.stages', 'status.proposed')}|{one_of('unspaced.unready')}")
_UNSPACED = lazy_pattern(
    rf"^(?:{cjk.THIS_DOCUMENT}[はが]?)?[^はがを的]*?{one_of('unspaced.unready')}(?:$| |で[すあ]|だ|のため|中)"
)

_KIND = rf"\b(?:{DOCUMENTS}|{one_of('names.publication', 'names.content')}s?|copy)\b"
_ITS_CONTENT = r"\b(?:the (?:guidance|rules|policy|content|text) (?:above|below|here)|these rules)\b"
_ITSELF = rf"(?:(?:\bthe (?:guidance|rules|policy|content|text) on (?=this page))?{OWN_NAME}|{_ITS_CONTENT})"
_NAMES_ITSELF = lazy_pattern(_ITSELF)
_THE_POLICY = rf"(?:{one_of('grammar.the', 'cautions.the')} (?:whole |entire )?{DOCUMENTS}\b|it\b)"
_FILLER = rf"(?:\w+ly|{one_of('endings.before')})"
_SUBJECT = lazy_pattern(
    rf"(?:(?P<opening>[^,]+ ,|[^,]*(?:date|\d)) )??(?:{_FILLER} )*(?:{_ITSELF}(?! s )|(?P<vague>{_THE_POLICY}|this\b))"
    r"(?: , [^,]+ ,(?= is| was| has))? ?"
)
_IS = rf"{one_of('grammar.is', 'cautions.is')}\b"
_SAYS_WHAT_IT_IS = lazy_pattern(rf"(?:{_FILLER} )*(?:$|{_IS}(?: {_IS})*)")
_DESCRIBES = lazy_pattern(rf"{one_of('cautions.describes')} (?:an?|our) (?:now )?")
_OF_ANOTHER = lazy_pattern(
    rf"{any_word('cautions.others', 'grammar.duty', 'grammar.if', 'grammar.which', 'grammar.partly', 'grammar.or')}"
    rf"|\b(?!a\b){_IS}|(?<!\bin )(?<!\bof )\bmay\b|(?:{_NOT}|\bno|\blonger) (?:\w+ )?$"
)
_OF_A_TOPIC = lazy_pattern(rf"{any_word('grammar.about')}(?<!\bin)(?! (?:\w+ )?(?:date|\d{{4}}))")
# "Reviewed and retired" and "Policy now closed" name nothing else, as "Fax number dropped" does.
_NAMES_NOTHING = lazy_pattern(
    rf" ?(?:{_FILLER} )*(?:$|{_KIND}|\w+ed |sent |taken |put |out |open |kept |\w+ (?:and|et|und|y) $)"
)
_CLOSES = rf"(?:$|,|{whole_words(phrases('endings.after', 'cautions.after', 'grammar.and') - {'use'})})"
_SEQUEL = lazy_pattern(rf"(?:{_KIND} ?)?{_CLOSES}")
_HARMLESS_SEQUEL = lazy_pattern(
    rf"(?:, )?(?:by )?{one_of('endings.blank')}$|(?:by|with|in|into) (?:this|any)\b|on (?:your|the|any|other)\b"
    rf"|(?:\w+ ){{0,3}}{any_word('cautions.spared')}"
    rf"|(?:(?!as |because |, )\w+ )*(?:{one_of('grammar.duty')}|are|sind|sont|son|sao)\b"
)
_DRAFT = lazy_pattern(any_word("drafts.draft"))
_APPROVED = lazy_pattern(any_word("status.accepted"))
_SUPPOSED = lazy_pattern(rf"{any_word('grammar.if')}|\b(?:where|until|after \d+)\b")
_HAPPENED = lazy_pattern(r"\b(?:was|were|been|ceased|stopped)\b")
_ENDS_IT = lazy_pattern(
    rf"(?:{_AN_ENDING}|{any_word('cautions.to_end')}) (?:{_ITSELF}|(?P<vague>{_THE_POLICY}))(?= ?{_CLOSES})"
)
_DECIDED = lazy_pattern(r"(?:^|\w+ed (?:\w+ ){0,3})to $|(?<!\bto )$")
_ONCE_APPROVED = lazy_pattern(
    r"(?:will|would) (?:\w+ ){0,4}(?:force|effect|effective|apply|binding|mandatory) (?:only )?(?:once|when|if|after)"
    rf" (?:\w+ ){{0,4}}(?:{one_of('drafts.approved')}|approves|signs)\b"
)
_SENTENCE_END = lazy_pattern(r"[.!?](?: |$)|[;|·•]| but ")
_MARKS = lazy_pattern(r"[,:()\[\]–—]| - ")
_NOTE = lazy_pattern(rf"(?:{one_of('endings.before', 'headings.news')}(?: |$))*")
_STAGE_LABEL = lazy_pattern(
    rf"(?:(?:{DOCUMENTS}|{one_of('cautions.label_words', 'cautions.stage_labels', 'labels.status')}) )*"
    rf"{one_of('cautions.stage_labels', 'labels.status')}(?: (?:text|label|name))?"
)
_OWN_STAGE = lazy_pattern(rf"(?:{DOCUMENTS}|approval|publication|review|workflow) (?:stage|phase|state)$")
_HARMLESS_STAGE = lazy_pattern(any_word("status_alone.accepted"))
_SWITCH = lazy_pattern(r"(?:is |still |currently )?(?:current|active|valid|live|binding|in force|in effect|in use)")
_BANNER_KEYS = ("subtitle", "banner", "notice", "warning", "note", "alert", "watermark")
_NO = phrases("register_cells.no")
_LONGEST_READ = 600
_LONGEST_STAMP = 2  # words before one such as "draft"; more of them are a sentence about something else


class Caution(NamedTuple):
    """Words in which a policy may say that it doesn't hold."""

    words: str  # inline Markdown
    file_line: int
    is_unready: bool  # rather than ended


@lru_cache(maxsize=1)
def cautions_in(layout: Layout) -> list[Caution]:
    """Looks in a policy's header, its banners, its newest version and its sentences about itself."""
    return [*_in_the_header(layout), *_in_notices(layout), *_in_sentences(layout)]


def is_stale(entry: VersionEntry, layout: Layout) -> bool:
    """Whether the header gives a higher version, as when nobody kept the table up."""
    return bool(entry.number) and _stated_version(layout) > entry.number


@lru_cache(maxsize=1)  # it is asked for each table of versions
def _stated_version(layout: Layout) -> tuple[int, ...]:
    stated = (version_number(value) for label, value, _ in labelled_pairs(layout) if key_of(label) == "version")
    return max(stated, default=())


def _in_the_header(layout: Layout) -> Iterator[Caution]:
    mappings = {field.key for field in layout.document.fields if field.nested}  # such as `sidebar: {badge: Draft}`
    for label, value, file_line in labelled_pairs(layout):
        if label in mappings and ": " in value and not _STAGE_LABEL.fullmatch(bare(spaced(label[:80]))):
            label, _, value = value.partition(": ")
        whole = f"{label.strip()}: {value.strip()}"
        name, said = bare(spaced(label[:80])), bare(value[:200].replace("_", " "))
        if said in _NO and _SWITCH.fullmatch(name):
            yield Caution(whole, file_line, False)
        elif key_of(label) == "version":
            yield from _read(value, file_line, layout, is_notice=True)
        elif _STAGE_LABEL.fullmatch(name) and layout.words.label(label) != "status" and value.count(",") < 2:
            found = _CAUTION.search(said)
            # A bare "Stage" may be that of a product, but any stage of the document short of approval counts.
            is_its_own = bool(said and _OWN_STAGE.match(name)) and not _HARMLESS_STAGE.search(said)
            if found and not found["unready"] and not _OF_ANOTHER.search(said[: found.start()]):
                yield Caution(whole, file_line, False)
            elif (found or is_its_own or _STAGE.search(said)) and not _is_approved(layout, said):
                yield Caution(whole, file_line, True)


def _is_approved(layout: Layout, said: str = "") -> bool:
    """Whether it has a status, beside which a review or an approval that is still to come says little."""
    return bool(layout.stated("status")) or layout.words.statuses_in(said) == {Status.ACCEPTED}


def _in_notices(layout: Layout) -> Iterator[Caution]:
    for one in layout.statements:
        if (one.label == "summary" or bare(one.key) in _BANNER_KEYS) and not one.in_table:
            yield from _read(one.text, one.file_line, layout, is_notice=True)
    for line in layout.notices:
        label, _, value = line.text.partition(":")
        is_labelled = value and len(label.split()) <= 3 and not (" " in label and bare(label) in _UNREADY)
        is_a_field = is_labelled and not _NOTE.fullmatch(bare(label))
        if not (line.depth or is_a_field or line.text.endswith(":")):
            yield from _read(value if is_labelled else line.text, layout.file_line(line.span), layout, is_notice=True)
    for entry in newest_versions(layout):
        is_issued = entry.number >= (1,) and (bool(bare(entry.approver)) or _is_approved(layout, bare(entry.status)))
        for cell in entry.cells:
            found = list(_read(cell, layout.file_line(entry.span), layout, is_notice=True))
            if () < entry.number < (1,) and _DRAFT.search(bare(cell)) and not _APPROVED.search(bare(cell)):
                found.append(Caution(cell, layout.file_line(entry.span), True))
            yield from (one for one in found if not (one.is_unready and (is_issued or is_stale(entry, layout))))


def _in_sentences(layout: Layout) -> Iterator[Caution]:
    for section in layout.sections:
        if not _THIS.isdisjoint(section.word_set):
            for text, is_item in without_legend(section.paragraphs, layout.words):
                if not is_item and _may_speak_of_itself(text):
                    yield from _read(text, layout.file_line(section.span), layout, is_notice=False)


def _may_speak_of_itself(text: str) -> bool:
    """A quick test for a sentence with both a name for the policy and a caution. It spares most a closer reading."""
    for said in map(bare, text[:_LONGEST_READ].split(". ")):
        words = said.split()
        if not (_THIS.isdisjoint(words) or _KEYWORDS.isdisjoint(words)) and _NAMES_ITSELF.search(said):
            return True
    return False


def _read(text: str, file_line: int, layout: Layout, *, is_notice: bool) -> Iterator[Caution]:
    """Reads some text. In a notice, a sentence without a subject is about the policy."""
    if is_notice and cjk.has_cjk(text) and _UNSPACED.search(words_only(fold(plain_words(text)))):
        yield Caution(text, file_line, True)
    if _KEYWORDS.isdisjoint(bare(text).split()):
        return
    written = "; ".join(ticked_only(STRUCK.sub(" ", text[:_LONGEST_READ])))
    folded = " date ".join(normalised(written, layout.words, _LONGEST_READ).parts)
    for place, sentence in enumerate(_SENTENCE_END.split(folded)):
        said = " , ".join(filter(None, map(words_only, _MARKS.split(sentence))))
        for is_unready in _kinds_of_caution(said, layout, is_notice=is_notice, is_first=place == 0):
            yield Caution(text, file_line, is_unready)


def _kinds_of_caution(said: str, layout: Layout, *, is_notice: bool, is_first: bool) -> Iterator[bool]:
    """Yields, for each word in a sentence that counts, whether it is one of not-yet."""
    if _is_ended_by_another(said, is_notice=is_notice):
        yield False
    subject = _SUBJECT.match(said)
    if subject and _OF_ANOTHER.search(re.sub("^(?:following|after) ", "", subject["opening"] or "")):
        return
    if subject and not (is_notice or (not subject["vague"] and (is_first or "policy" in subject[0]))):
        return  # later in a paragraph, "this standard" may be one that the policy discusses
    if not (subject or is_notice):
        return
    predicate = said[subject.end() :] if subject else said
    if subject and _ONCE_APPROVED.match(predicate) and not _is_approved(layout):
        yield True
    for found in _CAUTION.finditer(predicate):
        lead, rest = predicate[: found.start()], predicate[found.end() :].strip()
        if _is_of_itself(lead, found, bool(subject)) and _stands(found, rest):
            yield bool(found["unready"])


def _is_ended_by_another(said: str, *, is_notice: bool) -> bool:
    """Whether a sentence such as "The board voted to revoke this policy" tells of something that has been done."""
    for found in _ENDS_IT.finditer(said):
        lead = re.sub(r"\b(?:has|have|had)\b", "", said[: found.start()])
        is_done = _DECIDED.search(lead) and not (_OF_ANOTHER.search(lead) or _SUPPOSED.search(lead))
        if is_done and (is_notice or not found["vague"]):
            return True
    return False


def _is_of_itself(lead: str, found: re.Match[str], is_named: bool) -> bool:
    """Whether the words before a caution leave the policy as what it is said of. `is_named` if they follow its name."""
    is_one_word = " " not in found[0]
    if is_named:
        verb = _SAYS_WHAT_IT_IS.match(lead)
        if not verb:
            return bool(_DESCRIBES.fullmatch(lead))
        lead = lead[verb.end() :]
    clause = lead.rpartition(",")[2]
    if _OF_ANOTHER.search(lead) or (is_one_word and _OF_A_TOPIC.search(lead)):
        return False
    if not (is_named or found["unready"]) and _OF_A_TOPIC.search(clause):
        return False
    is_a_stamp = is_one_word and found["unready"] and len(clause.split()) <= _LONGEST_STAMP
    return bool(is_named or is_a_stamp or _NAMES_NOTHING.match(clause))


def _stands(found: re.Match[str], rest: str) -> bool:
    """Whether the words after a caution leave it standing. A noun after it makes it an adjective or a verb."""
    if found["unready"]:
        is_undone = bool(_APPROVED.search(rest) and not re.search(_NOT, rest)) or "in consultation with" in found.string
    else:
        is_undone = bool(_SUPPOSED.search(rest)) and not _HAPPENED.search(found.string[: found.end()])
    return bool(_SEQUEL.match(rest) and not (is_undone or _HARMLESS_SEQUEL.match(rest)))
