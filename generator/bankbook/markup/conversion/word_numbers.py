"""Gives paragraphs the numbers that Word shows. pandoc alone drops a heading's, and makes 4.2 into 2."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from bankbook.markup.conversion.word_package import W, new_element, new_run, remove, text_of, value_at
from bankbook.markup.conversion.word_styles import Styles, first_value
from bankbook.text.list_markers import ListMarker, read_marker

_ORDINALS = {"decimal": "1", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def write_numbers(story: Element, numbering: Element, styles: Styles) -> None:
    """Makes each label a list's marker if it can be one, and otherwise types it at the start of the text."""
    outermost: dict[Element | None, int] = {}  # the least depth in each paragraph's unbroken run of numbered ones
    top_headings = [one for one in story.iter(f"{W}p") if styles.name_of(one) in ("title", "heading 1")]
    for paragraph, depth, label in list(_labels(story, numbering, styles)):
        if top_headings == [paragraph]:  # a title, whose 1 would be taken for the number of an ADR
            continue
        properties, marker, list_id = paragraph.findall(f"{W}pPr")[0], read_marker(label), "0"
        fills_a_cell = any(cell.findall(f"{W}p") == [paragraph] for cell in paragraph.iterancestors(f"{W}tc"))
        if not (fills_a_cell or styles.is_heading(paragraph)):
            outermost[paragraph] = min(depth, outermost.get(paragraph.getprevious(), depth))
            if marker or depth > outermost[paragraph]:
                list_id = _add_list(numbering, depth, marker)
        if (list_id == "0" or not marker) and (fills_a_cell or text_of(paragraph).strip()):
            properties.addnext(new_run(f"{label} "))
        place = new_element("numPr", new_element("ilvl", val=str(depth)), new_element("numId", val=list_id))
        properties[:] = [*properties.findall(f"{W}pStyle"), place]  # pandoc would take an indent for a quotation


def _add_list(numbering: Element, depth: int, marker: ListMarker | None) -> str:
    """Defines a list for one item, so that pandoc does no counting, and gives an id that is past any of Word's."""
    name, properties = str(10**9 + len(numbering)), {"numFmt": "bullet", "lvlText": "-"}
    if marker:
        form, ordinal = next(pair for pair in _ORDINALS.items() if pair[1] in marker.style)
        properties = {"numFmt": form, "lvlText": marker.style.replace(ordinal, "%1"), "start": str(marker.number)}
    level = new_element("lvl", *(new_element(key, val=one) for key, one in properties.items()), ilvl=str(depth))
    numbering.append(new_element("abstractNum", level, abstractNumId=name))
    numbering.append(new_element("num", new_element("abstractNumId", val=name), numId=name))
    return name


def _labels(story: Element, numbering: Element, styles: Styles) -> Iterator[tuple[Element, int, str]]:
    """Each numbered paragraph, with its depth and its label. Lists that share a definition share their counts."""
    lists = {one.get(f"{W}numId", ""): one for one in numbering.findall(f"{W}num")}
    definitions = {one.get(f"{W}abstractNumId"): one for one in numbering.findall(f"{W}abstractNum")}
    by_style = {value_at(one, "styleLink"): one for one in definitions.values()}
    counts: dict[Element, dict[int, int]] = {one: {} for one in definitions.values()}
    for paragraph in story.iterfind(f".//{W}p[{W}pPr]"):
        formats = [paragraph, *styles.with_bases(value_at(paragraph, "pPr", "pStyle"))]
        own = lists.get(first_value(formats, "pPr", "numPr", "numId") or "")
        definition = definitions.get(value_at(own, "abstractNumId"))
        if own is None or definition is None or (styles.hides(paragraph[0]) and not text_of(paragraph).strip()):
            continue
        definition = by_style.get(value_at(definition, "numStyleLink") or "", definition)
        levels = {_integer(one.get(f"{W}ilvl")): one for one in (*definition.iter(f"{W}lvl"), *own.iter(f"{W}lvl"))}
        depth, count = _integer(first_value(formats, "pPr", "numPr", "ilvl")), counts[definition]
        for restart in own.findall(f"{W}lvlOverride[@{W}ilvl='{depth}']/{W}startOverride"):
            count[depth] = _integer(restart.get(f"{W}val")) - 1
            remove(restart)  # it is for the first item alone
        label = _next_label(levels, depth, count)
        if value_at(levels.get(depth), "numFmt") != "bullet" and label:
            yield paragraph, depth, label


def _next_label(levels: dict[int, Element], depth: int, count: dict[int, int]) -> str:
    """Counts one more paragraph at a depth, and fills in its level's pattern, such as "Article %1.%2"."""
    label = value_at(levels.get(depth), "lvlText") or ""
    for at, level in levels.items():
        if at == depth and at in count:
            count[at] += 1
        elif at <= depth:
            count.setdefault(at, _integer(value_at(level, "start")))
        elif depth < _integer(value_at(level, "lvlRestart") or str(at)):
            count.pop(at, None)
        form = value_at(level, "numFmt") or ""
        ordinal = _ORDINALS.get(form, "1") if value_at(levels.get(depth), "isLgl") is None else "1"
        written = str(ListMarker(ordinal, count.get(at, 0))).zfill(2 if form == "decimalZero" else 1)
        label = label.replace(f"%{at + 1}", "" if form == "none" else written)
    return label.strip()


def _integer(written: str | None) -> int:
    return int(written[:9]) if written and written.isdecimal() else 0
