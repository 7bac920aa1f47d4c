import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from bankbook.system.scratch import draft_beside, scratch_folder
from support.running import run

KILLED_MIDWAY = """
import os, pathlib
from bankbook.system.scratch import draft_beside, scratch_folder
with scratch_folder() as scratch:
    (scratch / "store.db").write_text("raw")
    draft_beside(pathlib.Path("record.md"), scratch).write_text("half")
    os._exit(9)
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_the_next_command_clears_what_a_killed_one_left(temporary):
    subprocess.run([sys.executable, "-c", KILLED_MIDWAY])
    assert list(temporary.glob("*/store.db")) and list(Path().iterdir())
    run("schema")
    assert list(temporary.iterdir()) == list(Path().iterdir()) == []


def test_a_run_that_is_alive_keeps_its_own(temporary):
    with scratch_folder() as scratch:
        draft = draft_beside(Path("record.md"), scratch)
        draft.write_text("half")
        run("schema")
        assert scratch.exists() and draft.exists()
    assert list(temporary.iterdir()) == list(Path().iterdir()) == []
