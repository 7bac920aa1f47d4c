"""Speed and size against MkDocs Material on the same files: python benchmarks/speed.py [PART...]

The parts are build, large, serve, browser, mcp, memories and history; the default is all. It needs Linux and Chromium.
"""

import asyncio
import functools
import gzip
import http.server
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

from mcp import Client, StdioServerParameters
from playwright.sync_api import sync_playwright

from generate import Writer, make_bank, make_history, make_store

BANKBOOK = (sys.executable, "-m", "bankbook")
RUNS = 5
PEER_SETTINGS = """site_name: Peer
theme: {name: material}
nav: [index.md]
not_in_nav: "*"
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
"""


def memory_of(pid):
    """Proportional set size of a process and its children, in MB, so that shared pages count once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1000
        children = " ".join(task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children"))
        return own + sum(map(memory_of, children.split()))
    return 0


def run(command, folder, *, watch_memory=False):
    """Seconds, and peak MB if asked for."""
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while watch_memory and process.poll() is None:
        peak = max(peak, memory_of(process.pid))
        time.sleep(0.25)
    if process.wait():
        sys.exit(f"{' '.join(command)} failed in {folder}")
    return time.perf_counter() - start, peak


@functools.cache
def bank(size):
    make_bank(folder := Path(f"bank-{size}").resolve(), size)
    return folder


def site(size):
    if not (bank(size) / "site").exists():
        run([*BANKBOOK, "build"], bank(size))
    return bank(size) / "site"


def queries(count):
    writer = Writer(1)
    return [" ".join(writer.random.sample(writer.vocabulary[20:3000], 3)) for _ in range(count)]


@functools.cache
def build():
    peer = Path("peer")
    shutil.copytree(bank(1000) / "_memory", peer / "docs")
    (peer / "docs/index.md").write_text("# Home")
    (peer / "mkdocs.yml").write_text(PEER_SETTINGS)
    commands = {
        "build": ([*BANKBOOK, "build"], bank(1000)),
        "Material": ([sys.executable, "-m", "mkdocs", "build", "-q"], peer),
        "validate": ([*BANKBOOK, "validate"], bank(1000)),
    }
    times = {name: [] for name in commands}
    for _ in range(RUNS):
        for name, (command, folder) in commands.items():
            if name != "validate":
                shutil.rmtree(folder / "site", ignore_errors=True)
            times[name].append(run(command, folder)[0])
    ours, theirs, checking = (statistics.median(seconds) for seconds in times.values())
    size = sum(file.stat().st_size for file in (peer / "docs").rglob("*.md")) / 1e6
    print(f"1,000 Records of {size:.1f} KB: build {ours:.1f} s, Material {theirs:.1f} s, ratio {ours / theirs:.2f}")
    print(f"1,000 Records: validate {checking:.2f} s, {checking / ours:.2f} of the build")
    return ours


def large():
    small = build()
    seconds, peak = run([*BANKBOOK, "build"], bank(10_000), watch_memory=True)
    size = sum(file.stat().st_size for file in site(10_000).rglob("*") if file.is_file()) / 1e6
    print(f"10,000 Records: build {seconds:.0f} s, {seconds / small:.1f} times, {peak:.0f} MB, site {size:.0f} MB")


@contextmanager
def browser_page():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()


def serve():
    file = sorted((bank(1000) / "_memory/decisions").iterdir())[0]
    original, times = file.read_text(), []
    command = [*BANKBOOK, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=bank(1000), stderr=subprocess.PIPE, text=True) as server, browser_page() as page:
        try:
            url = next(line for line in server.stderr if line.startswith("Serving")).split()[2]
            page.goto(f"{url}records/{file.stem[-10:]}/")
            for number in range(RUNS):
                start = time.perf_counter()
                file.write_text(f"{original}\nEdit number {number}.\n")
                page.get_by_text(f"Edit number {number}.").wait_for()
                times.append(time.perf_counter() - start)
                next(line for line in server.stderr if line.startswith("Built"))
        finally:
            file.write_text(original)
            server.terminate()
    print(f"1,000 Records: one edit on screen in {statistics.median(times):.1f} s")


class Counting(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        file = Path(self.translate_path("/index.html" if self.path == "/" else self.path))
        self.server.sent.append(file)  # a running total would lose requests, since each has a thread of its own


def crowded_prefixes(count):
    """The four letters that begin the most words. They have the most completions to load."""
    starts = Counter(word[:4] for word in Writer(1).vocabulary)
    return [start for start, _ in starts.most_common(count)]


def browser():
    kinds = {
        "three words": [query[:-1] for query in queries(RUNS)],
        "a crowded prefix": crowded_prefixes(RUNS),
    }
    for size in (1000, 10_000):
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Counting, directory=site(size)))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for kind, texts in kinds.items():
            most = max(kilobytes_to_search(server, text) for text in texts)
            print(f"{size:,} Records, {kind}: first results cost at most {most:.0f} KB gzipped")
        server.shutdown()


def kilobytes_to_search(server, text):
    with browser_page() as page:
        server.sent = []
        page.goto(f"http://127.0.0.1:{server.server_port}/", wait_until="networkidle")
        page.locator(".bb-header [role=combobox]").wait_for()
        server.sent = []
        page.keyboard.press("/")
        page.keyboard.insert_text(text)
        page.locator(".bb-hit").first.wait_for()
        page.wait_for_timeout(500)  # for any request that the first results didn't wait for
        return sum(len(gzip.compress(file.read_bytes())) for file in server.sent) / 1000


def mcp():
    async def measure(size):
        parameters = StdioServerParameters(
            command=sys.executable, args=[*BANKBOOK[1:], "mcp", "--site", str(site(size))]
        )
        start, times, task_times = time.perf_counter(), [], []
        async with Client(parameters) as client:
            await client.list_tools()
            ready = time.perf_counter() - start
            for query in queries(100):
                start = time.perf_counter()
                await client.call_tool("search", {"query": query})
                times.append(1000 * (time.perf_counter() - start))
            for task in queries(20):
                start = time.perf_counter()
                await client.call_tool("applies", {"repo": "org/s1", "task": task, "paths": ["src/app.py"]})
                task_times.append(1000 * (time.perf_counter() - start))
        print(
            f"{size:,} Records: MCP ready in {ready:.1f} s, first search {times[0]:.0f} ms, "
            f"median {statistics.median(times):.0f} ms; applies with a task {statistics.median(task_times):.0f} ms"
        )

    for size in (1000, 10_000):
        asyncio.run(measure(size))


def memories():
    for size in (5000, 50_000):
        make_bank(folder := Path(f"memories-{size}"), 10)
        make_store(folder / "store.db", size)
        steps = {"import": ["import", "store.db", "--out", "exports/all.jsonl"], "build": ["build"]}
        results = {name: run([*BANKBOOK, *step], folder, watch_memory=True) for name, step in steps.items()}
        print(
            f"{size:,} Memories:",
            ", ".join(f"{name} {took:.1f} s and {peak:.0f} MB" for name, (took, peak) in results.items()),
        )


def history():
    seconds = {}
    for revisions in (5000, 50_000):
        make_history(folder := Path(f"history-{revisions}"), 1000, revisions)
        for is_on in (False, True):
            (folder / "mkdocs.yml").write_text(f"site_name: Past\nplugins: [{{bankbook: {{history: {is_on}}}}}]\n")
            runs = [run([*BANKBOOK, "build"], folder, watch_memory=True) for _ in range(3 if revisions == 5000 else 1)]
            seconds[revisions, is_on], peak = sorted(runs)[len(runs) // 2]
            size = sum(file.stat().st_size for file in (folder / "site").rglob("*") if file.is_file()) / 1e6
            figures = f"{seconds[revisions, is_on]:.1f} s, {peak:.0f} MB, site {size:.0f} MB"
            print(f"1,000 Records, {revisions:,} Revisions, history {is_on}: {figures}")
            shutil.rmtree(folder / "site")
    asking, _ = run([*BANKBOOK, "query", "--at", "2024-03-03"], "history-5000")
    shutil.rmtree("history-5000/.git")
    plain = statistics.median(run([*BANKBOOK, "build"], "history-5000")[0] for _ in range(3))
    print(f"history: true takes {seconds[5000, True] / seconds[5000, False]:.1f} times as long as without")
    print(f"Ten times the Revisions take {seconds[50_000, True] / seconds[5000, True]:.1f} times as long")
    print(f"The same files without git: {plain:.1f} s. query --at over 5,000 Revisions: {asking:.1f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (build, large, serve, browser, mcp, memories, history)}
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    os.environ["NO_MKDOCS_2_WARNING"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in sys.argv[1:] or parts:
            parts[name]()
