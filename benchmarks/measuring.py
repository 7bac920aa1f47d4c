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
from prose import CORPORA, Prose, shared_documents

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


def git(*arguments, folder="."):
    settings = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org", "-c", "gc.auto=0")
    done = subprocess.run(["git", *settings, *arguments], cwd=folder, capture_output=True, text=True, check=True)
    return done.stdout


def children_of(pid):
    return " ".join(task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children")).split()


def cpu_of(pid):
    """The CPU seconds so far of a process and its children, running or ended."""
    with suppress(OSError):
        after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        ticks = sum(map(int, after_name[11:15]))  # utime, stime, cutime and cstime
        return ticks / os.sysconf("SC_CLK_TCK") + sum(map(cpu_of, children_of(pid)))
    return 0


def memory_of(pid):
    """Proportional set size of a process and its children, in MB, so that shared pages count once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) * 1024 / 1e6
        return own + sum(map(memory_of, children_of(pid)))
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


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright  # most benchmarks need no browser

    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path)


def wait_to_see(page, selector, text=""):
    """Looks at every frame. A locator would soon look only twice a second, and so round the time up."""
    is_there = "([selector, text]) => document.querySelector(selector)?.innerText.includes(text)"
    page.wait_for_function(is_there, arg=[selector, text])


def bank(size, real_prose=HAS_REAL_PROSE):
    folder = Path(f"bank-{size}-{'real' if real_prose else 'invented'}").resolve()
    if not folder.exists():
        make_bank(folder, size, prose=Prose(shared_documents()) if real_prose else None)
    return folder


def site_of(folder):
    if not (folder / "site").exists():
        run([*BANKBOOK, "build"], folder)
    return folder / "site"


def size_of(site):
    """A site's megabytes and its number of files."""
    sizes = [file.stat().st_size for file in site.rglob("*") if file.is_file()]
    return sum(sizes) / 1e6, len(sizes)
