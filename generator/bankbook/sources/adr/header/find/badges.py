"""Status badges: images whose address holds the words that they show."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote

from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.text.languages import phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_IMAGE = lazy_pattern(
    r"!\[(?P<alt>[^\[\]]*)\]\(<?(?P<address>[^()]*)\)|<img\s[^<>]*?\bsrc=[\"'](?P<source>[^\"'<>]*)[^<>]*>"
)
_LINK_AROUND = lazy_pattern(r"\]\([^()]*\)|</?a\b[^<>]*>")
_DOCUMENT_LABELS = phrases("names.badge")


class _Badge(NamedTuple):
    """The two halves of a badge. The label may be empty."""

    label: str
    message: str

    def gives_status(self, words: Vocabulary) -> bool:
        """Whether it is about the document, and not about a build or one team's review."""
        is_about_document = bare(self.label) in _DOCUMENT_LABELS and words.status_pattern.match(bare(self.message))
        return words.label(self.label) == "status" or bool(is_about_document)


def badges_as_words(text: str, words: Vocabulary) -> str:
    """Replaces each image with what it says: a badge's message, or else the image's description."""

    def said(image: re.Match[str]) -> str:
        badge = _badge_in(image)
        if badge is None:
            return image["alt"] or ""
        return badge.message if not badge.label or badge.gives_status(words) else " ".join(badge)

    return _IMAGE.sub(said, text)


def status_badges_in(text: str, words: Vocabulary) -> str:
    """Keeps only the badges that give a status."""
    if "![" not in text and "<" not in text:
        return ""
    badges = []
    for image in _IMAGE.finditer(text[:2000]):
        badge = _badge_in(image)
        if badge and badge.gives_status(words):
            badges.append(image[0])
    return " ".join(badges)


def status_line_of(line: str, words: Vocabulary) -> str:
    """The words of a line that opens with a status badge, or that badge alone if the line is a row of images."""
    badges = status_badges_in(line, words)
    if not badges:
        return ""
    is_a_row = len(_IMAGE.findall(line)) > 1 and not bare(_LINK_AROUND.sub("", _IMAGE.sub("", line)))
    if is_a_row:
        return badges
    opening = _IMAGE.match(_LINK_AROUND.sub("", line, count=1) if line.startswith("<a") else line.removeprefix("["))
    return line if opening and badges.startswith(opening[0]) else ""


def _badge_in(image: re.Match[str]) -> _Badge | None:
    """Reads the addresses of shields.io and badgen.net, and of the files and servers that copy their forms."""
    path, _, query = (image["address"] or image["source"] or "").partition(' "')[0].partition("?")
    asked = parse_qs(query.replace("&amp;", "&"))
    if "message" in asked:  # ?label=status&message=accepted
        return _Badge(asked.get("label", [""])[0], asked["message"][0])
    _, is_badge, painted = path.partition("/badge/")
    if is_badge and "/" in painted.strip("/"):  # /badge/status/accepted/green
        label, message, *_ = painted.strip("/").split("/")
        return _Badge(_as_shown(label), _as_shown(message))
    name = painted or path.rpartition("/")[2]
    if not (is_badge or name.lower().startswith("status-")):
        return None
    *halves, _colour = name.replace("--", " ").split("-")  # status-accepted-green, or only accepted-green
    if len(halves) > 1:
        return _Badge(_as_shown(halves[0]), _as_shown(" ".join(halves[1:])))
    return _Badge("", _as_shown(halves[0])) if halves and is_badge else None


def _as_shown(half: str) -> str:
    return unquote(half).replace("_", " ").strip()
