"""A header's values as canonical front matter."""

from collections.abc import Iterable

from bankbook.corpus.demands import RENEWED_ON
from bankbook.markup.frontmatter import quote
from bankbook.model.record import Record
from bankbook.sources.bank.header import ALIASES
from bankbook.sources.bank.keys import DATE_KEYS, LEADING_KEYS, LIST_KEYS, TRAILING_KEYS
from bankbook.sources.path_keys import PATHS


def known_lines(record: Record) -> dict[str, str]:
    """Each key that has a value, as its line, in canonical order."""
    own = {"schema": "1", "memory_type": record.type}
    lines = {}
    for key in (*LEADING_KEYS, *record.extra, *TRAILING_KEYS):
        if value := own.get(key) or record.extra.get(key) or getattr(record, key, None):
            lines[key] = key_line(key, as_texts(value))
    return lines


def as_texts(value: object) -> tuple[str, ...]:
    """One value, or a tuple of them, as the texts that front matter holds."""
    return tuple(map(str, value if isinstance(value, tuple) else [value]))


def key_line(key: str, values: tuple[str, ...]) -> str:
    """One key with its values, in canonical form."""
    if key in (*LIST_KEYS, ALIASES, PATHS) or len(values) != 1:
        return f"{quote(key)}: {flow_list(values)}"
    is_bare = key in ("schema", *DATE_KEYS, RENEWED_ON)
    return f"{quote(key)}: {values[0] if is_bare else quote(values[0])}"


def flow_list(values: Iterable[str]) -> str:
    """Values as a YAML list on one line, quoted where they need it."""
    return f"[{', '.join(quote(value, in_list=True) for value in values)}]"
