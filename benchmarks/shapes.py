"""Whether one file's cost grows in step with its size: python benchmarks/shapes.py [--build] [WORD...]

Each shape is an ADR or a policy that repeats one thing n times, and then 10n times. The ratio of the two CPU times is
near 10 where the work is linear, and far above it where it is quadratic. The work is that of `validate`, or with
--build that of `build`, less what the command takes for a file with no repeats. Words choose shapes by their names.
"""

import contextlib
import gc
import io
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from bankbook.cli import app

LEAST_SECONDS = 0.02  # a shorter time is too near the noise to divide by
TITLE = "# Use a queue\n\n"
HEADER = f"{TITLE}Status: accepted\n\n"
BODY = f"{HEADER}## Decision\n\n"
TABLE = "| Field | Value |\n|---|---|\n"


class Shape(NamedTuple):
    opening: str
    repeated: str  # {n} stands for the number of the repeat, and {next} for the one after it
    most: int = 10_000  # 10n. It is less where the file would pass a limit, or where each repeat makes pages
    closing: str = ""
    is_policy: bool = False

    def text(self, count):
        repeats = "".join(self.repeated.format(n=number, next=number + 1) for number in range(count))
        return self.opening + repeats + self.closing


SHAPES = {
    "links among private spans": Shape(
        BODY, "<private>\nhidden {n}\nwords\n</private>\n[a](https://a.example/{n})\n\n"
    ),
    "credentials among private spans": Shape(BODY, "<private>\nx\n</private> ghp_{n}abcdefghij0123456789\n\n"),
    "private tags in code": Shape(f"{BODY}```\n", "<private>word {n}</private>\n", closing="```\n"),
    "unopened private tags": Shape(BODY, "word {n} </private>\n\n"),
    "status rows": Shape(TITLE + TABLE, "| Status | Accepted |\n"),
    "different status rows": Shape(TITLE + TABLE, "| Status | Accepted by team {n} |\n"),
    "labelled rows": Shape(f"{TITLE}{TABLE}| Status | Accepted |\n", "| Label {n} | value {n} |\n"),
    "rows with one label": Shape(f"{TITLE}{TABLE}| Status | Accepted |\n", "| Owner | Person {n} |\n", 3000),
    "date rows": Shape(f"{TITLE}{TABLE}| Status | Accepted |\n", "| Date | 2024-01-05 |\n"),
    "supersedes rows": Shape(f"{TITLE}{TABLE}| Status | Accepted |\n", "| Supersedes | ADR-{n} |\n"),
    "labelled rows of a policy": Shape(
        f"{TITLE}{TABLE}| Status | Approved |\n", "| Owner | P{n} |\n", 3000, is_policy=True
    ),
    "labelled rows in the body": Shape(BODY + TABLE, "| Status | Accepted |\n"),
    "history rows": Shape(f"{TITLE}## Status\n\n| Date | Status |\n|---|---|\n", "| 2024-01-05 | Accepted |\n"),
    "labelled tables": Shape(TITLE, f"{TABLE}| Status | Accepted |\n\n", 5000),
    "labelled lines": Shape(HEADER, "Owner: Person {n}\n", 3000),
    "labelled items": Shape(HEADER, "- Deciders: Person {n}\n"),
    "items under a label": Shape(f"{HEADER}- Deciders:\n", "  - Person {n}\n"),
    "status lines": Shape(TITLE, "Status: accepted\n\n"),
    "a wrapped status": Shape(f"{TITLE}Status: accepted\n", "and more words {n}\n"),
    "lines under Status": Shape(f"{TITLE}## Status\n\n", "Accepted on 2024-01-05\n\n"),
    "labels under Status": Shape(f"{TITLE}## Status\n\nAccepted\n\n", "Supersedes:\n\nADR-{n}\n\n"),
    "Status sections": Shape(TITLE, "## Status\n\nAccepted\n\n"),
    "headings": Shape(BODY, "## Part {n}\n\nWords.\n\n"),
    "equal headings": Shape(BODY, "## Part\n\nWords.\n\n"),
    "headings of pictures": Shape(BODY, "## Part {n} :smile:\n\n", closing="<table><tr><td><h2>In</h2></table>\n"),
    "links to headings": Shape(BODY, "## Part {n}\n\n[a](#part-{n})\n\n"),
    "broken links": Shape(BODY, "[a](missing-{n}.md) [b](#missing-{n})\n\n"),
    "addresses in a paragraph": Shape(BODY, "see https://a.example/{n} and\n"),
    "footnotes": Shape(BODY, "Words[^{n}].\n\n[^{n}]: A note.\n\n", 5000),
    "footnotes in a chain": Shape(f"{BODY}Words[^0].\n\n", "[^{n}]: See[^{next}].\n\n", 5000),
    "code spans": Shape(BODY, "`code {n}` and\n"),
    "code blocks": Shape(BODY, "```python\nx = {n}\n```\n\n"),
    "credentials": Shape(BODY, "password = Zx9{n}kQ7vLp2mW\n\n"),
    "home folders": Shape(BODY, "See /Users/ana/code/{n}\n\n"),
    "comments": Shape(BODY, "<!-- note\n{n} -->\n\nWords.\n\n"),
    "raw HTML": Shape(f"{BODY}<div>\n", '<a href="https://a.example/{n}">a</a>\n', closing="</div>\n"),
    "alerts": Shape(BODY, "> [!NOTE]\n> Words {n}.\n\n"),
    "callouts": Shape(BODY, "!!! note\n    Words {n}.\n\n"),
    "items": Shape(BODY, "- item {n}\n"),
    "mentions of supersession": Shape(BODY, "This supersedes ADR-{n}.\n\n"),
    "Clauses": Shape(BODY, "Teams MUST do thing {n}.\n\n", is_policy=True),
    "Clauses in a paragraph": Shape(BODY, "Teams must do thing {n}.\n", is_policy=True),
    "Clauses in a list": Shape(f"{BODY}Teams must:\n\n", "- do thing {n}\n", is_policy=True),
    "equal Clauses": Shape(f"{BODY}Teams must:\n\n", "1. do it\n", is_policy=True),
    "Clauses in a table": Shape(f"{BODY}Teams must:\n\n{TABLE}", "| Thing {n} | must |\n", is_policy=True),
}


