"""Speed, memory and size: python benchmarks/speed.py [PART...]

The parts are build, large, huge, serve, browser, mcp, memories, history, register, repos and audit; the default is
all. It needs Linux and Chromium, on the PATH or in CHROMIUM. Bodies are real prose if ../shared/corpora is there, and
otherwise invented words.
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
import threading
import time
from collections import Counter
from pathlib import Path

from mcp import Client, StdioServerParameters

from bankbook.model.catalog import in_batches
from generate import Writer, make_bank, make_history, make_register, make_store, make_year
from large_register import make_large_register
from measuring import (
    BANKBOOK,
    HAS_REAL_PROSE,
    RUNS,
    bank,
    chromium,
    in_scratch_folder,
    run_cold,
    site_of,
    size_of,
    wait_to_see,
)
from peers import peers_of

BUILD = [*BANKBOOK, "build"]


def site(size):
    """A site of invented words, since the queries are made of those."""
    return site_of(bank(size, False))


def queries(count):
    writer = Writer(1)
    return [" ".join(writer.random.sample(writer.vocabulary[20:3000], 3)) for _ in range(count)]


def build():
    """Each kind of text favours some generator, so the ratio that flatters Bankbook least is the one to report."""
    ratios = [compared(real_prose) for real_prose in dict.fromkeys((HAS_REAL_PROSE, False))]
    worst = (f"{max(one[peer] for one in ratios):.2f} of {peer}" for peer in ratios[0])
    print(f"1,000 Records, the less flattering ratios: {', '.join(worst)}")


def compared(real_prose):
    folder = bank(1000, real_prose)
    commands = {"Bankbook": (BUILD, folder), **peers_of(folder)}
    rounds = [{name: run_cold(*command)[0] for name, command in commands.items()} for _ in range(RUNS)]
    medians = {name: statistics.median(one[name] for one in rounds) for name in commands}
    size = sum(file.stat().st_size for file in folder.glob("_memory/*/*.md")) / 1e6
    times = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in medians.items())
    print(f"1,000 Records of {size:.1f} KB, {'real prose' if real_prose else 'invented words'}: {times}")
    return {name: medians["Bankbook"] / medians[name] for name in commands.keys() - {"Bankbook"}}


def cold_build_time(folder):
    """A median, which is measured again for each ratio, since a shared machine's speed drifts."""
    return statistics.median(run_cold(BUILD, folder)[0] for _ in range(RUNS))


def large():
    at_scale(10_000)


def huge():
    at_scale(30_000)


def at_scale(size):
    folder = bank(size)
    small, (seconds, _) = cold_build_time(bank(1000)), run_cold(BUILD, folder)
    _, peak = run_cold(BUILD, folder, watch_memory=True)
    megabytes, files = size_of(folder / "site")
    print(
        f"{size:,} Records: build {seconds:.0f} s, {seconds / small:.1f} times the {small:.2f} s of 1,000; "
        f"{peak:.0f} MB of memory; a site of {megabytes:.0f} MB in {files:,} files"
    )


def serve():
    one_edit(bank(1000), "1,000 Records")
    for revisions in (1000, 5000):
        make_history(folder := Path(f"served-{revisions}").resolve(), 1000, revisions)
        one_edit(folder, f"1,000 Records in git, {revisions:,} Revisions")


