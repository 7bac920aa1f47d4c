"""How often `applies` gives the right rule for a coding task: python benchmarks/coding_tasks.py CORPORA [TASKS]

CORPORA holds ltm's demo Bank, the Home Office's standards, and GOV.UK's ADRs, which are there only to be in the way.
TASKS has a set, a task and the right rule's title on each line. Those in coding_tasks.tsv are model-labelled.
It exits 1 if a right PolicyRule is not even named, or a reply is too long. A Decision is named only if it is picked.
"""

import asyncio
import json
import statistics
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from mcp import Client, StdioServerParameters

from adr_corpora import bankbook, rows

REPO, DAY = "acme/order-service", "2026-12-25"
LONGEST_REPLY = 8_000
TASKS = Path(__file__).with_suffix(".tsv")


def build(corpora):
    """Builds one portal of all three in the working folder."""
    org_wide = {"facets": [], "default_status": "accepted"}
    sources = [
        str(corpora / "ltm-demo-bank"),
        {"path": str(corpora / "more/homeoffice/docs/standards"), "type": "PolicyRule", **org_wide},
        {"path": str(corpora / "adr/govuk-aws/docs/architecture/decisions"), **org_wide},
    ]
    settings = {"site_name": "Acme", "site_url": "https://acme.github.io/bank/"}
    Path("mkdocs.yml").write_text(json.dumps(settings | {"plugins": [{"bankbook": {"sources": sources}}]}))
    bankbook("build", "--as-of", DAY)


async def replies(tasks):
    """The text of the reply to each task, and of one without a task, from a real server."""
    command = ["-m", "bankbook", "mcp", "--site", "site", "--as-of", DAY]
    async with Client(StdioServerParameters(command=sys.executable, args=command)) as client:
        results = [await client.call_tool("applies", {"repo": REPO, "task": task}) for task in ("", *tasks)]
    return [result.content[0].text for result in results]


def outcome(row, text):
    """The right rule's place among the picks, if it has one, and whether it is named at all."""
    reply = json.loads(text)
    picked = [record["title"] for record in reply["records"]]
    place = picked.index(row["rule"]) + 1 if row["rule"] in picked else None
    if place is None:
        print(f"  Not picked: {row['rule']}, for “{row['task']}”. Picked: {'; '.join(picked) or 'none'}")
    return place, bool(place) or any(rule["title"] == row["rule"] for rule in reply["other_rules"])


def main(corpora, tasks_file=TASKS):
    corpora, tasks = Path(corpora).resolve(), rows(Path(tasks_file))
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        build(corpora)
        whole, *texts = asyncio.run(replies([row["task"] for row in tasks]))
    print(
        f"Without a task: {json.loads(whole)['total']} Records bind, and the first page has {len(whole):,} characters"
    )
    decisions = {record["title"] for record in json.loads(whole)["records"] if record["type"] == "Decision"}
    has_passed = True
    for name in dict.fromkeys(row["set"] for row in tasks):
        pairs = [(row, text) for row, text in zip(tasks, texts, strict=True) if row["set"] == name]
        places, named = zip(*(outcome(row, text) for row, text in pairs), strict=True)
        sizes = [len(text) for _, text in pairs]
        print(
            f"{name}, {len(pairs)} tasks: first {places.count(1)}, in the top five {sum(map(bool, places))}, "
            f"named {sum(named)}; replies of {statistics.median(sizes):,.0f} characters (median) to {max(sizes):,}"
        )
        unnamed = {row["rule"] for (row, _), is_named in zip(pairs, named, strict=True) if not is_named}
        has_passed &= unnamed <= decisions and max(sizes) <= LONGEST_REPLY
    return int(not has_passed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
