"""The grammar that Japanese and Chinese need besides their words.

These languages put no spaces between words. A status therefore counts only where it stands alone between marks or
spaces, so that 承認 (approved) is never found inside 未承認 (not approved).
"""

import re

from bankbook.text.languages import one_of
from bankbook.text.patterns import lazy_pattern

THIS_DOCUMENT = rf"{one_of('unspaced.this')}[项項]? ?(?:adr|rfc|{one_of('unspaced.document')})"
_ANOTHER = r"(?P<other>\[[^\[\]]*\]\([^()]*\)|[A-Z]{2,5}[ -]?\d+)"
_OPENING = rf"(?:^|(?<=[。，、；：:（(*>]))\s*(?:{THIS_DOCUMENT} ?[はが]?、?)? ?"
_CLOSING = r"(?=\s*(?:$|[。，、；（()）*.]))"
_REPLACED = "(?:置き換え|置換|差し替え|代替|上書き|廃止)(?:済み?|[らさ]れ(?:た|ました|てい(?:る|ます)))?"
_REPLACES = "(?:置き換え(?:る|ます|た)?|(?:置換|上書き)(?:する|します|した)?)"
_TAKES_OVER = "(?:取代|替代|代替|替换|替換)"
# Whole clauses about a successor, and their English. Any other wording is left for the veto.
REORDERINGS = tuple(
    (lazy_pattern(_OPENING + wording + _CLOSING, re.IGNORECASE), english)
    for wording, english in (
        (rf"{_ANOTHER} ?(?:により|によって|で|に){_REPLACED}", r" superseded by \g<other> "),
        (rf"(?:已经?|已經)?[被由] ?{_ANOTHER} ?所?{_TAKES_OVER}", r" superseded by \g<other> "),
        (rf"{_ANOTHER} ?を{_REPLACES}", r" supersedes \g<other> "),
        (rf"{_TAKES_OVER}了? ?{_ANOTHER}", r" supersedes \g<other> "),
    )
)

_PUNCTUATION = str.maketrans({"。": ". ", "、": ", ", "【": "[", "】": "]", "「": " ", "」": " "})
_BESIDE_A_DATE = lazy_pattern("^ ?(?:付け?で?|に)|[于於] ?$")
_LETTER = lazy_pattern("[\u3041-\u30ff\u3400-\u9fff]")


def has_cjk(text: str) -> bool:
    """Whether a text has any Japanese or Chinese letter."""
    return not text.isascii() and bool(_LETTER.search(text))


def halves_of(words: str) -> list[str]:
    """Parts the English words of a heading from the others, and drops a numeral such as the 一 of "一、背景"."""
    parts = [word for word in words.split() if word.strip("一二三四五六七八九十")]
    english = " ".join(word for word in parts if word.isascii())
    others = " ".join(word for word in parts if not word.isascii())
    return [others, english] if english else [others]


def with_western_marks(part: str) -> str:
    """Rewrites the punctuation of a text that was cut at its dates, and drops the words for "on" beside each cut."""
    return part if part.isascii() else _BESIDE_A_DATE.sub(" ", part).translate(_PUNCTUATION)
