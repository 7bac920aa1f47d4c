"""How well policy sets are read: python benchmarks/policy_sets.py FOLDER...

Each FOLDER holds sets, or is one. A set has an expected.tsv whose first line gives `folder=PATH`, and whose rows give a
file's path, title, status and Controls. The status `accepted` should be in force, `ambiguous` is not scored, and `skip`
need not be read. It exits 1 on a missed target.
"""

import csv
import datetime as dt
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from bankbook.corpus.load import load
from bankbook.model.controls import Control
from bankbook.model.standing import Standing, standing
from bankbook.settings.project import project_of

TARGETS = {"read": 0.98, "title": 0.95, "standing": 0.95, "not falsely in force": 1, "controls": 0.95}
SOURCE = {"type": "PolicyRule", "default_status": "accepted", "word_files": True, "html_files": True, "pdf_files": True}


def labels_of(policy_set):
    """The folder to read, and a row for each file."""
    first, *lines = (policy_set / "expected.tsv").read_text(encoding="utf-8").splitlines()
    return first.partition("folder=")[2], list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def records_in(policy_set, folder):
    """Each Record by its path within the set."""
    source = SOURCE | {"path": str(policy_set / folder), "facets": []}
    with tempfile.TemporaryDirectory() as scratch:
        settings = Path(scratch, "bankbook.yml")
        settings.write_text(json.dumps({"plugins": [{"bankbook": {"sources": [source]}}]}), encoding="utf-8")
        records = load(project_of(settings)).catalog.records
    return {Path(folder, record.path).as_posix(): record for record in records}


def comparable(title):
    return re.sub(r"[\W_]", "", title.lower())


def file_checks(row, record):
    """Each measure that applies to one file, whether it came out right, and what was read."""
    wanted = row["status"]
    if wanted == "ambiguous":
        return
    found = standing(record, dt.datetime.now(dt.UTC).date()) if record else "not read"
    if wanted != "accepted":
        yield "not falsely in force", found is not Standing.IN_FORCE, wanted
    if wanted == "skip" or (wanted == "placeholder" and not record):
        return
    yield "read", bool(record), wanted
    is_right = bool(record) and (found is Standing.IN_FORCE) == (wanted == "accepted")
    yield "standing", is_right, f"{found} ({record and record.status_text}), not {wanted}"
    if row["title"]:
        title = record.title if record else ""
        names = (title, *(f"{alias} {title}" for alias in record.aliases)) if record else ()
        yield "title", comparable(row["title"]) in map(comparable, names), f"{title} | {row['title']}"
    if row.get("controls"):
        ids = {Control.of(one).id for one in record.controls} if record else set()
        yield "controls", ids == set(row["controls"].split(";")), ", ".join(sorted(ids))


def main(folders):
    right, asked = Counter(), Counter()
    for labels in sorted(file for folder in folders for file in Path(folder).resolve().rglob("expected.tsv")):
        folder, rows = labels_of(labels.parent)
        records = records_in(labels.parent, folder)
        for row in rows:
            for what, is_right, detail in file_checks(row, records.get(row["path"])):
                asked[what] += 1
                right[what] += is_right
                if not is_right:
                    print(f"  {labels.parent.name}: {what}: {row['path']}: {detail}")
    if not asked:
        return "No expected.tsv was found."
    for what, total in asked.items():
        print(f"{what}: {right[what]} of {total} ({right[what] / total:.1%})")
    missed = [what for what in asked if right[what] / asked[what] < TARGETS[what]]
    print("\n".join(f"{what} is under {TARGETS[what]:.0%}" for what in missed) or "Every target is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
