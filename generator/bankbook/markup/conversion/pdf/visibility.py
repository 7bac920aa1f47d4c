"""Which text a reader can see. There is one test: whether drawing a glyph changes the page where it stands.

That covers text that is white, transparent, clipped, off the page, on a hidden layer, or under a box or a picture.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, groupby

from bankbook.markup.conversion.pdf.canvas import Canvas
from bankbook.markup.conversion.pdf.glyphs import Glyph, GlyphRun
from bankbook.markup.conversion.pdf.layout import Box, Word
from bankbook.markup.conversion.pdf.pixels import Pixels

_TINY = 3  # points
_MOST_LAYERS = 12  # text in a deeper pile can't be read
_BAND = 12  # points


def words_of_runs(runs: list[GlyphRun], canvas: Canvas, ground: Pixels, covers: list[Box]) -> list[list[Word]]:
    """Each run as words that say whether they are hidden. `ground` is the page without text."""
    layer_of = _layers(runs)
    layers = []
    for number in range(min(_MOST_LAYERS, 1 + max(layer_of.values(), default=-1))):
        layers.append(canvas.render({owner for owner, layer in layer_of.items() if layer == number}))

    def is_seen(glyph: Glyph) -> bool:
        layer = layer_of[glyph.owner]
        if layer >= len(layers) or any(cover.holds_centre_of(glyph.box) for cover in covers):
            return False
        return canvas.box.holds_centre_of(glyph.box) and layers[layer].differs_in(ground, glyph.box)

    return [list(_words(run, [run.style.size >= _TINY and is_seen(one) for one in run.glyphs])) for run in runs]


def _words(run: GlyphRun, seen: list[bool]) -> Iterator[Word]:
    """A run is parted only where a cover ends within it. A letter or two that stick out go with the rest."""
    letters = [is_seen for glyph, is_seen in zip(run.glyphs, seen, strict=True) if glyph.text.isalnum()] or seen
    if all(letters):
        seen = [True] * len(seen)
    elif letters.count(True) <= 2:
        seen = [False] * len(seen)
    follows_space, start = run.follows_space, run.start
    for is_seen, pairs in groupby(zip(run.glyphs, seen, strict=True), key=lambda pair: pair[1]):
        # pdfium gives a character outside the basic plane as two halves.
        text = "".join(glyph.text for glyph, _ in pairs).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield Word(text, run.box, run.style, follows_space, is_hidden=not is_seen, start=start)
        follows_space, start = False, None


def _layers(runs: list[GlyphRun]) -> dict[int, int]:
    """Gives each text object a layer in which it overlaps no other, or hidden text would borrow the other's ink."""
    overlapping: dict[int, set[int]] = defaultdict(set)
    bands: dict[tuple[int, int], list[tuple[Box, int]]] = defaultdict(list)
    layer_of: dict[int, int] = {}
    for run in runs:
        for owner, glyphs in groupby(run.glyphs, key=lambda glyph: glyph.owner):
            box = Box.around(glyph.box for glyph in glyphs)
            near = [bands[cell] for cell in _cells(box)]
            for other_box, other in (pair for band in near for pair in band):
                if _overlap(box, other_box):
                    overlapping[owner].add(other)
                    overlapping[other].add(owner)
            for band in near:
                band.append((box, owner))
            layer_of[owner] = -1
    for owner in layer_of:
        taken = {layer_of[other] for other in overlapping[owner]}
        layer_of[owner] = next(layer for layer in count() if layer not in taken)
    return layer_of


def _cells(box: Box) -> Iterator[tuple[int, int]]:
    """The squares of a coarse grid that a box touches. All that is far off the page shares the outermost."""
    left, top, right, bottom = (int(min(max(edge, 0), 3_000) // _BAND) for edge in box)
    return ((x, y) for x in range(left // 2, right // 2 + 1) for y in range(top, bottom + 1))


def _overlap(one: Box, other: Box) -> bool:
    if one.shared_width(other) <= 0.4 * min(one.width, other.width, 5):
        return False
    return one.shared_height(other) > 0.3 * min(one.height, other.height)
