"""The globs in a Record's `paths`, and the files of a repo that they match.

A glob starts at the repo's root. `*` stays in one folder, `**` crosses folders and braces give choices. A leading `!`
takes files out again, and a leading `repo:` keeps the glob to one repo.
"""

import re
from collections.abc import Callable, Iterable, Sequence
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
    # Matching takes a time that grows with the power of the number of stars.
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


@lru_cache(maxsize=20_000)
def _matcher(glob: Glob) -> Callable[[str], object]:
    """Makes the function that says whether a path matches. So does a folder within which the glob names files."""
    from wcmatch.glob import DOTGLOB, FORCEUNIX, GLOBSTAR, translate  # slow to import

    def translated(patterns: Iterable[str]) -> list[str]:
        return translate(list(patterns), flags=GLOBSTAR | DOTGLOB | FORCEUNIX, limit=0)[0]

    # Whatever its ending, a plain name may be a folder's.
    expressions = translated([*glob.patterns, *(f"{one}/**" for one in glob.patterns if not _WILDCARD.search(one))])
    for pattern in () if glob.is_negated else glob.patterns:
        names = takewhile(lambda name: name != "**", pattern.split("/")[:-1])
        for folder in accumulate(names, lambda outer, inner: f"{outer}/{inner}"):
            # A wildcard would match a file too, so then the path must end in a slash.
            expressions += translated([f"{folder}/" if _WILDCARD.search(folder.rpartition("/")[2]) else folder])
    return re.compile("|".join(expressions)).fullmatch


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

    def matching(self, paths: Sequence[str]) -> dict[str, Glob]:
        """The paths that they govern, each with the first glob that matches it. Paths are from the repo's root."""
        found: dict[str, Glob] = {}
        for glob in reversed(self.wanted):
            found |= dict.fromkeys(filter(_matcher(glob), paths), glob)
        return {path: found[path] for path in sorted(found) if not any(_matcher(one)(path) for one in self.unwanted)}
