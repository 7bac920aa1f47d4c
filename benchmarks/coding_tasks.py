"""How often `applies` gives the words that govern a coding task: python benchmarks/coding_tasks.py FOLDER...

Each FOLDER holds policy sets. A set has a tasks.tsv whose first line gives `folder=PATH`, and whose rows give a task,
its topics, and a phrase of a sentence that governs it. It may have an obligations.tsv, with a phrase of each duty.
The files are read as they are, and a real MCP client asks. It exits 1 on a missed target.
"""

import asyncio
import csv
import json
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path

from mcp import Client, StdioServerParameters

from adr_corpora import bankbook
from bankbook.outputs.index.reader import SiteFolder
from bankbook.text.clause_text import listed

TARGETS = {"with topics": 55 / 60, "without topics": 36 / 60, "obligations in a Clause": 1}
LONGEST_REPLY = 8_000


def labels_in(file):
    """The folder to read, and the rows."""
    first, *lines = file.read_text(encoding="utf-8").splitlines()
    return first.partition("folder=")[2], list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def comparable(text):
    return re.sub(r"[\W_]", "", text.lower())


def build(folder, scratch):
    source = {"path": str(folder), "type": "PolicyRule", "facets": [], "default_status": "accepted"}
    settings = {"site_name": "Acme", "site_url": "https://acme.github.io/policies/"}
    (scratch / "mkdocs.yml").write_text(json.dumps(settings | {"plugins": [{"bankbook": {"sources": [source]}}]}))
    with chdir(scratch):
        bankbook("build")
    return scratch / "site"


async def replies(site, questions):
    """The text of the reply to each question, with the milliseconds that it took."""
    command = ["-m", "bankbook", "mcp", "--site", str(site)]
    found = []
    async with Client(StdioServerParameters(command=sys.executable, args=command)) as client:
        for question in questions:
            start = time.perf_counter()
            result = await client.call_tool("applies", question | {"repo": "acme/app"})
            found.append((result.content[0].text, 1000 * (time.perf_counter() - start)))
    return found


def words_in(reply):
    return " ".join(line for record in json.loads(reply)["records"] for line in record["requirements"])


def task_checks(site, rows, answered):
    """Each measure of each task, whether it came out right, and the task. Any one of a task's phrases counts."""
    topics = {row["task"]: row["topics"].split(";") for row in rows}
    questions = [{"task": task, **given} for task in topics for given in ({"topics": topics[task]}, {})]
    for question, (reply, took) in zip(questions, asyncio.run(replies(site, questions)), strict=True):
        answered.append((len(reply), len(words_in(reply)), took))
        phrases = [comparable(row["phrase"]) for row in rows if row["task"] == question["task"]]
        is_given = any(phrase in comparable(words_in(reply)) for phrase in phrases)
        yield "with topics" if "topics" in question else "without topics", is_given, question["task"]


def obligation_checks(site, folder, rows):
    index = SiteFolder(site).current()
    ids = {Path(folder, record.path).as_posix(): record.id for record in index.catalog.records}
    for row in (row for row in rows if row["strength"] != "not-a-requirement"):
        clauses = [one for one in listed(index.clauses[ids[row["path"]]]) if not one.aside]
        is_found = any(comparable(row["phrase"]) in comparable(one.text) for one in clauses)
        yield "obligations in a Clause", is_found, row["phrase"]


def main(folders):
    right, asked, answered = Counter(), Counter(), []
    for tasks in sorted(file for folder in folders for file in Path(folder).resolve().rglob("tasks.tsv")):
        folder, rows = labels_in(tasks)
        with tempfile.TemporaryDirectory() as scratch:
            site = build(tasks.parent / folder, Path(scratch))
            checks = list(task_checks(site, rows, answered))
            if (obligations := tasks.with_name("obligations.tsv")).exists():
                checks += obligation_checks(site, *labels_in(obligations))
        for what, is_right, detail in checks:
            asked[what] += 1
            right[what] += is_right
            if not is_right and what != "without topics":
                print(f"  {tasks.parent.name}, missed {what}: {detail}")
    for what in asked:
        print(f"{what}: {right[what]} of {asked[what]}")
    sizes, words, times = zip(*answered, strict=True)
    print(
        f"A reply has {statistics.median(sizes):,.0f} characters (median; at most {max(sizes):,}), "
        f"of which {statistics.median(words):,.0f} are the rules' words, and takes {statistics.median(times):.0f} ms"
    )
    return int(max(sizes) > LONGEST_REPLY or any(right[what] < TARGETS[what] * asked[what] for what in asked))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
