"""Makes a scanner's message safe to print. Some quote the very secret that they found."""

import re
from functools import lru_cache

from bankbook.markup.scrubbing.credentials import REDACTED, credentials_in
from bankbook.text.printable import one_line
from bankbook.text.words import shorten

_LONGEST = 1000
_SHORTEST_QUOTATION = 8  # outside quotes, anything shorter is likelier to be a name, such as md5
_ABOUT_A_SECRET = re.compile(r"passw|passphrase|secret|token|credential|(?:api|access|private).?key", re.IGNORECASE)
# From the first quote to the last, since a secret may hold quotes itself.
_QUOTED = re.compile(r"""(?<!\w)(["']).*\1(?!\w)""", re.DOTALL)
_STRING = re.compile(r"""(?<=["'])[^"'\n]+(?=["'])""")
_LINK_WITHIN_THE_REPORT = re.compile(r"\[([^\[\]]*)\]\(\d+\)")


def safe_message(text: str, snippet: str) -> str:
    """A message on one line, without credentials, and without what it quotes from the lines in its `snippet`."""
    message = _without_credentials(text)
    for quotation in (snippet.strip(), *_STRING.findall(snippet)):
        if len(quotation) >= _SHORTEST_QUOTATION:
            message = message.replace(quotation, REDACTED)
        elif quotation:
            message = message.replace(f'"{quotation}"', REDACTED).replace(f"'{quotation}'", REDACTED)
    return _tidied(message)


@lru_cache(maxsize=10_000)
def _without_credentials(text: str) -> str:
    text = text[: 4 * _LONGEST]
    if _ABOUT_A_SECRET.search(text):
        text = _QUOTED.sub(REDACTED, text)
    for secret in [text[start:end] for start, end, _ in credentials_in(text, keep_names=False)]:
        text = text.replace(secret, REDACTED)
    return text


@lru_cache(maxsize=10_000)
def _tidied(text: str) -> str:
    return shorten(one_line(_LINK_WITHIN_THE_REPORT.sub(r"\1", text)), _LONGEST)
