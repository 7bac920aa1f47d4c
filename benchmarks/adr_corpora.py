"""How well ADR folders are read and searched: python benchmarks/adr_corpora.py CORPORA

CORPORA holds one folder for each corpus, with an expected.tsv and perhaps a queries.tsv. It exits 1 on a missed target.
"""

import csv
import datetime as dt
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from bankbook.outputs.index import queries
from bankbook.outputs.index.reader import SiteFolder
from bankbook.text.words import fold

TARGETS = {
    "records kept": 1,
    "not falsely accepted": 1,
    "status": 0.97,
    "title": 0.97,
    "date": 0.97,
    "first": 49 / 60,
    "top five": 57 / 60,
    "title prefixes in the top eight": 0.97,
    "aliases first": 1,
}
SHORTEST_PREFIX = 4
NUMBERING = re.compile(r"^\W*(?:(?:[a-z]+-)?adr[\w-]*?[ -]*|[a-z]{2,5}-)?\d+\W+|^\W*adr\W+")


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


def file_checks(row, header):
    """Each measure that applies to one file, whether it came out right, and what was read."""
    wanted, status = row["status"], (header["status"] or "none") if header else "lost"
    if wanted != "accepted":
        yield "not falsely accepted", status != "accepted", wanted
    if wanted == "skip":
        yield "non-records left out", not header, f"listed with the status {status}"
        return
    yield "records kept", bool(header), wanted
    if wanted != "ambiguous":
        yield "status", status == wanted, f"{status}, not {wanted}"
    if header and row["title"]:
        yield "title", comparable(header["title"]) == comparable(row["title"]), f"{header['title']} | {row['title']}"
    if header:
        yield "date", (header["date"] or "") == row["date"], f"{header['date']}, not {row['date'] or None}"


def checks(corpus, scratch):
    """The same for a whole corpus, and for its questions."""
    expected = rows(corpus / "expected.tsv")
    site, headers = build(corpus, expected, scratch)
    for row in expected:
        for what, is_right, detail in file_checks(row, headers.get(row["path"])):
            yield what, is_right, f"{row['path']}: {detail}"
    for row in rows(corpus / "queries.tsv"):
        hits = json.loads(bankbook("query", "--site", site, "--all", "--json", "--limit", 5, "--text", row["query"]))
        ids, wanted = [hit["id"] for hit in hits], headers[row["path"]]["id"]
        yield "first", ids[:1] == [wanted], row["query"]
        yield "top five", wanted in ids, row["query"]
    yield from typing_checks(site)


def title_prefixes(title):
    words = re.findall(r"[^\W_]+", fold(title))
    return {word[:length] for word in words for length in range(SHORTEST_PREFIX, len(word) + 1)}


def typing_checks(site):
    """Asks for every prefix of every title word, and for every alias. They are too many for a command each."""
    index = SiteFolder(site).current()
    records = index.catalog.records
    prefixes = {record.id: title_prefixes(record.title) for record in records}

    def found(text):
        return queries.run(index, queries.Query(dt.date.min, text, every_standing=True)).items

    for prefix in sorted(set().union(*prefixes.values())):
        yield "title prefixes in the top eight", any(prefix in prefixes[one.id] for one in found(prefix)[:8]), prefix
    for alias in sorted({alias for record in records for alias in record.aliases}):
        yield "aliases first", all(alias in found(text)[0].aliases for text in (alias, f"why {alias} matters")), alias


def main(folder):
    right, asked = Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for labels in sorted(Path(folder).resolve().rglob("expected.tsv")):
            for what, is_right, detail in checks(labels.parent, Path(scratch)):
                asked[what] += 1
                right[what] += is_right
                if not is_right:
                    print(f"  {labels.parent.name}: {what}: {detail}")
    for what, total in asked.items():
        print(f"{what}: {right[what]} of {total} ({right[what] / total:.1%})")
    missed = [what for what in TARGETS if asked[what] and right[what] / asked[what] < TARGETS[what]]
    faults = [f"{what} is under {TARGETS[what]:.0%}" for what in missed]
    print("\n".join(faults) or "No record is lost, and none that isn't accepted is read as accepted.")
    return bool(faults or not asked)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
