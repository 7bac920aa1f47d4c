"""A question from the Sources, the first time and the second, against a built site: python benchmarks/asking.py

Bodies are real prose if the shared corpora are there.
"""

import os
import shutil
import statistics
import subprocess

from measuring import BANKBOOK, bank, in_scratch_folder, run, site_of

ROUNDS = 3
REPEATS = 3  # of the two quick ways, in each round
QUESTIONS = {
    "query --text": ("query", "--text", "read replica"),
    "applies": ("applies", "--repo", "org/s1", "--task", "cache the timetable in Redis"),
}


def measure(question, folder, site):
    """The median seconds of one question, by the way that it was asked."""
    timings = {"first time": [], "second time": [], "built site": []}
    command = [*BANKBOOK, *question]
    for _ in range(ROUNDS):
        shutil.rmtree(os.environ["BANKBOOK_CACHE"], ignore_errors=True)
        timings["first time"].append(run(command, folder)[0])
        for _ in range(REPEATS):
            timings["second time"].append(run(command, folder)[0])
            timings["built site"].append(run([*command, "--site", str(site)], folder)[0])
    return {way: statistics.median(seconds) for way, seconds in timings.items()}


def copy_in_git(folder):
    copy = shutil.copytree(folder, f"{folder}-in-git", ignore=shutil.ignore_patterns("site"))
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org")
    for step in (("init",), ("add", "."), ("commit", "-m", "Add the Records")):
        subprocess.run(["git", *identity, *step], cwd=copy, capture_output=True, check=True)
    return copy


def asking():
    site = site_of(bank(1000))
    for place, folder in (("outside git", bank(1000)), ("in git", copy_in_git(bank(1000)))):
        for name, question in QUESTIONS.items():
            medians = measure(question, folder, site)
            figures = ", ".join(f"{way} {seconds:.2f} s" for way, seconds in medians.items())
            print(
                f"1,000 Records {place}, {name}: {figures}; ratio {medians['second time'] / medians['built site']:.2f}"
            )


if __name__ == "__main__":
    with in_scratch_folder():
        asking()
