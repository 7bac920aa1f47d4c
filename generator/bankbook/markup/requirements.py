"""Picks a policy's requirements out of its finished page, in the author's own words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from lxml.html import HtmlElement

from bankbook.markup.outline import elements_of, html_of
from bankbook.markup.passages import STRUCK_OUT, Passage, passages_of
from bankbook.text.words import bare

_BINDING_WORD = r"(?<![\w\"'“‘-])(?:MUST|SHALL|(?<!not )(?<!NOT )REQUIRED(?= TO| to)|MUSTN['’]T)(?![\w\"”-])"
_IN_CAPITALS, _IN_ANY_CASE = re.compile(_BINDING_WORD), re.compile(_BINDING_WORD, re.IGNORECASE)
_NO_REQUIREMENT = re.compile(r"(?i)\bkey ?words?\b.*\b(?:interpreted|2119)|\bto be interpreted as\b|\ba must\b|\?$")
_ANNOUNCES_STATEMENTS = re.compile(
    r"(?i)\b(?:requires|(?:is|are)(?: \w+)? (?:required|prohibited|forbidden|mandatory))\b"
)

# Headings over a list of statements. The first kind says no more than that; the second says what the items mean.
_PLAIN_HEADING = re.compile(
    r"(?:(?:our|the|general|key|policy|mandatory|minimum) )*(?:policy|policies|statements?|requirements?(?: s)?|rules?)"
)
_MEANINGFUL_HEADING = re.compile(
    r"(?:\w+ ){0,3}(?:must|shall)(?: not| never)?(?: do| have)?"
    r"|(?:prohibited|forbidden|unacceptable)(?: \w+)?|prohibitions"
)
_ASKS_WHAT = re.compile(r"(?i)[\W\d]*(?:what|who|how|why|things)\b")
# What stands under these headings is not asked of anyone, whatever its words.
_ASIDE_HEADING = re.compile(
    r"(?:\w+ )?examples?(?: of .+)?|counterexamples?|templates?|glossary|non normative|changelog|history"
    r"|(?:document|version) control|(?:common )?(?:myths?|misconceptions?)(?: .+)?"
    r"|(?:revision|review|version|change|document|amendment) (?:history|log)"
    r"|(?:considered|rejected) (?:options|alternatives)|(?:options|alternatives) considered|alternatives"
    r"|(?:previous|former|old|withdrawn|retired|superseded) (?:policy|rules?|requirements?|versions?|wording)"
)

# A sentence that refers to the one before, or limits it, stays with it.
_REFERS_BACK = (
    r"(?:In (?:that|this|such|these) cases?|If (?:so|not)|Otherwise|However|But|Except|Unless|It|They|This does)\b"
)
_SENTENCE_END = re.compile(
    rf"[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\b[A-Z].)(?<!\b[DM]r.)[\"”’)]?\s+(?=[A-Z“\"])(?!{_REFERS_BACK})"
)


class Requirement(NamedTuple):
    """Words of a policy that ask something, with the items that they lead into."""

    text: str
    anchor: str
    section: str  # the headings above it, which may say to whom it applies, or that it is forbidden
    parts: tuple["Requirement", ...] = ()


def find_requirements(html: str) -> tuple[str, list[Requirement]]:
    """A rendered body with an anchor at each of its requirements, and those in their own order."""
    root = elements_of(html)
    found = requirements_in(root)
    return html_of(root), found


def requirements_in(root: HtmlElement) -> list[Requirement]:
    """The requirements in a body's elements, each of which gets an anchor."""
    found = list(_Picker(root).requirements())
    if all(_is_plain(one.section) for one in found):
        return [one._replace(section="") for one in found]
    return found


