"""The globs in a Record's `paths`, and the files of a repo that they match.

A glob starts at the repo's root. `*` stays in one folder, `**` crosses folders and braces give choices. A leading `!`
takes files out again, and a leading `repo:` keeps the glob to one repo.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from bankbook.model import limits

_WRITTEN = re.compile(r"(?P<negation>!?)(?:(?P<repo>[\w.-]{2,}(?:/[\w.-]+)*):)?(?P<pattern>.*)")
_WINDOWS_SEPARATOR = re.compile(r"\\(?![\[\]{}()!])")  # before one of these, a backslash is an escape
_WILDCARD = re.compile(r"[*?\[\\]")
# Web frameworks name a folder [id], which is not meant as a choice of two letters.
_ROUTE = re.compile(r"(?<![^/])\[+[\w.]{2,}\]+(?![^/.])")
_FILE_ENDING = re.compile(r".\.[a-z][a-z0-9]+$")  # unlike those of the folders v1.2, Acme.Api and conf.d
_NAMED_CLASS = r"\[:(?:alnum|alpha|digit|lower|upper|xdigit):\]"
_PIECE = re.compile(
    rf"\[(?P<not>[!^]?+)(?P<choice>\]?+(?:{_NAMED_CLASS}|\\.|[^\]])*+)\]|(?P<wildcard>\*+|\?)|\\?(?P<letter>.)"
)
_MEMBER = re.compile(rf"{_NAMED_CLASS}|\\?(?P<first>.)(?:-\\?(?P<last>.))?")
_COMMA_OUTSIDE_BRACES = re.compile(r",(?![^{}]*\})")


class Glob(NamedTuple):
    """One entry of `paths`."""

    written: str  # without its `!` and its repo
    patterns: tuple[str, ...]  # what it stands for, without braces. There are none if it can't be used
    is_negated: bool = False
    repo: str = ""
    flaw: str = ""  # words that follow the glob, with the fix

    def is_for(self, repo: str | None) -> bool:
        """Whether it counts in a repo. adrkit may name a repo without its organisation."""
        return not self.repo or f"/{repo or ''}".casefold().endswith(f"/{self.repo}".casefold())


def split_globs(text: str) -> list[str]:
    """Cuts a line such as `src/**, web/*.{ts,tsx}` into its globs. The line may be a list that YAML couldn't read."""
    inner = text[1:-1] if text.startswith("[") and text.endswith("]") else text
    globs = (item.strip().strip("\"'") for item in _COMMA_OUTSIDE_BRACES.split(inner))
    return [glob for glob in globs if glob]


@lru_cache(maxsize=20_000)
def parse_glob(text: str) -> Glob:
    """Reads one entry of `paths`, as people type it on any system."""
    import bracex  # only a Record with `paths` pays for the import

    parts = _WRITTEN.match(text)
    assert parts  # every part of the pattern may be empty
    glob = Glob(parts["pattern"], (), bool(parts["negation"]), parts["repo"] or "")
    # The agents' own matchers take a time that grows with the power of the number of stars.
    if len(text) > limits.GLOB_CHARACTERS or len(re.findall(r"\*+", text)) > limits.GLOB_STARS:
        flaw = f"is over {limits.GLOB_CHARACTERS} characters or {limits.GLOB_STARS} stars; write several shorter globs"
        return glob._replace(flaw=flaw)
    try:
        choices = bracex.expand(_WINDOWS_SEPARATOR.sub("/", glob.written), keep_escapes=True, limit=limits.GLOB_CHOICES)
    except bracex.ExpansionLimitException:
        return glob._replace(flaw=f"has braces that give over {limits.GLOB_CHOICES} choices; use a * instead")
    if any(re.search(r"^[A-Za-z]:/|^~/|^//|(?:^|/)\.\.(?:/|$)", choice) for choice in choices):
        return glob._replace(flaw="leads out of the repo; write it from the repo's root, as in src/**")
    if re.search(r"[@+!]\(", glob.written):
        return glob._replace(flaw="is an extended glob; write its choices in braces, as in *.{ts,tsx}")
    choices += [_ROUTE.sub(lambda route: re.sub(r"[\[\]]", "?", route[0]), choice) for choice in choices]
    patterns = tuple(dict.fromkeys(pattern for choice in choices for pattern in _from_the_root(choice)))
    has_comma = any("," in pattern for pattern in patterns)
    flaw = "has a comma, which Copilot and Cursor take to part two globs; list each by itself, or write ? for the comma"
    return glob._replace(patterns=patterns, flaw=flaw if has_comma else "")


def _from_the_root(pattern: str) -> list[str]:
    """Tidies a pattern. If it may name a folder, one for the folder's content is added, since clients need that."""
    names = [name for name in pattern.split("/") if name not in ("", ".")]
    tidy = "/".join(names)
    if not names or pattern.endswith("/"):
        return [tidy if names[-1:] == ["**"] else "/".join([*names, "**"])]
    may_be_a_folder = not _WILDCARD.search(names[-1]) and not _FILE_ENDING.search(names[-1])
    return [tidy, f"{tidy}/**"] if may_be_a_folder else [tidy]


