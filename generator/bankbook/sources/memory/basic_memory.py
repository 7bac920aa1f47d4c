"""Reads Basic Memory's folder of Markdown notes."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from pathspec.gitignore import GitIgnoreSpec

from bankbook.markup.complexity import TooComplexError, check_line_lengths
from bankbook.markup.markdown import code_lines, parse
from bankbook.sources.memory.draft import BadRowError, Draft, StoreContents, time_of
from bankbook.sources.memory.notes import read_note
from bankbook.sources.memory.store import Store
from bankbook.sources.text_file import decode_file
from bankbook.system.files import UnreadableError, read_bytes, relative_name
from bankbook.text.printable import printable_name
from bankbook.text.words import fold

_SAMPLED = 40
_WIKI_LINK = re.compile(r"\[\[([^\[\]|#\n]+)[^\[\]\n]*\]\]")
_HASHTAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
_OWN_FILE = ".bmignore"
# Of what it ignores while the user's own file is missing or empty, the part that can hold Markdown.
_BY_DEFAULT = (".*", "venv", "env", "build", "dist", "*.egg-info")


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


def read(store: Store, contents: StoreContents) -> None:
    """Takes each note that Basic Memory itself would, with its tags and its links to others."""
    notes = []
    keys = {}
    is_ignored = _ignore_test(store.path)
    for path in store.markdown_files():
        name = relative_name(path, store.path)
        if is_ignored(name):
            contents.withhold("notes that .gitignore or .bmignore skips")
            continue
        with contents.row(name):
            note = read_note(path, contents)
            text, body = note.texts, note.body
            title = text.get("title") or printable_name(path.stem)
            key = text.get("permalink", name)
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
        contents.drafts.append(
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


def _ignore_test(project: Path) -> Callable[[str], bool]:
    """Makes a function that says whether a file, named by its path in the project, is ignored.

    It raises UnreadableError if a list of patterns can't be read, since private notes would then be taken.
    """
    patterns = [*(_patterns(_settings_folder() / _OWN_FILE) or _BY_DEFAULT)]
    patterns += [*_patterns(project / _OWN_FILE), *_patterns(project / ".gitignore")]
    try:
        as_git_does = GitIgnoreSpec.from_lines(patterns)
    except ValueError as cause:
        raise UnreadableError(project, f"its .gitignore or {_OWN_FILE} is faulty ({cause}); mend it") from cause
    # Basic Memory lets * match a slash too.
    return lambda name: as_git_does.match_file(name) or any(fnmatchcase(name, one.lstrip("/")) for one in patterns)


def _settings_folder() -> Path:
    if folder := os.environ.get("BASIC_MEMORY_CONFIG_DIR"):
        return Path(folder)
    if folder := os.environ.get("XDG_CONFIG_HOME"):
        return Path(folder, "basic-memory")
    return Path.home() / ".basic-memory"


def _patterns(file: Path) -> list[str]:
    """A file's patterns, without those that start with !, since Basic Memory never takes a file back."""
    decoded = decode_file(file, read_bytes(file) if os.path.lexists(file) else b"")
    patterns = [line.strip() for line in decoded.text.split("\n") if line.strip() and not line.startswith(("#", "!"))]
    # A misread name would match nothing, and its notes would be taken.
    if not decoded.codec and not all(map(str.isascii, patterns)):
        raise UnreadableError(file, f"its encoding is a guess ({decoded.encoding}); save it as UTF-8")
    return patterns
