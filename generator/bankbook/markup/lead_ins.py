"""Finds what each block of a body stands under: a heading, an item, or a paragraph that leads into it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bankbook.model.body import BOLD, LIST_ITEMS, Block, BlockKind
from bankbook.model.clauses import Clause, ClauseRole
from bankbook.text.clause_numbers import extends, split_number
from bankbook.text.clause_roles import leads_on, own_role, role_under
from bankbook.text.languages import one_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.strength import strength_in

# Blocks, among which a quotation, a callout or the like is a list of its own.
Outline = Sequence["Block | Outline"]

_BARE_LABEL = lazy_pattern(r"[^\W\d_a-z][\w'’-]{0,20}(?: [\w'’-]{1,20})?")  # such as "Don't"
_IS_A_CONDITION = lazy_pattern(rf"(?i){one_of('grammar.conditions')}\b")
_LONGEST_LABEL, _LONGEST_BARE_ITEM, _DEEPEST = 100, 120, 30
# How far a paragraph reaches: to a list just after it, to whatever it announces, or as far as a heading would.
_SENTENCE, _LEAD_IN, _HEADLINE = range(3)


@dataclass(slots=True)
class Placed:
    """A Clause, under which the next may stand."""

    clause: Clause
    number: str
    words: str  # without that number
    first_under: "Placed | None" = None
    last_under: Clause | None = None

    @property
    def reach(self) -> int:
        """How far it leads, if it is a paragraph."""
        if leads_on(self.words):
            return _LEAD_IN
        is_bold = self.clause.style == BOLD and len(self.words) < _LONGEST_LABEL and not self.words.endswith((".", "!"))
        return _HEADLINE if is_bold or _BARE_LABEL.fullmatch(self.words) else _SENTENCE


def placed(outline: Outline, outer: Placed | None = None) -> Iterator[Placed]:
    """Yields a Clause for each block. Nothing within a quotation or a callout leads into what follows that."""
    stack: list[Placed] = []
    # A list may go on after code, a picture or a callout; and a numbered one after anything but a heading.
    interrupted: list[Placed] | None = None
    numbered: dict[tuple[int, str, int], list[Placed]] = {}  # by the level, style and number of the next item
    for item in outline:
        if not isinstance(item, Block):
            interrupted = interrupted or list(stack)
            while stack and not _holds_a_box(stack[-1]):
                stack.pop()
            yield from placed(item, stack[-1] if stack else outer)
            continue
        new = Placed(Clause(item.kind, item.spans, item.level, item.number, item.style), *split_number(item))
        if _only_interrupts(new):
            interrupted = interrupted or list(stack)
        else:
            stack = interrupted if interrupted and item.kind in LIST_ITEMS else stack
            interrupted = None
        if item.number and (item.level, item.style, item.number) in numbered and not _ends_in_a_lead_in(stack):
            stack = numbered.pop((item.level, item.style, item.number))
        else:
            while stack and (len(stack) > _DEEPEST or not _stands_under(new, stack[-1])):
                stack.pop()
        if item.kind is BlockKind.NUMBERED:
            numbered[item.level, item.style, item.number + 1] = list(stack)
        elif item.kind is BlockKind.HEADING:
            numbered.clear()
        if parent := stack[-1] if stack else outer:
            new.clause.parent = parent.clause
            parent.first_under = parent.first_under or new
            # What a box holds counts as code, which no paragraph goes on from.
            parent.last_under = new.clause if stack else Clause(BlockKind.CODE, ())
        stack.append(new)
        yield new


def _only_interrupts(new: Placed) -> bool:
    if new.clause.kind is not BlockKind.PARAGRAPH:
        return new.clause.kind is BlockKind.CODE
    if new.clause.is_a_picture:
        return True
    return own_role(BlockKind.PARAGRAPH, new.words) is ClauseRole.EXAMPLE and new.reach is _SENTENCE


def _ends_in_a_lead_in(stack: list[Placed]) -> bool:
    """Numbers may run on from "Always:" to "Never:"."""
    return bool(stack) and stack[-1].clause.kind is not BlockKind.NUMBERED and stack[-1].reach is not _SENTENCE


def _holds_a_box(above: Placed) -> bool:
    if above.clause.kind is not BlockKind.PARAGRAPH:
        return above.clause.is_heading
    return above.reach is _HEADLINE or (above.reach is _LEAD_IN and not above.last_under)


def _stands_under(new: Placed, above: Placed) -> bool:
    clause, parent = new.clause, above.clause
    if parent.kind is BlockKind.HEADING:
        return clause.kind is not BlockKind.HEADING or clause.level > parent.level
    if clause.kind is BlockKind.HEADING:
        return _announces_the_subsection(above, clause)
    if parent.kind in (BlockKind.CODE, BlockKind.ROW):
        return False
    if new.number[:1].isdigit() and above.number and clause.level == parent.level:
        return extends(new.number, above.number)
    if parent.kind in LIST_ITEMS:
        return clause.level > parent.level or _follows_without_an_indent(new, above)
    return clause.level >= parent.level and _is_led_into(new, above)


def _announces_the_subsection(above: Placed, heading: Clause) -> bool:
    """Whether a paragraph such as "These are prohibited:" is followed by subsections in the place of a list."""
    if above.clause.kind is not BlockKind.PARAGRAPH or not above.words.endswith(":"):
        return False
    section = next((one for one in reversed(above.clause.above) if one.is_heading), None)
    is_within = section is not None and heading.level > section.level
    return is_within and (above.last_under is None or (above.last_under.is_heading and not role_under(above.words)))


def _follows_without_an_indent(new: Placed, item: Placed) -> bool:
    """Whether an item such as "Never:", which has none below it, leads into those beside it."""
    if not item.words.endswith(":") or new.words.endswith(":"):
        return False
    is_beside = new.clause.kind is item.clause.kind and new.clause.level == item.clause.level
    has_none_below = item.last_under is None or item.last_under.level == item.clause.level
    return is_beside and has_none_below


def _is_led_into(new: Placed, lead_in: Placed) -> bool:
    """Whether a block belongs to a paragraph before it."""
    kind, last = new.clause.kind, lead_in.last_under and lead_in.last_under.kind
    if kind in LIST_ITEMS and last in (None, kind, BlockKind.CODE):
        return True  # whatever its last sign, the paragraph may be what makes this a list of prohibitions
    if kind is BlockKind.PARAGRAPH and last in LIST_ITEMS:
        return new.words[:1].islower() and new.reach is _SENTENCE  # "unless the board agrees."
    reach = lead_in.reach
    is_a_headline = kind is BlockKind.PARAGRAPH and new.reach is _HEADLINE
    if reach is _SENTENCE or (reach is _HEADLINE and is_a_headline):
        return False
    if not last:
        return True
    if role_under(lead_in.words) is ClauseRole.EXAMPLE:
        return False  # nothing shows where they end, and a duty must not be taken for one
    return reach is _HEADLINE or (kind is last is BlockKind.PARAGRAPH and _is_one_more_item(new, lead_in))


def _is_one_more_item(new: Placed, lead_in: Placed) -> bool:
    """Whether a paragraph is like the first under a lead-in. Items lose their bullets in some PDFs."""
    assert lead_in.first_under
    if new.reach is not lead_in.first_under.reach:
        return False
    if new.number or _IS_A_CONDITION.match(lead_in.words):
        return new.reach is _SENTENCE
    is_short = len(new.words) < _LONGEST_BARE_ITEM or bool(strength_in(lead_in.words[-_LONGEST_LABEL:]))
    return is_short and not strength_in(new.words)
