"""What a Record asks, in its author's words.

It is worked out from prose, which every index has: that of an old site and that of a past day too.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from lxml.etree import SubElement
from lxml.html import Element, HtmlElement

from bankbook.markup.passages import Passage, passages_of
from bankbook.markup.requirements import Requirement, heads_an_aside, requirements_in
from bankbook.model.body import LIST_ITEMS, Block, BlockKind
from bankbook.model.record import Record, RecordType
from bankbook.text.list_markers import LIST_STYLE
from bankbook.text.words import bare

_RULE_HEADING = re.compile(r"(?:the )?rule")  # as `bankbook new` writes it
_POLICY_HEADING = re.compile(r"(?:the |our )?(?:policy|standard|rules|requirements?|(?:policy )?statements?)")
_DECISION_HEADING = re.compile(r"(?:the |our )?decisions?(?: outcome| made)?|chosen (?:option|solution)|outcome")


def requirements_of(record: Record, prose: Sequence[Block]) -> list[str]:
    """A PolicyRule's requirements, or what a Decision decides, each on one line."""
    body = _as_elements(prose)
    if record.type is RecordType.POLICY_RULE:
        found = _of_a_rule(body)
    elif record.type is RecordType.DECISION:
        found = _under(_DECISION_HEADING, body)
    else:
        return []
    lines = (f"{one.section} › {_with_items(one)}" if one.section else _with_items(one) for one in found)
    # A table of contents repeats the headings that are requirements, and the prose of a 0.1 site doesn't mark one.
    return list({line.removesuffix("."): line for line in lines}.values())


def _with_items(requirement: Requirement) -> str:
    """Items stay with the words that lead into them. One that has items of its own goes in brackets."""
    items = (f"({_with_items(item)})" if item.parts else item.text for item in requirement.parts)
    return " • ".join([requirement.text, *items])


def _of_a_rule(body: HtmlElement) -> list[Requirement]:
    """All of a section called "Rule", and the page's other requirements. Failing those, the likeliest section."""
    stated = _under(_RULE_HEADING, body)
    in_stated = " ".join(map(_with_items, stated))
    found = stated + [one for one in requirements_in(body) if not stated or _with_items(one) not in in_stated]
    return found or _under(_POLICY_HEADING, body) or _under(_DECISION_HEADING, body) or _opening(body)


def _under(heading: re.Pattern[str], body: HtmlElement) -> list[Requirement]:
    """What stands right under a heading. Its subsections are left out, as they tend to weigh other options."""
    found = []
    for passage, above in passages_of(body):
        if passage.is_heading or not above or any(map(heads_an_aside, above)):
            continue
        if heading.fullmatch(bare(above[-1])):
            found.append(_quoted(passage))
    return found


def _opening(body: HtmlElement) -> list[Requirement]:
    """What comes before the first heading."""
    passages = (passage for passage, _ in passages_of(body))
    return list(map(_quoted, takewhile(lambda passage: not passage.is_heading, passages)))


def _quoted(passage: Passage) -> Requirement:
    return Requirement(passage.marker + passage.text, "", "", tuple(map(_quoted, passage.parts)))


def _as_elements(prose: Sequence[Block]) -> HtmlElement:
    """Turns prose back into the elements of a page, so that both are read by the same rules."""
    body = Element("div")
    open_items: list[HtmlElement] = []  # the latest item at each depth of a list
    for block in prose:
        if block.kind is BlockKind.CODE:  # prose doesn't say how deep in a list it stands
            SubElement(open_items[-1] if open_items else body, "pre").text = block.text
            continue
        del open_items[0 if block.kind is BlockKind.HEADING else block.level :]
        parent = open_items[-1] if open_items else body
        if block.kind is BlockKind.ROW:
            element = SubElement(SubElement(SubElement(parent, "table"), "tr"), "td")
        elif block.kind in LIST_ITEMS:
            element = SubElement(SubElement(parent, "ol", {LIST_STYLE: block.style, "start": str(block.number)}), "li")
            open_items.append(element)
        else:
            element = SubElement(parent, f"h{block.level}" if block.kind is BlockKind.HEADING else "p")
        element.text = "" if block.kind is BlockKind.SECTION_LINK else block.text
    return body