def _expression(pattern: str) -> str:
    """A pattern as a regular expression, for paths with no empty part."""
    *folders, last = pattern.split("/")
    parts = ["(?:[^/]+/)*" if name == "**" else f"{_name_expression(name)}/" for name in folders]
    return "".join(parts) + (".*" if last == "**" else _name_expression(last))


def _name_expression(name: str) -> str:
    expression = ""
    for piece in _PIECE.finditer(name):
        if piece["choice"]:
            # No path has a NUL, which keeps the class from being empty.
            members = _escaped("\0") + _MEMBER.sub(_member_expression, piece["choice"])
            expression += f"[^{members}/]" if piece["not"] else f"[{members}]"
        elif piece["wildcard"]:
            expression += "[^/]" if piece["wildcard"] == "?" else "[^/]*"
        else:
            expression += _escaped(piece["letter"])
    return "[^/]+" if expression == "[^/]*" else expression


def _member_expression(member: re.Match[str]) -> str:
    """One letter, range or named class from between brackets. A range that runs backwards matches nothing."""
    if not member["first"]:
        return member[0]
    first, last = member["first"], member["last"] or member["first"]
    return f"{_escaped(first)}-{_escaped(last)}" if first <= last else ""


def _escaped(letter: str) -> str:
    return f"\\x{{{ord(letter):x}}}"


def _folder_expressions(glob: Glob) -> Iterator[str]:
    """Expressions for the folders within which a glob names files."""
    for pattern in glob.patterns:
        names = takewhile(lambda name: name != "**", pattern.split("/")[:-1])
        for folder in accumulate(names, lambda outer, inner: f"{outer}/{inner}"):
            # A wildcard would match a file too, so then the path must end in a slash.
            yield _expression(folder) + ("/" if _WILDCARD.search(folder.rpartition("/")[2]) else "")


@lru_cache(maxsize=20_000)
def matcher(*globs: Glob, with_folders: bool = False) -> Callable[[str], object]:
    """Makes the function that says, in linear time, whether a printable path matches any of some globs.

    `with_folders` is for paths that may be those of folders.
    """
    import re2  # only a Record with `paths` pays for the import

    patterns = [pattern for glob in globs for pattern in glob.patterns]
    # Whatever its ending, a plain name may be a folder's.
    patterns += [f"{one}/**" for one in patterns if not _WILDCARD.search(one)]
    expressions = list(map(_expression, patterns))
    if with_folders:
        expressions += (one for glob in globs if not glob.is_negated for one in _folder_expressions(glob))
    # A Set only says whether it matches, and is several times quicker to call than a pattern.
    choices = re2.Set.FullMatchSet()
    for expression in expressions:
        choices.Add(f"{expression}/?" if with_folders else expression)
    choices.Compile()
    matches: Callable[[str], object] = choices.Match
    return matches


@lru_cache(maxsize=256)  # many Records have the same glob, such as **/*.py
def _matched(paths: tuple[str, ...], *globs: Glob) -> tuple[str, ...]:
    """Those of some paths, of files or folders, that match any of the globs."""
    return tuple(filter(matcher(*globs, with_folders=True), paths))


def unusable_globs(paths: Iterable[str]) -> list[Glob]:
    """Those of a Record's `paths` that can't be matched at all."""
    return [glob for glob in map(parse_glob, paths) if not glob.patterns]


def flawed_globs(paths: Iterable[str]) -> list[Glob]:
    """Those of a Record's `paths` that can't be used, or that some client would misread."""
    return [glob for glob in map(parse_glob, paths) if glob.flaw]


class Globs(NamedTuple):
    """A Record's usable globs, as they count in one repo."""

    wanted: list[Glob]
    unwanted: list[Glob]

    @classmethod
    def of(cls, paths: Iterable[str], repo: str | None) -> "Globs":
        """Reads a Record's `paths`."""
        globs = [glob for glob in map(parse_glob, paths) if glob.patterns and glob.is_for(repo)]
        return cls([one for one in globs if not one.is_negated], [one for one in globs if one.is_negated])

    @classmethod
    def limiting_checks(cls, paths: Sequence[str], repo: str | None) -> "Globs":
        """Reads a Record's `paths` as a limit on Checks, which without one judge every file."""
        is_unlimited = all(parse_glob(one).is_negated for one in paths)
        return cls.of(("**", *paths) if is_unlimited else paths, repo)

    def matching(self, paths: Sequence[str]) -> dict[str, Glob]:
        """The paths that they govern, each with the first glob that matches it. Paths are from the repo's root."""
        found: dict[str, Glob] = {}
        given = tuple(paths)
        for glob in reversed(self.wanted):
            found |= dict.fromkeys(_matched(given, glob), glob)
        unwanted = set(_matched(given, *self.unwanted)) if found and self.unwanted else set()
        return {path: found[path] for path in sorted(found) if path not in unwanted}
