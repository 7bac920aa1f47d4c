"""Reads Basic Memory's folder of Markdown notes."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from bankbook.markup.complexity import check_line_lengths
from bankbook.markup.markdown import code_lines, parse
from bankbook.sources.memory.draft import BadRowError, Draft, StoreContents, time_of
from bankbook.sources.memory.store import Note, Store, read_note
from bankbook.sources.reading import decode_file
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
    with suppress(BadRowError, UnreadableError):
        # Every folder of ADRs is tested at every question, so most files must not need parsing.
        if b"permalink" not in read_bytes(path).replace(b"\0", b"").lower():
            return False
        keys, texts, _ = read_note(path)
        is_page = "layout" in keys or ("status" in keys and "type" not in keys)
        return "permalink" in keys and not is_page and not texts.text("permalink").startswith("/")
    return False


def is_typed_note(path: Path) -> bool:
    """Whether one file has both a permalink and a type, which only Basic Memory writes together."""
    return _is_note(path) and "type" in read_note(path).lists


def read(store: Store, contents: StoreContents) -> None:
    """Takes each note that Basic Memory itself would, with its tags and its links to others."""
    drafts = []
    is_ignored = ignore_test(store.path)
    for path in store.markdown_files():
        name = relative_name(path, store.path)
        if is_ignored(name):
            contents.withhold("notes that .gitignore or .bmignore skips")
            continue
        with contents.row(name):
            drafts.append(_draft(read_note(path, contents), path, store.path))
    keys = {fold(name): draft.key for draft in drafts for name in (draft.title, draft.key)}
    for draft in drafts:
        contents.drafts.append(replace(draft, links=[keys.get(fold(name.strip()), "") for name in draft.links]))


def _draft(note: Note, path: Path, project: Path) -> Draft:
    """A note whose links are still the names that it gives."""
    _, texts, body = note
    check_line_lengths(body)
    code = code_lines(parse(body))
    lines = [re.sub(r"`[^`]*`", "", line) for number, line in enumerate(body.split("\n")) if number not in code]
    items = " ".join(line for line in lines if line.lstrip().startswith(("- ", "* ")))
    # Basic Memory may split a list that it was given as JSON at its commas, and keep the brackets and quotes.
    tags = [tag.strip("#[]\"' ") for tag in texts.text("tags").split(",")]
    title = texts.get("title") or printable_name(path.stem)
    return Draft(
        key=texts.get("permalink") or relative_name(path, project),
        parts=[body.strip().removeprefix(f"# {title}\n")],
        title=title,
        kind=texts.get("type", "note"),
        project=printable_name(project.name),
        time=time_of(texts.get("created")),
        tags=[*tags, *_HASHTAG.findall(items)],
        links=_WIKI_LINK.findall("\n".join(lines)),
    )


def ignore_test(project: Path) -> Callable[[str], bool]:
    """Makes a function that says whether a file, named by its path in the project, is ignored.

    It raises UnreadableError if a list of patterns can't be read, since private notes would then be taken.
    """
    from pathspec.gitignore import GitIgnoreSpec  # slow to import, and every command that reads Sources comes by here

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
