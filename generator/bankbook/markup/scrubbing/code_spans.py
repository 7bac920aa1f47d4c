"""Tells whether a piece of Markdown is shown as code, where a tag or a link is only quoted."""

from collections.abc import Callable, Sequence

import lxml.html

from bankbook.markup.html_writer import to_html
from bankbook.markup.markdown import parse
from bankbook.text.patterns import lazy_pattern

# Markdown in, HTML out.
Renderer = Callable[[str], str]
# One word to any parser or highlighter.
_MARKER = "bankbookmark{}x"
_MARKED = lazy_pattern(_MARKER.format(r"(\d{1,9})"))


def as_a_record(markdown: str) -> str:
    """Renders Markdown as a Record's body. A hand-written page is rendered by the site engine instead."""
    return to_html(parse(markdown))


def code_around(markdown: str, spans: Sequence[tuple[int, int]], render: Renderer) -> list[str | None]:
    """For each span, the code that it is a part of: None if it is not in code, and empty if it is all of that code.

    Each span is swapped for a marker before rendering, so that it can't change the structure around it.
    """
    edges = [0, *(edge for span in spans for edge in span), len(markdown)]
    between = (_MARKED.sub("x", markdown[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
    marked = "".join(text + _MARKER.format(number) for number, text in enumerate(between))
    around: dict[int, str] = {}
    html = render(marked.removesuffix(_MARKER.format(len(spans))))
    for element in lxml.html.document_fromstring(f"<div>{html}</div>").iter("code"):
        code = element.text_content().strip()
        classes = [one.get("class", "") for one in (element, *element.iterancestors("pre"))]
        if "mermaid" not in " ".join(classes):  # a diagram is drawn, not quoted
            around |= dict.fromkeys(map(int, _MARKED.findall(code)), "" if _MARKED.fullmatch(code) else code)
    return [around.get(number) for number in range(len(spans))]
