"""Decodes a file that a job can't do without."""

from pathlib import Path

from bankbook.markup.decoding import Decoded, NotTextError, decode
from bankbook.system.files import UnreadableError


def decode_file(path: Path, data: bytes, advice: str = "save it as UTF-8") -> Decoded:
    """Decodes the bytes of the file at `path`. If they are not text, raises UnreadableError with the advice."""
    try:
        return decode(data)
    except NotTextError as reason:
        raise UnreadableError(path, f"{reason}; {advice}") from reason
