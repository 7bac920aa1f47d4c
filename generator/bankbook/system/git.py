"""What git knows about a folder. Without git, or outside a repository, the answers are None."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

_REMOTE = re.compile(
    r"(?:(?P<scheme>[a-z+]+)://)?(?:[^/]*@)?(?P<host>[\w.-]+)(?P<port>:\d+(?=/))?[:/]+"
    r"(?P<path>[\w.~%-]+(?:/[\w.~%-]+?)+)(?:\.git)?/?"
)
_answers: ContextVar[dict[tuple[str, ...], str | None] | None] = ContextVar("answers", default=None)


class Remote(NamedTuple):
    """A repository's name, and its address in a browser."""

    repo: str  # org/repo
    web_url: str


def ask(folder: Path, *arguments: str) -> str | None:
    """Runs git in a folder, and gives its output, or None if it fails or prints nothing."""
    answers, question = _answers.get(), (str(folder), *arguments)
    if answers is None:
        return _ask(folder, arguments)
    if question not in answers:
        answers[question] = _ask(folder, arguments)
    return answers[question]


def _ask(folder: Path, arguments: tuple[str, ...]) -> str | None:
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments], capture_output=True, stdin=subprocess.DEVNULL, timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    if done.returncode:
        return None
    return done.stdout.decode("utf-8", "replace").strip() or None


def repository_root(folder: Path) -> Path | None:
    """Finds the nearest folder, at or above this one, that holds .git."""
    return next((step for step in (folder, *folder.parents) if (step / ".git").exists()), None)


def parse_remote(url: str) -> Remote | None:
    """Reads a git address, dropping any user name or token; a local path gives None."""
    found = _REMOTE.fullmatch(url.strip())
    if not found or ":" not in url or re.match(r"file:|[A-Za-z]:|\.", url.strip()):  # a path on this machine
        return None
    is_web = found["scheme"] in ("http", "https")
    origin = f"{found['scheme']}://{found['host']}{found['port'] or ''}" if is_web else f"https://{found['host']}"
    return Remote(found["path"], f"{origin}/{found['path']}")


@contextmanager
def assuming_no_change() -> Iterator[None]:
    """Within the block, git is asked each question only once. History reads the same folders many times over."""
    token = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(token)


def origin(folder: Path) -> Remote | None:
    """Gives the remote named origin."""
    url = ask(folder, "config", "--get", "remote.origin.url")
    return parse_remote(url) if url else None


def commit(folder: Path) -> str | None:
    """Gives the hash of the commit that is checked out."""
    return ask(folder, "rev-parse", "--verify", "--quiet", "HEAD")


def commit_named(folder: Path, revision: str) -> str | None:
    """Gives the hash of the commit that a user names, as by a branch or a tag."""
    return ask(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")


def files(root: Path, below: str = ".") -> list[str]:
    """Lists the files in a folder of a checkout that git doesn't ignore, by their paths from its root."""
    listed = ask(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", f":(literal){below}")
    return list(filter(None, (listed or "").split("\0")))


class Checkout(NamedTuple):
    """The repo that someone works in, as far as it is known."""

    repo: str | None = None  # org/repo
    root: Path | None = None


def checkout_around(folder: Path) -> Checkout:
    """Gives the name and the root of the repo that a folder is in."""
    remote = origin(folder)
    return Checkout(remote.repo if remote else None, repository_root(folder))
