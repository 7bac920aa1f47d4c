"""A header's values as canonical front matter."""

from collections.abc import Iterable

from bankbook.markup.frontmatter import quote
from bankbook.model.record import Record
from bankbook.sources.bank.keys import DATE_KEYS, LEADING_KEYS, LIST_KEYS, TRAILING_KEYS


def known_lines(record: Record) -> dict[str, str]:
    """Each known key that has a value, as its line."""
    own = {"schema": "1", "memory_type": record.type}
    lines = {}
    for key in (*LEADING_KEYS, *TRAILING_KEYS):
        if value := own.get(key) or getattr(record, key):
            written = flow_list(map(str, value)) if key in LIST_KEYS else quote(str(value))
            lines[key] = f"{key}: {value if key in ('schema', *DATE_KEYS) else written}"
    return lines


def flow_list(values: Iterable[str]) -> str:
    """Values as a YAML list on one line, quoted where they need it."""
    return f"[{', '.join(quote(value, in_list=True) for value in values)}]"