class _Picker:
    def __init__(self, root: HtmlElement) -> None:
        self._passages = [(one, above) for one, above in passages_of(root) if not any(map(heads_an_aside, above))]
        self._section = ""
        self._taken_anchors = set(root.xpath("descendant-or-self::*/@id", smart_strings=False))
        self._anchors_made = 0
        # An author who writes MUST in capitals means less by "must". Once in a sentence may be mere emphasis.
        in_capitals = [one for top, _ in self._passages for one in top.with_parts() if _asks(one.text, _IN_CAPITALS)]
        uses_capitals = len(in_capitals) > 1 or any(one.is_heading for one in in_capitals)
        self._word = _IN_CAPITALS if uses_capitals else _IN_ANY_CASE

    def requirements(self) -> Iterator[Requirement]:
        """A heading that is a requirement stands for the text below it."""
        for above, run in groupby(self._passages, itemgetter(1)):
            sections = [heading for heading in above if not _is_whole_requirement(heading, self._word)]
            meaningful = [heading for heading in sections if not _is_plain(heading)]
            self._section = " › ".join(meaningful or sections[-1:])
            for passage, _ in run:
                if passage.is_heading:
                    if _is_whole_requirement(passage.text, self._word):
                        yield self._whole(passage)
                elif sections != above:
                    continue
                elif (passage.is_item or passage.parts) and any(map(_heads_statements, above)):
                    yield self._whole(passage)
                else:
                    yield from self._within(passage)

    def _within(self, passage: Passage) -> Iterator[Requirement]:
        if passage.is_code or not (passage.parts or _may_ask(passage.text)):
            return
        *sentences, last = [passage.text] if passage.element.tag == "tr" else _sentences(passage.text)
        yield from (self._quoting(one, passage) for one in sentences if _asks(one, self._word))
        if _asks(last, self._word) or (passage.parts and _ANNOUNCES_STATEMENTS.search(last)):
            yield self._quoting(last, passage, tuple(map(self._whole, passage.parts)))
        # A lead-in may be a condition, and so may the words after a list, so items are never shown without them.
        elif parts := [one for part in passage.parts if not part.goes_on for one in self._within(part)]:
            yield self._quoting(last, passage, (*parts, *(self._whole(one) for one in passage.parts if one.goes_on)))
        elif any(part.goes_on and _asks(part.text, self._word) for part in passage.parts):
            yield self._quoting(last, passage, tuple(map(self._whole, passage.parts)))

    def _whole(self, passage: Passage) -> Requirement:
        return self._quoting(passage.text, passage, tuple(map(self._whole, passage.parts)))

    def _quoting(self, text: str, passage: Passage, parts: tuple[Requirement, ...] = ()) -> Requirement:
        while "id" not in passage.element.attrib:
            self._anchors_made += 1
            anchor = f"bb-requirement-{self._anchors_made}"
            if anchor not in self._taken_anchors:
                passage.element.set("id", anchor)
        return Requirement(passage.marker + text, passage.element.attrib["id"], self._section, parts)


def _asks(text: str, word: re.Pattern[str]) -> bool:
    return _may_ask(text) and bool(word.search(STRUCK_OUT.sub("", text))) and not _NO_REQUIREMENT.search(text[:1000])


def _may_ask(text: str) -> bool:
    """A quick test that spares most text the search for a binding word."""
    folded = STRUCK_OUT.sub("", text).casefold()
    return "must" in folded or "shall" in folded or "requ" in folded


def _is_whole_requirement(heading: str, word: re.Pattern[str]) -> bool:
    """Headings such as "What you must do" and "Suppliers must:" only announce requirements."""
    only_announces = _heads_statements(heading) or _ASKS_WHAT.match(heading) or heads_an_aside(heading)
    return _asks(heading, word) and not only_announces


@lru_cache(maxsize=64)  # these three are asked again for each passage under the heading
def _is_plain(heading: str) -> bool:
    return bool(_PLAIN_HEADING.fullmatch(bare(heading)))


@lru_cache(maxsize=64)
def _heads_statements(heading: str) -> bool:
    return _is_plain(heading) or bool(_MEANINGFUL_HEADING.fullmatch(bare(heading)))


@lru_cache(maxsize=64)
def heads_an_aside(heading: str) -> bool:
    """Whether what stands under a heading is not asked of anyone."""
    return bool(_ASIDE_HEADING.fullmatch(bare(heading)))


def _sentences(text: str) -> list[str]:
    """Struck words may span sentences, and must stay marked, so such a text is left whole."""
    gaps = [] if STRUCK_OUT.search(text) else [gap.end() for gap in _SENTENCE_END.finditer(text)]
    return [text[start:end].strip() for start, end in zip([0, *gaps], [*gaps, len(text)], strict=True)]
