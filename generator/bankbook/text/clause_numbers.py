"""The numbers that authors give their Clauses, such as 4.2, (b) and AC-1."""

from bankbook.model.body import Block, BlockKind
from bankbook.model.clauses import Clause
from bankbook.text.languages import one_of
from bankbook.text.list_markers import ListMarker
from bankbook.text.patterns import lazy_pattern

DOTTED = r"(?:[A-Z]\.|\d{1,3}\.)\d{1,2}(?:\.\d{1,2})*"
_DOTTED_OR_NOT = rf"(?:{DOTTED}|\d{{1,3}})(?:\([a-z]{{1,4}}\)|[a-z])?"
_CODE = r"[A-Z]{1,8}(?:-[A-Z]{1,8})?-?\d{1,4}(?:[.-]\d{1,3})*"
_NAMED = rf"(?:§|(?i:artículo|{one_of('clause_numbers.names')}\.?)) ?({_DOTTED_OR_NOT}|[IVX]{{1,5}})"
_NO_UNIT = rf"(?!%|[KMGT]i?B\b|(?i:{one_of('clause_numbers.units')})\b)"
_END = rf"[.):]?(?: [-–—])? {_NO_UNIT}"
_NUMBER_COLUMN = rf"(?i:[#§]|n°|s/n|(?:\w+ )?(?:#|{one_of('clause_numbers.columns', 'clause_numbers.names')})\.?)"
# A code is matched only ahead. It stays among the words, since it is not renumbered, and may be a name such as SHA-1.
_IN_TEXT = lazy_pattern(
    rf"(?:{_NAMED}|(?={DOTTED}|\d{{1,3}}[.)])({_DOTTED_OR_NOT})){_END}(?![a-z]+\b)"  # not "1.5 times the pay"
    rf"|(\d+\.\d+\.[\d.]*\d|{DOTTED}(?=[.)])){_END}"
    r"|\((\d{1,2}|[a-z]|[ivx]{2,4})\) |([a-z]|[ivx]{2,4})[.)] (?![a-z]\.)"
    rf"|(?=\[?({_CODE})(?:[\]:.]| [-–—]) )"
)
_IN_A_HEADING = lazy_pattern(
    rf"(?:{_NAMED}|({_DOTTED_OR_NOT}|(?:[A-Za-z]|[IVX]{{2,5}})(?=[.)])))(?:{_END}|\.?$)"
    rf"|第(\d{{1,3}})[条條]|(?=\[?({_CODE})[\]:.]? )"
)
_IN_A_ROW = lazy_pattern(
    rf"{_NUMBER_COLUMN}: ({_DOTTED_OR_NOT})\.?; |(?=(?:{_NUMBER_COLUMN}: )?({DOTTED}|{_CODE})[;:] )"
)
_TYPED = {BlockKind.HEADING: _IN_A_HEADING, BlockKind.ROW: _IN_A_ROW}


def split_number(block: Block) -> tuple[str, str]:
    """The number that is typed at a block's start, if any, and the words that renumbering would leave as they are."""
    text = block.text
    found = _TYPED.get(block.kind, _IN_TEXT).match(text)
    if not found or block.kind is BlockKind.CODE:
        return "", text
    return found[found.lastindex or 0], text[found.end() :]


def extends(number: str, outer: str) -> bool:
    """Whether a number is that of a part of another, as 4.2.1 and 4.2(b) are of 4.2."""
    return len(number) > len(outer) and number.startswith(outer) and not number[len(outer)].isdigit()


def number_of(clause: Clause) -> str:
    """The number by which people would cite a Clause, if it has one. Item (b) under 4.2 is 4.2(b)."""
    own, _ = split_number(clause)
    if not own and clause.kind is BlockKind.NUMBERED:
        own = str(ListMarker(clause.style, clause.number)).strip("().")
    elif not (own.isalpha() and own.islower()):
        return own
    for outer in reversed(clause.above):
        if outer.kind is BlockKind.NUMBERED or split_number(outer)[0]:
            return f"{number_of(outer)}.{own}" if own.isdecimal() else f"{number_of(outer)}({own})"
    return own
