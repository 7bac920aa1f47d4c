"""Searches a finished site for what was held back. It is a second line of defence, behind the filter.

Text is compared by its words, since each output escapes, wraps and marks it up in its own way.
"""

import html
import json
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import filterfalse, islice
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote

from bankbook.markup.markdown import plain
from bankbook.markup.scrubbing.secret_values import looks_random
from bankbook.model.catalog import grouped
from bankbook.model.secret import PRIVATE_TAG, SHORTEST, Secret, SecretKind
from bankbook.system.workers import Workers
from bankbook.text.words import fold, shorten

_LONGEST_PHRASE = 200
_MOST_PHRASES = 200  # of one secret
_LONGEST_TAG = 500  # such as a link's, between two words
_BYTES_AT_ONCE = 100_000
_TEXTS_AT_ONCE = 20
_FEW_KEYWORDS = 40  # up to so many, looking for each is quicker than cutting the file into words
_NOT_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".ico", ".woff", ".woff2", ".ttf", ".gz", ".mp4")
_SEARCHED_FOR_ONE_PARSED = 30  # in bytes, for the same work
_LIBRARY = re.compile(r"\.min\.(?:m?js|css)$|\.map$|^assets/javascripts/lunr/")
_SAME_IN_EVERY_WORD_FILE = re.compile("word/(?:styles|numbering|settings)")
_CODE = (".js", ".mjs", ".css")
# Outside Latin, each letter is a word, since many scripts put no spaces between theirs.
_WORD = re.compile(r"[a-z0-9]+|[^\W_]|¦")
_INLINE_TAG = re.compile(r"</?(?:a|b|i|em|strong|span|code|mark|del|su[bp]|w:[rt])(?:\s[^<>]*)?>")
_TAG = re.compile(r"<[^<>]*>")
_ATTRIBUTE_VALUE = re.compile(r'="([^"]*)"')
_ESCAPE = re.compile(rb"\\u[0-9a-f]{4}|\\[nrt]|%[0-9a-f]{2}")
_ASCII_WORDS = bytes(code if chr(code).isalnum() and code < 128 else 32 for code in range(256))


class Leak(NamedTuple):
    """A file of the site that holds something private."""

    file: str  # within the site
    secret: Secret | None  # None for a private tag that the engine was given from elsewhere

    def __str__(self) -> str:
        if self.secret is None:
            return f"{self.file} holds a <private> tag, from a setting or from a file that a plugin put in"
        return f"{self.file} holds {self.secret.kind}, from {self.secret.file}:{self.secret.line}"


class _Phrase(NamedTuple):
    words: str  # with a space before and after each
    keywords: tuple[bytes, ...]  # its ASCII words, longest first. They stay as they are in any output
    written: str
    secret: Secret

    @property
    def reach(self) -> int:
        """How many bytes it may take up in a file, with room for markup between its words."""
        return 100 + 6 * len(self.words) + _LONGEST_TAG


def find_leaks(
    site: Path, secrets: Iterable[Secret], own_wording: Callable[[], Iterable[str]], workers: Workers | None = None
) -> list[Leak]:
    """Finds the site's files that hold a secret.

    `own_wording` gives the text that is published in its own right. It is called only once something is found.
    """
    phrases = {phrase.words: phrase for secret in secrets for phrase in _phrases(secret)}
    names = [name for name in _files_in(site) if not _LIBRARY.search(name)]
    if phrases:
        names = [name for name in names if not name.lower().endswith(_NOT_TEXT)]
    else:  # only a <private> tag is left to look for
        names = [name for name in names if name.endswith(".html")]
    size = sum((site / name).stat().st_size for name in names) // _SEARCHED_FOR_ONE_PARSED
    finds = (workers or Workers()).map(_Search(site, list(phrases.values())).phrases_in, names, size)
    ambiguous = {words for words in set().union(*finds) if words and not _is_unmistakable(phrases[words])}
    published = _found_in(own_wording(), ambiguous) if ambiguous else set()
    leaks = []
    for name, found in zip(names, finds, strict=True):
        for words in found:
            if words not in published:
                leaks.append(Leak(name, phrases[words].secret if words else None))
    return list(dict.fromkeys(leaks))


