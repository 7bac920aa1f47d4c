"""Bytes, as editors save them, to clean text."""

import codecs
from typing import NamedTuple

from bankbook.model.finding import Problem, warning
from bankbook.text.printable import printable

# These are made of ASCII bytes, so a UTF-8 file could be taken for one of them.
_LIKE_ASCII = ("iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext")


class NotTextError(ValueError):
    """The bytes are not text. The message says why, as a clause."""


class Decoded(NamedTuple):
    """A file's text, and how it was saved."""

    text: str  # printable, with LF line ends
    encoding: str  # a name that both people and Python's codecs know
    problems: list[Problem]
    codec: str | None  # to write the file back with, byte order mark and all; None if the encoding is a guess


def decode(data: bytes) -> Decoded:
    """Reads bytes as text, with a warning that names any encoding but UTF-8. Raises NotTextError."""
    import chardet  # Here, since it is slow to import and many commands read no file.

    detected = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=_LIKE_ASCII,
        prefer_superset=True,
    )
    # There is no answer for text that holds terminal colours, or that starts as an image does ("BM", "GIF8").
    encoding = (detected["encoding"] or "utf-8").upper().replace("WINDOWS", "Windows")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as cause:
        reason = f"it is cut off or is not valid {encoding}" if detected["encoding"] else "it holds binary data"
        raise NotTextError(reason) from cause
    if "\0" in text:
        raise NotTextError("it holds binary data")
    # Plain ASCII comes back under the name of any encoding that contains it.
    if encoding.startswith("UTF-8") or text.encode() == data:
        return Decoded(printable(text), "UTF-8", [], "utf-8")
    message = f"it is not UTF-8, and was read as {encoding}; check its text, and save it as UTF-8"
    # These two names are given only to a file with a byte order mark, which leaves no doubt.
    byte_order = "LE" if data.startswith(codecs.BOM_LE) else "BE"
    codec = f"{encoding}-{byte_order}" if encoding in ("UTF-16", "UTF-32") else None
    return Decoded(printable(text), encoding, [warning(1, "encoding", message)], codec)
