"""Bytes, as editors save them, to clean text."""

import codecs
import re
from typing import NamedTuple

from bankbook.text.printable import printable

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class NotTextError(ValueError):
    pass


class Decoded(NamedTuple):
    text: str
    oddities: tuple[str, ...]  # how the file differs from UTF-8 with LF line ends


def sniff(data: bytes) -> tuple[bytes, str]:
    """The byte order mark, if any, and the Unicode encoding."""
    for mark, codec in _MARKS:
        if data.startswith(mark):
            return mark, codec
    if len(data) >= 4 and data[1] == data[3] == 0 and data[0] and data[2]:
        return b"", "utf-16-le"
    if len(data) >= 4 and data[0] == data[2] == 0 and data[1] and data[3]:
        return b"", "utf-16-be"
    return b"", "utf-8"


def decode(data: bytes) -> Decoded:
    mark, codec = sniff(data)
    oddities = []
    if codec != "utf-8":
        oddities.append(f"{codec[:6].upper()} encoding")
    elif mark:
        oddities.append("a byte order mark")
    try:
        text = data[len(mark) :].decode(codec)
    except UnicodeDecodeError as cause:
        if codec != "utf-8":
            raise NotTextError(f"it is cut off or is not valid {codec[:6].upper()}") from cause
        # Byte by byte, so that one pasted character doesn't garble a file that is otherwise UTF-8.
        text = _STRAY_BYTE.sub(_from_windows_1252, data[len(mark) :].decode(codec, "surrogateescape"))
        oddities.append("Windows-1252 encoding")
    if "\0" in text:
        raise NotTextError("it holds binary data")
    if "\r" in text:
        oddities.append("CRLF line ends" if "\r\n" in text else "CR line ends")
    return Decoded(printable(text), tuple(oddities))


def _from_windows_1252(stray: re.Match[str]) -> str:
    return bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace")
