"""Tells from a Word file's formatting which text its readers can't see."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from bankbook.markup.conversion.titles import OpeningLine
from bankbook.markup.conversion.word_package import W, text_of, value_at

OFF = ("0", "false", "off")
_WHITE, _BLACK = "FFFFFF", "000000"
_HIGHLIGHTS = {
    "black": _BLACK,
    "white": _WHITE,
    "red": "FF0000",
    "green": "00FF00",
    "blue": "0000FF",
    "yellow": "FFFF00",
    "cyan": "00FFFF",
    "magenta": "FF00FF",
    "darkRed": "800000",
    "darkGreen": "008000",
    "darkBlue": "000080",
    "darkYellow": "808000",
    "darkCyan": "008080",
    "darkMagenta": "800080",
    "darkGray": "808080",
    "lightGray": "C0C0C0",
}
_LEAST_CONTRAST = 40  # of 255, in red, green or blue
_TINY = ("1", "2", "3", "4")  # in half points


class Styles:
    """A document's styles, and the colour of its pages."""

    def __init__(self, root: Element | None, document: Element) -> None:
        listed = [] if root is None else root.findall(f"{W}style")
        self._by_id = {style.get(f"{W}styleId"): style for style in listed}
        usual = (style for style in listed if style.get(f"{W}default", "0") not in OFF)
        self._usual = [style.get(f"{W}styleId") for style in usual if style.get(f"{W}type") == "paragraph"]
        self._defaults = [] if root is None else root.findall(f"{W}docDefaults/{W}rPrDefault")
        self._page = next((one.get(f"{W}color") for one in document.findall(f"{W}background")), None)

    def name_of(self, paragraph: Element) -> str:
        """The name of its style, which is in English whatever Word's language."""
        return (value_at(self._by_id.get(value_at(paragraph, "pPr", "pStyle")), "name") or "").lower()

    def is_heading(self, paragraph: Element) -> bool:
        """Whether its style is a heading's, or is based on one."""
        names = (value_at(one, "name") or "" for one in self.with_bases(value_at(paragraph, "pPr", "pStyle")))
        return any(name.lower().startswith("heading ") for name in names)

    def hides(self, run: Element) -> bool:
        """Whether a run is formatted as hidden, by itself or by any style that applies to it."""
        own = value_at(run, "rPr", "vanish")
        if own is not None:
            return own not in OFF
        tables = (value_at(table, "tblPr", "tblStyle") for table in run.iterancestors(f"{W}tbl"))
        applying = [value_at(run, "rPr", "rStyle"), *self._paragraph_styles(run), *tables]
        by_default = any(value_at(one, "rPr", "vanish") not in (None, *OFF) for one in self._defaults)
        return by_default or any(map(self._style_hides, applying))

    def disguises(self, run: Element) -> bool:
        """Whether a run is too small to read, or has the colour of what is behind it: white, or blacked out."""
        formats = self._formats_of(run)
        own_shades = (_shade_of(one, "rPr") for one in formats)
        behind_run = _HIGHLIGHTS.get(first_value(formats, "rPr", "highlight") or "") or next(
            filter(None, own_shades), None
        )
        ink = _colour(first_value(formats, "rPr", "color"))
        if first_value(formats, "rPr", "sz") in _TINY:
            return True
        if not (ink or behind_run):  # Word makes such text white on a dark paragraph or cell
            return False
        paper = behind_run or next(filter(None, self._shades_around(run)), _WHITE)
        pairs = zip(bytes.fromhex(ink or _BLACK), bytes.fromhex(paper), strict=True)
        return all(abs(one - other) < _LEAST_CONTRAST for one, other in pairs)

    def as_opening_line(self, paragraph: Element) -> OpeningLine:
        """A paragraph's text, with the weight and the size that all of it has."""
        runs = [self._formats_of(run) for run in paragraph.iter(f"{W}r") if text_of(run).strip()]
        is_bold = all(first_value(formats, "rPr", "b") not in (None, *OFF) for formats in runs)
        sizes = (first_value(formats, "rPr", "sz") or "" for formats in runs)
        half_points = min((int(size) for size in sizes if size.isdecimal()), default=0)
        return OpeningLine(" ".join(text_of(paragraph).split()), is_bold, half_points / 2)

    def _formats_of(self, run: Element) -> list[Element]:
        """The elements whose properties apply to a run, the nearest first."""
        styles = [value_at(run, "rPr", "rStyle"), *self._paragraph_styles(run)]
        return [run, *(style for name in styles for style in self.with_bases(name)), *self._defaults]

    def _shades_around(self, run: Element) -> Iterator[str | None]:
        """The colours of the paragraph, the cells and the page that a run is on, the nearest first."""
        yield from (_shade_of(paragraph, "pPr") for paragraph in run.iterancestors(f"{W}p"))
        for name in self._paragraph_styles(run):
            yield from (_shade_of(style, "pPr") for style in self.with_bases(name))
        for cell in run.iterancestors(f"{W}tc"):
            table = next(cell.iterancestors(f"{W}tbl"), cell)
            yield from (_shade_of(cell, "tcPr"), _shade_of(table, "tblPr"))
            for style in self.with_bases(value_at(table, "tblPr", "tblStyle")):
                for edge in _edges_of(cell):
                    yield from (_shade_of(one, "tcPr") for one in style.findall(f"{W}tblStylePr[@{W}type='{edge}']"))
                yield _shade_of(style, "tcPr")
        yield _colour(self._page)

    def _paragraph_styles(self, run: Element) -> list[str | None]:
        named = value_at(next(run.iterancestors(f"{W}p"), None), "pPr", "pStyle")
        return [named] if named else list(self._usual)

    def with_bases(self, style_id: str | None) -> Iterator[Element]:
        """A style, and then those that it is based on."""
        seen = set()
        while style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield self._by_id[style_id]
            style_id = value_at(self._by_id[style_id], "basedOn")

    def _style_hides(self, style_id: str | None) -> bool:
        for style in self.with_bases(style_id):
            settings = [one.get(f"{W}val") for one in style.iter(f"{W}vanish")]
            if settings:
                return any(setting not in OFF for setting in settings)
        return False


def first_value(formats: list[Element], *path: str) -> str | None:
    """The value of a property in the first of these elements that has it."""
    values = (value_at(one, *path) for one in formats)
    return next((value for value in values if value is not None), None)


def _edges_of(cell: Element) -> Iterator[str]:
    """The edges of its table that a cell is on, as a table's style names them."""
    for name, element in (("Row", next(cell.iterancestors(f"{W}tr"), cell)), ("Col", cell)):
        if next(element.itersiblings(str(element.tag), preceding=True), None) is None:
            yield f"first{name}"
        if next(element.itersiblings(str(element.tag)), None) is None:
            yield f"last{name}"


def _shade_of(element: Element, properties: str) -> str | None:
    shading = element.find(f"{W}{properties}/{W}shd")
    if shading is None or shading.get(f"{W}val") == "nil":
        return None
    if shading.get(f"{W}val") == "solid":  # the pattern covers the fill
        return _colour(shading.get(f"{W}color")) or _BLACK
    return _colour(shading.get(f"{W}fill"))


def _colour(written: str | None) -> str | None:
    """Six hex digits, or None for "auto"."""
    return written if written and len(written) == 6 and not written.strip("0123456789abcdefABCDEF") else None
