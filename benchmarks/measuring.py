"""What the benchmarks share: running a command, and the Banks that they run it on."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import bankbook
from generate import make_bank
from prose import CORPORA, Prose

BANKBOOK = (sys.executable, "-m", "bankbook")
RUNS = int(os.environ.get("RUNS", "5"))
HAS_REAL_PROSE = CORPORA.is_dir()


@contextmanager
def in_scratch_folder():
    # As pip does. A checkout may not be compiled, and the peers are.
    compileall.compile_dir(Path(bankbook.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(NO_MKDOCS_2_WARNING="1", BANKBOOK_CACHE=str(Path(scratch, "cache")))
        os.chdir(scratch)
        yield


def memory_of(pid):
    """Proportional set size of a process and its children, in MB, so that shared pages count once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) * 1024 / 1e6
        children = " ".join(task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children"))
        return own + sum(map(memory_of, children.split()))
    return 0


def run(command, folder, *, watch_memory=False):
    """Seconds, and peak MB if asked for. Watching takes a little time from the command."""
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while watch_memory and process.poll() is None:
        peak = max(peak, memory_of(process.pid))
        time.sleep(0.25)
    if process.wait():
        sys.exit(f"{' '.join(command)} failed in {folder}")
    return time.perf_counter() - start, peak


def run_cold(command, folder, *, watch_memory=False):
    """As `run`, with no earlier site and no cache."""
    for leftover in (Path(folder, "site"), Path(folder, ".cache"), os.environ["BANKBOOK_CACHE"]):
        shutil.rmtree(leftover, ignore_errors=True)
    os.sync()  # or the next command would pay for what the last one wrote
    return run(command, folder, watch_memory=watch_memory)


def bank(size, real_prose=HAS_REAL_PROSE):
    folder = Path(f"bank-{size}-{'real' if real_prose else 'invented'}").resolve()
    if not folder.exists():
        make_bank(folder, size, prose=Prose(1) if real_prose else None)
    return folder


def site_of(folder):
    if not (folder / "site").exists():
        run([*BANKBOOK, "build"], folder)
    return folder / "site"


def size_of(site):
    """A site's megabytes and its number of files."""
    sizes = [file.stat().st_size for file in site.rglob("*") if file.is_file()]
    return sum(sizes) / 1e6, len(sizes)
