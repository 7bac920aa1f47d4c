"""Prepares AsciiDoc. It does the work of Asciidoctor's preprocessor, which pandoc lacks, and reads the attributes.

It also rewrites what pandoc reads otherwise than Asciidoctor does, where words or a block would be lost.
"""

import re
from collections import deque
from dataclasses import dataclass, field

from bankbook.markup.conversion.prepared import GAP, ConversionError, NumberedLine, Prepared, scrubbed_lines
from bankbook.markup.markdown import without_comments
from bankbook.model import limits
from bankbook.text.patterns import lazy_pattern

_ATTRIBUTE = lazy_pattern(r":(?P<unset>!)?(?P<name>\w[\w -]*?)(?P<unset_after>!)?:(?:\s+(?P<value>.*))?")
_REFERENCE = lazy_pattern(r"(?<!\\)\{(\w[\w-]*)\}")
_CONDITIONAL = lazy_pattern(r"\s*(?P<kind>ifdef|ifndef|ifeval|endif)::(?P<names>[^\s\[]*)\[(?P<text>.*)\]")
_EQUALITY = lazy_pattern(r"""\s*(["']?)([^"'{}]*?)\1\s*([=!])=\s*(["']?)([^"'{}]*?)\4\s*""")
_INCLUDE = lazy_pattern(r"(?:^\s*|(?<=\|)\s*)include::[^\[]+\[.*\]")
_VERBATIM = lazy_pattern(r"-{4,}|\.{4,}|\+{4,}|(?P<backticks>```)[^`]*")
_COMMENT_STYLE = lazy_pattern(r"\[comment(?:[,#.%].*)?\]")
_HEADING = lazy_pattern(r"(?P<marks>={1,6}|#{1,6})\s+(?P<words>\S.*?)(?: (?P=marks))?")
# Asciidoctor takes any line below the title for authors. A sentence or a lone word there may be about the status.
_AUTHORS = lazy_pattern(r"\w[^:| ]* [^:|]*[^:|.!]")
_REVISION = lazy_pattern(r"(?P<number>v?\d[^,:]*)(?:,\s*(?P<date>[^:]+))?(?P<remark>:.*)?")
_LINK_MACRO = lazy_pattern(r"(?:xref:|link:|(?=https?://))([^\s\[]+)\[([^\]]*)\]|<<([^,>]+),?\s*([^>]*)>>")
_LONG_FENCE = 41  # unlike any line that the block is likely to hold
_UNDERLINES = "=-~^+"
# These steer Asciidoctor or a site generator, and say nothing about the document.
_SETTINGS = lazy_pattern(
    r"toc.*|sect(?:num|anchor|link|id).*|numbered|icon.*|.*dir|id(?:prefix|separator)|doctype|lang|encoding|"
    r"source-.*|(?:highlightjs|rouge|pygments|coderay|pdf|jbake|kroki|plantuml|env|url|uri)-.*|experimental|stem|"
    r".*-(?:caption|label|url|uri)|xrefstyle|link(?:attrs|css)|stylesheet|no(?:footer|header|title)|showtitle|data-uri|"
    r"hardbreaks.*|docinfo.*|leveloffset|(?:outfile|relfile).*|hide-uri-scheme|reproducible|navtitle|attribute-.*|"
    r"allow-uri-read|compat-mode|title-page|page-(?:aliases|layout|partial|role|toclevels|pagination)"
)
_FIELD_NAMES = {"revdate": "last updated", "revnumber": "version", "doctitle": "title"}

