"""Tiny PDF files, written by hand. Places are in points from the top left corner of a page 400 wide and 500 high."""

HEIGHT = 500
FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}
_RESOURCES = (
    "/Font<<"
    + "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>" for key, name in FONTS.items()
    )
    + "/unmapped<</Type/Font/Subtype/Type3/FontMatrix[.001 0 0 .001 0 0]/FirstChar 65/Widths[900 900 900]"
    + "/Encoding<</Differences[65/g1/g1/g1]>>/CharProcs<</g1 6 0 R>>>>>>"
    + "/ExtGState<</clear<</ca 0>>>>/Properties<</off 3 0 R>>"
)


def text(words, x=40, y=100, size=10, font="plain", before="", turn="1 0 0 1"):
    """One line, whose baseline is at `y`. `before` holds operators, such as a colour."""
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"q {before} BT /{font} {size} Tf {turn} {x} {HEIGHT - y} Tm ({escaped}) Tj ET Q\n"


def lines(*rows, x=40, y=100, **style):
    """Lines that are single spaced. An empty one leaves a gap."""
    return "".join(text(row, x, y + 12 * place, **style) for place, row in enumerate(rows) if row)


def title(words):
    return text(words, y=70, size=18, font="bold")


def box(x, y, width, height, colour="0 g"):
    return f"q {colour} {x} {HEIGHT - y - height} {width} {height} re f Q\n"


def picture(x, y, width, height, rows=("00",)):
    """A picture in shades of grey, from rows of hexadecimal digits."""
    size = f"/W {len(rows[0]) // 2} /H {len(rows)}"
    place = f"{width} 0 0 {height} {x} {HEIGHT - y - height}"
    return f"q {place} cm BI {size} /CS /G /BPC 8 /F /AHx ID {''.join(rows)}> EI Q\n"


def scan():
    """A page with bands of thin strokes, as writing has."""
    return picture(0, 0, 400, HEIGHT, ["00FFFF" * 60, "FF" * 180, "FF" * 180] * 30)


def annotation(kind, entries="", x=40, y=90, width=200, height=14):
    return f"<</Type/Annot/Subtype/{kind}/Rect[{x} {HEIGHT - y - height} {x + width} {HEIGHT - y}]{entries}>>"


def pdf(*pages, page_entries="", trailer="", outline=(), appearance=""):
    """A file with these contents as its pages. Object 4 draws `appearance`, for an annotation."""
    first_page = 7 + len(outline)
    kids = " ".join(f"{first_page + 2 * place} 0 R" for place in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines 5 0 R/OCProperties<</OCGs[3 0 R]/D<</OFF[3 0 R]>>>>>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 400 {HEIGHT}]>>",
        "<</Type/OCG/Name(Notes)>>",
        _stream(appearance, f"/Subtype/Form/BBox[0 {HEIGHT - 14} 200 {HEIGHT}]/Resources<<{_RESOURCES}>>"),
        "<</First 7 0 R>>" if outline else "<<>>",
        _stream("900 0 0 0 700 700 d1 0 0 700 700 re f"),  # a glyph
    ]
    for number, heading in enumerate(outline, 7):
        objects.append(f"<</Title({heading})/Parent 5 0 R{f'/Next {number + 1} 0 R' * (number + 1 < first_page)}>>")
    for content in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R/Resources<<{_RESOURCES}>>{page_entries}>>"
        )
        objects.append(_stream(content))
    body, table = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    count = len(objects) + 1
    end = f"xref\n0 {count}\n{table}trailer<</Size {count}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + end).encode("cp1252")


def _stream(content, entries=""):
    return f"<</Length {len(content)}{entries}>>stream\n{content}\nendstream"
