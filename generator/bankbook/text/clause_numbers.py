"""The numbers that authors give their Clauses, such as 4.2, (b) and AC-1."""

from bankbook.model.body import Block, BlockKind
from bankbook.model.clauses import Clause
from bankbook.text.list_markers import ListMarker
from bankbook.text.patterns import lazy_pattern

_DOTTED = r"(?:[A-Z]\.)?\d{1,3}(?:\.\d{1,3})+|[A-Z]\.\d{1,3}"
_ANY = rf"{_DOTTED}|\d{{1,3}}"
_CODE = r"[A-Z]{1,8}(?:-[A-Z]{1,8})?-?\d{1,4}(?:[.-]\d{1,3})*"
_NAMED = r"(?:§|(?i:art\.|article|artikel|section|clause|rule)) ?"
# What follows must start a sentence, since "1.5 times the pay" and "2.5 GB" are quantities.
_THEN = r"[.):]?(?: [-–—])? (?![a-z%]|[KMGT]i?B\b)"
_NUMBER_COLUMN = r"(?i:#|§|n[or]\.?|n°|number|id|ref\.?|reference|item|clause|section|rule|\w+ (?:id|no\.?|ref|#))"
# A code is matched only ahead. It stays among the words, since it is not renumbered, and may be a name such as SHA-1.
_IN_TEXT = lazy_pattern(
    rf"(?:{_NAMED}({_ANY})|({_DOTTED}|\d{{1,3}}(?=[.)]))){_THEN}|(?=\[?({_CODE})(?:[\]:.]| [-–—]) )"
)
_IN_A_HEADING = lazy_pattern(rf"(?:{_NAMED})?({_ANY})(?:{_THEN}|\.?$)|(?=\[?({_CODE})[\]:.]? )")
_IN_A_ROW = lazy_pattern(rf"{_NUMBER_COLUMN}: ({_ANY})\.?; |(?=(?:{_NUMBER_COLUMN}: )?({_DOTTED}|{_CODE})[;:] )")
_TYPED = {BlockKind.HEADING: _IN_A_HEADING, BlockKind.ROW: _IN_A_ROW}


def split_number(block: Block) -> tuple[str, str]:
    """The number that is typed at a block's start, if any, and the words that renumbering would leave as they are."""
    text = block.text
    found = _TYPED.get(block.kind, _IN_TEXT).match(text)
    if not found or block.kind is BlockKind.CODE:
        return "", text
    return found[found.lastindex or 0], text[found.end() :]


def number_of(clause: Clause) -> str:
    """The number by which people would cite a Clause, if it has one. Item (b) under 4.2 is 4.2(b)."""
    typed, _ = split_number(clause)
    if typed or clause.kind is not BlockKind.NUMBERED:
        return typed
    own = str(ListMarker(clause.style, clause.number)).strip("().")
    outer = clause.parent
    while outer and outer.kind is not BlockKind.NUMBERED and not split_number(outer)[0]:
        outer = outer.parent
    if not outer:
        return own
    return f"{number_of(outer)}.{own}" if own.isdecimal() else f"{number_of(outer)}({own})"
