"""Finds a page's title, without the name of its site or space."""

import re
from itertools import islice, takewhile

from lxml.html import HtmlElement

from bankbook.markup.blocks import HEADINGS
from bankbook.markup.conversion.element_text import text_of
from bankbook.markup.conversion.prepared import Prepared
from bankbook.markup.conversion.titles import OpeningLine, names_a_section, place_of_title
from bankbook.markup.conversion.web.hidden import remove_disguised
from bankbook.markup.conversion.web.selectors import drop, length_of, parent_of, select
from bankbook.markup.conversion.web.styles import Styles, points

# Where Confluence, SharePoint, Google Docs, Word and MediaWiki put it.
_MARKED = (
    "#title-text, [data-automation-id=TitleTextId], #DeltaPlaceHolderPageTitleInTitleArea, "
    "body > p.title, .doc-content > p.title, p.MsoTitle, p.MsoTitleCxSpFirst, #firstHeading"
)
_BETWEEN_NAMES = re.compile(r" (?:[|·•»–—-]|::?) ")
_HOME = re.compile(r"(?:https?://[^/]+/?|[./]*/)(?:index\.html?)?|index\.html?")
_OPENING_BLOCKS = 6


def take_marked_title(body: HtmlElement, styles: Styles, prepared: Prepared) -> str:
    """Takes out the title that the page's maker marks as such, if there is one."""
    marked = next(filter(length_of, select(body, _MARKED)), None)
    if marked is None:
        return ""
    remove_disguised(marked, styles, prepared)
    title = _line_of(marked)
    if marked.get("id") == "title-text" and " : " in title:  # Confluence's export
        crumbs = select(body, "#breadcrumbs li")
        space = _line_of(crumbs[0]) if crumbs else ""
        if not title.startswith(f"{space} : "):
            space = title.partition(" : ")[0]
        prepared.unpublished.append(space)  # which may be "Security (archived)"
        title = title.removeprefix(f"{space} : ")
    drop(marked)
    return title


def take_title(marked: str, in_tab: str, content: HtmlElement, surroundings: HtmlElement, styles: Styles) -> str:
    """Gives the title, and takes it out of the text. `in_tab` is the `title` element's, which may be out of date."""
    blocks = (one for one in content.iter("p", *HEADINGS) if length_of(one) and not _is_the_sites(one))
    opening = list(islice(blocks, _OPENING_BLOCKS))
    if marked:
        for repeated in (one for one in opening[:1] if _line_of(one).casefold() == marked.casefold()):
            drop(repeated)
        return marked
    found = _title_element(in_tab, opening, content, surroundings, styles)
    if found is None:
        return _BETWEEN_NAMES.split(in_tab)[0]
    drop(found)
    return _line_of(found)


def _title_element(
    in_tab: str, opening: list[HtmlElement], content: HtmlElement, surroundings: HtmlElement, styles: Styles
) -> HtmlElement | None:
    inside = [one for one in content.iter("h1") if length_of(one) and not _is_the_sites(one)]
    outside = [one for one in surroundings.iter("h1") if length_of(one) and not _is_the_sites(one)]
    first_heading = next((one for one in opening if one.tag in HEADINGS), None)
    if inside == [first_heading] and not names_a_section(_line_of(inside[0])):
        return inside[0]
    tab = _BETWEEN_NAMES.sub("\n", f"\n{in_tab}\n".casefold())
    candidates = (*opening, *inside[:_OPENING_BLOCKS], *outside)
    in_both = [one for one in candidates if _BETWEEN_NAMES.sub("\n", f"\n{_line_of(one)}\n".casefold()) in tab]
    if in_both:
        return max(in_both, key=length_of)  # the site's name is mostly the shorter
    place = place_of_title(_as_opening_line(one, styles) for one in takewhile(lambda one: one.tag == "p", opening))
    if place is not None:
        return opening[place]
    if opening and opening[0] is first_heading:
        is_alone_at_its_level = len(content.findall(f".//{first_heading.tag!s}")) == 1
        if is_alone_at_its_level or parent_of(first_heading).tag == "header":
            return first_heading
    return outside[-1] if outside and not in_tab else None


def _is_the_sites(heading: HtmlElement) -> bool:
    """Whether a heading leads to the site's first page, as its name does."""
    links = (*heading.iter("a"), *heading.iterancestors("a"))
    return heading.tag != "p" and any(_HOME.fullmatch(link.get("href", "")) for link in links)


def _as_opening_line(paragraph: HtmlElement, styles: Styles) -> OpeningLine:
    plain = paragraph.xpath(".//text()[not(ancestor::b or ancestor::strong)]")
    size = max(points(styles.get(one, {}).get("font-size")) or 0 for one in paragraph.iter())
    return OpeningLine(_line_of(paragraph), not "".join(plain).strip(), size)


def _line_of(element: HtmlElement) -> str:
    return text_of(element).replace("\n", " ")
