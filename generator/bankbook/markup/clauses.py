"""Cuts a body into Clauses: finds what each block stands under, and gives it its role and its id."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2s

from bankbook.model.body import LIST_ITEMS, Block, BlockKind
from bankbook.model.clauses import CLAUSE_ID_PREFIX, Clause, ClauseRole
from bankbook.text.clause_numbers import split_number
from bankbook.text.clause_roles import own_role, role_under
from bankbook.text.patterns import lazy_pattern
from bankbook.text.strength import strength_in

# Blocks, among which a quotation, a callout or the like is a list of its own.
Outline = Sequence["Block | Outline"]

_LEADS_ON = (":", "：", "...", "…", "—", "–")
# A few words in the place of a heading, such as a bold "Don't" or a callout's title.
_LABEL = lazy_pattern(r"(?![\[{#(<])[^\s.!?;:,。=]{1,20}(?: [^\s.!?;:,。=]{1,30}){0,5}")
_NOT_ITS_WORDS = lazy_pattern(r"\[\d{1,3}\]|[.;,] ?(?:and|or)?$")  # a footnote's number, and what ends an item
_PLAIN_MARKS = str.maketrans("‘’“”‐‑–—", "''\"\"----", "\xad\u200b")
_LONGEST_BARE_ITEM = 120
_DEEPEST = 30
# How much a paragraph leads into. One can't stand under another that leads as little.
_SENTENCE, _LEAD_IN, _HEADLINE = range(3)


@dataclass(slots=True)
class _Open:
    """A Clause under which the next may stand."""

    clause: Clause
    number: str
    words: str
    last_under: BlockKind | None = None  # the kind of the last that stood right under it

    @property
    def reach(self) -> int:
        if self.words.endswith(_LEADS_ON) or (self.words.endswith("?") and len(self.words) < _LONGEST_BARE_ITEM):
            return _LEAD_IN
        is_label = len(self.words) < 80 and _LABEL.fullmatch(self.words) and not self.words[0].islower()
        return _HEADLINE if is_label else _SENTENCE


def cut(outline: Outline) -> list[Clause]:
    """A Clause for each block of a body, in the same order."""
    found = list(_placed(outline, None))
    _give_roles(found)
    _give_ids(found)
    return [one.clause for one in found]


def _placed(outline: Outline, outer: Clause | None) -> Iterator[_Open]:
    """Gives each block its parent. Nothing within a quotation or a callout leads into what follows that."""
    stack: list[_Open] = []
    # What the next item of each numbered list would stand under, by its level, style and number. A note or a table
    # may interrupt a list.
    resumed: dict[tuple[int, str, int], list[_Open]] = {}
    for item in outline:
        if not isinstance(item, Block):
            while stack and not _holds_a_box(stack[-1]):
                stack.pop()
            yield from _placed(item, stack[-1].clause if stack else outer)
            if stack:
                stack[-1].last_under = BlockKind.CODE
            continue
        new = _Open(Clause(item.kind, item.spans, item.level, item.number, item.style), *split_number(item))
        if (item.level, item.style, item.number) in resumed and not _ends_in_a_lead_in(stack):
            stack = resumed.pop((item.level, item.style, item.number))
        else:
            while stack and (len(stack) > _DEEPEST or not _stands_under(new, stack[-1])):
                stack.pop()
        if item.kind is BlockKind.NUMBERED:
            resumed[item.level, item.style, item.number + 1] = list(stack)
        elif item.kind is BlockKind.HEADING:
            resumed.clear()
        new.clause.parent = stack[-1].clause if stack else outer
        if stack:
            stack[-1].last_under = item.kind
        stack.append(new)
        yield new


def _ends_in_a_lead_in(stack: list[_Open]) -> bool:
    """Numbers may run on from "Always:" to "Never:"."""
    return bool(stack) and stack[-1].clause.kind is not BlockKind.NUMBERED and stack[-1].reach is not _SENTENCE


def _holds_a_box(above: _Open) -> bool:
    if above.clause.kind is not BlockKind.PARAGRAPH:
        return above.clause.is_heading
    return above.reach is _HEADLINE or (above.reach is _LEAD_IN and not above.last_under)


def _stands_under(new: _Open, above: _Open) -> bool:
    clause, parent = new.clause, above.clause
    if parent.kind is BlockKind.HEADING:
        return clause.kind is not BlockKind.HEADING or clause.level > parent.level
    if clause.kind is BlockKind.HEADING or parent.kind in (BlockKind.CODE, BlockKind.ROW):
        return False
    if new.number and above.number and clause.level == parent.level:
        return new.number.startswith(f"{above.number}.")
    if parent.kind in LIST_ITEMS:
        return clause.level > parent.level
    return clause.level >= parent.level and _is_led_into(new, above)


def _is_led_into(new: _Open, lead_in: _Open) -> bool:
    """Whether a block belongs to a paragraph before it."""
    kind, last = new.clause.kind, lead_in.last_under
    if kind in LIST_ITEMS and last in (None, kind):
        return True  # whatever its last sign, the paragraph may be what makes this a list of prohibitions
    if kind is BlockKind.PARAGRAPH and last in LIST_ITEMS:
        return new.words[:1].islower()  # "unless the board agrees."
    if lead_in.reach is _SENTENCE or (kind is BlockKind.PARAGRAPH and new.reach > lead_in.reach):
        return False
    if not last:
        return kind is not BlockKind.PARAGRAPH or new.reach < lead_in.reach or len(new.words) > len(lead_in.words)
    if role_under(lead_in.words) is ClauseRole.EXAMPLE:
        return False  # nothing shows where they end, and a duty must not be taken for one
    if lead_in.reach is _HEADLINE:
        return kind is not BlockKind.PARAGRAPH or new.reach is not _HEADLINE
    # Items that have lost their bullets, as they do in some PDFs.
    is_bare_item = len(new.words) < _LONGEST_BARE_ITEM and new.reach is not _LEAD_IN and not strength_in(new.words)
    return kind is last is BlockKind.PARAGRAPH and (is_bare_item or bool(new.number))


def _give_roles(found: list[_Open]) -> None:
    """All that stands under an aside is one too. Any other role passes down until a heading has its own."""
    words = {id(one.clause): one.words for one in found}
    for one in found:
        clause, parent = one.clause, one.clause.parent
        if parent and parent.aside and (parent.is_heading or parent.role is not ClauseRole.STRUCK_OUT):
            clause.role = parent.role
            continue
        clause.role = own_role(clause.kind, one.words)
        if parent and not clause.role and not parent.is_heading:
            clause.role = role_under(words[id(parent)])
        # The subsections of a decision tend to weigh its consequences.
        if (
            parent
            and not clause.role
            and not parent.aside
            and not (clause.is_heading and parent.role is ClauseRole.DECISION)
        ):
            clause.role = parent.role


def _give_ids(found: list[_Open]) -> None:
    """An id comes from a Clause's words alone. Where several have the same words, what stands above each counts too.

    Telling them apart by their order would move an Exception from one to another when they changed places.
    """
    alike: dict[str, list[Clause]] = {}
    for one in found:
        one.clause.id = _id_of(_comparable(one.words, one.clause.kind))
        alike.setdefault(one.clause.id, []).append(one.clause)
    counts: dict[str, int] = {}
    for clause in (one.clause for one in found if len(alike[one.clause.id]) > 1):
        key = clause.id + (clause.parent.id if clause.parent else "")
        counts[key] = counts.get(key, 0) + 1
        clause.id = _id_of(f"{key} {counts[key]}")


def _comparable(words: str, kind: BlockKind) -> str:
    """Words without what wrapping, emphasis, an editor's typography or a new place in a list may change."""
    if kind is BlockKind.CODE:
        return words
    if not words.isascii():
        words = unicodedata.normalize("NFC", words).translate(_PLAIN_MARKS)
    if "[" in words or not words.endswith("."):
        words = _NOT_ITS_WORDS.sub("", words)
    return words.removesuffix(".").replace(" ", "").casefold()


def _id_of(words: str) -> str:
    """Exceptions and links are built on these, so the recipe is fixed."""
    return CLAUSE_ID_PREFIX + blake2s(words.encode(errors="replace"), digest_size=5).hexdigest()
