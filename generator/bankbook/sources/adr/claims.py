"""What an ADR says about replacing another, or being replaced."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bankbook.sources.adr.sections import unwrapped
from bankbook.sources.adr.statements import Layout
from bankbook.sources.adr.vocabulary import PARTLY, SUPERSEDED_BY, SUPERSEDES, Vocabulary, any_of, in_usual_order
from bankbook.text.words import fold

_POINTER = re.compile(
    r"\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\](?![(\[]))*+)\]"
    r"(?:\(<?(?P<href>[^()<>\"]+?)>?(?: +\"[^\"]*\")?\)|\[(?P<label>[^\[\]]*)\])"
    r"|<a\s[^<>]*?href=[\"'](?P<html>[^\"']+)[^<>]*>.*?</a>"
    r"|(?P<file>https?://[^\s<>)]+|(?<![\w./-])[\w./-]+\.md\b)"
    r"|(?<![\w-])(?P<name>(?:[A-Za-z]+-){0,3}(?:ADR|adr|Adr|DR|[Dd]ecision)(?:-[A-Za-z]+){0,2}[ _#-]{0,2}\d+"
    r"|[A-Z]{2,10}(?:-[A-Z]{1,10}){0,2}-\d+|#?\d+(?![\d.]\d))"
    r"(?P<slug>(?:-\w+)*)"
)
_MARK = "\ue000"
_FILLER_WORDS = """the, and, both, adr, adrs, decision, record, in, previous, earlier, older, l, la, le, les, et, das,
    den, die, und, a, al, el, y, o, e"""
_FILLER = re.compile(rf"(?:\([^()]*\)(?=\W* (?:and|&) )|[\W_]|{any_of(_FILLER_WORDS)})*")
_COUNTED = re.compile(rf" +(?!{any_of(_FILLER_WORDS)})\w")
_PHRASE = re.compile(
    rf"(?P<by>{any_of(SUPERSEDED_BY)}|in favou?r of|au profit de|zugunsten von|en favor de"
    r"|^\W*superseded(?=\W+\ue000|\W+see\b)(?! \ue000)|(?:superseded|replaced) with)|"
    + any_of(f"{SUPERSEDES}, superseding, replacing")
)
_OWN_SUBJECT = re.compile(
    r"(?:(?:note|warning|update|important|status|links?) )*"
    r"(?:(?:this|it|cette|cet|ce|diese[rs]?|esta|este) (?:(?:\w+ )?(?:adr|decision|record|document|proposal|"
    r"entscheidung|decisao) )?)?(?:(?:is|was|has|been|now|fully|wholly|completely|hereby|also|therefore|est|a|ete|"
    rf"ist|wurde|fue|ha|sido|foi|{any_of(PARTLY)}) )*"
)
_PARTLY = re.compile(any_of(PARTLY + ", only, except"))
_LIMITING_WORDS = """for, of, regarding, where, as to, with respect to, pour, concernant, en ce qui, quant a, fur,
    hinsichtlich, bezuglich, in bezug, para, en cuanto, respecto, en la parte, na parte, no que, quanto"""
_NARROWING = re.compile(rf"['’]s| *§|(?: *\([^()]*\))? +{any_of(_LIMITING_WORDS)}")
_REST_HOLDS = re.compile(
    r"remains? (?:valid|in force|in effect)|still (?:appl|stand|hold)|(?:gilt|gelten) weiter|bleib\w+ gultig"
    r"|reste(?:nt)? (?:val|en vigueur)|continuam? (?:val|em vigor)|siguen? (?:vigente|valid)"
)
_THE_REST = re.compile(any_of("rest, remainder, remaining, its other, ubrige, ubrigen, reste, resto, demas, demais"))
_ABOUT_ANOTHER = re.compile(rf"{_MARK}\W*{any_of('which, whose, that, dont, qui, dessen, deren, que, cuyo, cujo')}")
_ANOTHER_SUBJECT = re.compile(
    rf"(?:(?:^|[,(]|\band) *(?:the|an?|our|its) (?!(?:adr|decision|record|document) )[\w -]+|{_MARK}) "
    r"(?:is|are|was|were|has been|have been) [\w ,]*$"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?![\w.-])|(?<![\w/.-])\d{1,4}[/.]\d\d?[/.]\d{2,4}(?![\w/-])|\((?:19|20)\d\d\)")
_NOT_YET = re.compile(
    any_of("not, t, never, will, would, may, might, could, should, if, once, when, to be, pas, nicht, nao")
)
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]]+)\]: *<?([^\s>]+)", re.MULTILINE)


class Claim(NamedTuple):
    is_replaced: bool  # whether the file that says it is the older one
    is_partial: bool
    href: str
    name: str
    line: int


def claims_in(layout: Layout, body: str, first_line: int, words: Vocabulary) -> tuple[Claim, ...]:
    definitions = {label.lower(): href for label, href in _DEFINITION.findall(body)}
    claims: list[Claim] = []
    in_statements: set[int] = set()
    for statement in layout.statements:
        in_statements.update(number for line in statement.lines for number in line.span)
        lead = {"supersedes": "supersedes ", "superseded_by": "superseded by "}.get(statement.label or "")
        is_reason = re.fullmatch(r"(?:deprecat|supersed)\w*[-_ ]reason", statement.key.lower())
        for line in unwrapped(statement.lines, words) if lead or is_reason or statement.label == "status" else ():
            text = re.sub(r"(?i)\bsee\b", "in favour of", line.text) if is_reason else (lead or "") + line.text
            claims += _claims(text, definitions, statement.file_line, is_statement=True)
    for section in layout.sections:
        for line in unwrapped((line for line in section.lines if line.span.start not in in_statements), words):
            claims += _claims(line.text, definitions, first_line + line.span.start, is_statement=False)
    return tuple({claim[:4]: claim for claim in reversed(claims)}.values())[::-1]


def pointers_in(text: str) -> Iterator[tuple[str, str]]:
    """The address and the name of everything in the text that may be another ADR."""
    return (_destination(pointer, {}) for pointer in _POINTER.finditer(_DATE.sub(" ", text)))


def _claims(text: str, definitions: dict[str, str], line: int, *, is_statement: bool) -> Iterator[Claim]:
    text = re.sub(rf"~~[^~]*~~|{_DATE.pattern}", " ", in_usual_order(text[:2000]).replace(_MARK, ""))
    if not _PHRASE.search(fold(text).replace("*", "")):
        return
    pointers = list(_POINTER.finditer(text))
    seen = 0
    sentences = re.split(r"[.;!](?: |$)", fold(_POINTER.sub(_MARK, text)).replace("*", ""))
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=True):
        phrases = list(_PHRASE.finditer(sentence))
        for phrase, end in zip(phrases, [*(one.start() for one in phrases[1:]), len(sentence)], strict=False):
            before, after = sentence[: phrase.start()], sentence[phrase.end() : end]
            subject = "".join(f"{word} " for word in re.findall(rf"[^\W_]+|{_MARK}", before))
            if _NOT_YET.search(before) or _ABOUT_ANOTHER.search(before):
                continue
            if not (is_statement or _OWN_SUBJECT.fullmatch(subject)):
                continue
            if phrase["by"] and _ANOTHER_SUBJECT.search(before) and not _PARTLY.search(before):
                continue
            first = seen + sentence.count(_MARK, 0, phrase.end())
            gaps = after.split(_MARK)
            # What follows a comma describes the other ADR, and not how much of it is replaced.
            is_partial = bool(_PARTLY.search(before + re.split(r", (?:which|whose|that|as|because)", after)[0]))
            # "The GDPR still applies" says nothing of the ADR.
            tail = gaps[-1] + ("" if _MARK in following else f" {following}")
            rest_holds = _THE_REST.search(tail) and _REST_HOLDS.search(tail)
            is_partial = is_partial or bool(not phrase["by"] and (rest_holds or any(map(_NARROWING.match, gaps[1:]))))
            for offset, gap in enumerate(gaps[:-1]):
                is_direct = _FILLER.fullmatch(gap)
                if not is_direct and offset:
                    break
                # "Supersedes the cache design in ADR-5" replaces less than ADR-5.
                is_partial = is_partial or not (is_direct or phrase["by"])
                pointer = pointers[first + offset]
                # "Replaces 3 servers" names no ADR.
                is_count = (pointer["name"] or "").isdigit() and (not is_direct or _COUNTED.match(gaps[offset + 1]))
                if not is_count or pointer["name"].startswith("0"):
                    yield Claim(bool(phrase["by"]), is_partial, *_destination(pointer, definitions), line)
        seen += sentence.count(_MARK)


def _destination(pointer: re.Match[str], definitions: dict[str, str]) -> tuple[str, str]:
    defined = definitions.get((pointer["label"] or pointer["words"] or "").lower(), "")
    href = pointer["href"] or pointer["html"] or pointer["file"] or defined
    return href, pointer["words"] or (pointer["name"] or "") + (pointer["slug"] or "")
