"""Prepares a Word file: pandoc gets only the text that Word would show once every tracked change is accepted."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import chain, groupby, takewhile

from lxml import etree
from lxml.etree import _Element as Element

from bankbook.markup.conversion.prepared import DISGUISED, GAP, PICTURE, Prepared
from bankbook.markup.conversion.titles import place_of_title
from bankbook.markup.conversion.word_numbers import write_numbers
from bankbook.markup.conversion.word_package import (
    W,
    WordPackage,
    new_element,
    new_run,
    open_word_file,
    remove,
    scrub_in_place,
    text_of,
    value_at,
)
from bankbook.markup.conversion.word_styles import OFF, Styles

_OLDER_FORM = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_DELETIONS = (f"{W}del", f"{W}moveFrom", f"{W}cellDel")
_INSERTIONS = (f"{W}ins", f"{W}moveTo")
_CHANGES = (*_DELETIONS, *_INSERTIONS)
_NEVER_SHOWN = ("commentRangeStart", "commentRangeEnd", "commentReference", "rPrChange", "pPrChange", "tblPrChange")
_DRAWINGS = (f"{W}drawing", f"{W}pict", f"{W}object")
_LINKED_FIELDS = {"INCLUDETEXT", "INCLUDEPICTURE", "INCLUDE", "IMPORT", "LINK", "DDE", "DDEAUTO", "DATABASE"}
# A table of contents or an index may quote headings that are since deleted or private.
_LISTING_FIELDS = {"TOC", "INDEX", "XE", "TC"}


def prepare_word(data: bytes) -> Prepared:
    """The document without comments, tracked deletions, hidden or private text, linked content and properties."""
    package, prepared = open_word_file(data), Prepared()
    styles = Styles(package.parts.get("styles"), package.parts["document"])
    stories = [package.parts[name] for name in ("document", "footnotes", "endnotes") if name in package.parts]
    prepared.text = text_of(package.parts["document"])
    for story in stories:
        etree.strip_elements(story, _OLDER_FORM, *(W + name for name in _NEVER_SHOWN))
        scrub_in_place(story, prepared)  # the tags of a private span may themselves be hidden
        _note_tracked_changes(story, prepared)
        _remove_deletions(story)
        _remove_hidden_text(story, styles)
        _remove_disguised_text(story, styles, prepared)
        _remove_linked_content(story, prepared)
        _replace_drawings(story, prepared)
        write_numbers(story, package.parts.get("numbering", new_element("numbering")), styles)
        scrub_in_place(story, prepared)  # what was removed may have parted a tag or a credential
        _unstyle_empty_paragraphs(story)
    _put_title_first(package, styles)
    prepared.add_margins(list(_lines_in_margins(package)))
    prepared.drop_lines()
    prepared.data = package.packed()
    return prepared


def _note_tracked_changes(story: Element, prepared: Prepared) -> None:
    holders = (
        next(chain(mark.iterancestors(f"{W}tr"), mark.iterancestors(f"{W}p")), mark) for mark in story.iter(*_CHANGES)
    )
    for holder in dict.fromkeys(holders):
        prepared.note_tracked_change(_text_without(holder, _INSERTIONS), _text_without(holder, _DELETIONS))


def _text_without(holder: Element, tags: tuple[str, ...]) -> str:
    reading = deepcopy(holder)
    etree.strip_elements(reading, *tags)
    return text_of(reading)


def _remove_deletions(story: Element) -> None:
    for mark in list(story.iter(*_DELETIONS, f"{W}delText")):
        holder = next(mark.iterancestors())
        if holder.tag == f"{W}rPr":  # a deleted paragraph takes no number, just as a hidden one takes none
            holder.append(new_element("vanish"))
        # A deleted row or cell is marked among its properties.
        remove(next(holder.iterancestors()) if holder.tag in (f"{W}trPr", f"{W}tcPr") else mark)


def _remove_hidden_text(story: Element, styles: Styles) -> None:
    for run in list(story.iter("{*}r")):  # an equation's runs too
        if styles.hides(run) or value_at(run, "rPr", "webHidden") not in (None, *OFF):
            run[:] = run.findall(f"{W}fldChar")  # or a field would lose its start or its end
    for row in list(story.iter(f"{W}tr")):
        if value_at(row, "trPr", "hidden") not in (None, *OFF):
            remove(row)


def _remove_disguised_text(story: Element, styles: Styles, prepared: Prepared) -> None:
    for paragraph in story.iter(f"{W}p"):
        runs = (run for run in paragraph.iter(f"{W}r") if run.find(f"{W}t") is not None)
        for is_disguised, same in groupby(list(runs), styles.disguises):
            together = list(same)
            text = "".join(map(text_of, together)) if is_disguised else ""
            if not text.strip():
                continue
            for run in together:
                run[:] = run.findall(f"{W}fldChar")
            together[0].append(new_run(DISGUISED)[0])
            # Where a link's words are private, so is where it leads.
            for link in (link for run in together for link in run.iterancestors(f"{W}hyperlink")):
                link.attrib.clear()
            prepared.leave_out_invisible(text)


def _remove_linked_content(story: Element, prepared: Prepared) -> None:
    """A link's last result is kept in the file, but it is another file's text."""
    embedded = (("INCLUDETEXT", [part]) for part in story.iter(f"{W}altChunk", f"{W}subDoc"))
    for instruction, elements in [*_fields(story), *embedded]:
        kind = instruction.upper().split()[:1]
        if _LINKED_FIELDS.intersection(kind):
            prepared.leave_out_include(1, is_in_header=False)
            elements[0].addprevious(
                new_run(GAP) if elements[0].tag != f"{W}altChunk" else new_element("p", new_run(GAP))
            )
        if _LINKED_FIELDS.union(_LISTING_FIELDS).intersection(kind):
            for element in elements:
                remove(element)
    for block in list(story.iter(f"{W}sdt")):
        if value_at(block, "sdtPr", "docPartObj", "docPartGallery") == "Table of Contents":
            remove(block)


def _fields(story: Element) -> Iterator[tuple[str, list[Element]]]:
    """Each field's instruction, with the elements that make up the field. Fields may nest."""
    yield from ((field.get(f"{W}instr", ""), [field]) for field in story.iter(f"{W}fldSimple"))
    runs = list(story.iter(f"{W}r"))
    starts: list[int] = []
    for at, run in enumerate(runs):
        for mark in run.findall(f"{W}fldChar"):
            if mark.get(f"{W}fldCharType") == "begin":
                starts.append(at)
            elif mark.get(f"{W}fldCharType") == "end" and starts:
                own = runs[starts.pop() : at + 1]
                yield "".join(part.text or "" for one in own for part in one.findall(f"{W}instrText")), own


