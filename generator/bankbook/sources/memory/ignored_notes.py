"""The files that Basic Memory itself passes over. People keep what is private there."""

import os
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path

from pathspec.gitignore import GitIgnoreSpec

from bankbook.sources.text_file import decode_file
from bankbook.system.files import UnreadableError, read_bytes

_OWN_FILE = ".bmignore"
# Of what it ignores while the user's own file is missing or empty, the part that can hold Markdown.
_BY_DEFAULT = (".*", "venv", "env", "build", "dist", "*.egg-info")


def ignore_test(project: Path) -> Callable[[str], bool]:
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
