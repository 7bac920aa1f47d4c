"""Works out what a page's own style sheets and attributes say of each element. Linked sheets are never read."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import cssselect2
import tinycss2
from lxml.html import HtmlElement

Style = dict[str, str]  # values in lower case, by property
Styles = dict[HtmlElement, Style]

_PROPERTIES = re.compile(
    r"display|visibility|opacity|color|background(?:-color|-image)?|font(?:-size|-weight|-style)?|position|left|top"
    r"|text-(?:indent|decoration(?:-line)?)|vertical-align|overflow|(?:max-)?height|width|clip(?:-path)?|content"
    r"|margin-(?:left|top)|list-style(?:-type)?|transform|filter|mso-(?:hide|list|element)|--.+"
)
_SYNONYMS = {
    "background-color": "background",
    "text-decoration-line": "text-decoration",
    "list-style": "list-style-type",
}
_ATTRIBUTES = {"bgcolor": "background", "data-highlight-colour": "background", "background": "background-image"}
# The page is read as a wide screen shows it.
_OTHER_MEDIA = re.compile(r"print|speech|max-(?:device-)?width|width\s*<|prefers-|forced-colors|portrait")
MARKER = "marker"  # stands for the content of an element's ::before
STAMP = "stamp"  # and for that of a ::before or an ::after that is laid over the page
_VARIABLE = re.compile(r"var\((--[\w-]+)[^()]*\)")


def styles_of(page: HtmlElement) -> Styles:
    """The properties that are set on each element itself, and not those that it inherits."""
    matcher = cssselect2.Matcher()
    for sheet in page.iter("style"):
        if not _OTHER_MEDIA.search(sheet.get("media", "")) or "screen," in sheet.get("media", ""):
            _add_rules(tinycss2.parse_stylesheet(sheet.text or ""), matcher)
    styles: Styles = {}
    inline: dict[str, list[tuple[bool, str, str]]] = {}
    for wrapper in cssselect2.ElementWrapper.from_html_root(page).iter_subtree():
        element = wrapper.etree_element
        declared = [(False, name, element.get(one).lower()) for one, name in _ATTRIBUTES.items() if element.get(one)]
        if element.tag == "font" and element.get("color"):
            declared.append((False, "color", element.get("color").lower()))
        for _, _, pseudo, declarations in matcher.match(wrapper):
            if pseudo is None:
                declared += declarations
            else:
                declared += _drawn_content(pseudo, {name: value for _, name, value in declarations})
        if written := element.get("style"):
            if written not in inline:
                inline[written] = list(_declarations(written))
            declared += inline[written]
        styles[element] = {name: value for _, name, value in sorted(declared, key=lambda one: one[0])}
    _fill_in_variables(styles)
    return styles


def _drawn_content(pseudo: str, style: Style) -> Iterator[tuple[bool, str, str]]:
    if "content" in style and style.get("position") in ("fixed", "absolute"):
        yield False, STAMP, style["content"]
    if "content" in style and pseudo == "before":
        yield False, MARKER, style["content"]


def _fill_in_variables(styles: Styles) -> None:
    """Puts the value of the nearest `--name` in the place of each property that is only `var(--name)`."""
    for element, style in styles.items():
        for name, value in style.items():
            if variable := _VARIABLE.fullmatch(value):
                values = (styles[one].get(variable[1]) for one in (element, *element.iterancestors()))
                style[name] = next(filter(None, values), value)


def _add_rules(rules: Iterable[Any], matcher: cssselect2.Matcher) -> None:
    for rule in rules:
        if rule.type == "at-rule" and rule.content and rule.lower_at_keyword in ("media", "layer", "supports"):
            if not _OTHER_MEDIA.search(tinycss2.serialize(rule.prelude).lower()):
                _add_rules(tinycss2.parse_rule_list(rule.content), matcher)
        elif rule.type == "qualified-rule" and (declarations := list(_declarations(rule.content))):
            for selector in _selectors(rule.prelude):
                matcher.add_selector(selector, declarations)


def _selectors(prelude: list[Any]) -> Iterator[Any]:
    """Each is compiled alone, so that one that can't be read doesn't lose a rule that hides text."""
    start = 0
    for end in [*(place for place, token in enumerate(prelude) if token == ","), len(prelude)]:
        with suppress(cssselect2.SelectorError):
            yield from cssselect2.compile_selector_list(prelude[start:end])
        start = end + 1


def _declarations(written: Any) -> Iterator[tuple[bool, str, str]]:
    """Whether each is important, with its property and value."""
    for one in tinycss2.parse_blocks_contents(written, skip_comments=True, skip_whitespace=True):
        if one.type == "declaration" and _PROPERTIES.fullmatch(one.lower_name):
            value = tinycss2.serialize(token for token in one.value if token.type != "comment").strip()
            name = _SYNONYMS.get(one.lower_name, one.lower_name)
            yield one.important, name, value if name == "content" else value.lower()


_POINTS = {"pt": 1, "px": 0.75, "in": 72, "cm": 28.35, "mm": 2.835, "em": 12, "rem": 12, "%": 0.12, "": 0.75}
_LENGTH = re.compile(r"(-?\d*\.?\d+)(pt|px|in|cm|mm|r?em|%|)")


def points(length: str | None) -> float | None:
    """A length in points, taking text to be 12 high. It gives None for anything else, such as `auto`."""
    found = _LENGTH.fullmatch(length or "")
    return float(found[1]) * _POINTS[found[2]] if found else None
