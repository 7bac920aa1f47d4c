"""How often something is done, as people write it: "annually", "every two years", "6 months"."""

import re

from bankbook.text.languages import meanings, one_of, whole_words
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import fold, words_only

_MONTHS_OF_WORD = meanings("cycles")
_MONTHS_OF_UNIT = {"days": 12 / 365, "weeks": 12 / 52, "months": 1, "quarters": 3, "years": 12}
_UNIT_OF_WORD = meanings("time_units")
_NUMBER_OF_WORD = meanings("numbers")
_LONGEST_MONTHS = 120
_LONGEST_TEXT = 400
# A number may be given twice, as in "twelve (12) months".
_LENGTH = (
    rf"(?<![^\W_])(?:(?P<number>\d{{1,4}}|{whole_words(_NUMBER_OF_WORD)}) ?(?:\d{{1,4}} )?)?"
    rf"(?:calendar )?(?P<unit>{'|'.join(_UNIT_OF_WORD)})\b"
)
_EVERY = rf"\b{one_of('reviews.every')} "
_IN_A_SENTENCE = lazy_pattern(rf"(?P<word>{whole_words(_MONTHS_OF_WORD)})|{_EVERY}{_LENGTH}")
_AS_A_VALUE = lazy_pattern(
    rf"^(?:{one_of('reviews.filler', 'reviews.every')} )*(?:(?P<word>{whole_words(_MONTHS_OF_WORD)})|{_LENGTH})"
)
_FRACTION = lazy_pattern(r"\d[.,]\d")


def cycle_in_sentence(text: str) -> int | None:
    """The months of the first cycle that some words state. "Within 3 months" is none."""
    return _months(_IN_A_SENTENCE, text)


def cycle_in_value(text: str) -> int | None:
    """The months of the cycle that opens the value under a label. It may be a plain length of time."""
    return _months(_AS_A_VALUE, text)


def _months(pattern: re.Pattern[str], text: str) -> int | None:
    """Days and weeks are rounded to whole months."""
    found = pattern.search(words_only(fold(text[:_LONGEST_TEXT])))
    if not found:
        return None
    if found["word"]:
        return int(_MONTHS_OF_WORD[found["word"]])
    written = found["number"] or "1"
    number = int(_NUMBER_OF_WORD.get(written, written))
    months = max(1, round(number * _MONTHS_OF_UNIT[_UNIT_OF_WORD[found["unit"]]]))
    if number == 0 or months > _LONGEST_MONTHS or _FRACTION.match(text.strip()):
        return None
    return months
