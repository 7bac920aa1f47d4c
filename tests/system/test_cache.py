import errno
import os
import random
import stat
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bankbook.system import cache
from bankbook.system.cache import Kind, Shelf
from support.banks import write
from support.caching import DAMAGE, cache_root, kept_files
from support.running import needs_symlinks, tree

has_modes = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes or user ids")


def shelf(subject="one", kind=Kind.SOURCES):
    return Shelf(kind, subject.encode())


def modes(folder):
    return {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in (folder, *folder.rglob("*"))}


def noise(size):
    return random.Random(size).randbytes(size)


def test_entries_are_kept_apart_by_kind_subject_and_name():
    assert shelf().write("a/b", b"first") and shelf().write("../c", b"")
    assert (shelf().read("a/b"), shelf().read("../c")) == (b"first", b"")
    assert shelf().read("b") is shelf("two").read("a/b") is shelf(kind=Kind.DOWNLOAD).read("a/b") is None
    shelf().keep_only("a/")
    assert (shelf().read("a/b"), shelf().read("../c")) == (b"first", None)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_missing_and_can_be_written_again(damage):
    shelf().write("a", noise(500))
    for file in [*kept_files(), *cache_root().glob("*/tally")]:
        DAMAGE[damage](file)
    assert shelf().read("a") is None
    assert shelf().write("a", b"again") and shelf().read("a") == b"again"


def test_an_entry_under_another_name_is_damaged():
    shelf().write("a", b"first")
    (file,) = kept_files()
    file.rename(file.with_name("b"))
    assert shelf().read("b") is None


def test_a_file_in_place_of_a_shelf_is_replaced():
    shelf().write("a", b"first")
    (file,) = kept_files()
    file.unlink()
    file.parent.rmdir()
    write(file.parent, "in the way")
    assert shelf().read("a") is None
    assert shelf().write("a", b"again") and shelf().read("a") == b"again"


@pytest.mark.parametrize(("module", "name", "code"), [(tempfile, "mkstemp", errno.EROFS), (os, "fdopen", errno.ENOSPC)])
def test_a_cache_that_cant_be_written_is_still_read(monkeypatch, module, name, code):
    def refuse(*arguments, **options):
        if name == "fdopen":
            os.close(arguments[0])
        raise OSError(code, os.strerror(code))

    shelf().write("a", b"first")
    before = kept_files()
    monkeypatch.setattr(module, name, refuse)
    assert not shelf().write("a", b"second")
    assert (shelf().read("a"), kept_files()) == (b"first", before)


def test_it_can_be_turned_off(monkeypatch):
    monkeypatch.setenv("BANKBOOK_CACHE", "off")
    assert not shelf().write("a", b"first")
    assert list(Path().iterdir()) == []


@has_modes
@pytest.mark.parametrize("umask", [0, 0o277])
def test_only_its_user_can_read_it_whatever_the_umask(monkeypatch, tmp_path, umask):
    monkeypatch.setenv("BANKBOOK_CACHE", str(tmp_path / "new/cache"))
    before = os.umask(umask)
    try:
        shelf().write("a", b"first")
    finally:
        os.umask(before)
    assert modes(tmp_path / "new") == {(True, 0o700), (False, 0o600)}


@has_modes
def test_our_own_folder_is_closed_again_and_the_users_is_left_alone():
    shelf().write("a", b"first")
    (own,) = cache_root().iterdir()
    for folder in (cache_root(), own, kept_files()[0].parent):
        folder.chmod(0o777)
    assert shelf().read("a") == b"first"
    assert modes(own) == {(True, 0o700), (False, 0o600)}
    assert stat.S_IMODE(cache_root().stat().st_mode) == 0o777


@has_modes
def test_another_users_cache_is_neither_read_nor_changed(monkeypatch):
    shelf().write("a", b"first")
    before, someone_else = tree(cache_root()), os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: someone_else)
    shelf().keep_only()
    assert shelf().read("a") is None and not shelf().write("b", b"second")
    assert tree(cache_root()) == before


@needs_symlinks
def test_a_link_in_place_of_our_folder_is_not_followed(tmp_path):
    shelf().write("a", b"first")
    (own,) = cache_root().iterdir()
    own.symlink_to(own.rename(tmp_path / "elsewhere"), target_is_directory=True)
    assert shelf().read("a") is None and not shelf().write("b", b"second")


def test_the_least_recently_used_go_first_and_downloads_last(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 1_000_000)
    others = write(cache_root() / "sources-of-another-tool/file", noise(2_000_000))
    shelf("site", Kind.DOWNLOAD).write("a", noise(100_000))
    shelf("favourite").write("a", noise(100_000))
    for number in range(20):
        for folder in {file.parent for file in kept_files()}:  # time passes
            os.utime(folder, (time.time(), folder.stat().st_mtime - 60))
        assert shelf("favourite").read("a")
        shelf(str(number), Kind.CONVERSION).write("a", noise(100_000))
        assert sum(file.stat().st_size for file in kept_files()) <= cache.MOST_BYTES
    left = [number for number in range(20) if shelf(str(number), Kind.CONVERSION).read("a")]
    assert 0 < left[0] < 19 and left == list(range(left[0], 20))
    assert shelf("site", Kind.DOWNLOAD).read("a") and others.exists()


def test_even_one_entry_cant_pass_the_bound(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 100_000)
    shelf().write("a", noise(200_000))
    assert kept_files() == []


def test_a_reader_never_finds_half_of_an_entry():
    versions = [noise(size) for size in range(50_000, 50_004)]

    def write_and_read(data):
        shelf().write("a", data)
        return shelf().read("a")

    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(write_and_read, versions * 10))
    assert found and found <= {*versions, None} and shelf().read("a") in versions
