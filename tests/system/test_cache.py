import hashlib
import os
import random
import sqlite3
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from bankbook.system import cache
from bankbook.system.cache import CacheBucket
from support.banks import write
from support.caching import DAMAGE, cache_file, cache_root, in_the_cache
from support.running import needs_symlinks, tree

has_modes = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes or user ids")
A, B = (hashlib.sha256(name).digest() for name in (b"a", b"b"))


def put(key, value, bucket=""):
    CacheBucket(bucket).write([(key, value)])


def get(key):
    return dict(CacheBucket().read([key])).get(key)


def modes(folder):
    return {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in (folder, *folder.rglob("*"))}


def noise(size):
    return random.Random(size).randbytes(size)


def test_a_bucket_is_cleared_alone():
    put(A, b"first", "site")
    put(B, b"")
    assert dict(CacheBucket().read([A, B])) == {A: b"first", B: b""}
    CacheBucket("site").clear()
    assert dict(CacheBucket().read([A, B])) == {B: b""}


def test_the_file_holds_neither_a_key_nor_a_readable_value():
    put(A, b"zebra" * 100)
    assert b"zebra" not in cache_file().read_bytes() and A not in cache_file().read_bytes()


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_missing_and_can_be_written_again(damage):
    put(A, noise(500))
    DAMAGE[damage]()
    assert get(A) is None
    put(A, b"again")
    assert get(A) == b"again"


def test_a_value_under_another_name_is_damaged():
    put(A, b"first")
    put(B, b"second")
    in_the_cache("UPDATE entries SET value = (SELECT value FROM entries WHERE rowid = 1)")
    assert (get(A), get(B)) == (b"first", None)


def test_a_cache_that_another_run_is_writing_is_still_read(monkeypatch):
    monkeypatch.setattr(cache, "_WAIT_SECONDS", 0)
    put(A, b"first")
    with closing(sqlite3.connect(cache_file())) as other:
        other.execute("BEGIN IMMEDIATE")
        put(A, b"second")
        assert get(A) == b"first"


def test_it_can_be_turned_off(monkeypatch):
    monkeypatch.setenv("BANKBOOK_CACHE", "off")
    put(A, b"first")
    assert get(A) is None and list(Path().iterdir()) == []


def test_a_file_in_place_of_its_folder_costs_only_time():
    write(cache_root(), "not a folder")
    put(A, b"first")
    assert get(A) is None


@has_modes
@pytest.mark.parametrize("umask", [0, 0o277])
def test_only_its_user_can_read_it_whatever_the_umask(umask):
    cache_root().mkdir()
    before = os.umask(umask)
    try:
        put(A, b"first")
    finally:
        os.umask(before)
    assert modes(cache_file().parent) == {(True, 0o700), (False, 0o600)}


@has_modes
def test_our_own_folder_is_closed_again_and_the_users_is_left_alone():
    put(A, b"first")
    for folder in (cache_root(), cache_file().parent):
        folder.chmod(0o777)
    assert get(A) == b"first"
    assert modes(cache_file().parent) == {(True, 0o700), (False, 0o600)}
    assert stat.S_IMODE(cache_root().stat().st_mode) == 0o777


@has_modes
def test_another_users_cache_is_neither_read_nor_changed(monkeypatch):
    put(A, b"first")
    before, someone_else = tree(cache_root()), os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: someone_else)
    CacheBucket().clear()
    put(B, b"second")
    assert get(A) is None and tree(cache_root()) == before


@has_modes
@needs_symlinks
def test_a_link_in_place_of_our_folder_is_not_followed(tmp_path):
    put(A, b"first")
    own = cache_file().parent
    own.symlink_to(own.rename(tmp_path / "elsewhere"), target_is_directory=True)
    assert get(A) is None


def test_a_full_cache_starts_again_but_keeps_its_downloads(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 1_000_000)
    put(A, noise(100_000), "site")
    keys = [hashlib.sha256(bytes(number)).digest() for number in range(20)]
    for key in keys:
        put(key, noise(100_000))
        assert cache_file().stat().st_size <= cache.MOST_BYTES
    assert get(A) and get(keys[-1]) and not get(keys[0])


def test_downloads_go_too_if_they_alone_fill_it(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 150_000)
    put(A, noise(100_000), "site")
    put(B, noise(100_000))
    put(B, noise(100_000))
    assert get(B) and not get(A)


def test_a_reader_never_finds_half_of_an_entry():
    versions = [noise(size) for size in range(50_000, 50_004)]

    def write_and_read(data):
        put(A, data)
        return get(A)

    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(write_and_read, versions * 10))
    assert found <= {*versions, None} and get(A) in versions
