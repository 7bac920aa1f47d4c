"""What git knows about a folder. Without git, or outside a repository, the answers are None."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

_REMOTE = re.compile(
    r"(?:(?P<scheme>[a-z+]+)://)?(?:[^/]*@)?(?P<host>[\w.-]+)(?P<port>:\d+(?=/))?[:/]+"
    r"(?P<path>[\w.~%-]+(?:/[\w.~%-]+?)+)(?:\.git)?/?"
)


class Remote(NamedTuple):
    repo: str  # org/repo
    web_url: str


def ask(folder: Path, *arguments: str) -> str | None:
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments], capture_output=True, stdin=subprocess.DEVNULL, timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.decode("utf-8", "replace").strip() or None if done.returncode == 0 else None


def repository_root(folder: Path) -> Path | None:
    return next((step for step in (folder, *folder.parents) if (step / ".git").exists()), None)


def parse_remote(url: str) -> Remote | None:
    """A user name or token in the address is left behind."""
    found = _REMOTE.fullmatch(url.strip())
    if not found or ":" not in url or re.match(r"file:|[A-Za-z]:|\.", url.strip()):  # a path on this machine
        return None
    is_web = found["scheme"] in ("http", "https")
    origin = f"{found['scheme']}://{found['host']}{found['port'] or ''}" if is_web else f"https://{found['host']}"
    return Remote(found["path"], f"{origin}/{found['path']}")


def origin(folder: Path) -> Remote | None:
    url = ask(folder, "config", "--get", "remote.origin.url")
    return parse_remote(url) if url else None


def commit(folder: Path) -> str | None:
    return ask(folder, "rev-parse", "--verify", "--quiet", "HEAD")
