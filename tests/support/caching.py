import os
from pathlib import Path


def cache_root():
    return Path(os.environ["BANKBOOK_CACHE"])


def kept_files():
    return sorted(cache_root().glob("bankbook-kept/*/*"))


def _flip_a_bit(file):
    data = bytearray(file.read_bytes())
    data[len(data) * 3 // 4] ^= 1
    file.write_bytes(data)


def _make_a_folder(file):
    file.unlink()
    (file / "inside").mkdir(parents=True)


DAMAGE = {
    "deleted": Path.unlink,
    "emptied": lambda file: file.write_bytes(b""),
    "cut off": lambda file: file.write_bytes(file.read_bytes()[:-1]),
    "garbage": lambda file: file.write_bytes(b"\x80\x04garbage" * 20),
    "bit flipped": _flip_a_bit,
    "folder": _make_a_folder,
}
