"""Reads Basic Memory's folder of Markdown notes."""

import re
from contextlib import suppress
from pathlib import Path

from bankbook.markup.complexity import TooComplexError, check_line_lengths
from bankbook.markup.markdown import code_lines, parse
from bankbook.sources.memory.draft import BadRowError, Draft, Harvest, time_of
from bankbook.sources.memory.ignored_notes import ignore_test
from bankbook.sources.memory.notes import read_note
from bankbook.sources.memory.store import Store
from bankbook.system.files import relative_name
from bankbook.text.printable import printable_name
from bankbook.text.words import fold

_SAMPLED = 40
_WIKI_LINK = re.compile(r"\[\[([^\[\]|#\n]+)[^\[\]\n]*\]\]")
_HASHTAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")


def recognises(store: Store) -> bool:
    """Whether a third of the sampled files are notes. A Jekyll page has a permalink too, but it is an address."""
    files = store.markdown_files()
    sample = files[:: len(files) // _SAMPLED + 1]
    return bool(sample) and sum(map(_is_note, sample)) * 3 >= len(sample)


def _is_note(path: Path) -> bool:
    with suppress(BadRowError):
        fields, _ = read_note(path)
        is_page = "layout" in fields or ("status" in fields and "type" not in fields)
        return "permalink" in fields and not is_page and not fields["permalink"].text.startswith("/")
    return False


def is_typed_note(path: Path) -> bool:
    """Whether one file has both a permalink and a type, which only Basic Memory writes together."""
    return _is_note(path) and "type" in read_note(path).fields


def read(store: Store, harvest: Harvest) -> None:
    """Takes each note that Basic Memory itself would, with its tags and its links to others."""
    notes, keys, is_ignored = [], {}, ignore_test(store.path)
    for path in store.markdown_files():
        if is_ignored(name := relative_name(path, store.path)):
            harvest.withhold("notes that .gitignore or .bmignore skips")
            continue
        with harvest.row(name):
            note = read_note(path, harvest)
            text, body = note.texts, note.body
            title, key = text.get("title") or printable_name(path.stem), text.get("permalink", name)
            # Basic Memory may split a list that it was given as JSON at its commas, and keep the brackets and quotes.
            tags = [tag.strip("#[]\"' ") for tag in text.get("tags", "").split(",")]
            try:
                check_line_lengths(body)
                code = code_lines(parse(body))
            except TooComplexError as reason:
                raise BadRowError(reason.message) from reason
            notes.append((key, title, text.get("type", "note"), time_of(text.get("created")), tags, body, code))
            keys.update({fold(title): key, fold(key): key})
    for key, title, kind, time, tags, body, code in notes:
        lines = [re.sub(r"`[^`]*`", "", line) for number, line in enumerate(body.split("\n")) if number not in code]
        items = " ".join(line for line in lines if line.lstrip().startswith(("- ", "* ")))
        harvest.drafts.append(
            Draft(
                key=key,
                parts=[body.strip().removeprefix(f"# {title}\n")],
                title=title,
                kind=kind,
                project=printable_name(store.path.name),
                time=time,
                tags=[*tags, *_HASHTAG.findall(items)],
                links=[keys.get(fold(target.strip()), "") for target in _WIKI_LINK.findall("\n".join(lines))],
            )
        )
