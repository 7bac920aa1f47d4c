"""Writes pandoc's tree as the Markdown that a person would have written, which is what the ADR reader knows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bankbook.markup.conversion.inlines import Element, InlineWriter, code_span, escaped, longest_run_of_ticks, words_of
from bankbook.markup.conversion.references import Place, label_key
from bankbook.markup.conversion.rst import UNSHOWN
from bankbook.markup.outline import heading_anchors
from bankbook.text.list_markers import ListMarker
from bankbook.text.patterns import lazy_pattern

_STARTS_A_BLOCK = lazy_pattern(
    r"^(?:(?P<number>\d{1,9})(?=[.)](?:\s|$))|(?=[#>|]|[-+](?:\s|$)|[-=:| ]+$))", re.MULTILINE
)
_BOXES = {"☐ ": "[ ] ", "☒ ": "[x] "}
# Each kind of admonition, with the alert that it is shown as and any words that it adds.
_ALERTS = {
    "note": ("NOTE", ""),
    "tip": ("TIP", ""),
    "important": ("IMPORTANT", ""),
    "warning": ("WARNING", ""),
    "caution": ("CAUTION", ""),
    "hint": ("TIP", ""),
    "attention": ("IMPORTANT", ""),
    "danger": ("CAUTION", ""),
    "error": ("CAUTION", ""),
    "admonition": ("NOTE", ""),
    "seealso": ("NOTE", "See also:"),
    "deprecated": ("WARNING", "Deprecated since version"),
    "versionadded": ("NOTE", "Added in version"),
    "versionchanged": ("NOTE", "Changed in version"),
}
_NUMBERINGS = {"Decimal": "1", "LowerAlpha": "a", "UpperAlpha": "A", "LowerRoman": "i", "UpperRoman": "I"}
_DELIMITERS = {"Period": "{}.", "OneParen": "{})", "TwoParens": "({})"}
_SPHINX_FIELDS = {"orphan", "nosearch", "no-search", "nocomments", "tocdepth"}
# What Word's styles mark at the top of a document, with the label that each is given.
_OPENING = {"subtitle": "", "author": "Author: ", "date": "Date: ", "abstract": ""}


class _Heading(NamedTuple):
    words: str
    markdown: str
    is_title: bool


@dataclass
class BlockWriter:
    """Writes one document, and keeps its headings and labels for cross-references."""

    inlines: InlineWriter = field(default_factory=InlineWriter)
    headings: list[_Heading] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)  # each with the place of its heading in the list
    shift: int = 0  # how far headings move down, below a title

    def document(self, tree: dict[str, Any]) -> str:
        """The whole tree as Markdown, with its title as the first heading."""
        parts = list(self._opening(tree["meta"]))
        parts.append(self.write(tree["blocks"]))
        # A note may hold another, which then joins the list.
        parts += (_hung(f"[^{at}]: ", self.write(note), 4) for at, note in enumerate(self.inlines.notes, 1))
        return "\n\n".join(filter(None, parts)) + "\n"

    def places(self) -> dict[str, Place]:
        """Where each label and each heading's words lead. The title is no part of a page's body, and has no anchor."""
        anchors = heading_anchors(one.words for one in self.headings if not one.is_title)
        places = [Place("" if one.is_title else next(anchors), one.markdown) for one in self.headings]
        by_words = {label_key(one.words): place for one, place in reversed([*zip(self.headings, places, strict=True)])}
        by_label = {label: places[at] if at >= 0 else Place("", "") for label, at in self.labels.items()}
        return {key: place for key, place in (by_words | by_label).items() if key}

    def write(self, blocks: list[Element]) -> str:
        """Some blocks as Markdown."""
        written = ""
        for before, block in zip([None, *blocks], blocks, strict=False):
            text = self._block(block["t"], block.get("c"))
            self._note_labels()
            is_tight = before and before["t"] in ("Plain", "BulletList") and block["t"] == "BulletList"
            if text and before and before["t"] == block["t"] == "OrderedList":
                (start, *style), items = before["c"]
                is_tight = block["c"][0] == [start + len(items), *style]
                if not is_tight:
                    text = f"<!-- -->\n\n{text}"  # or the two would be counted as one
            if text:
                written += ("\n" if is_tight else "\n\n") + text
        return written.lstrip("\n")

    def _opening(self, meta: dict[str, Element]) -> Iterator[str]:
        if "title" in meta:
            yield self._heading(1, "", _inlines_in(meta["title"]))
            self.shift = 1
        for key, label in _OPENING.items():
            if key in meta:
                yield label + self._paragraph(_inlines_in(meta[key]))

    def _note_labels(self, *labels: str) -> None:
        for label in filter(None, (*labels, *self.inlines.labels)):
            self.labels.setdefault(label_key(label), len(self.headings) - 1)
        self.inlines.labels.clear()

    def _block(self, kind: str, content: Any) -> str:
        match kind:
            case "Para" | "Plain":
                return self._paragraph(content)
            case "LineBlock":
                return "  \n".join(map(self._paragraph, content))
            case "Header":
                return self._heading(content[0] + self.shift, content[1][0], content[2])
            case "CodeBlock":
                self._note_labels(content[0][0])
                caption = self._paragraph([{"t": "Str", "c": dict(content[0][2]).get("caption", "")}])
                return f"{caption}\n\n{_fenced(content[1], content[0][1])}".lstrip()
            case "RawBlock":
                return str(content[1]).strip() if content[0] == "html" else ""
            case "BlockQuote":
                return _quoted(self.write(content))
            case "BulletList":
                return _listed([("- ", self._item(item)) for item in content])
            case "OrderedList":
                return _listed([(f"{marker} ", self._item(item)) for marker, item in _with_markers(*content)])
            case "DefinitionList":
                terms = (one for one in content if words_of(one[0]) not in _SPHINX_FIELDS)
                return _listed([("- ", self._definition(*one)) for one in terms])
            case "Table":
                self._note_labels(content[0][0])
                return "\n\n".join(filter(None, (self._caption(content[1][1]), self._table(*content[2:]))))
            case "Figure":
                self._note_labels(content[0][0])
                return "\n\n".join(filter(None, (self.write(content[2]), self._caption(content[1][1]))))
            case "Div":
                return self._division(content[0][0], content[0][1], content[1])
            case _:
                return "* * *"

    def _paragraph(self, elements: list[Element]) -> str:
        text = re.sub(r"\n\s+", "\n", self.inlines.write(elements).strip())
        return _STARTS_A_BLOCK.sub(lambda start: f"{start['number'] or ''}\\", text)

    def _heading(self, level: int, label: str, elements: list[Element]) -> str:
        text = self.inlines.on_one_line(elements)
        if not text:
            return ""
        words = " ".join(words_of(elements).split())
        self.headings.append(_Heading(words, escaped(words), level == 1 and not self.headings))
        self._note_labels(label)
        return f"{'#' * min(level, 6)} {text}"

    def _item(self, blocks: list[Element]) -> str:
        if blocks and blocks[0]["t"] == "Para":
            blocks = [blocks[0] | {"t": "Plain"}, *blocks[1:]]
        text = self.write(blocks)
        return _BOXES[text[:2]] + text[2:] if text[:2] in _BOXES else text

    def _definition(self, term: list[Element], definitions: list[list[Element]]) -> str:
        """A field or a term as a labelled line."""
        blocks = [block for definition in definitions for block in definition]
        words = [inner for one in term for inner in (one["c"] if one["t"] == "Strong" else [one])]
        colon = [] if words_of(term).endswith((":", "?", ".")) else [{"t": "Str", "c": ":"}]
        label: list[Element] = [{"t": "Strong", "c": [*words, *colon]}]
        if blocks and blocks[0]["t"] in ("Para", "Plain"):
            label += [{"t": "Space"}, *blocks.pop(0)["c"]]
        return self.write([{"t": "Plain", "c": label}, *blocks])

    def _caption(self, blocks: list[Element], stress: str = "Emph") -> str:
        return self._paragraph([{"t": stress, "c": _inlines_in({"t": "MetaBlocks", "c": blocks})}])

    def _division(self, label: str, classes: list[str], blocks: list[Element]) -> str:
        self._note_labels(label)
        kind = classes[0] if classes else ""
        if kind in (*UNSHOWN, "only", "ifconfig"):  # in a cell of a drawn table, where only pandoc finds them
            return ""
        if kind == "title":
            return self._caption(blocks, "Strong")
        if kind not in _ALERTS:
            return _quoted(self.write(blocks)) if kind in ("sidebar", "topic") else self.write(blocks)
        alert, lead = _ALERTS[kind]
        if blocks and blocks[0]["t"] == "Div" and words_of(blocks[0]).lower() == kind:
            blocks = blocks[1:]
        return _quoted(f"[!{alert}]\n" + f"{lead} {self.write(blocks)}".lstrip())

    def _table(self, columns: list[Any], head: Any, bodies: list[Any], foot: Any) -> str:
        written = [*head[1], *(row for body in bodies for row in (*body[2], *body[3])), *foot[1]]
        rows = self._rows(written, len(columns))
        if not rows:
            return ""
        if len(written) == len(columns) == 1:  # a box around some text
            return _quoted(self.write(written[0][1][0][4]))
        # In a table of keys and their values, the first pair is no heading.
        if not head[1] and len(columns) == 2 and len(rows) > 2:
            rows.insert(0, ["", ""])
        rows.insert(1, ["---"] * len(columns))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _rows(self, rows: list[Any], width: int) -> list[list[str]]:
        """Markdown has no merged cells. One that spans rows is repeated, so that each row still reads rightly."""
        grid: list[dict[int, str]] = [{} for _ in rows]
        for at, (_, cells) in enumerate(rows):
            for _, _, height, breadth, blocks in cells:
                column = next(free for free in range(len(grid[at]) + 1) if free not in grid[at])
                text = "<br>".join(self._cell_lines(blocks)).replace("|", "\\|")
                for row in grid[at : at + height]:
                    row.update({**dict.fromkeys(range(column, min(column + breadth, width)), ""), column: text})
        return [[row.get(column, "") for column in range(width)] for row in grid if any(row.values())]

    def _cell_lines(self, blocks: list[Element]) -> Iterator[str]:
        """A cell of a Markdown table holds one line, so its blocks are parted by line breaks."""
        for block in blocks:
            kind, content = block["t"], block.get("c", [])
            if kind in ("Para", "Plain", "Header"):
                text = self.inlines.write(content[2] if kind == "Header" else content).strip()
                yield text.replace("  \n", "<br>").replace("\n", " ")
            elif kind == "CodeBlock":
                yield from map(code_span, content[1].splitlines())
            elif kind == "BlockQuote":
                yield from self._cell_lines(content)
            elif kind == "BulletList":
                marker = "• " if len(content) > 1 else ""
                yield from (marker + "<br>".join(self._cell_lines(item)) for item in content)
            elif kind == "OrderedList":
                for written, item in _with_markers(*content):
                    yield f"{written} " + "<br>".join(self._cell_lines(item))
            else:
                yield from filter(None, self._block(kind, content).split("\n"))


def list_attributes(first: ListMarker) -> list[Any]:
    """How pandoc describes an ordered list that starts with this marker."""
    ordinal = first.style.strip("().")
    numbering = next(name for name, one in _NUMBERINGS.items() if one == ordinal)
    delimiter = next(name for name, form in _DELIMITERS.items() if form.format(ordinal) == first.style)
    return [first.number, {"t": numbering}, {"t": delimiter}]


def _with_markers(attributes: list[Any], items: list[list[Element]]) -> Iterator[tuple[ListMarker, list[Element]]]:
    start, numbering, delimiter = attributes
    style = _DELIMITERS.get(delimiter["t"], "{}.").format(_NUMBERINGS.get(numbering["t"], "1"))
    return ((ListMarker(style, number), item) for number, item in enumerate(items, start))


def _inlines_in(value: Element) -> list[Element]:
    """The inline elements of a value in the metadata, or of a caption."""
    if value["t"] == "MetaString":
        return [{"t": "Str", "c": value["c"]}]
    if value["t"] in ("MetaList", "MetaBlocks"):
        return [inline for part in value["c"] for inline in (*_inlines_in(part), {"t": "Space"})]
    return list(value["c"]) if value["t"] in ("MetaInlines", "Para", "Plain") else [{"t": "Str", "c": words_of(value)}]


def _fenced(code: str, classes: list[str]) -> str:
    fence = "`" * max(3, longest_run_of_ticks(code) + 1)
    languages = (one for one in classes if one not in ("code", "numberLines") and re.fullmatch(r"[\w+#.-]+", one))
    return "\n".join([fence + next(languages, ""), code.rstrip("\n"), fence])


def _quoted(text: str) -> str:
    if not text:
        return ""
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def _hung(marker: str, text: str, indent: int) -> str:
    return marker + re.sub(r"\n(?=.)", "\n" + " " * indent, text)


def _listed(items: list[tuple[str, str]]) -> str:
    return "\n".join(_hung(marker, text, len(marker)) for marker, text in items)
