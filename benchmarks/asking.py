"""A question from the Sources, the first time and the second, against a built site: python benchmarks/asking.py [SIZE]

Bodies are real prose if the shared corpora are there. Each figure is a median, in seconds on the clock and of CPU.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generate import make_bank
from prose import CORPORA, Prose

BANKBOOK = (sys.executable, "-m", "bankbook")
ROUNDS = 3
REPEATS = 3  # of the two quick ways, in each round
QUESTIONS = {
    "query --text": ("query", "--text", "read replica"),
    "applies": ("applies", "--repo", "org/s1", "--task", "cache the timetable in Redis"),
}


def timed(arguments, bank, cache):
    """Seconds on the clock, and seconds of CPU in all its processes."""
    start, before = time.perf_counter(), os.times()
    environment = os.environ | {"BANKBOOK_CACHE": str(cache)}
    subprocess.run([*BANKBOOK, *arguments], cwd=bank, env=environment, capture_output=True, check=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu


def measure(question, bank, site, cache):
    """The timings of one question, by the way that it was asked."""
    timings = {"first time": [], "second time": [], "built site": []}
    for _ in range(ROUNDS):
        shutil.rmtree(cache, ignore_errors=True)
        timings["first time"].append(timed(question, bank, cache))
        for _ in range(REPEATS):
            timings["second time"].append(timed(question, bank, cache))
            timings["built site"].append(timed((*question, "--site", site), bank, cache))
    return timings


def report(label, timings):
    medians = {way: [statistics.median(one) for one in zip(*runs, strict=True)] for way, runs in timings.items()}
    figures = ", ".join(f"{way} {clock:.2f} s ({cpu:.2f} CPU)" for way, (clock, cpu) in medians.items())
    clock, cpu = (ours / sites for ours, sites in zip(medians["second time"], medians["built site"], strict=True))
    print(f"{label}: {figures}; second time to built site {clock:.2f} ({cpu:.2f} CPU)")


def commit_all(bank):
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org")
    for step in (("init",), ("add", "."), ("commit", "-m", "Add the Records")):
        subprocess.run(["git", *identity, *step], cwd=bank, capture_output=True, check=True)


def asking(size=1000):
    with tempfile.TemporaryDirectory() as folder:
        bank, site, cache = (Path(folder, name) for name in ("bank", "site", "cache"))
        make_bank(bank, size, prose=Prose(1) if CORPORA.exists() else None)
        timed(("build", "--out", site), bank, cache)
        for place in ("outside git", "in git"):
            if place == "in git":
                commit_all(bank)
            for name, question in QUESTIONS.items():
                report(f"{size:,} Records {place}, {name}", measure(question, bank, site, cache))


if __name__ == "__main__":
    asking(*map(int, sys.argv[1:]))