_DELIMITER = lazy_pattern(r"--|([-.+=*_])\1{3,}|[|,:!]={3,}")
_ADMONITION_STYLE = lazy_pattern(r"\[(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]")
_DIAGRAM_STYLE = lazy_pattern(r"\[(mermaid|plantuml|graphviz|ditaa)(?:,.*)?\]")
_BELONGS_TO_A_BLOCK = lazy_pattern(r"\[.*\]|\.[^.\s].*")  # its attributes, or its title
_CODE_OR_PASSTHROUGH = lazy_pattern(
    r"""(?<![\w`"'])`(?P<code>[^`*_\s][^`]*)`(?![\w`"'])|\+\+\+(?P<html>.+?)\+\+\+|pass:[a-z,]*\[(?P<passed>[^\]]*)\]"""
    r"|\bC\+\+(?!\+)"
)
# pandoc takes `* [words]` for an empty item with attributes.
_BRACKET_AFTER_A_MARKER = lazy_pattern(r"^(\s*(?:[-*.]+|\d+\.) +)(?=\[[^\[\]]{2,}\]$)")
_LIST_ITEM = lazy_pattern(r"(?:[-*.]|1\.) ")
_MEDIA = lazy_pattern(r"^(?:video|audio)::([^\[]+)\[.*\]$")
_STYLING_TAG = lazy_pattern(r"</?(?:u|b|i|em|strong|span|br|sup|sub)\b[^<>]*>")


def prepare_asciidoc(text: str) -> Prepared:
    """The document without private text, comments, includes, conditionals and attribute entries."""
    prepared = Prepared()
    reader = _Reader(prepared, deque(scrubbed_lines(text, prepared)))
    while reader.waiting:
        reader.read(reader.waiting.popleft())
    while reader.open_blocks and not reader.fence:  # Asciidoctor closes them at the end, too
        reader.add_mended(reader.open_blocks[-1])
    prepared.data = "\n".join([*reader.kept, ""]).encode()
    prepared.image_folder = reader.attributes.get("imagesdir") or ""
    return prepared


