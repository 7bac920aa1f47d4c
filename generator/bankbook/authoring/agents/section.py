"""Bankbook's section in AGENTS.md, and the line by which CLAUDE.md imports that file."""

import os
import re
from pathlib import Path

from bankbook.model.finding import BankbookError
from bankbook.sources.reading import decode_file
from bankbook.system.files import read_bytes, shown
from bankbook.text.inline_markdown import as_code, as_link
from bankbook.text.rule_marks import BEGIN, END, WRITTEN_BY

AGENTS_FILE, CLAUDE_FILE = "AGENTS.md", "CLAUDE.md"
# Within the section, what follows this line is written only by `connect --rules`.
RULES_MARK = f"<!-- bankbook:rules: {WRITTEN_BY}, not these lines -->"
_FENCED = re.compile(r"(?ms)^\ufeff? {0,3}(`{3,}|~{3,})[^`\n]*\n.*?^ {0,3}\1")
_CODE_OR_COMMENT = re.compile(rf"{_FENCED.pattern}|<!--.*?-->|`[^`\n]*`")


def pointer(site_url: str | None, repo: str | None) -> list[str]:
    """The lines that tell an agent how to use the Records."""
    portal = f", and at {as_link(site_url)}" if site_url else ""
    with_repo = f" with the repo {as_code(repo)}" if repo else ""
    return [
        "## Decisions and policies",
        "",
        f"The organisation's Records are on the MCP server `bankbook`{portal}.",
        "",
        f"- Before designing or changing anything, call `applies`{with_repo}. Give it your `task`, the `paths`, and "
        "5 to 8 `topics`: words that a policy about this work would use, for the risks and duties that it touches.",
        "- Only a Record whose standing is `in_force` binds. Memories never bind.",
        "- An Exception relieves only its own Facets.",
        "- Use `search`, then `fetch`, for the reasons behind a rule, and cite the Record's id.",
        "- Finding nothing is not permission. If the work would break a Record, say so first.",
        *([f"- Without the server, read {as_link(f'{site_url}digest/digest.txt')}."] if site_url else []),
    ]


def section(lines: list[str]) -> str:
    """Some lines between our two markers."""
    return "\n".join([BEGIN, *lines, END])


class InstructionFile:
    """A file of the user's, to which we add some lines. Every other byte stays as it is."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._data = read_bytes(path) if path.exists() else b""
        self._decoded = decode_file(path, self._data)
        # Where the encoding is a guess, only ASCII is added, and every other byte passes through unread.
        self._codec = self._decoded.codec or "ascii"
        self._text = self._data.decode(self._codec, "surrogateescape")
        self._newline = "\r\n" if "\r" in self._text else "\n"

    @property
    def own_size(self) -> int:
        """The size in bytes of all but our section."""
        start, end = self._section_span()
        return len((self._text[:start] + self._text[end:]).encode("utf-8", "surrogateescape"))

    @property
    def rules(self) -> list[str]:
        """The lines that `connect --rules` wrote in our section, after a blank one."""
        start, end = self._section_span()
        lines = re.split(r"\r?\n", self._text[start:end])
        return ["", *lines[lines.index(RULES_MARK) : -1]] if RULES_MARK in lines else []

    def with_section(self, text: str) -> bytes:
        """The file's bytes with our section added or replaced. All else, ltm's section included, stays."""
        start, end = self._section_span()
        if start == end:
            return self.with_last_lines(text)
        return self._encoded(self._text[:start], text, self._text[end:])

    def with_last_lines(self, text: str) -> bytes:
        """The file's bytes with some lines added at its end, after a blank one."""
        old, newline = self._text, self._newline
        gap = ""
        if old and not old.endswith(newline * 2):
            gap = newline if old.endswith("\n") else newline * 2
        return self._encoded(old + gap, text, newline)

    def imports(self, other: Path) -> bool:
        """Whether Claude Code reads another file with this one. It passes over an @ in code or in a comment."""
        named = re.findall(r"(?<![^\s\ufeff])@((?:\\ |\S)+)", _CODE_OR_COMMENT.sub(" ", self._decoded.text))
        paths = (os.path.normpath(self.path.absolute().parent / name.replace("\\ ", " ")) for name in named)
        return self.path.resolve() == other.resolve() or os.path.normpath(other.absolute()) in paths

    def _section_span(self) -> tuple[int, int]:
        without_examples = _FENCED.sub(lambda code: "x" * len(code[0]), self._text)
        marks = list(re.finditer(rf"(?m)^\ufeff?[ \t]*({BEGIN}|{END})(?=[ \t]*\r?$)", without_examples))
        if marks and [mark[1] for mark in marks] != [BEGIN, END]:
            advice = f"leave one {BEGIN} and one {END}"
            raise BankbookError(f"{shown(self.path)}: Bankbook's markers don't make one pair; {advice}")
        return (marks[0].start(1), marks[1].end()) if marks else (0, 0)

    def _encoded(self, before: str, ours: str, after: str) -> bytes:
        if not self._decoded.codec and (b"\0" in self._data or not ours.isascii()):
            reason = f"it is left as it is, since its encoding is a guess ({self._decoded.encoding})"
            raise BankbookError(f"{shown(self.path)}: {reason}; save it as UTF-8 first")
        return (before + ours.replace("\n", self._newline) + after).encode(self._codec, "surrogateescape")


def claude_import(agents_file: Path, folder: Path) -> dict[Path, bytes]:
    """A folder's CLAUDE.md with an import of the agents' file, unless it has one already.

    Claude Code skips AGENTS.md when a CLAUDE.md exists, and its earlier versions always do.
    """
    beside, inner = (InstructionFile(folder / name) for name in (CLAUDE_FILE, f".claude/{CLAUDE_FILE}"))
    if beside.imports(agents_file) or inner.imports(agents_file):
        return {}
    return {beside.path: beside.with_last_lines(import_line(agents_file, folder))}


def import_line(agents_file: Path, folder: Path) -> str:
    """The line by which a CLAUDE.md in a folder imports a file."""
    return "@" + Path(os.path.relpath(agents_file, folder)).as_posix().replace(" ", "\\ ")


def leads_out(path: Path, folder: Path) -> bool:
    """Whether a symbolic link takes a path out of its folder. What it leads to may be shared with other repos."""
    return path.absolute().is_relative_to(folder.absolute()) and not path.resolve().is_relative_to(folder.resolve())
