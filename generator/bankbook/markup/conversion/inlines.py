"""Writes the inline elements of pandoc's tree as Markdown.

pandoc's own writer would escape what the scrubber looks for, and fall back on HTML that the ADR reader can't read.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from bankbook.markup.conversion.references import MARK, CrossReference, TargetType, link
from bankbook.text.patterns import lazy_pattern

# An element of pandoc's JSON: its kind is under "t", and its content under "c".
Element = dict[str, Any]

# A private tag stays a tag, so that the scrubber finds one that only the conversion has put together.
_SPECIAL = lazy_pattern(r"[\\`*\[\]~]|<(?! ?/? ?private\b)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])", re.IGNORECASE)
_ADDRESS = lazy_pattern(r"[a-z][a-z0-9+.-]*://|mailto:|tel:|data:|//", re.IGNORECASE)
_MAILBOX = lazy_pattern(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_TITLED_TARGET = lazy_pattern(r"(?P<words>.*?)\s*<(?P<target>[^<>]+)>", re.DOTALL)
_SPACES = {"Space": " ", "SoftBreak": "\n", "LineBreak": "  \n"}
_MARKS = {"Emph": ("*", "em"), "Strong": ("**", "strong"), "Strikeout": ("~~", "del")}
_TAGS = {"Superscript": "sup", "Subscript": "sub"}
_ROLES = {
    "ref": TargetType.LABEL,
    "numref": TargetType.LABEL,
    "any": TargetType.LABEL,
    "doc": TargetType.PAGE,
    "download": TargetType.FILE,
}
_ROLES_OF_WORDS = {"term", "abbr", "dfn", "guilabel", "menuselection"}
_SERIES = {"pep": "https://peps.python.org/pep-{:0>4}/", "rfc": "https://www.rfc-editor.org/rfc/rfc{}"}
_STRUCK = {"line-through", "strike", "strikethrough", "del"}


def escaped(text: str) -> str:
    """Markdown that shows the text as it is, anywhere but at the start of a line."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def code_span(text: str) -> str:
    """The text as inline code."""
    if not text:
        return ""
    text = text.replace("\n", " ").replace("\N{NO-BREAK SPACE}", " ")
    ticks = "`" * (longest_run_of_ticks(text) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def longest_run_of_ticks(text: str) -> int:
    """A fence must be longer than this."""
    return max(map(len, re.findall("`+", text)), default=0)


def words_of(node: Any) -> str:
    """The text of some elements, without markup or footnotes."""
    if isinstance(node, list):
        return "".join(map(words_of, node))
    if not isinstance(node, dict) or node["t"] in ("Note", "Image"):
        return ""
    if node["t"] in ("Str", "Code"):
        return str(node["c"] if node["t"] == "Str" else node["c"][1])
    return " " if node["t"] in _SPACES else words_of(node.get("c"))


@dataclass
class InlineWriter:
    """Writes runs of inline elements, and collects what they leave for later."""

    references: list[CrossReference] = field(default_factory=list)
    notes: list[list[Element]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # met since the caller last emptied this

    def write(self, elements: list[Element]) -> str:
        """The elements as Markdown."""
        pieces = list(self._pieces(elements))
        written: list[str] = []
        for (kind, text), (_, after) in zip(pieces, [*pieces[1:], ("", "")], strict=False):
            before = written[-1][-1:] if written else ""
            written.append(_emphasised(kind, text, before, after[:1]) if kind in _MARKS else text)
        return "".join(written)

    def on_one_line(self, elements: list[Element]) -> str:
        """The elements as Markdown for a heading or a link."""
        return re.sub(r" *\n", " ", self.write(elements)).strip()

    def _pieces(self, elements: list[Element]) -> Iterator[tuple[str, str]]:
        for kind, group in groupby(elements, lambda element: element["t"]):
            if kind == "Str":
                yield kind, escaped("".join(element["c"] for element in group))
            elif kind in _MARKS:
                yield kind, self.write([inner for element in group for inner in element["c"]])
            else:
                yield from ((kind, self._element(kind, element.get("c"))) for element in group)

    def _element(self, kind: str, content: Any) -> str:
        match kind:
            case "Space" | "SoftBreak" | "LineBreak":
                return _SPACES[kind]
            case "Superscript" | "Subscript":
                return f"<{_TAGS[kind]}>{self.write(content)}</{_TAGS[kind]}>"
            case "Quoted":
                opening, closing = "‘’" if content[0]["t"] == "SingleQuote" else "“”"
                return opening + self.write(content[1]) + closing
            case "Code":
                return self._role(dict(content[0][2]).get("role", ""), content[1])
            case "Math":
                return code_span(content[1])
            case "RawInline":
                return str(content[1]) if content[0] == "html" else ""
            case "Link":
                return self._link(content[0][1], content[1], content[2][0])
            case "Image" if "icon" in content[0][1]:  # a glyph of a font, such as a tick, whose name says what it means
                return escaped(f"({PurePosixPath(content[2][0]).stem})")
            case "Image":
                return self._refer(TargetType.IMAGE, content[2][0], self.on_one_line(content[1]))
            case "Note":
                self.notes.append(content)
                return f"[^{len(self.notes)}]"
            case "Span":
                return self._span(content[0][0], content[0][1], content[1])
            case "Cite":
                return self.write(content[1])
            case _:  # underlined text, and small capitals
                return self.write(content)

    def _span(self, label: str, classes: list[str], elements: list[Element]) -> str:
        self.labels += [label] if label else []
        if "title-ref" in classes:  # single backticks, by which most authors mean code
            return code_span(words_of(elements))
        return self.write([{"t": "Strikeout", "c": elements}] if _STRUCK.intersection(classes) else elements)

    def _role(self, role: str, text: str) -> str:
        """Code, or one of Sphinx's roles, which pandoc gives as code."""
        titled = _TITLED_TARGET.fullmatch(text) if role else None
        words, target = (" ".join(part.split()) for part in (titled.groups() if titled else ("", text)))
        if role in _ROLES:
            return self._refer(_ROLES[role], target, escaped(words))
        if role in _SERIES and target.isdecimal():
            return link(escaped(words) or f"{role.upper()} {target}", _SERIES[role].format(target))
        if role in _ROLES_OF_WORDS:
            return escaped(words or target)
        return code_span(words or text)

    def _link(self, classes: list[str], elements: list[Element], target: str) -> str:
        # Words that are taken from a heading may hold a link of their own.
        words = self.on_one_line([part for one in elements for part in (one["c"][1] if one["t"] == "Link" else [one])])
        target = f"mailto:{target}" if _MAILBOX.fullmatch(target) else target
        if "cross-reference" in classes:  # AsciiDoc's, which pandoc takes for places in the same document
            target = target.removeprefix("#")
            words = "" if words_of(elements) == target else words
            is_page = re.search(r"\.(?:adoc|asciidoc)$|.#", target)
            return self._refer(TargetType.PAGE if is_page else TargetType.LABEL, target, words)
        if not (target and words) or _ADDRESS.match(target):  # a link whose words were private goes with them
            return link(words, target) if target and words else words
        return self._refer(TargetType.LABEL if target.startswith("#") else TargetType.FILE, target, words)

    def _refer(self, kind: TargetType, target: str, words: str) -> str:
        if kind is TargetType.IMAGE and _ADDRESS.match(target):
            return "!" + link(words, target)
        self.references.append(CrossReference(kind, target, words))
        return f"{MARK}{len(self.references) - 1}{MARK}"


def _emphasised(kind: str, text: str, before: str, after: str) -> str:
    """Markdown's marks need words on their inside, and can't always stand against a letter. HTML's tags can."""
    marks, tag = _MARKS[kind]
    words = text.strip()
    if not words:
        return text
    lead, _, tail = text.partition(words)
    is_stuck = (before.isalnum() and not lead and not words[0].isalnum()) or (
        after.isalnum() and not tail and not words[-1].isalnum()
    )
    return f"{lead}<{tag}>{words}</{tag}>{tail}" if is_stuck or before == "*" else f"{lead}{marks}{words}{marks}{tail}"