@dataclass
class _Reader:
    prepared: Prepared
    waiting: deque[NumberedLine]
    kept: list[str] = field(default_factory=list)
    attributes: dict[str, str | None] = field(default_factory=dict)  # None for one that the document unsets
    fence: str = ""  # the line that will end the open block of code
    written_fence: str = ""  # what pandoc is given for it
    open_blocks: list[str] = field(default_factory=list)  # their delimiters
    has_title: bool = False
    is_in_header: bool = False  # in the lines just below the title
    has_sections: bool = False
    size: int = 0

    def read(self, line: NumberedLine) -> None:
        """Takes one line, and any below it that belong to it."""
        text = line.text
        if conditional := _CONDITIONAL.fullmatch(text):
            self._read_conditional(line, conditional)
        elif not self.fence and self._skips_comment(text):
            return
        elif include := _INCLUDE.search(text):
            self.prepared.leave_out_include(line.number, is_in_header=not (self.has_sections or self.fence))
            self._leave_gap(text[: include.start()])
        elif self.fence:
            self.kept.append(self.written_fence if text == self.fence else text)
            self.fence = "" if text == self.fence else self.fence
        elif entry := _ATTRIBUTE.fullmatch(text):
            self._read_attribute(entry)
        elif not (self.is_in_header and self._takes_byline(text)):
            self._read_content(self._with_values(text))

    def _leave_gap(self, before: str = "") -> None:
        if self.fence or before:
            self.kept.append(before + GAP)
        elif self.has_sections:
            self.kept += ["", GAP, ""]

    def _take_until(self, end: str) -> None:
        while self.waiting and self.waiting.popleft().text != end:
            pass

    def _skips_comment(self, text: str) -> bool:
        if len(text) >= 4 and not text.strip("/"):
            self._take_until(text)
        elif _COMMENT_STYLE.fullmatch(text):
            while self.waiting and re.match(r"$|\[.*\]$|\.[^.\s]", self.waiting[0].text):  # its title and attributes
                self.waiting.popleft()
            first = self.waiting.popleft().text if self.waiting else ""
            self._take_until(first if _DELIMITER.fullmatch(first) else "")
            self.kept.append("")
        else:
            return text.startswith("//")
        return True

    def _read_conditional(self, line: NumberedLine, conditional: re.Match[str]) -> None:
        if conditional["kind"] == "endif":
            return
        is_one_line = conditional["kind"] != "ifeval" and conditional["text"]
        holds = self._holds(conditional)
        if holds:
            self.waiting.extendleft([line._replace(text=conditional["text"])] if is_one_line else [])
            return
        hidden = [conditional["text"]] if is_one_line else self._take_conditional_block()
        if holds is None:
            self._leave_out(line, hidden)

    def _leave_out(self, line: NumberedLine, hidden: list[str]) -> None:
        """Most conditionals only choose settings, such as icons for GitHub. Those are not worth a finding."""
        entries = [entry for entry in map(_ATTRIBUTE.fullmatch, hidden) if entry]
        settings = {entry[0] for entry in entries if _SETTINGS.fullmatch(entry["name"].lower())}
        for entry in entries:
            if entry["name"] == "imagesdir":
                self.attributes.setdefault("imagesdir", entry["value"])
        words = [text for text in hidden if text and text not in settings and not text.startswith(("//", "toc::"))]
        if words:
            self.prepared.leave_out_conditional(line.number, "\n".join(words))

    def _take_conditional_block(self) -> list[str]:
        depth, taken = 1, []
        while self.waiting and depth:
            text = self.waiting.popleft().text
            inner = _CONDITIONAL.fullmatch(text)
            if not inner:
                taken.append(text)
            elif inner["kind"] == "endif":
                depth -= 1
            elif inner["kind"] == "ifeval" or not inner["text"]:
                depth += 1
            else:
                taken.append(inner["text"])
        return taken

    def _holds(self, conditional: re.Match[str]) -> bool | None:
        """None if it depends on an attribute that the document leaves to whoever builds it."""
        if conditional["kind"] == "ifeval":
            sides = _EQUALITY.fullmatch(self._with_values(conditional["text"])[:200])
            return (sides[2] == sides[5]) == (sides[3] == "=") if sides else None
        names = re.split("[,+]", conditional["names"].lower())
        known = [self.attributes[name] is not None for name in names if name in self.attributes]
        deciding = "+" not in conditional["names"]  # one that is set decides `a,b`; one that is unset decides `a+b`
        if deciding not in known and len(known) < len(names):
            return None
        is_defined = deciding if deciding in known else not deciding
        return is_defined == (conditional["kind"] == "ifdef")

    def _read_attribute(self, entry: re.Match[str]) -> None:
        name, value = entry["name"].lower(), entry["value"] or ""
        while value.endswith(" \\") and self.waiting:
            value = value.removesuffix("\\") + self.waiting.popleft().text.strip()
        value = self._with_values(value)
        self.attributes[name] = None if entry["unset"] or entry["unset_after"] else value
        key = _FIELD_NAMES.get(name, name.removeprefix("page-"))
        if self.attributes[name] is None:
            self.prepared.fields.pop(key, None)
        elif not _SETTINGS.fullmatch(name):
            self._add_field(key, _LINK_MACRO.sub(_as_link, value))

    def _add_field(self, name: str, value: str) -> None:
        if value and value not in self.prepared.fields.get(name, ()):
            self.prepared.fields.setdefault(name, []).append(value)

    def _with_values(self, text: str) -> str:
        def value_of(reference: re.Match[str]) -> str:
            value = self.attributes.get(reference[1].lower())
            self.size += len(value or "")
            if self.size > limits.FILE_BYTES:
                raise ConversionError("its attributes expand past the limit on a file's size; shorten them")
            return reference[0] if value is None else value

        return _REFERENCE.sub(value_of, text)

    def _takes_byline(self, text: str) -> bool:
        """Reads the lines of authors and of the revision. Any other line below the title starts the body."""
        revision = _REVISION.fullmatch(text)
        if revision:
            self._add_field("version", revision["number"] + (revision["remark"] or ""))
            self.attributes["revdate"] = revision["date"]
            self._add_field("last updated", revision["date"] or "")
        elif "author" not in self.prepared.fields and _AUTHORS.fullmatch(text) and not self._underlined_level(text):
            self._add_field("author", text)
            self.attributes.setdefault("author", text.partition("<")[0].strip())
        else:
            self.is_in_header = False
        return self.is_in_header

    def _underlined_level(self, text: str) -> int:
        """The level of a heading in the older style, which has a line below it. 0 for any other text."""
        below = self.waiting[0].text if self.waiting else ""
        is_line = len(below) > 1 and below[0] in _UNDERLINES and not below.strip(below[0])
        is_apart = not self.kept or not self.kept[-1] or self.kept[-1].startswith("[")
        is_heading = is_line and is_apart and text[:1].isalnum() and abs(len(text) - len(below)) < 2
        return _UNDERLINES.index(below[0]) + 1 if is_heading else 0

    def _read_content(self, text: str) -> None:
        if level := self._underlined_level(text):
            self.waiting.popleft()
            self._read_heading(level, text)
        elif heading := _HEADING.fullmatch(text):
            self._read_heading(len(heading["marks"]), _mended_words(heading["words"]))
        elif fence := _VERBATIM.fullmatch(text):
            self.fence = fence["backticks"] or text
            # pandoc gives a language only to a block between hyphens.
            is_source = text[0] == "." and self.kept and self.kept[-1].startswith("[source")
            self.written_fence = "-" * _LONG_FENCE if is_source else self.fence
            self._add_opening(self.written_fence if is_source else text)
        elif text != "toc::[]":
            self.add_mended(text)

    def _read_heading(self, level: int, words: str) -> None:
        if level == 1 and not (self.has_title or self.has_sections):
            # pandoc takes a title only from the first line.
            self.kept = [f"= {words}", "", *(text for text in self.kept if not text.startswith("[")), ""]
            self.has_title = self.is_in_header = True
            self.attributes["doctitle"] = words
        else:
            is_joined = self.kept and self.kept[-1] and not self.kept[-1].startswith("[")
            self.kept += [*([""] if is_joined else []), f"{'=' * max(level, 2)} {words}", ""]
            self.has_sections = True

    def add_mended(self, line: str) -> None:
        """Adds a line that is not in a block of code."""
        above = self.kept[-1] if self.kept else ""
        if self.open_blocks[-1:] == [line]:
            while not self.kept[-1]:  # pandoc doesn't find the end of a block below an empty line
                self.kept.pop()
            self.kept.append(self.open_blocks.pop())
        elif _DELIMITER.fullmatch(line):
            self._add_opening(line)
            self.open_blocks.append(line)
        elif diagram := _DIAGRAM_STYLE.fullmatch(line):
            self.kept.append(f"[source,{diagram[1]}]")
        elif (style := _ADMONITION_STYLE.fullmatch(above)) and line and not _BELONGS_TO_A_BLOCK.fullmatch(line):
            self.kept[-1] = f"{style[1]}: {_mended_words(line)}"
        else:
            if above.endswith(":") and _LIST_ITEM.match(line):  # or the list would run on in the paragraph
                self.kept.append("")
            self.kept.append(_mended_words(_MEDIA.sub(r"\1", _BRACKET_AFTER_A_MARKER.sub(r"\1{empty}", line))))

    def _add_opening(self, delimiter: str) -> None:
        """Adds the line that opens a block. It ends a paragraph by itself, but pandoc needs an empty line for that."""
        at = len(self.kept)
        while at and _BELONGS_TO_A_BLOCK.fullmatch(self.kept[at - 1]):
            at -= 1
        if at and self.kept[at - 1] not in ("", "+") and not _DELIMITER.fullmatch(self.kept[at - 1]):
            self.kept.insert(at, "")
        self.kept.append(delimiter)


def _as_link(macro: re.Match[str]) -> str:
    target = macro[1] or macro[3]
    return f"[{macro[2] or macro[4] or target}]({target})"


def _mended_words(text: str) -> str:
    """The text with its code kept from typographic changes, and without the comments in its passthroughs."""
    return _CODE_OR_PASSTHROUGH.sub(_mended_span, text)


def _mended_span(found: re.Match[str]) -> str:
    code = found["code"]
    if code:
        if "<<" in code or "xref:" in code:
            return found[0]
        joined = code.replace(" ", "\N{NO-BREAK SPACE}")  # or pandoc makes separate code of each word
        return f"`{joined}`" if "+" in code else f"`+{joined}+`"
    if found[0] == "C++":  # two of them would make a passthrough
        return "{cpp}"
    words = _STYLING_TAG.sub("", without_comments(found["html"] or found["passed"]))
    return f"++{words}++" if words else ""
