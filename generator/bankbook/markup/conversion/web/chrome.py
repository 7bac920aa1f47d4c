"""Parts a page's own text from what its site puts around it. A banner there may still say that it is a draft."""

import re
from copy import deepcopy
from itertools import groupby, takewhile

from lxml import etree
from lxml.html import HtmlElement

from bankbook.markup.blocks import HEADINGS
from bankbook.markup.conversion.element_text import text_of
from bankbook.markup.conversion.prepared import Prepared
from bankbook.markup.conversion.web.selectors import drop, is_named, length_of, parent_of, select
from bankbook.markup.conversion.web.styles import STAMP, Styles

# Where Confluence, SharePoint, Google Docs and MediaWiki put a page's text. All else is theirs.
_OWN_TEXT = (
    "#main-content.wiki-content, #spPageCanvasContent, [data-automation-id=Canvas], .ms-wikicontent, "
    "#contents > .doc-content, #mw-content-text"
)
_MAIN = "main, [role=main]"
_LIKELY_MAIN = "article, #content, #main, #main-content, #DeltaPlaceHolderMain, .page-content, .main-content"
_LIKELY_SHARE = 0.9  # of the words outside links

# Other people's words, and those of a notice that every page has.
_NOT_ITS_WORDS = re.compile(
    r"comments?(?:-(?:section|area|list|threads?|container))|comments|disqus_thread|commentswrapper"
    r"|.*(?:cookie|consent|gdpr)[-_]*(?:banner|bar|notice|consent|pop-?up|message|law|dialog|modal).*|onetrust-.*"
    r"|cc-window|cybotcookiebotdialog|search|searchbox|md-search|md-dialog|md-consent|dialog"
)
_CONFLUENCES_COMMENTS = "pageSection group"  # and its attachments
# These may be longer than a short page's own text.
_MAY_BE_LONG = re.compile(r"pagesection|page-metadata|footer|comments.*|contentinfo|navigation")
_NAVIGATION = re.compile(
    r"(?:(?:site|main|top|side|page|primary|global|md)[-_]?)?(?:nav|navbar|navigation|sidebar|menu|menubar|toolbar)"
    r"|sphinxsidebar|.*breadcrumbs?(?:-section)?|pagination(?:-nav)?|skip-?(?:to-)?(?:link|content|nav)s?|md-skip"
    r"|toc|toc-macro|tableofcontents|table-of-contents|table of contents\d|doc-toc|markdown-toc|msotoc\w+"
    r"|headerlink|hash-link|anchorjs-link|header-anchor|mw-editsection|theme-edit-this-page|edit-(?:this-)?page"
    r"|md-content__button|back-to-top|plugin_attachments_container|plugin_pagetree|labels-section(?:-content)?"
    r"|page-metadata|likes-and-labels-container|ms-webpart-titletext-hidden|expand-control-icon|linenos|lineno"
)
_MARGIN = re.compile(r"(?:(?:site|global|page|md)[-_]?)?footer|(?:site|global|md)[-_]?header|masthead|contentinfo")
# A page's parent or label may be such a word, as a file's folder may.
_NAMES_ITS_PLACE = re.compile(r".*breadcrumbs?(?:-section)?|labels-section(?:-content)?|label-list")
_PLACE_OF_NO_RULE = re.compile(
    r"\W*(?:archiv(?:ed?)?|(?P<word>draft|obsolete|deprecated|retired|superseded|withdrawn|confidential))s?"
    r"(?: (?:pages|policies|documents|docs|content|standards))?\W*"
)
_BANNER = re.compile(r"(?:.*[-_])?(?:banner|alert|notice|warning|announce(?:ment)?|watermark|aui-message)")
_ABOUT_ITSELF = re.compile(r"(?i)\bthis (?:page|document|policy|standard|guidance|site|space|content|version)\b")
_LABELLED = re.compile(r"[^:\n]{1,30}: .{1,60}")
_MOST_WORDS_IN_A_STAMP = 12
_CONTENTS = re.compile(r"(?i)(?:(?:table of )?contents?|on this page|inhalt(?:sverzeichnis)?|sommaire|índice):?")
_FEWEST_CONTENTS = 3


def remove_chrome(body: HtmlElement, styles: Styles, prepared: Prepared) -> None:
    """Takes out navigation, margins, comments and tables of contents, wherever they are."""
    whole = _length_outside_links(body)
    for element in list(body.iterdescendants()):
        if body not in element.iterancestors():
            continue
        is_margin = _is_margin(element, styles)
        is_navigation = element.tag == "nav" or is_named(element, _NAVIGATION)
        is_foreign = is_named(element, _NOT_ITS_WORDS) or element.get("class") == _CONFLUENCES_COMMENTS
        if not (is_margin or is_navigation or is_foreign):
            continue
        # A name such as "sidebar" may be that of the page's layout, and one in code is that of a token.
        if _holds_the_text(element, whole) or next(element.iterancestors("code"), None) is not None:
            continue
        for place in (one for one in element.iter() if is_named(one, _NAMES_ITS_PLACE)):
            _note_place(place, prepared)
        if is_margin or is_navigation:
            note_stamps(element, prepared, is_navigation=not is_margin or element.tag == "aside")
        drop(element)
    for parent in list(body.iter("body", "div", "section", "main", "article")):
        _remove_contents(parent)


