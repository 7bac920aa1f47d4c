"""Where each coding agent looks for rules that are kept to some paths, and the front matter that it needs."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Client(NamedTuple):
    """One agent's folder of rules."""

    folder: str
    suffix: str
    front_matter: Callable[[Sequence[str]], list[str]]  # for some patterns; with none, the file is always loaded


def _for_claude(patterns: Sequence[str]) -> list[str]:
    return ["---", "paths:", *(f"  - {_quoted(one)}" for one in patterns), "---"] if patterns else []


def _for_copilot(patterns: Sequence[str]) -> list[str]:
    return ["---", f"applyTo: {_quoted(','.join(patterns) or '**')}", "---"]


def _for_cursor(patterns: Sequence[str]) -> list[str]:
    """Cursor writes its globs bare and without spaces, and may take quotes for part of one. A ? matches a space too."""
    globs = ",".join(patterns).translate(dict.fromkeys(map(ord, " \"'"), "?"))
    return [
        "---",
        "description: The organisation's decisions and policies that bind this repo",
        f"globs: {globs}".rstrip(),
        f"alwaysApply: {'false' if patterns else 'true'}",
        "---",
    ]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


CLIENTS = {
    "claude": Client(".claude/rules", ".md", _for_claude),
    "copilot": Client(".github/instructions", ".instructions.md", _for_copilot),
    "cursor": Client(".cursor/rules", ".mdc", _for_cursor),
}
