"""What an ADR says about replacing another, or being replaced."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from bankbook.model.source import Claim
from bankbook.sources.adr.header.layout import Layout, Statement
from bankbook.sources.adr.header.sections import searchable, unwrapped
from bankbook.sources.adr.words import cjk
from bankbook.sources.adr.words.vocabulary import (
    AUXILIARY_VERBS,
    PARTLY,
    PROPOSALS,
    SUBJECTS,
    SUPERSEDED_BY,
    SUPERSEDING,
    THIS,
    in_usual_order,
)
from bankbook.text.languages import any_word, either, keywords, one_of, phrases, whole_words
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import fold

_POINTER = lazy_pattern(
    r"\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\](?![(\[]))*+)\]"
    r"(?:\(<?(?P<href>[^()<>\"]+?)>?(?: +\"[^\"]*\")?\)|\[(?P<label>[^\[\]]*)\])"
    r"|<a\s[^<>]*?href=[\"'](?P<html>[^\"']+)[^<>]*>.*?</a>"
    r"|(?P<file>https?://[^\s<>)]+|(?<![\w./-])[\w./-]+\.(?:md|rst|adoc)\b)"
    r"|(?<![\w-])(?P<name>(?:[A-Za-z]+-){0,3}(?:ADR|adr|Adr|DR|[Dd]ecision)(?:-[A-Za-z]+){0,2}[ _#-]{0,2}\d+"
    r"|[A-Z]{2,10}(?:-[A-Z]{1,10}){0,2}-\d+"
    rf"|(?:RFC|{PROPOSALS.upper()}) ?\d+|#?\d+(?![\d.]\d))"
    r"(?P<slug>(?:-\w+)*)"
)
_MARK = "\ue000"
_FILLER_WORD = any_word("supersession.before_a_name")
_FILLER = lazy_pattern(rf"(?:\([^()]*\)(?=\W* (?:and|&) )|[\W_]|{_FILLER_WORD})*")
_COUNTED = lazy_pattern(rf" +(?!{_FILLER_WORD})\w")
_PHRASE = lazy_pattern(
    rf"(?P<by>{SUPERSEDED_BY}|{one_of('supersession.in_favour_of')}"
    rf"|^\W*superseded(?=\W+{_MARK}|\W+see\b)(?! {_MARK})|(?:superseded|replaced) with)|{SUPERSEDING}"
)
_PLAINLY_REPLACED = lazy_pattern(rf"(?!obsoleted){SUPERSEDED_BY}|in favou?r of")
_OWN_SUBJECT = lazy_pattern(
    r"(?:(?:note|warning|update|important|status|links?) )*"
    rf"(?:(?:{THIS}|it) (?:(?:\w+ )?{SUBJECTS} )?)?"
    rf"(?:(?:{either(AUXILIARY_VERBS)}|now|fully|wholly|completely|hereby|also|therefore|{PARTLY}) )*"
)
_PARTLY = lazy_pattern(whole_words(phrases("grammar.partly") | {"only", "except"}))
_NARROWING = lazy_pattern(rf"['’]s| *§|(?: *\([^()]*\))? +{any_word('supersession.limits')}")
_REST_HOLDS = lazy_pattern(one_of("supersession.still_holds"))
_THE_REST = lazy_pattern(any_word("supersession.the_rest"))
_ABOUT_ANOTHER = lazy_pattern(rf"{_MARK}\W*{any_word('grammar.which')}")
_ANOTHER_SUBJECT = lazy_pattern(
    rf"(?:(?:^|[,(]|\band) *(?:the|an?|our|its) (?!(?:adr|decision|record|document) )[\w -]+|{_MARK}) "
    r"(?:is|are|was|were|has been|have been) [\w ,]*$"
)
_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d(?![\w.-])|(?<![\w/.-])\d{1,4}[/.]\d\d?[/.]\d{2,4}(?![\w/-])|\((?:19|20)\d\d\)")
_NOT_YET = lazy_pattern(any_word("supersession.not_yet"))
_STRUCK_OR_DATE = lazy_pattern(rf"~~[^~]*~~|{_DATE.pattern}")
_REASON_KEY = lazy_pattern(r"(?:deprecat|supersed)\w*[-_ ]reason")
# A text without one of these has no claim: the start of each phrase's longest word, and the verb of "löst … ab".
_KEYS = [f"supersession.{key}" for key in ("superseded_by", "supersedes", "superseding", "in_favour_of")]
_KEYWORDS = {word[:6] for word in keywords(*_KEYS)} | {"lost "}
_DEFINITION = lazy_pattern(r"^ {0,3}\[([^\[\]]+)\]: *<?([^\s>]+)", re.MULTILINE)


class _Phrase(NamedTuple):
    """Words such as "supersedes" in their sentence, which is folded and has _MARK in place of each pointer."""

    is_replaced: bool
    before: str
    after: str  # up to the next such phrase
    next_sentence: str
    first_pointer: int  # how many pointers come before `after` in the whole text


def claims_in(layout: Layout) -> tuple[Claim, ...]:
    """Finds an ADR's claims, in its statements and then in its other lines. A repeated claim counts once."""
    body = layout.document.body
    definitions = {label.lower(): href for label, href in _DEFINITION.findall(body)} if "]:" in body else {}
    claims: list[Claim] = []
    for statement in layout.statements:
        for text in _as_sentences(statement, layout):
            claims += _claims(text, definitions, statement.file_line, is_statement=True)
    spans = {line.span for statement in layout.statements for line in statement.lines}  # a table's rows share one
    stated = {number for span in spans for number in span}
    for section in layout.sections:
        if not _may_claim(section.folded):
            continue
        for line in unwrapped((line for line in section.lines if line.span.start not in stated), layout.words):
            claims += _claims(line.text, definitions, layout.document.split.body_line + line.span.start)
    firsts: dict[Claim, Claim] = {}
    for claim in claims:
        firsts.setdefault(claim._replace(line=0), claim)
    return tuple(firsts.values())


