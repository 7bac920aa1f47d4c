"""The allow-list that every body's HTML passes."""

import re

import nh3

from bankbook.markup.complexity import EMBEDDED_IMAGE
from bankbook.markup.html_writer import LINE
from bankbook.text.list_markers import LIST_STYLE, STYLES
from bankbook.text.patterns import lazy_pattern


def names(spaced: str) -> set[str]:
    """The names in a text that has spaces between them."""
    return set(spaced.split())


_KEPT = names(
    "a abbr b blockquote br caption cite code dd del details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr i "
    "img input ins kbd li mark ol p pre q s samp section small span strike strong sub summary sup table tbody td tfoot "
    "th thead tr tt u ul var wbr"
)
_REMOVED_WITH_CONTENT = names("script style svg math iframe noscript")
_UNWRAPPED = names("article aside audio button center col colgroup embed font form nav picture source video")
_KNOWN = _KEPT | _REMOVED_WITH_CONTENT | _UNWRAPPED
_COMMONEST = ("p", "li", "code", "a", "ul", "td", "h2", "h3", "strong", "tr")  # the names are tried in order
_KNOWN_NAME = "|".join(dict.fromkeys([*_COMMONEST, *sorted(_KNOWN)]))
_UNKNOWN_TAG = lazy_pattern(rf"<(?=/?[a-z])(?!/?(?:{_KNOWN_NAME})(?![^\s/<>]))", re.IGNORECASE | re.ASCII)
_ALERTS = {f"markdown-alert-{kind}" for kind in ("note", "tip", "important", "warning", "caution")}
_CLASSES = _ALERTS | names("markdown-alert markdown-alert-title footnotes footnote-ref footnote-backref")
# Material's own elements have ids that start with an underscore.
_ANCHOR = lazy_pattern(r"[^\W_][\w:.%-]*")
_IGNORED_IN_AN_ADDRESS = lazy_pattern(r"[\s\x00-\x1f]")


def _filter_attribute(element: str, name: str, value: str) -> str | None:
    if name == LINE:
        return value if value.isdecimal() and len(value) < 10 else None
    if name == LIST_STYLE:
        return value if value in STYLES else None
    if name == "class":
        if element == "code":
            return value if re.fullmatch(r"language-[\w+#.-]+", value) else None
        return " ".join(word for word in value.split() if word in _CLASSES) or None
    if name in ("id", "name"):
        return value if _ANCHOR.fullmatch(value) else None
    if name in ("href", "src") and _IGNORED_IN_AN_ADDRESS.sub("", value[:200]).lower().startswith("data:"):
        return value if name == "src" and EMBEDDED_IMAGE.fullmatch(value) else None
    return value


_CELL = {"align", "colspan", "rowspan"}
_CLEANER = nh3.Cleaner(
    tags=_KEPT,
    clean_content_tags=_REMOVED_WITH_CONTENT,
    attributes={
        "*": {"class", "id", "title"},
        "a": {"href", "name", LINE},
        "details": {"open"},
        "div": {"align"},
        "img": {"src", "alt", "width", "height", LINE},
        "input": {"checked"},
        "ol": {"start", "type", LIST_STYLE},
        "p": {"align"},
        "td": _CELL,
        "th": _CELL,
    },
    attribute_filter=_filter_attribute,
    set_tag_attribute_values={"input": {"type": "checkbox"}},
    url_schemes={"http", "https", "mailto", "data"},
    link_rel=None,
)


def sanitise(html: str) -> str:
    """The HTML with only the tags, attributes and addresses that are allowed."""
    # `List<String>` and `<service>-db` are an author's words. Dropping them as tags would change what a rule says.
    return _CLEANER.clean(_UNKNOWN_TAG.sub("&lt;", html))


def without_tags(html: str) -> str:
    """The HTML as text alone, still escaped."""
    return nh3.clean(html, tags=set())