def _replace_drawings(story: Element, prepared: Prepared) -> None:
    """A text box becomes paragraphs below its own. A picture is left out, since it may hold what was cropped away."""
    for drawing in reversed(list(story.iter(*_DRAWINGS))):
        paragraph = next(drawing.iterancestors(f"{W}p"), drawing)
        blocks = [block for box in drawing.iter(f"{W}txbxContent") for block in box]
        is_hidden = any(
            one.get("hidden", "0") not in OFF or "visibility:hidden" in one.get("style", "") for one in drawing.iter()
        )
        for block in reversed([] if is_hidden else blocks):
            paragraph.addnext(block)
        is_picture = next(drawing.iter("{*}blip", "{*}imagedata", "{*}chart", "{*}relIds"), None) is not None
        if is_picture and not is_hidden:
            prepared.pictures += 1
            drawing.addprevious(new_run(PICTURE)[0])
        remove(drawing)


def _unstyle_empty_paragraphs(story: Element) -> None:
    """Or what was taken out would leave empty headings and bullets."""
    for paragraph in list(story.iter(f"{W}p")):
        if not text_of(paragraph).strip():
            etree.strip_elements(paragraph, f"{W}pPr")


def _put_title_first(package: WordPackage, styles: Styles) -> None:
    """pandoc takes a title only in the Title style and from the very top, where a cover page has a logo or a table."""
    body = package.parts["document"].find(f"{W}body")
    if body is None or "styles" not in package.parts:
        return
    title = next((one for one in body.iter(f"{W}p") if styles.name_of(one) == "title"), None)
    if title is None:
        written = (one for one in body.iter(f"{W}p") if text_of(one).strip())
        opening = list(takewhile(lambda one: not styles.name_of(one).startswith("heading"), written))
        place = place_of_title(map(styles.as_opening_line, opening))
        if place is None:
            return
        title = opening[place]
        etree.strip_elements(title, f"{W}pPr", f"{W}b")
        title.insert(0, new_element("pPr", new_element("pStyle", val="FoundTitle")))
        style = new_element("style", new_element("name", val="Title"), type="paragraph", styleId="FoundTitle")
        package.parts["styles"].append(style)
    body.insert(0, title)


def _lines_in_margins(package: WordPackage) -> Iterator[str]:
    for margin in package.margins:
        yield from (watermark.get("string", "") for watermark in margin.iter("{*}textpath"))
        yield from text_of(margin).split("\n")