def may_leak(page: bytes, secrets: Iterable[Secret]) -> bool:
    """Whether one page holds the words of a secret, even if they are published in their own right."""
    search = _Search(Path(), [phrase for secret in secrets for phrase in _phrases(secret)])
    return bool(list(search.phrases_in_piece("index.html", page)))


def _files_in(site: Path) -> list[str]:
    start = len(str(site)) + 1
    paths = (f"{folder}/{name}" for folder, _, names in os.walk(site) for name in names)
    return sorted(path[start:].replace(os.sep, "/") for path in paths)


def _found_in(texts: Iterable[str], phrases: set[str]) -> set[str]:
    """Those of the phrases that some text holds. It reads no more of the texts than it must."""
    missing = set(phrases)
    rest = iter(texts)
    while missing and (some := list(islice(rest, _TEXTS_AT_ONCE))):
        folded = fold(" ¦ ".join(some))
        # Cutting text into words is slow, so that waits until a phrase's words are all somewhere in it.
        if likely := {phrase for phrase in missing if all(word in folded for word in phrase.split())}:
            words = _words(folded)
            missing -= {phrase for phrase in likely if phrase.strip() in words}
    return phrases - missing


class _Search:
    """Searches files for phrases, with cheap tests on their bytes first, so that little is read word by word."""

    def __init__(self, site: Path, phrases: list[_Phrase]) -> None:
        self._site = site
        with_keywords = grouped((one for one in phrases if one.keywords), lambda one: [one.keywords[0].decode()])
        self._by_keyword = {keyword.encode(): same for keyword, same in with_keywords.items()}
        self._without_keywords = [(one, _spellings_of_longest_word(one)) for one in phrases if not one.keywords]
        self._overlap = 2 * max((one.reach for one in phrases), default=_LONGEST_TAG)

    def phrases_in(self, name: str) -> tuple[str | None, ...]:
        """Gives the words of each phrase that a file holds, and None for a <private> tag in a page."""
        pieces = _pieces_of_file(name, self._site / name, self._overlap)
        return tuple(dict.fromkeys(words for piece in pieces for words in self.phrases_in_piece(*piece)))

    def phrases_in_piece(self, name: str, data: bytes) -> Iterator[str | None]:
        """As `phrases_in`, for one piece of a file."""
        if name.endswith(".ics"):  # a calendar's long lines are folded, even within a word
            data = data.replace(b"\r\n ", b"")
        lowered = data.lower()
        if name.endswith(".html") and b"private>" in lowered and re.search(b"</?private>", lowered):
            yield None
        for phrase, keyword in self._candidates(lowered):
            # Any word may be a name in a script.
            is_significant = not name.endswith(_CODE) or _is_unmistakable(phrase) or phrase.words.count(" ") > 3
            stretches = _stretches_with(phrase, keyword, lowered)
            if is_significant and any(phrase.words in _words(_readable(name, data[part])) for part in stretches):
                yield phrase.words

    def _candidates(self, lowered: bytes) -> Iterator[tuple[_Phrase, bytes]]:
        """Yields each phrase whose longest word is there, with that word."""
        for phrase, spellings in self._without_keywords:
            yield from ((phrase, spelling) for spelling in spellings if spelling in lowered)
        if len(self._by_keyword) <= _FEW_KEYWORDS:
            present = [keyword for keyword in self._by_keyword if keyword in lowered]
        else:
            present = sorted(self._by_keyword.keys() & _ESCAPE.sub(b" ", lowered).translate(_ASCII_WORDS).split())
        yield from ((phrase, keyword) for keyword in present for phrase in self._by_keyword[keyword])


def _spellings_of_longest_word(phrase: _Phrase) -> set[bytes]:
    longest = max(re.findall(r"\w+", phrase.written), key=len)
    return {longest.encode().lower(), json.dumps(longest)[1:-1].encode().lower()}


