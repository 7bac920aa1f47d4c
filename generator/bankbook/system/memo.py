"""Keeps the results of pure functions by a hash of their inputs: in memory, and in the cache for later runs."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from bankbook import version
from bankbook.system.cache import CacheBucket

PACKAGE = Path(version.__file__).parent


class Memo:
    """Results by their keys. A result is stored as plain data, and is read back as its function's return type."""

    def __init__(self) -> None:
        self._in_use: dict[bytes, Any] = {}
        self._unused: dict[bytes, Any] = {}  # since the last call of `forget_unused`

    def recall(self, function: Callable[..., Any], keys: Iterable[bytes]) -> dict[bytes, Any]:
        """The known results of a function, among those with these keys."""
        found, missing = {}, []
        for key in keys:
            if key in self._in_use:
                found[key] = self._in_use[key]
            elif key in self._unused:
                found[key] = self._unused.pop(key)
            else:
                missing.append(key)
        if missing:
            for key, data in CacheBucket().read(missing):
                with suppress(msgspec.MsgspecError):
                    found[key] = _decoder_for(function).decode(data)
        self._in_use |= found
        return found

    def keep(self, results: Mapping[bytes, Any], may_store: Callable[[Any], bool]) -> None:
        """Keeps new results in memory, and in the cache too where `may_store` allows."""

        def encoded() -> Iterator[tuple[bytes, bytes]]:
            for key, result in results.items():
                with suppress(UnicodeError, OverflowError):  # a name that is not text, or a number that is absurd
                    if may_store(result):
                        yield key, _ENCODER.encode(result)

        self._in_use |= results
        CacheBucket().write(encoded())

    def forget_unused(self) -> None:
        """Frees the memory of each result that was not asked for since the last call."""
        self._unused, self._in_use = self._in_use, {}


def key_and_size(function: Callable[..., Any], argument: object) -> tuple[bytes, int]:
    """The key for a function's result, and the size of its argument in bytes."""
    try:
        data = _KEY_ENCODER.encode(argument)
    except UnicodeError:  # a setting that is not text
        data = ascii(argument).encode()
    digest = hashlib.sha256(f"{installation_digest()} {function.__module__}.{function.__qualname__} ".encode())
    digest.update(data)
    return digest.digest(), len(data)


@cache
def installation_digest() -> str:
    """A hash of Python's version, every library's, and Bankbook's own files.

    The files count because an install from git or from a checkout changes without a new version number.
    """
    digest = hashlib.sha256(ascii((sys.version, sys.getfilesystemencoding())).encode())
    libraries: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            # Each of these names holds a library's version. importlib.metadata takes far longer to say the same.
            libraries.update(name for name in os.listdir(folder) if name.endswith(".dist-info"))  # noqa: PTH208
    digest.update(ascii(sorted(libraries)).encode())
    for folder, _, names in sorted(os.walk(PACKAGE)):
        if not folder.endswith("__pycache__"):
            for name in sorted(names):
                with suppress(OSError):
                    digest.update(os.fsencode(name) + Path(folder, name).read_bytes())
    return digest.hexdigest()


def _path_from(wanted: type, name: bytes) -> Path:
    return Path(os.fsdecode(name))


_ENCODER = msgspec.msgpack.Encoder(enc_hook=os.fsencode)
# A set's order differs from run to run. A result's is left alone, since the order of its keys may be an author's.
_KEY_ENCODER = msgspec.msgpack.Encoder(enc_hook=os.fsencode, order="deterministic")


@cache
def _decoder_for(function: Callable[..., Any]) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(get_type_hints(function)["return"], dec_hook=_path_from)
