"""A Tree as the HTML that GitHub would make of it. It is not yet safe: see `sanitise`."""

import re
from dataclasses import replace
from html import escape
from urllib.parse import quote

from bankbook.markup.tree import BREAKS, Node, Tree
from bankbook.text.list_markers import DECIMAL, LIST_STYLE, ListMarker

# Each link and image carries its line in this attribute, so that a finding can point at it.
LINE = "data-line"
_RAW_LINK = re.compile(r"<(?:a|img)(?=[\s/])", re.IGNORECASE)
# The kinds of node that only put markup around their children.
_AROUND = {
    "Paragraph": ("<p>", "</p>\n"),
    "TightParagraph": ("", ""),
    "Emphasis": ("<em>", "</em>"),
    "Strong": ("<strong>", "</strong>"),
    "Strikethrough": ("<del>", "</del>"),
    "SoftBreak": ("\n", ""),
    "HardBreak": ("<br>\n", ""),
    "Rule": ("<hr>\n", ""),
}
_BOXES = {True: '<input type="checkbox" checked> ', False: '<input type="checkbox"> ', None: ""}


def to_html(tree: Tree) -> str:
    """Writes a whole tree, with its footnotes at the end."""
    writer = _Writer(tree)
    return writer.inside(tree.root) + writer.footnotes()


class _Writer:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.notes: dict[str, Node] = {}  # each footnote's definition, by its label
        self.cited: list[str] = []  # the labels, in the order of first use
        self.marks: dict[str, tuple[int, list[str]]] = {}  # each one's number, and the ids of the marks that cite it

    def inside(self, parent: Node) -> str:
        pieces = []
        for node in parent.children:
            if node.kind == "Text":
                pieces.append(escape(node.value, quote=False))
            elif node.kind in _AROUND:
                before, after = _AROUND[node.kind]
                pieces += before, self.inside(node), after
            else:
                pieces.append(self._element(node))
        return "".join(pieces)

    def _element(self, node: Node) -> str:
        match node.kind:
            case "Code":
                return f"<code>{escape(node.value, quote=False)}</code>"
            case "Item":
                return f"<li>{_BOXES[node.value]}{self.inside(node)}</li>\n"
            case "Link":
                return f"<a{self._address(node, 'href')}{_title(node)}>{self.inside(node)}</a>"
            case "Heading":
                tag = node.value["level"].lower()
                return f"<{tag}>{self.inside(node)}</{tag}>\n"
            case "List":
                tag = "ul" if node.value is None else "ol"
                return f"<{tag}{_numbering(node.value)}>\n{self.inside(node)}</{tag}>\n"
            case "CodeBlock":
                info = node.value["Fenced"].split() if isinstance(node.value, dict) else []
                language = f' class="language-{escape(info[0])}"' if info else ""
                return f"<pre><code{language}>{self.inside(node)}</code></pre>\n"
            case "BlockQuote":
                return self.quote(node)
            case "Table":
                return self.table(node)
            case "Image":
                return self.image(node)
            case "FootnoteReference":
                return self.footnote_mark(node)
            case "FootnoteDefinition":
                self.notes.setdefault(_label(node), node)
                return ""
            case _:
                return self.raw_html(node)

    def quote(self, node: Node) -> str:
        marker = self.tree.alert_in(node)
        if marker is None:
            return f"<blockquote>\n{self.inside(node)}</blockquote>\n"
        # What follows the marker on its line is the title.
        opening, *blocks = node.children
        first, *words = opening.children
        words.insert(0, replace(first, value=first.value[marker.end() :]))
        cut = next((place for place, one in enumerate(words) if one.kind in BREAKS), len(words))
        title = self.inside(replace(opening, children=words[:cut])) or marker[1].capitalize()
        rest = words[cut + 1 :]
        if rest:
            blocks.insert(0, replace(opening, children=rest))
        return (
            f'<div class="markdown-alert markdown-alert-{marker[1].lower()}">\n'
            f'<p class="markdown-alert-title">{title}</p>\n{self.inside(replace(node, children=blocks))}</div>\n'
        )

    def raw_html(self, node: Node) -> str:
        if not _RAW_LINK.search(node.value):
            return str(node.value)
        lines = enumerate(node.value.split("\n"), self.tree.line_of(node))
        return "\n".join(_RAW_LINK.sub(rf"\g<0> {LINE}={number}", f"{line}\n")[:-1] for number, line in lines)

    def table(self, node: Node) -> str:
        alignments = ["" if side == "None" else f' align="{side.lower()}"' for side in node.value]

        def row_of(row: Node, tag: str) -> str:
            cells = zip(row.children, alignments, strict=False)
            html = "".join(f"<{tag}{side}>{self.inside(one)}</{tag}>\n" for one, side in cells)
            return f"<tr>\n{html}</tr>\n"

        head, *rows = node.children
        body = "<tbody>\n{}</tbody>\n".format("".join(row_of(row, "td") for row in rows)) if rows else ""
        return f"<table>\n<thead>\n{row_of(head, 'th')}</thead>\n{body}</table>\n"

    def image(self, node: Node) -> str:
        words = (" " if one.kind in BREAKS else one.value for one in node.walk() if not one.children)
        alt = "".join(word for word in words if isinstance(word, str))
        return f'<img{self._address(node, "src")} alt="{escape(alt)}"{_title(node)}>'

    def _address(self, node: Node, attribute: str) -> str:
        scheme = "mailto:" if node.value.get("link_type") == "Email" else ""
        address = escape(scheme + quote(node.value["dest_url"], safe="!*(),%#@?=;:/+&$'"))
        return f' {LINE}={self.tree.line_of(node)} {attribute}="{address}"'

    def footnote_mark(self, node: Node) -> str:
        label = _label(node)
        if label not in self.marks:
            self.cited.append(label)
            self.marks[label] = len(self.cited), []
        number, marks = self.marks[label]
        marks.append(f"fnref-{label}-{len(marks) + 1}" if marks else f"fnref-{label}")
        return f'<sup class="footnote-ref"><a href="#fn-{label}" id="{marks[-1]}">{number}</a></sup>'

    def footnotes(self) -> str:
        """The footnotes that are cited, each with its ways back. One footnote may cite another."""
        texts: dict[str, str] = {}
        for label in self.cited:  # which grows meanwhile
            texts[label] = self.inside(self.notes[label]) if label in self.notes else ""
        items = []
        for label, text in texts.items():
            words = text.removesuffix("</p>\n")
            back = "".join(_way_back(mark, count) for count, mark in enumerate(self.marks[label][1], 1))
            items.append(f'<li id="fn-{label}">\n{words}{back}{text[len(words) :]}</li>\n')
        return '<section class="footnotes">\n<ol>\n{}</ol>\n</section>\n'.format("".join(items)) if items else ""


def _numbering(first: ListMarker | int | None) -> str:
    """The attributes of a list that starts with this marker or number."""
    style, number = first if isinstance(first, ListMarker) else (DECIMAL, first)
    start = "" if number in (None, 1) else f' start="{number}"'
    if not isinstance(first, ListMarker):
        return start
    return f'{start} type="{style.strip("().")}" {LIST_STYLE}="{style}"'


def _title(node: Node) -> str:
    return f' title="{escape(node.value["title"])}"' if node.value["title"] else ""


def _label(node: Node) -> str:
    return quote(node.value.lower(), safe="")


def _way_back(mark: str, count: int) -> str:
    which = f'<sup class="footnote-ref">{count}</sup>' if count > 1 else ""
    return f' <a href="#{mark}" class="footnote-backref">↩{which}</a>'