def seconds(shape, count, command):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("adr").mkdir()
        Path("adr/0001-use-a-queue.md").write_text(shape.text(count), encoding="utf-8")
        source = "{path: adr, type: PolicyRule}" if shape.is_policy else "adr"
        Path("mkdocs.yml").write_text(f"site_name: Shapes\nplugins:\n- bankbook:\n    sources: [{source}]\n")
        gc.collect()
        start, printed = time.process_time(), io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            failed = app([command], standalone_mode=False)
        if failed or "it is left out, since" in printed.getvalue():
            sys.exit(f"{command} didn't take the file:\n{printed.getvalue()[:1000]}")
        return time.process_time() - start


def main(arguments):
    os.environ["BANKBOOK_CACHE"] = "off"  # or a repeated run would do no work
    gc.disable()  # or a collection that one run makes due would be counted in another
    command = "build" if "--build" in arguments else "validate"
    words = [word for word in arguments if word != "--build"]
    print(f"{'Shape':34}{'n':>7}{'n, s':>9}{'10n, s':>9}{'Ratio':>7}")
    for name, shape in SHAPES.items():
        if not words or any(word in name for word in words):
            # The best of a few runs, since the first also imports, and short ones are noisy.
            fixed = min(seconds(shape, 1, command) for _ in range(3))
            small = min(seconds(shape, shape.most // 10, command) for _ in range(2)) - fixed
            large = seconds(shape, shape.most, command) - fixed
            ratio = f"{large / small:.1f}" if small > LEAST_SECONDS else "-"
            print(f"{name:34}{shape.most // 10:7}{small:9.2f}{large:9.2f}{ratio:>7}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
