"""Small operations on words: folding, slugs, shortening, counting and near misses."""

import difflib
import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator

_ACCENTS = re.compile("[\u0300-\u036f]")
_UNDECOMPOSED = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"}
_UNDECOMPOSED_LETTER = re.compile(f"[{''.join(_UNDECOMPOSED)}]")
_TYPOGRAPHY = re.compile(r"[\u2010-\u2027]")  # dashes, quotes and bullets
_LETTERS = re.compile(r"[^\W\d_]+")
_LETTERS_OR_DIGITS = re.compile(r"[^\W_]+")
_ASCII_LETTERS_ONLY = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))
_ASCII_WORDS_ONLY = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))
_PLAIN_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*(?:[:/][a-z0-9]+(?:-[a-z0-9]+)*)?")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def fold(text: str) -> str:
    """A text in lower case without accents. The portal's analyser.js must do the same."""
    if text.isascii():
        return text.lower()
    if "\n" in text:  # in a long text, most lines are spared the rest
        return "\n".join(map(fold, text.split("\n")))
    lowered = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).lower()
    return _UNDECOMPOSED_LETTER.sub(lambda letter: _UNDECOMPOSED[letter[0]], lowered)


def ascii_lower(text: str) -> str:
    """A text in which to look for ASCII words in any case. Unlike `lower`, it keeps each character in its place."""
    return text.encode("latin-1", "replace").lower().decode("latin-1")


def places_of(word: str, text: str) -> Iterator[int]:
    """Where each occurrence of a word starts."""
    place = text.find(word)
    while place >= 0:
        yield place
        place = text.find(word, place + 1)


def bare(text: str) -> str:
    """Words alone, folded: no emphasis, emoji, digits or punctuation."""
    if not text.isascii():
        text = _TYPOGRAPHY.sub(" ", text)
    if text.isascii():  # three times as quick as the pattern
        return b" ".join(text.encode().translate(_ASCII_LETTERS_ONLY).lower().split()).decode()
    return " ".join(_LETTERS.findall(fold(text)))


def spaced(name: str) -> str:
    """A name such as "nextReview" with a space before each capital that follows a small letter."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


def slug(text: str, limit: int = 60) -> str:
    """A text as lower-case letters, digits and dashes, for an address or a file name. It may be empty."""
    return re.sub(r"[^a-z0-9]+", "-", fold(text))[:limit].strip("-")


def address_slug(name: str) -> str:
    """A slug that no other name has, and that doesn't depend on which others exist."""
    if _PLAIN_NAME.fullmatch(name) and len(name) <= 60 and not _RESERVED_ON_WINDOWS.fullmatch(name):
        return re.sub("[:/]", "_", name)
    return f"{slug(name, 50) or 'x'}--{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def path_under(folder: str, name: str) -> str:
    """Gives the path of the page for a name, such as an owner's, under a folder."""
    return f"{folder}/{address_slug(name)}/"


def shorten(text: str, limit: int) -> str:
    """Cuts a text to `limit` characters, at a space if one is near, and ends it with an ellipsis."""
    if len(text) <= limit:
        return text
    head = text[: limit - 1]
    at_word = head.rpartition(" ")[0]
    return (at_word if len(at_word) > limit // 2 else head).rstrip(" ,;:") + "…"


def as_markdown(text: str) -> str:
    """Text that stays text on one line of Markdown."""
    return re.sub(r"[\\`*_~|\[\]<>&]", r"\\\g<0>", " ".join(text.split()))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun, such as "1 file" or "1,200 files"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(items: Iterable[object], most: int) -> str:
    """Lists up to `most` items with commas, and counts the rest: "a, b and 3 more"."""
    words = list(map(str, items))
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def nearest(word: str, known: Iterable[str], count: int = 3, cutoff: float = 0.6) -> list[str]:
    """The known words that are most like a word, closest first."""
    by_folded = {fold(candidate): candidate for candidate in known}
    return [by_folded[match] for match in difflib.get_close_matches(fold(word[:200]), by_folded, count, cutoff)]


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known words, with a leading space, or nothing if none is near."""
    close = nearest(word, known)
    return f" Did you mean {' or '.join(close)}?" if close else ""


def within_edits(first: str, second: str, edits: int) -> bool:
    """Whether two words are at most so many edits apart. An edit adds, drops, changes or swaps letters."""
    if first == second:
        return True
    if edits == 0 or abs(len(first) - len(second)) > edits:
        return False
    start = 0
    while start < min(len(first), len(second)) and first[start] == second[start]:
        start += 1
    first, second = first[start:], second[start:]
    rests = [(first[1:], second[1:]), (first[1:], second), (first, second[1:])]
    if first[:2] == second[:2][::-1]:
        rests.append((first[2:], second[2:]))
    return any(within_edits(one, other, edits - 1) for one, other in rests)


def words_only(text: str) -> str:
    """Drops the punctuation, and leaves single spaces between words and numbers."""
    if text.isascii():
        return b" ".join(text.encode().translate(_ASCII_WORDS_ONLY).split()).decode()
    return " ".join(_LETTERS_OR_DIGITS.findall(text))
