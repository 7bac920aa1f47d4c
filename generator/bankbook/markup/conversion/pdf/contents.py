"""Takes out a table of contents. Its page numbers mean nothing on a portal, and it may quote private headings."""

from bankbook.markup.conversion.pdf.layout import PdfLine, in_rows, text_of_lines
from bankbook.text.languages import phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_ENTRY = lazy_pattern(r"(?P<name>.*?[^\s._…·-])(?:(?:\s?[._…·-]){3,}\s?|\t)(?:\d{1,3}|[ivx]{1,5})")
_LONGEST_ENTRY = 400
_FEWEST_ENTRIES = 3
_COMPARED = 25  # letters


def without_contents(lines: list[PdfLine]) -> list[PdfLine]:
    """The lines, less each run of entries that end in a page number and mostly name later lines."""
    rows = in_rows(lines)
    names = [_entry_name(row) for row in rows]
    last_places = {bare(text_of_lines(row))[:_COMPARED]: place for place, row in enumerate(rows)}
    gone: set[int] = set()
    for run in _runs(names):
        named = sum(last_places.get(names[place][:_COMPARED], 0) > run[-1] for place in run)
        above = range(max(0, run[0] - 2), run[0])
        heading = next((place for place in above if _is_heading(rows[place])), None)
        if len(run) >= _FEWEST_ENTRIES and (heading is not None or named > len(run) / 2):
            gone.update(range(run[0] if heading is None else heading, run[-1] + 1))
    return [line for place, row in enumerate(rows) if place not in gone for line in row]


def _entry_name(row: list[PdfLine]) -> str:
    entry = _ENTRY.fullmatch("\t".join(line.text for line in row)[:_LONGEST_ENTRY])
    return bare(entry["name"]) if entry else ""


def _runs(names: list[str]) -> list[list[int]]:
    """The places of entries that follow each other. A long one takes two rows."""
    runs: list[list[int]] = []
    for place, name in enumerate(names):
        if name and runs and place - runs[-1][-1] <= 2:
            runs[-1].append(place)
        elif name:
            runs.append([place])
    return runs


def _is_heading(row: list[PdfLine]) -> bool:
    return bare(row[0].text) in phrases("pdf.contents")
