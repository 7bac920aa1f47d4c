"""The one scrubber. All text passes it before anything is derived from that text. It needs no network."""

import re
from typing import NamedTuple

from bankbook.text.credentials import REDACTED, credentials_in
from bankbook.text.markdown import to_html

_PRIVATE = "private"
# Agents' harnesses wrap injected prompts and tool output in these.
_HARNESS = "claude-mem-context|system-reminder|system[_-]instruction|persisted-output"
_TAG = r"<(?P<closing>/?)(?P<name>{})(?:\s[^<>]{{0,500}})?/?>"
_RECORD_TAG = re.compile(_TAG.format(_PRIVATE), re.IGNORECASE)
_MEMORY_TAG = re.compile(_TAG.format(f"{_PRIVATE}|{_HARNESS}"), re.IGNORECASE)
_MARKER = "\ue000{}\ue001"
_MARKED = re.compile(_MARKER.format(r"(\d+)"))
# A diagram is drawn, not quoted.
_CODE = re.compile(r'<code(?! class="language-mermaid")[^<>]*>([^<]*)</code>')

_NAME = r"[^\s/\\:*?\"'`<>|,;()\[\]{}$%]+"
# A name may hold spaces where a separator shows where it ends.
_SPACED_NAME = rf"{_NAME}(?: {_NAME}){{1,2}}(?=\\)|{_NAME}(?: (?-i:[A-Z]){_NAME}){{1,2}}(?=/)|{_NAME}(?<!\.)"
_DRIVE = r"/mnt/[a-z]|/cygdrive/[a-z]|/[a-z]|/var|/export|/usr|/System/Volumes/Data|/Volumes/[\w -]{1,40}"
# Not after a word, as in /api/Users/7 or example.org/home/news, unless that word is a compiler's flag.
_PATH_START = r"file://|\\\\wsl[$.\w]*\\[\w.-]+|(?<![^\W_])(?<![~)}%-])(?<!\w[._])|(?<=\s-[IL])"
_HOME = re.compile(
    r"(?:(?<![a-z])[a-z]:[\\/]+(?:Users|Documents and Settings)[\\/]+"
    rf"|(?:{_PATH_START})(?:{_DRIVE})?(?-i:/(?:Users|home)/|\\home\\))(?:{_SPACED_NAME})"
    r"|(?<![^\W_])%2F(?-i:Users|home)%2F[\w.-]+"
    # Claude Code names a project's folder after its path, with dashes for separators.
    r"|(?<=[/\\])(?:[a-z]-)?-(?:Users|home)-[^\s/\\]+",
    re.IGNORECASE,
)
_HOME_HINT = re.compile(r"(?:[Uu]sers|USERS|home|Settings)[/\\%-]")


class Redaction(NamedTuple):
    line: int  # from 0, in the original text
    what: str


class Scrubbed(NamedTuple):
    text: str
    credentials: tuple[Redaction, ...] = ()
    unclosed_line: int | None = None
    removed_lines: tuple[tuple[int, int], ...] = ()  # after this line of the result, so many lines are gone

    def original_line(self, line: int) -> int:
        return line + sum(count for after, count in self.removed_lines if after < line)


def scrub(text: str, *, is_record: bool = False) -> Scrubbed:
    """In a Record, a tag quoted as code is a mention of the tag. In a Memory, nothing is given that doubt."""
    spans, unclosed = _private_spans(text, is_record) if "<" in text else ([], None)
    found = list(credentials_in(text))
    if not spans and not found:
        return Scrubbed(_without_user_names(text))
    edits = [(start, end, "", "") for start, end in spans]
    edits += [(start, end, REDACTED, what) for start, end, what in found]
    pieces, redactions, removed = [], [], []
    position = line = gone = 0
    for start, end, replacement, what in sorted(edits):
        if end <= position:
            continue
        start = max(start, position)
        line += text.count("\n", position, start)
        if what:
            redactions.append(Redaction(line, what))
        if lines := text.count("\n", start, end):
            removed.append((line - gone, lines))
            line, gone = line + lines, gone + lines
        pieces += [text[position:start], replacement]
        position = end
    result = _without_user_names("".join([*pieces, text[position:]]))
    unclosed_line = None if unclosed is None else text.count("\n", 0, unclosed)
    return Scrubbed(result, tuple(redactions), unclosed_line, tuple(removed))


def without_private_spans(text: str) -> str:
    """For a Memory's text that must be cut up before it is scrubbed."""
    edges = [0, *(edge for span in _private_spans(text, False)[0] for edge in span), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _without_user_names(text: str) -> str:
    return _HOME.sub("~", text) if _HOME_HINT.search(text) else text


def _private_spans(text: str, is_record: bool) -> tuple[list[tuple[int, int]], int | None]:
    """The spans to remove, and where an unclosed one starts: that one runs to the end."""
    tags = list((_RECORD_TAG if is_record else _MEMORY_TAG).finditer(text))
    quoted = _quoted_as_code(text, tags) if is_record and tags else set()
    spans: list[tuple[int, int]] = []
    start, depth, name = 0, 0, ""
    for number, tag in enumerate(tags):
        if number in quoted or (depth and tag["name"].lower() != name):
            continue
        if not tag["closing"]:
            start, name = (start, name) if depth else (tag.start(), tag["name"].lower())
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                spans.append((start, tag.end()))
        elif not is_record and tag["name"].lower() == _PRIVATE:
            spans = [(0, tag.end())]  # it was opened in an earlier field
    return ([*spans, (start, len(text))], start) if depth else (spans, None)


def _quoted_as_code(text: str, tags: list[re.Match[str]]) -> set[int]:
    """Asks the real parser, with each tag swapped for a marker so that the tags can't change the structure."""
    numbers = iter(range(len(tags)))
    marked = _RECORD_TAG.sub(lambda _: _MARKER.format(next(numbers)), text.replace("\ue000", " "))
    return {int(number) for code in _CODE.findall(to_html(marked)) for number in _MARKED.findall(code)}
