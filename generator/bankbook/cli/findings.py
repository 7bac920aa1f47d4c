"""What a run reports: its findings as text, as JSON and as GitHub's annotations, and its counts."""

import datetime as dt
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from bankbook.cli.terminal import print_json
from bankbook.model.catalog import Catalog
from bankbook.model.finding import Finding, errors_among
from bankbook.model.standing import Standing, caveats, standing
from bankbook.system import git
from bankbook.system.github_actions import add_to_summary, annotation
from bankbook.text.words import as_markdown, counted, shorten


def tally(findings: list[Finding]) -> str:
    """Counts the errors and warnings, as in "1 error, 2 warnings"."""
    errors = len(errors_among(findings))
    return f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"


def print_findings(findings: list[Finding], form: str) -> None:
    """Prints the findings in the given form: text, json or github."""
    if form == "json":
        print_json([asdict(finding) for finding in findings])
    elif form == "github":
        _for_github(sorted(findings, key=lambda finding: finding.severity))
    else:
        for finding in findings:
            print(finding)


def _for_github(findings: list[Finding]) -> None:
    root = git.repository_root(Path.cwd()) or Path.cwd()
    for finding in findings:
        path = Path(finding.file).resolve()
        file = path.relative_to(root).as_posix() if path.is_relative_to(root) else finding.file
        print(annotation(finding.severity, finding.message, file, finding.line, finding.rule))
    lines = (f"- {as_markdown(shorten(str(finding), 600))}" for finding in findings)
    add_to_summary(f"Bankbook: {tally(findings)}", lines)


def contents(catalog: Catalog, day: dt.date, today: dt.date) -> list[str]:
    """Gives the lines that count a Catalog's Records by standing, and its Memories."""
    counts = Counter(standing(record, day) for record in catalog.records)
    standings = ", ".join(f"{counts[one]:,} {one.label.lower()}" for one in Standing if counts[one])
    line = f"{counted(len(catalog.records), 'Record')} on {day}" + (f": {standings}." if standings else ".")
    if catalog.memories:
        line += f" {counted(len(catalog.memories), 'Memory', 'Memories')}, not binding."
    return [line, *caveats(day, today)]
