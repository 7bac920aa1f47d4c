"""The words that people type in a register's cells, and how a cell lists several things."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from bankbook.model.record import Status
from bankbook.text.languages import meanings, phrases
from bankbook.text.placeholders import names_nobody
from bankbook.text.words import fold

# From the surest mark to the least, since a title may hold a comma or an "and".
_SEPARATORS = tuple(map(re.compile, (r"\n", r"[;|]", r",", r"\s(?:and|&|\+)\s")))
SLASH = re.compile(r"\s/\s")
# Outside quotation marks, and not where a sentence goes on in small letters.
_BETWEEN_CLAUSES = re.compile(r"""“[^“”]*”|"[^"]*"|([;\n]\s*+(?!(?!c-)[a-z]))""")
ORG_WIDE_WORDS = phrases("register_cells.org_wide")
NO_END_WORDS = phrases("register_cells.no_end")
YES_WORDS, NO_WORDS = phrases("register_cells.yes"), phrases("register_cells.no")
TOTAL_WORDS = phrases("register_cells.total")
# Each as its `phrase_key`, which for a hyphen is empty. Unlike "TBC", these say that there is nothing to add.
BLANK_WORDS = frozenset({"", "\u2013", "\u2014", "n/a", "na", "none"})
PLACEHOLDERS = BLANK_WORDS | {"?", "tbc", "tbd", "tba", "unknown"}
WHOLE_RULE_WORDS = BLANK_WORDS | phrases("register_cells.whole_rule")
NO_LIMIT_WORDS = (BLANK_WORDS - {"none"}) | phrases("register_cells.no_limit")  # "None" may mean that none is excused


@lru_cache(maxsize=10_000)  # most cells are asked about several times, in every version of a register
def phrase_key(text: str) -> str:
    """A phrase as it is compared: without case, accents, hyphens or a full stop. A question mark still counts."""
    return " ".join(fold(text).replace("-", " ").replace("_", " ").rstrip(". ").split())


def status_words(added: Mapping[Status, tuple[str, ...]]) -> dict[str, Status]:
    """The status that each phrase means, by its `phrase_key`, with the phrases that the settings add."""
    built_in = {word: Status(status) for word, status in meanings("register_status").items()}
    return built_in | {phrase_key(word): status for status, words in added.items() for word in words if word}


def items_in(cell: str, is_one: Callable[[str], object], *more_separators: re.Pattern[str]) -> list[str]:
    """Splits a cell into the things that it lists. A part for which `is_one` is true is not split further."""
    items = [cell]
    for separator in (*_SEPARATORS, *more_separators):
        parts = (part for item in items for part in ([item] if is_one(item) else separator.split(item)))
        items = [part.strip() for part in parts if part.strip()]
    return [" ".join(item.split()) for item in items]


def clause_names_in(cell: str) -> list[str]:
    """The names of Clauses that a cell lists with semicolons or line breaks. There is always one."""
    marked = _BETWEEN_CLAUSES.sub(lambda found: "\0" if found[1] else found[0], cell)
    return [" ".join(name.split()) for name in marked.split("\0") if name.strip()] or [""]


def names_in(cell: str) -> tuple[str, ...]:
    """The people or teams that a cell lists. "Okafor, Ada" is one name, and "Ada Okafor, Li Wei" is two."""
    names = []
    for listed in cell.replace(";", "\n").split("\n"):
        parts = [" ".join(part.split()) for part in listed.split(",")]
        are_whole = all(any(mark in part for mark in " :@") for part in parts)
        names += parts if are_whole else [" ".join(listed.split())]
    return tuple(dict.fromkeys(name for name in names if not names_nobody(name)))
