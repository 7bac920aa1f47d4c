"""Text to search terms. The portal's analyser.js must do the same; tests/data/analyser-cases.json checks both."""

import re
from functools import lru_cache
from itertools import filterfalse

from lunr.stemmer import PorterStemmer

from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import fold

_CJK = "\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_WORD = lazy_pattern(rf"[{_CJK}]+|\b[cf](?:\+\+|#)|[^\W_{_CJK}]+")
_CJK_START = lazy_pattern(f"[{_CJK}]")
_OTHER_GAP = lazy_pattern(rf"[^\x00-\x7f\w{_CJK}]")
_ASCII_GAPS = {code: chr(code) if chr(code).isalnum() else " " for code in range(128)}
_INNER_CAPITAL = re.compile(r"(?<![A-Za-z0-9])[A-Za-z][a-z0-9]*+[A-Z][A-Za-z0-9]*")
_CAMEL_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")  # URLs, HTTP, Server
_CONTRACTION = re.compile(r"['’][st]$")
# As oauth2 and k8s are. More runs of digits than two make a hash.
_NAME_WITH_DIGITS = re.compile(r"(?:[a-z]+[0-9]+){1,2}[a-z]*")
_LONGEST_WORD = 40
_LONGEST_NAME = 80  # anything longer is encoded data
# Not lunr's list: "must", "not", "may" and "it" carry meaning in a policy.
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an and are as at be been but by can did do does for from had has have how i if in into is its of on or our
        s should so t than that the their them then there these they this to was we were what when where which who why
        will with would you""",
    )
)
_COMMON_WORDS_IN_CAPITALS = frozenset(word.upper() for word in (*STOP_WORDS, "it", "us"))


class _Stemmer(PorterStemmer):  # type: ignore[misc]
    b: str  # the word, up to its last letter at k

    def step1c(self) -> None:
        """As lunr.js has it: a final y becomes i only after a consonant that isn't the first letter."""
        if self.ends("y") and self.k > 1 and self.b[self.k - 1] not in "aeiou":
            self.b = self.b[: self.k] + "i" + self.b[self.k + 1 :]


def words(text: str) -> list[str]:
    """Splits a document into folded search words. Chinese and Japanese have no spaces, so they give character pairs.

    The words are followed by the parts of names in camel case, and by the acronyms that are also common words. Those
    stay in capitals, so that IT is not "it".
    """
    found = _every_word(fold(text), is_query=False)
    capitalised = _with_inner_capitals(text)
    # Each part counts once, so that a page of code doesn't outrank a page about the word.
    parts = {part for name in set(capitalised) for part in _parts(name)}
    if parts:
        found += sorted(parts.difference(found))
    if max(map(len, found), default=0) > _LONGEST_WORD:
        found = [word for word in found if len(word) <= _LONGEST_WORD]
    acronyms = filter(_COMMON_WORDS_IN_CAPITALS.__contains__, capitalised)
    return [*filterfalse(STOP_WORDS.__contains__, found), *acronyms]


def query_words(text: str) -> list[str]:
    """Splits a query into folded search words. Its names stay whole, so that GitHub doesn't find git.

    A stop word is kept if it is in capitals, as the acronym that it may be, or is last, and so may be half typed.
    """
    found = _every_word(_CONTRACTION.sub("", fold(text)), is_query=True)
    acronyms = {word.lower(): word for word in _with_inner_capitals(text) if word in _COMMON_WORDS_IN_CAPITALS}
    kept = [word for word in found[:-1] if word in acronyms or word not in STOP_WORDS] + found[-1:]
    return [acronyms.get(word, word) for word in kept if len(word) <= _LONGEST_WORD]


def stop_words_in(text: str) -> list[str]:
    """Gives the words of a text that `words` leaves out for being common."""
    return [word for word in _every_word(fold(text), is_query=False) if word in STOP_WORDS]


def parts_of_names(text: str) -> dict[str, list[str]]:
    """Gives the parts of each name in camel case, by the name in lower case."""
    return {name.lower(): parts for name in _with_inner_capitals(text) if (parts := _parts(name))}


def _with_inner_capitals(text: str) -> list[str]:
    # The pattern is slow, so it sees only the words that have a capital.
    return _INNER_CAPITAL.findall(" ".join(filterfalse(str.islower, text.split())))


@lru_cache(maxsize=10_000)
def _parts(name: str) -> list[str]:
    if name.isupper() or len(name) > _LONGEST_NAME:
        return []
    return [part.lower() for part in _CAMEL_PART.findall(name) if len(part) > 1 and part != name]


def _every_word(folded: str, is_query: bool) -> list[str]:
    if not folded.isascii():
        folded = _OTHER_GAP.sub(" ", folded)  # most such texts have only curly quotes and dashes
    if not folded.isascii():
        return [piece for word in _WORD.findall(folded) for piece in _pieces(word, is_query)]
    if any(name in folded for name in ("c++", "f++", "c#", "f#")):
        return _WORD.findall(folded)
    return folded.translate(_ASCII_GAPS).split()  # the same words, several times faster


def _pieces(word: str, is_query: bool) -> list[str]:
    if len(word) == 1 or not _CJK_START.match(word):
        return [word]
    pairs = [word[start : start + 2] for start in range(len(word) - 1)]
    return pairs if is_query else [*pairs, *word]


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    """A word's Porter stem, as lunr.js makes it. An acronym, or a word with digits or other scripts, stays as it is."""
    # A new stemmer each time, since one keeps state and MCP tools run in threads.
    return str(_Stemmer().stem(word)) if word.isascii() and word.isalpha() and word.islower() else word


def term_of(word: str) -> str:
    """The term that a word of the vocabulary stands for. A stop word is there only as an acronym, such as WHO."""
    return word.upper() if word in STOP_WORDS else stem(word)


def is_completable(word: str) -> bool:
    """Whether a search may offer a word for one that is half typed."""
    return is_correctable(word) or bool(_NAME_WITH_DIGITS.fullmatch(word))


def is_correctable(word: str) -> bool:
    """Whether a search may try other spellings of a word."""
    return len(word) >= 3 and word.isalpha() and (word.isascii() or not _CJK_START.match(word))