def _note_place(breadcrumbs: HtmlElement, prepared: Prepared) -> None:
    for text in breadcrumbs.itertext():
        if found := _PLACE_OF_NO_RULE.fullmatch(text.lower()):
            prepared.unpublished.append(found["word"] or "archived")


def own_text(body: HtmlElement) -> HtmlElement:
    """The element that holds the page's own text."""
    for selector in (_OWN_TEXT, _MAIN):
        found = [one for one in select(body, selector) if length_of(one) or selector == _OWN_TEXT]
        if found and all(found[0] in one.iterancestors() for one in found[1:]):
            return found[0]
    least = _LIKELY_SHARE * _length_outside_links(body)
    return next((one for one in select(body, _LIKELY_MAIN) if _length_outside_links(one) > least), body)


def facts_above(content: HtmlElement, body: HtmlElement) -> list[HtmlElement]:
    """The lines such as "Valid until: 2030" that a site puts under the title, outside the page's own text."""
    facts = []
    for element in takewhile(lambda one: one is not content, body.iter()):
        is_a_line = element.tag in ("p", "div") and next(element.iterdescendants("p", "div", "a"), None) is None
        if is_a_line and element not in content.iterancestors() and _LABELLED.fullmatch(text_of(element)):
            facts.append(element)
    return facts


def _holds_the_text(element: HtmlElement, whole: int) -> bool:
    if is_named(element, _MAY_BE_LONG):
        return bool(select(element, f"{_OWN_TEXT}, {_MAIN}"))
    return element.tag not in ("nav", "footer") and _length_outside_links(element) * 2 > whole


def _is_margin(element: HtmlElement, styles: Styles) -> bool:
    if element.tag == "footer":
        return next(element.iterancestors("blockquote", "figure"), None) is None
    if element.tag in ("header", "aside"):  # either may be a part of the text
        return next(element.iterancestors("main", "article"), None) is None and _is_mostly_links(element)
    by_word_processor = (styles.get(element, {}).get("mso-element"), element.get("title"))
    if element.tag == "div" and ("header" in by_word_processor or "footer" in by_word_processor):
        return True
    return is_named(element, _MARGIN) or _is_googles_margin(element)


def _is_googles_margin(element: HtmlElement) -> bool:
    """In Google Docs, only the header, the footer and each footnote have a `div`."""
    is_in_document = element.tag == "div" and "doc-content" in parent_of(element).get("class", "").split()
    return is_in_document and not any(link.get("href", "").startswith("#ftnt") for link in element.iter("a"))


def _is_mostly_links(element: HtmlElement) -> bool:
    return _length_outside_links(element) * 2 < length_of(element)


def _length_outside_links(element: HtmlElement) -> int:
    return length_of(element) - sum(length_of(link) for link in element.iter("a") if link.get("href"))


def note_drawn_stamps(page: HtmlElement, styles: Styles, prepared: Prepared) -> None:
    """Keeps the words that a style sheet lays over the page, as `body::before {content: "DRAFT"}` does."""
    for element in page.iter():
        if stamp := styles[element].get(STAMP):
            prepared.add_margins(re.findall(r'"([^"]*\w[^"]*)"', stamp))


def note_stamps(chrome: HtmlElement, prepared: Prepared, *, is_navigation: bool = False) -> None:
    """Keeps the stamps and banners around a page's text. Links don't count, since they are about other pages."""
    rest = deepcopy(chrome)
    etree.strip_elements(rest, "a", "button", "label", *(("li",) if is_navigation else ()), with_tail=False)
    for banner in (one for one in rest.iter() if one.get("role") != "banner" and is_named(one, _BANNER)):
        prepared.unpublished.append(text_of(banner))
    for heading in list(rest.iter(*HEADINGS)):
        if heading is not rest and not heading.text_content().isupper():  # such as "Archive", above a list of links
            drop(heading)
    for line in filter(None, text_of(rest).split("\n")):
        if _ABOUT_ITSELF.search(line):
            prepared.unpublished.append(line)
        elif len(line.split()) <= _MOST_WORDS_IN_A_STAMP and (line.isupper() or not is_navigation):
            prepared.add_margins([line])


def _remove_contents(parent: HtmlElement) -> None:
    """Takes out a run of lines that only link within the page, with its heading. They may quote a private heading."""
    blocks = [one for one in parent if length_of(one)]
    for is_contents, same in groupby(blocks, _only_links_within):
        run = list(same)
        if not is_contents or sum(len(one.findall(".//a[@href]")) for one in run) < _FEWEST_CONTENTS:
            continue
        before = blocks[: blocks.index(run[0])][-1:]
        for element in [*(one for one in before if _CONTENTS.fullmatch(text_of(one))), *run]:
            drop(element)


def _only_links_within(element: HtmlElement) -> bool:
    if element.tag not in ("p", "ul", "ol"):
        return False
    links = [link for link in element.iter("a") if link.get("href", "").startswith("#")]
    return bool(links) and sum(map(length_of, links)) == length_of(element)