def one_edit(folder, label):
    """Prints how long an edit to a Record takes to show in the browser under `serve`."""
    file = sorted((folder / "_memory/decisions").iterdir())[0]
    original, times, cold = file.read_text(), [], cold_build_time(folder)
    command = [*BANKBOOK, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server, chromium() as program:
        try:
            page = program.new_page()
            url = next(line for line in server.stderr if line.startswith("Serving")).split()[2]
            page.goto(f"{url}records/{file.stem[-10:]}/")
            for number in range(RUNS):
                page.wait_for_timeout(1000)  # for the reload that follows the last whole build
                start = time.perf_counter()
                file.write_text(f"{original}\nEdit number {number}.\n")
                wait_to_see(page, "body", f"Edit number {number}.")
                times.append(time.perf_counter() - start)
                next(line for line in server.stderr if line.startswith("Built"))
        finally:
            file.write_text(original)
            server.terminate()
    edit = statistics.median(times)
    print(f"{label}: one edit on screen in {edit:.2f} s, {edit / cold:.2f} of a cold build's {cold:.2f} s")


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
    with chromium() as program:
        page = program.new_page()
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
    """On a site ten times as large as those of interfaces.py."""

    async def measure(size):
        command = [*BANKBOOK[1:], "mcp", "--site", str(site(size))]
        parameters = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
        start, times, task_times = time.perf_counter(), [], []
        async with Client(parameters) as client:
            await client.list_tools()
            ready = time.perf_counter() - start
            for query in queries(100):
                start = time.perf_counter()
                await client.call_tool("search", {"query": query})
                times.append(1000 * (time.perf_counter() - start))
            for task, *topics in in_batches(queries(140), 7):
                start = time.perf_counter()
                asked = {"repo": "org/s1", "task": task, "topics": topics, "paths": ["src/app.py"]}
                await client.call_tool("applies", asked)
                task_times.append(1000 * (time.perf_counter() - start))
        print(
            f"{size:,} Records: MCP ready in {ready:.1f} s, first search {times[0]:.0f} ms, "
            f"median {statistics.median(times):.0f} ms; applies with a task {statistics.median(task_times):.0f} ms"
        )

    asyncio.run(measure(10_000))


def memories():
    for size in (5000, 50_000):
        make_bank(folder := Path(f"memories-{size}"), 10)
        make_store(folder / "store.db", size)
        steps = {"import": ["import", "store.db", "--out", "exports/all.jsonl", "--all-projects"], "build": ["build"]}
        results = {name: run_cold([*BANKBOOK, *step], folder, watch_memory=True) for name, step in steps.items()}
        print(
            f"{size:,} Memories:",
            ", ".join(f"{name} {took:.1f} s and {peak:.0f} MB" for name, (took, peak) in results.items()),
        )


def history():
    seconds = {}
    for revisions in (5000, 20_000):
        make_history(folder := Path(f"history-{revisions}"), 1000, revisions)
        for is_on in (False, True):
            (folder / "mkdocs.yml").write_text(f"site_name: Past\nplugins: [{{bankbook: {{history: {is_on}}}}}]\n")
            on_the_last_day = [*BUILD, "--as-of", "2026-04-12"]
            seconds[revisions, is_on], peak = run_cold(on_the_last_day, folder, watch_memory=True)
            size = size_of(folder / "site")[0]
            figures = f"{seconds[revisions, is_on]:.1f} s, {peak:.0f} MB, site {size:.0f} MB"
            print(f"1,000 Records, {revisions:,} Revisions, history {is_on}: {figures}")
            shutil.rmtree(folder / "site")
    asking, _ = run_cold([*BANKBOOK, "query", "--at", "2024-03-03"], "history-5000")
    shutil.rmtree("history-5000/.git")
    plain, _ = run_cold(BUILD, "history-5000")
    print(f"history: true takes {seconds[5000, True] / seconds[5000, False]:.1f} times as long as without")
    print(f"Four times the Revisions take {seconds[20_000, True] / seconds[5000, True]:.1f} times as long")
    print(f"The same files without git: {plain:.1f} s. query --at over 5,000 Revisions: {asking:.1f} s")


def register():
    for rows in (25, 250, 500, 1000):
        make_register(folder := Path(f"register-{rows}"), rows)
        seconds, _ = run_cold([*BANKBOOK, "history", "EX-1"], folder)
        print(f"A register of {rows:,} rows, added one by one: history in {seconds:.1f} s")


def repos():
    make_large_register(folder := Path("large-register"))
    seconds = statistics.median(run_cold([*BUILD, "--as-of", "2026-12-25"], folder)[0] for _ in range(RUNS))
    megabytes, files = size_of(folder / "site")
    print(f"A register of 2,000 rows for 1,000 repos: build {seconds:.1f} s, {megabytes:.0f} MB in {files:,} files")


def audit():
    command = [*BANKBOOK, "audit", "--from", "2025-01-01", "--to", "2025-12-31", "--out", "evidence.xlsx"]
    for rows_at_first in (0, 2000):
        make_year(folder := Path(f"year-{rows_at_first}"), 2000, 500, rows_at_first)
        seconds = statistics.median(run_cold(command, folder)[0] for _ in range(RUNS))
        print(f"A year of 2,000 rows and 500 commits, with {rows_at_first:,} rows at first: audit in {seconds:.1f} s")


if __name__ == "__main__":
    every = (build, large, huge, serve, browser, mcp, memories, history, register, repos, audit)
    parts = {part.__name__: part for part in every}
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    with in_scratch_folder():
        for name in sys.argv[1:] or parts:
            parts[name]()
