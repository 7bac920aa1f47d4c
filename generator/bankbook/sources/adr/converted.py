"""Fits what was read from converted Markdown to the original file: findings get the original's lines."""

from collections.abc import Callable
from pathlib import PurePosixPath

from bankbook.markup.conversion.lines import OriginalLines
from bankbook.sources.adr.adr_file import AdrFile
from bankbook.sources.adr.adr_text import ParsedAdr
from bankbook.sources.adr.left_out import with_left_out
from bankbook.sources.adr.words.vocabulary import shared


def in_its_original(parsed: ParsedAdr, file: AdrFile) -> tuple[ParsedAdr, Callable[[int], int]]:
    """A parsed file with the findings of its conversion, and with the original's lines in place of the Markdown's.

    It comes with the function that gives the original's line for any other.
    """
    original = file.original
    if original is None:
        return parsed, int
    lines = OriginalLines(original.text if original.has_lines else "", file.data.decode())
    if header := parsed.header:
        header = header._replace(
            claims=tuple(claim._replace(line=lines.of(claim.line)) for claim in header.claims),
            status_line=lines.of(header.status_line),
            markings=tuple(one._replace(line=lines.of(one.line)) for one in header.markings),
        )
    references = tuple(
        one._replace(line=lines.of(one.line, PurePosixPath(one.href).name)) for one in parsed.body.references
    )
    fitted = parsed._replace(
        problems=[one._replace(line=lines.of(one.line)) for one in parsed.problems],
        header=header,
        body=parsed.body._replace(references=references),
        secrets=tuple(one._replace(line=lines.of(one.line)) for one in parsed.secrets),
    )
    return with_left_out(fitted, original, shared(file.vocabulary)), lines.of
