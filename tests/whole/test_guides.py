"""Runs the manual's guides, and compares what they show with what is printed.

Each `sh` block of a guide is run, in order and in one shell, and must succeed. The `text` block right after it is all
that it prints, on stdout and stderr. With no such block, it must print nothing. In the text:

- a line that is only `…` stands for any number of lines, and `…` within a line for any text;
- `<today>` stands for the day of the run, and `<commit>` for a commit's hash;
- blank lines and the width of spaces don't count, so that columns can be lined up.
"""

import os
import re
import shlex
import subprocess
import sys
from contextlib import chdir

import pytest

from support.banks import write
from support.running import REPO, build, commit, needs_bash, run

GUIDES = sorted((REPO / "docs/guides").glob("*.md"))
# Long after the guides were written, to show that a reader's own day doesn't matter.
TODAY, IN_90_DAYS = "2041-03-15", "2041-06-13"
BANKBOOK_ON_THAT_DAY = f"""
import datetime as dt
from types import SimpleNamespace
from bankbook.__main__ import start
from bankbook.system import clock

noon = dt.datetime.fromisoformat("{TODAY}T12:00:00Z")
clock.dt = SimpleNamespace(UTC=dt.UTC, datetime=SimpleNamespace(now=noon.astimezone))
start()
"""
STEP = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.DOTALL | re.MULTILINE)
PLACEHOLDERS = {"…": ".*", "<today>": TODAY, "<commit>": "[0-9a-f]{10,40}"}
END_OF_STEP = "-- end of step --"


def tidy_lines(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def pattern_for(shown_line):
    if shown_line == "…":
        return r"(?:.*\n)*?"
    pattern = re.escape(shown_line)
    for placeholder, meaning in PLACEHOLDERS.items():
        pattern = pattern.replace(placeholder, meaning)
    return pattern + r"\n"


def is_as_shown(output, shown):
    pattern = "".join(map(pattern_for, tidy_lines(shown)))
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in tidy_lines(output)))


def follow(guide):
    """Runs the text of a guide in the working folder, and fails at the first step that isn't as shown."""
    steps = STEP.findall(guide)
    assert steps and guide.count("```text") == sum(bool(shown) for _, shown in steps), "an output follows no command"
    script = f'bankbook() {{ {shlex.join([sys.executable, "-c", BANKBOOK_ON_THAT_DAY])} "$@"; }}\n'
    script += f"date() {{ echo {IN_90_DAYS}; }}\n"
    # `set -e` passes over a failure before `&&`, so each step's own status is checked too.
    script += "".join(f"{commands}test $? = 0\necho '{END_OF_STEP}'\n" for commands, _ in steps)
    done = subprocess.run(
        ["bash", "-e", "-c", script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"PYTHONUNBUFFERED": "1", "GIT_COMMITTER_DATE": f"{TODAY}T12:00:00Z"},
    )
    *outputs, unfinished = done.stdout.split(f"{END_OF_STEP}\n")
    for (commands, shown), output in zip(steps, outputs, strict=False):
        assert is_as_shown(output, shown), f"{commands}\nis shown to print:\n{shown}\nbut it printed:\n{output}"
    assert len(outputs) == len(steps), f"{steps[len(outputs)][0]}\nfailed:\n{unfinished}"


@needs_bash
@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_prints_what_it_shows(guide):
    follow(guide.read_text(encoding="utf-8"))


def test_the_readmes_checks_print_what_it_shows(tmp_path):
    with chdir(REPO):
        build(out=tmp_path / "site")
    write("tides/db.yaml", "url: mysql://db/tides\n")
    commit(origin="https://github.com/tidewell/timetable.git")
    readme = (REPO / "README.md").read_text(encoding="utf-8")
    runs = re.findall(r"(?ms)^\$ bankbook (check .*?)\n(.*?)^(?=\$|```)", readme)
    for (command, shown), code in zip(runs, (0, 1), strict=True):
        output = run(*command.split(), code=code).output
        assert is_as_shown(output, shown), output


@needs_bash
@pytest.mark.parametrize(
    ("commands", "shown", "complaint"),
    [
        ("echo 30 days", "90 days", "but it printed"),
        ("echo one; echo two", "one", "but it printed"),
        ("echo one; echo two", "two\n…\none", "but it printed"),
        ("echo one; echo two", "one …", "but it printed"),
        ("echo 2026-01-01", "<today>", "but it printed"),
        ("echo a warning >&2", "", "but it printed"),
        ("false; echo done", "done", "failed"),
        ("false && echo done", "…", "failed"),
        ("bankbook no-such-command", "…", "failed"),
    ],
)
def test_a_wrong_guide_is_caught(commands, shown, complaint):
    with pytest.raises(AssertionError, match=complaint):
        follow(f"```sh\n{commands}\n```\n" + (f"\n```text\n{shown}\n```\n" if shown else ""))