def _may_claim(folded: str) -> bool:
    return any(map(folded.__contains__, _KEYWORDS)) or cjk.has_cjk(folded)


def pointers_in(text: str) -> Iterator[tuple[str, str]]:
    """Yields the address and the name of everything in the text that may be another ADR."""
    return (_destination(pointer, {}) for pointer in _POINTER.finditer(_DATE.sub(" ", text)))


def _as_sentences(statement: Statement, layout: Layout) -> list[str]:
    """Rewrites a statement that may name another ADR as the sentences that it stands for."""
    if _REASON_KEY.fullmatch(statement.key.lower()):
        return [re.sub(r"(?i)\bsee\b", "in favour of", text) for text in statement.sentences(layout.words)]
    lead = {"supersedes": "supersedes ", "superseded_by": "superseded by ", "status": ""}.get(statement.label or "")
    return [] if lead is None else [lead + text for text in statement.sentences(layout.words)]


def _claims(written: str, definitions: dict[str, str], line: int, *, is_statement: bool = False) -> Iterator[Claim]:
    """Yields a claim for each ADR that a text names after a phrase such as "supersedes"."""
    if not _may_claim(searchable(written)):
        return
    text = _STRUCK_OR_DATE.sub(" ", in_usual_order(written[:2000]).replace(_MARK, ""))
    is_plain = _PLAINLY_REPLACED.search(fold(written[:2000]))
    pointers = list(_POINTER.finditer(text))
    for phrase in _phrases(text):
        if not _is_said_of_itself(phrase, is_statement):
            continue
        is_partial = says_in_part = _is_partial(phrase)
        for offset, (lead, tail) in enumerate(pairwise(phrase.after.split(_MARK))):
            is_direct = _FILLER.fullmatch(lead)
            if offset and not is_direct:
                break
            # "Supersedes the cache design in ADR-5" replaces less than ADR-5.
            is_partial = is_partial or not (is_direct or phrase.is_replaced)
            pointer = pointers[phrase.first_pointer + offset]
            # "Replaces 3 servers" names no ADR.
            is_count = (pointer["name"] or "").isdigit() and (not is_direct or _COUNTED.match(tail))
            if not is_count or pointer["name"].startswith("0"):
                href, name = _destination(pointer, definitions)
                is_loose = phrase.is_replaced and not (is_plain or href)
                yield Claim(phrase.is_replaced, is_partial, href, name, line, says_in_part, is_loose)


def _phrases(text: str) -> Iterator[_Phrase]:
    """Finds each phrase such as "supersedes", with the words around it."""
    sentences = re.split(r"[.;!](?: |$)|。", fold(_POINTER.sub(_MARK, text)).replace("*", ""))
    seen = 0
    for sentence, following in pairwise([*sentences, ""]):
        found = list(_PHRASE.finditer(sentence))
        ends = [one.start() for one in found[1:]]
        for one, end in zip_longest(found, ends):
            first = seen + sentence.count(_MARK, 0, one.end())
            yield _Phrase(bool(one["by"]), sentence[: one.start()], sentence[one.end() : end], following, first)
        seen += sentence.count(_MARK)


def _is_said_of_itself(phrase: _Phrase, is_statement: bool) -> bool:
    """Whether the phrase is about this ADR, and is neither denied nor only foreseen."""
    before = phrase.before
    has_other_subject = phrase.is_replaced and _ANOTHER_SUBJECT.search(before) and not _PARTLY.search(before)
    if has_other_subject or _NOT_YET.search(before) or _ABOUT_ANOTHER.search(before):
        return False
    subject = "".join(f"{word} " for word in re.findall(rf"[^\W_]+|{_MARK}", before))
    return is_statement or bool(_OWN_SUBJECT.fullmatch(subject))


def _is_partial(phrase: _Phrase) -> bool:
    """Whether the words around the phrase say that only a part is replaced."""
    # What follows a comma describes the other ADR, and not how much of it is replaced.
    if _PARTLY.search(phrase.before + re.split(r", (?:which|whose|that|as|because)", phrase.after)[0]):
        return True
    gaps = phrase.after.split(_MARK)
    tail = gaps[-1] if _MARK in phrase.next_sentence else f"{gaps[-1]} {phrase.next_sentence}"
    rest_holds = _THE_REST.search(tail) and _REST_HOLDS.search(tail)  # "The GDPR still applies" is not enough
    return not phrase.is_replaced and bool(rest_holds or any(map(_NARROWING.match, gaps[1:])))


def _destination(pointer: re.Match[str], definitions: dict[str, str]) -> tuple[str, str]:
    """The address and the name that a pointer gives. Either may be empty."""
    defined = definitions.get((pointer["label"] or pointer["words"] or "").lower(), "")
    href = pointer["href"] or pointer["html"] or pointer["file"] or defined
    return href, pointer["words"] or (pointer["name"] or "") + (pointer["slug"] or "")
