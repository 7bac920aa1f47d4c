"""The words that documents use about themselves, from one file a language in this folder. en.toml lists the keys."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

_ENGLISH = Path(__file__).with_name("en.toml")


def _phrases(listed: str, forms: str = "*") -> Iterator[str]:
    for written in listed.split(","):
        phrase = written.strip()
        if phrase.endswith("*"):
            yield from (form.strip().replace("*", phrase[:-1]) for form in forms.split(","))
        elif phrase:
            yield phrase


def _load() -> dict[str, dict[str, list[str]]]:
    tables: dict[str, dict[str, list[str]]] = {}
    # English goes first, so that keys are in its order.
    for file in dict.fromkeys([_ENGLISH, *sorted(_ENGLISH.parent.glob("*.toml"))]):
        language = tomllib.loads(file.read_text(encoding="utf-8"))
        forms = language.pop("forms", "*")
        for name, table in language.items():
            for key, listed in table.items():
                tables.setdefault(name, {}).setdefault(key, []).extend(_phrases(listed, forms))
    return tables


_TABLES = _load()


def phrases(*keys: str) -> frozenset[str]:
    """The words and phrases of all languages under some keys, such as "headings.purpose"."""
    found: set[str] = set()
    for table, key in (one.split(".") for one in keys):
        found.update(_TABLES[table][key])
    return frozenset(found)


def keywords(*keys: str) -> frozenset[str]:
    """The longest word of each phrase under some keys. Looking for these is far quicker than trying a pattern."""
    return frozenset(max(phrase.split(), key=len) for phrase in phrases(*keys))


def meanings(table: str) -> dict[str, str]:
    """Each phrase in a table such as "status", with the key that it is under."""
    return {phrase: key for key, listed in _TABLES[table].items() for phrase in listed}


def either(listed: Iterable[str]) -> str:
    """A pattern for any of the phrases, longest first. Grouping them by first letter makes a search far quicker."""
    endings: dict[str, list[str]] = {}
    for phrase in sorted(sorted(listed), key=len, reverse=True):
        endings.setdefault(phrase[0], []).append(re.escape(phrase[1:]))
    groups = [f"{re.escape(letter)}(?:{'|'.join(rests)})" for letter, rests in endings.items()]
    return f"(?:{'|'.join(groups)})"


def whole_words(listed: Iterable[str]) -> str:
    """A pattern for any of the phrases, but not as a part of a longer word."""
    return rf"(?<![^\W_]){either(listed)}(?![^\W_])"


@cache
def one_of(*keys: str) -> str:
    """A pattern for any phrase under some keys."""
    return either(phrases(*keys))


@cache
def any_word(*keys: str) -> str:
    """A pattern for any phrase under some keys, but not as a part of a longer word."""
    return whole_words(phrases(*keys))
