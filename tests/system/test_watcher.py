import queue
import shutil
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from bankbook.system import watcher
from bankbook.system.files import fingerprint
from support.banks import write

PATHS = ("repo/adr", "repo/mkdocs.yml", "repo/not/yet/there")


@pytest.fixture(autouse=True)
def _repo(monkeypatch):
    monkeypatch.setattr(watcher, "RECHECK_SECONDS", 3600)  # so that only a notification ends a wait
    for name in ("adr/deep/1.md", "mkdocs.yml", "src/code.py"):
        write(f"repo/{name}", "old")


@contextmanager
def waiting(paths=PATHS, state=fingerprint):
    """Expects the block to end the wait. Gives a queue with an entry for each question after the first."""
    paths = [Path(path).absolute() for path in paths]
    before, questions = state(paths), queue.Queue()

    def has_changed():
        answer = state(paths) != before
        questions.put(answer)
        return answer

    thread = threading.Thread(target=watcher.wait_until, args=(has_changed, paths), daemon=True)
    thread.start()
    questions.get(timeout=30)
    yield questions
    thread.join(30)
    assert not thread.is_alive()


CHANGES = {
    "a file deep in a folder": lambda: write("repo/adr/deep/1.md", "newer"),
    "a single file": lambda: write("repo/mkdocs.yml", "newer"),
    "an atomic save": lambda: write("repo/draft.tmp", "newer").replace("repo/mkdocs.yml"),
    "a save from another folder": lambda: write("draft.tmp", "newer").replace("repo/mkdocs.yml"),
    "a deleted file": lambda: Path("repo/adr/deep/1.md").unlink(),
    "a folder moved away": lambda: Path("repo/adr/deep").rename("elsewhere"),
    "a new path": lambda: write("repo/not/yet/there/1.md", "new"),
    "everything deleted": lambda: shutil.rmtree("repo"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_ends_the_wait(change):
    with waiting():
        CHANGES[change]()


def test_a_checkout_that_comes_back_a_folder_at_a_time():
    shutil.rmtree("repo")
    with waiting() as questions:
        for folder in ("repo", "repo/adr"):
            Path(folder).mkdir()
            questions.get(timeout=30)
        write("repo/adr/1.md", "new")


def test_a_change_from_before_the_wait_is_not_missed():
    paths = [Path("repo").absolute()]
    before = fingerprint(paths)
    write("repo/adr/deep/1.md", "newer")
    thread = threading.Thread(
        target=watcher.wait_until, args=(lambda: fingerprint(paths) != before, paths), daemon=True
    )
    thread.start()
    thread.join(30)
    assert not thread.is_alive()


def test_a_change_while_the_first_question_is_answered_is_not_missed():
    def state(paths):
        found = fingerprint(paths)
        if threading.current_thread() is not threading.main_thread():
            write("repo/mkdocs.yml", "newer")
        return found

    with waiting(state=state):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="other systems may report writes from just before the wait")
def test_reading_and_unrelated_writes_wake_nothing():
    with waiting() as questions:
        Path("repo/adr/deep/1.md").read_bytes()
        write("repo/serve.log", "a line")
        write("repo/src/code.py", "newer")
        time.sleep(0.5)
        assert questions.empty()
        write("repo/mkdocs.yml", "newer")


def test_a_repository_is_not_watched_whole_for_one_file():
    folders = watcher.folders_to_watch({Path(path).absolute() for path in PATHS})
    assert {folder.name: is_recursive for folder, is_recursive in folders.items()} == {"repo": False, "adr": True}


def test_a_change_without_a_notification_is_found_by_the_recheck(monkeypatch):
    monkeypatch.setattr(watcher, "RECHECK_SECONDS", 0.25)
    changes = []
    with waiting(state=lambda paths: len(changes)):
        changes.append("on a network drive")
