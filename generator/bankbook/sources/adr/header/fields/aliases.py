"""Finds the id that an organisation gave a document, such as POL-7."""

from collections.abc import Iterable

from bankbook.model.catalog import grouped
from bankbook.model.record import alias_key
from bankbook.sources.adr.header.fields.naming import own_name
from bankbook.text.patterns import lazy_pattern

_LONGEST = 40
# Capitals, or a number at the end, tell an id from a page's slug such as `use-http2-everywhere`.
_STATED = lazy_pattern(r"(?=.*[A-Za-z])(?:[A-Z0-9]+(?:[-_./][A-Z0-9]+)+|[A-Z]+ \d+|[A-Za-z][\w./-]*\d[a-z]?)")
_BLANK = lazy_pattern(r"XX|NNN")  # as a template has it
_SERIES = r"[A-Z][A-Z0-9]*(?:-[A-Z][A-Za-z0-9]*){0,3}"
_IN_FILE_NAME = lazy_pattern(rf"(?:{_SERIES}[-_]?\d+|[a-z]{{2,6}}-0\d+)(?:-[a-z]\d+)?(?![.-]\d)(?=[-_ .]|$)")
_IN_TITLE = lazy_pattern(rf"\[?(?P<alias>{_SERIES}[- ]?\d+(?:[.-]\d+)*)(?:\]|\s*[:–—|]|\s+-|(?<=-\d{{3}})\.?)(?:\s|$)")
# An ADR's plain number finds it already, and every team has an ADR 1. The others name what a document is about.
_NOT_ITS_OWN = lazy_pattern(r"(?i)(?:m?adr|iso|iec|soc|nist|pci|fips|utf|sha|aes|tls|http|ipv|[a-z])[-_ ]?\d")


def aliases_of(stated: Iterable[str], path: str, titles: Iterable[str]) -> tuple[str, ...]:
    """The ids that a document states, or else the one that starts its file's name or its title."""
    written = (value.strip() for text in stated for value in text.replace("\u2011", "-").split(","))
    if ids := [one for one in written if len(one) <= _LONGEST and _STATED.fullmatch(one) and not _BLANK.search(one)]:
        first_spellings = (spellings[0] for spellings in grouped(ids, lambda one: [alias_key(one)]).values())
        return tuple(sorted(first_spellings, key=ids.index))
    in_name = [found[0]] if (found := _IN_FILE_NAME.match(own_name(path)[:_LONGEST])) else []
    in_titles = [found["alias"] for title in titles if (found := _IN_TITLE.match(title[:_LONGEST]))]
    return tuple(one for one in (*in_name, *in_titles) if not _NOT_ITS_OWN.match(one))[:1]


def without_alias(title: str, aliases: tuple[str, ...]) -> str:
    """A title without the alias that starts it, since that is shown beside it."""
    found = _IN_TITLE.match(title)
    return (title[found.end() :].strip() or title) if found and found["alias"] in aliases else title
