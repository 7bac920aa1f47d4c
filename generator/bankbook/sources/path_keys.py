"""Reads the globs of the files that a Record governs: its `paths`, and adrkit's `affects`."""

from collections.abc import Iterable, Iterator
from itertools import islice

from bankbook.markup.frontmatter import Field, Shape
from bankbook.text.globs import split_globs

PATHS, AFFECTS = "paths", "affects"


def paths_in(fields: Iterable[Field]) -> tuple[str, ...]:
    """The globs that some front matter gives, each once."""
    globs: list[str] = []
    # With a private part taken out, a glob would match other files.
    for written in (one for one in fields if not one.scrubbed):
        if written.name == PATHS and not written.nested:
            globs += written.values if written.shape is Shape.LIST else split_globs(written.text)
        elif written.name == AFFECTS:
            globs += _affected_paths(written)
    return tuple(dict.fromkeys(globs))


def _affected_paths(written: Field) -> Iterator[str]:
    """The entries of type `path`. Other types name packages, APIs and the like."""
    values = iter(written.values)
    for size in written.item_sizes:
        entry = {key: value for key, _, value in (pair.partition(": ") for pair in islice(values, size))}
        if entry.get("type", "").lower() == "path" and entry.get("pattern"):
            negation = "!" if entry.get("negate", "").lower() == "true" else ""
            repo = f"{entry['repo']}:" if entry.get("repo") else ""
            yield negation + repo + entry["pattern"]
