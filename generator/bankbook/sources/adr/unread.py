"""What a file that couldn't be read whole may supersede. Leaving it out must not bring those ADRs back into force."""

import re
from pathlib import Path

from bankbook.model import limits
from bankbook.model.source import Claim
from bankbook.sources.adr.header.read.claims import pointers_in
from bankbook.sources.adr.words.vocabulary import SUPERSEDED_BY, SUPERSEDING
from bankbook.text.patterns import lazy_pattern
from bankbook.text.printable import printable

_REPLACES = lazy_pattern(
    rf"(?!{SUPERSEDED_BY}){SUPERSEDING}"
    r"|(?P<passive>(?:superseded|replaced) by this)",
    re.IGNORECASE,
)
# The rest of its line and paragraph, or else the list or paragraph below a label or a heading.
_NAMED_AFTER = lazy_pattern(r"[\W_]*(?:.|\n(?!\n|#|\W*\w[\w ]*:\s))*")
_REACH = 600
_MOST_READ = 200


def possible_claims(data: bytes) -> tuple[Claim, ...]:
    """Every ADR that is named near a word such as "supersedes". No parser runs, since one has failed on this file."""
    # Without its zero bytes, what is left of UTF-16 can be read too.
    text = printable(data.replace(b"\0", b"").decode("utf-8", "replace"))
    claims: list[Claim] = []
    for word, _ in zip(_REPLACES.finditer(text), range(_MOST_READ), strict=False):
        if word["passive"]:
            near = text[max(0, word.start() - _REACH) : word.start()].rpartition("\n")[2]
        else:
            after = _NAMED_AFTER.match(text[word.end() : word.end() + _REACH])
            near = after[0] if after else ""
        line = text.count("\n", 0, word.start()) + 1
        claims += (Claim(False, False, href, name, line) for href, name in pointers_in(near))
    return tuple(claims)


def both_ends_of(path: Path) -> bytes | None:
    """A file's start and end, where ADRs name others, up to the size limit. None if it can't be opened."""
    half = limits.FILE_BYTES // 2
    try:
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            start = stream.read(half)
            stream.seek(max(len(start), path.stat().st_size - half))
            return start + stream.read(half)
    except OSError:
        return None
