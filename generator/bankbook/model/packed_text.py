"""Long text that is kept compressed. Bodies are most of a build's memory, and each is read only once or twice."""

import zlib
from typing import NewType

PackedText = NewType("PackedText", bytes)  # equal texts give equal bytes


def packed(text: str) -> PackedText:
    """Compresses text, to about a third of the memory."""
    return PackedText(zlib.compress(text.encode(errors="surrogatepass"), level=1))


def unpacked(text: PackedText) -> str:
    """Gives the text back."""
    return zlib.decompress(text).decode(errors="surrogatepass")
