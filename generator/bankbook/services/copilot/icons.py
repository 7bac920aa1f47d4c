"""The package's two icons: a book with a tick. Drawing them here spares an imaging library."""

import math
import struct
import zlib
from collections.abc import Callable

Pixel = tuple[int, ...]
_INK, _GOLD = (0x14, 0x35, 0x2F), (0xE9, 0xC4, 0x6A)
_STROKES = (((14, 16.5), (17.5, 20)), ((17.5, 20), (24, 12)))


def color_icon() -> bytes:
    """192 pixels square, with the symbol inside the central 120."""

    def pixel(x: float, y: float) -> Pixel:
        cover = _cover((x - 36) * 32 / 120, (y - 36) * 32 / 120, 120 / 32)
        return (*(round(ink + (gold - ink) * cover) for ink, gold in zip(_INK, _GOLD, strict=True)), 255)

    return _png(192, pixel)


def outline_icon() -> bytes:
    """32 pixels square, white on transparent."""
    return _png(32, lambda x, y: (255, 255, 255, round(255 * _cover(x, y, 1))))


def _cover(x: float, y: float, scale: float) -> float:
    """How much of a pixel the symbol covers, by its distance from the edge, on the logo's grid of 32."""
    book = math.hypot(max(abs(x - 16) - 8, 0), max(abs(y - 16) - 10, 0)) - 4
    tick = min(_distance(x, y, *stroke) for stroke in _STROKES) - 1.4
    return min(1, max(0, 0.5 - scale * max(book, -tick, 0.6 - abs(x - 9.5))))


def _distance(x: float, y: float, start: tuple[float, float], end: tuple[float, float]) -> float:
    across, down = end[0] - start[0], end[1] - start[1]
    along = min(1, max(0, ((x - start[0]) * across + (y - start[1]) * down) / (across**2 + down**2)))
    return math.hypot(x - start[0] - along * across, y - start[1] - along * down)


def _png(size: int, pixel: Callable[[float, float], Pixel]) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + bytes(part for x in range(size) for part in pixel(x + 0.5, y + 0.5)) for y in range(size))
    header = struct.pack(">IIBBBBB", size, size, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
