"""Text that was held back. It is kept only so that the finished site can be searched for it."""

import re
from enum import StrEnum
from typing import NamedTuple

PRIVATE_TAG = re.compile(r"(?i)</? ?priv[^<>]*>")  # as it stands in a private span's text, misspelt or not


class SecretKind(StrEnum):
    """Why a text was held back, in words that a message can use."""

    CREDENTIAL = "a redacted credential"
    PRIVATE_SPAN = "the text of a private span"
    WITHHELD_TITLE = "the title of a withheld Record"


# The fewest bytes of letters and digits that are unlikely to come together by chance.
SHORTEST = {SecretKind.CREDENTIAL: 8, SecretKind.PRIVATE_SPAN: 16, SecretKind.WITHHELD_TITLE: 6}


class Secret(NamedTuple):
    """One text that was held back, and where it stood."""

    kind: SecretKind
    text: str
    line: int
    file: str = ""  # empty until it is known which file was read

    def at(self, file: str) -> "Secret":
        """This secret, with the name of the file that held it."""
        return self._replace(file=file)
