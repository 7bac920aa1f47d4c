"""Reads the globs of the files that a Record governs: its `paths`, adrkit's `affects` and archgate's `files`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from bankbook.markup.frontmatter import Field, Shape
from bankbook.text.globs import split_globs

PATHS, AFFECTS, FILES = "paths", "affects", "files"
GLOB_KEYS = (PATHS, AFFECTS, FILES)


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


def archgate_paths_in(fields: Sequence[Field]) -> tuple[str, ...]:
    """The globs under `files`. Without a glob or archgate's key `rules`, it may as well be a list of attachments."""
    globs = paths_in(replace(written, key=PATHS) for written in fields if written.name == FILES)
    is_archgate = any(written.name == "rules" for written in fields) or any("*" in glob for glob in globs)
    return globs if is_archgate else ()


def _affected_paths(written: Field) -> Iterator[str]:
    """The entries of type `path`. Other types name packages, APIs and the like."""
    values = iter(written.values)
    for size in written.item_sizes:
        entry = {key: value for key, _, value in (pair.partition(": ") for pair in islice(values, size))}
        if entry.get("type", "").lower() == "path" and entry.get("pattern"):
            negation = "!" if entry.get("negate", "").lower() == "true" else ""
            repo = f"{entry['repo']}:" if entry.get("repo") else ""
            yield negation + repo + entry["pattern"]