def _stretches_with(phrase: _Phrase, keyword: bytes, lowered: bytes) -> Iterator[slice]:
    """Yields the stretches of a file in which a phrase's other keywords lie close to its first."""
    reach = phrase.reach
    place = lowered.find(keyword)
    while place >= 0:
        if all(lowered.find(other, max(0, place - reach), place + reach) >= 0 for other in phrase.keywords[1:]):
            # It has room for the phrase's short words too, and for any other place within one reach of this one.
            yield slice(max(0, place - reach - _LONGEST_TAG), place + 2 * reach + _LONGEST_TAG)
            place += reach - 1
        place = lowered.find(keyword, place + 1)


def _is_unmistakable(phrase: _Phrase) -> bool:
    """Whether the phrase is a generated credential, which no published text holds by chance."""
    return phrase.secret.kind is SecretKind.CREDENTIAL and looks_random(phrase.written)


def _phrases(secret: Secret) -> Iterator[_Phrase]:
    """Yields the phrases to search for: the whole secret, and its lines and sentences, as written and as rendered."""
    pieces = [secret.text]
    if secret.kind is SecretKind.CREDENTIAL:
        pieces = [line for line in secret.text.split("\n") if "-----" not in line]
    elif secret.kind is SecretKind.PRIVATE_SPAN:
        text = PRIVATE_TAG.sub("\n", secret.text)
        written = dict.fromkeys(shorten(one, _LONGEST_PHRASE) for one in (text, *re.split(r"\n|(?<=[.!?]) ", text)))
        pieces = [form for piece in list(written)[:_MOST_PHRASES] for form in (piece, plain(piece))]
    for piece in pieces:
        words = _words(piece)
        if len(re.sub(r"\W", "", piece).encode()) >= SHORTEST[secret.kind] and words.strip():
            keywords = {word for word in piece.encode().lower().translate(_ASCII_WORDS).split() if len(word) > 2}
            yield _Phrase(
                words, tuple(sorted(keywords, key=lambda keyword: (-len(keyword), keyword))), piece.strip(), secret
            )


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(fold(text)))} "


def _readable(name: str, data: bytes) -> str:
    """The file's text, with ¦ wherever two words only happen to be neighbours."""
    text = data.decode("utf-8", "replace")
    if name.endswith((".html", ".xml", ".svg")):
        values = " ¦ ".join(_ATTRIBUTE_VALUE.findall(text))
        text = f"{_TAG.sub(' ¦ ', _INLINE_TAG.sub('', text))} ¦ {values}"
    elif name.endswith((".json", ".csv")):
        text = re.sub(r'"[\],:]+\[*"', " ¦ ", text)
    elif name.startswith("digest/") or name.endswith(".ics") or name == "llms.txt":  # no line goes on in the next
        text = text.replace("\n", " ¦ ")
    text = re.sub(r"\\u([0-9a-fA-F]{4})|\\[nrt]", lambda escape: chr(int(escape[1] or "20", 16)), text)
    return f"{html.unescape(text)} ¦ {unquote(text) if '%' in text else ''}"


def _pieces_of_file(name: str, file: Path, overlap: int) -> Iterator[tuple[str, bytes]]:
    """Yields a file's content, or else that of the files inside it, with their names. A Word file is a zip."""
    with file.open("rb") as stream:
        if stream.peek(4).startswith(b"PK\3\4"):
            with suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(stream) as archive:
                for member in filterfalse(_SAME_IN_EVERY_WORD_FILE.match, archive.namelist()):
                    with archive.open(member) as inner:
                        yield from _pieces(f"{name}/{member}", inner, overlap)
                return
            stream.seek(0)
        yield from _pieces(name, stream, overlap)


def _pieces(name: str, stream: IO[bytes], overlap: int) -> Iterator[tuple[str, bytes]]:
    """Yields a name and content in pieces that overlap, since the whole Digest may be hundreds of megabytes."""
    piece = f"{name} ¦ ".encode(errors="replace") + stream.read(_BYTES_AT_ONCE)
    yield name, piece
    while more := stream.read(_BYTES_AT_ONCE):
        piece = piece[-overlap:] + more
        yield name, piece
