"""How well ADR folders are read and searched: python benchmarks/adr_corpora.py CORPORA

CORPORA holds one folder for each corpus, with an expected.tsv and perhaps a queries.tsv. It exits 1 on a missed target.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

TARGETS = {"status": 0.99, "title": 0.97, "date": 0.97, "first": 0.75, "top five": 0.95}
NUMBERING = re.compile(r"^\W*(?:(?:[a-z]+-)?adr[\w-]*?[ -]*)?\d+\W+|^\W*adr\W+")


def bankbook(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "bankbook", *map(str, arguments)], capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def rows(file):
    if not file.exists():
        return []
    with file.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def comparable(title):
    return re.sub(r"[\W_]", "", NUMBERING.sub("", title.lower()))


def build(corpus, expected, scratch):
    """Each Record's header by its path within the corpus."""
    folders = {Path(row["path"]).parent for row in expected}
    tops = sorted(folder for folder in folders if folders.isdisjoint(folder.parents))
    site = scratch / corpus.name
    bankbook("build", *(corpus / top for top in tops), "--out", site)
    index = json.loads((site / "api/index.json").read_text(encoding="utf-8"))
    top_of = {source["name"]: top for source, top in zip(index["sources"], tops, strict=True)}
    return site, {(top_of[header["source"]] / header["path"]).as_posix(): header for header in index["records"]}


def score(corpus, scratch, right, asked, faults):
    def count(what, is_right, detail):
        asked[what] += 1
        right[what] += is_right
        if not is_right:
            print(f"  {corpus.name}: {what}: {detail}")

    expected = rows(corpus / "expected.tsv")
    site, headers = build(corpus, expected, scratch)
    for row in expected:
        header, wanted = headers.get(row["path"]), row["status"]
        if header and header["status"] == "accepted" and wanted != "accepted":
            faults.append(f"read as accepted: {row['path']}")
        if wanted != "skip" and not header:
            faults.append(f"lost: {row['path']}")
        if wanted == "skip" or not header:
            count("skipped", not header and wanted == "skip", row["path"])
            continue
        if wanted != "ambiguous":
            count("status", (header["status"] or "none") == wanted, f"{row['path']}: {header['status']}, not {wanted}")
        if row["title"]:
            count(
                "title", comparable(header["title"]) == comparable(row["title"]), f"{header['title']} | {row['title']}"
            )
        count("date", (header["date"] or "") == row["date"], f"{row['path']}: {header['date']}")
    for row in rows(corpus / "queries.tsv"):
        hits = json.loads(bankbook("query", "--site", site, "--all", "--json", "--limit", 5, "--text", row["query"]))
        ids, wanted = [hit["id"] for hit in hits], headers[row["path"]]["id"]
        count("first", ids[:1] == [wanted], row["query"])
        count("top five", wanted in ids, row["query"])


def main(folder):
    right, asked, faults = Counter(), Counter(), []
    with tempfile.TemporaryDirectory() as scratch:
        for labels in sorted(Path(folder).resolve().rglob("expected.tsv")):
            score(labels.parent, Path(scratch), right, asked, faults)
    for what, total in asked.items():
        print(f"{what}: {right[what]} of {total} ({right[what] / total:.1%})")
        if right[what] / total < TARGETS.get(what, 0):
            faults.append(f"{what} is under {TARGETS[what]:.0%}")
    print("\n".join(faults) or "No record is lost, and none that isn't accepted is read as accepted.")
    return bool(faults or not asked)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
