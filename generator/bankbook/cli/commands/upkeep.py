"""Keep the Bank: fmt, doctor and schema."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from bankbook.authoring.bank import local_banks
from bankbook.authoring.fmt import rewrites
from bankbook.authoring.schemas import record_schema, snapshot_schema
from bankbook.cli import options
from bankbook.cli.findings import print_findings
from bankbook.cli.terminal import note, print_json, progress
from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.health import examine_corpus, future_reviews, holding_on
from bankbook.corpus.history.past_clauses import reworded_since_approval
from bankbook.corpus.opening import open_corpus
from bankbook.corpus.rendering import clauses_of, render_all
from bankbook.model.catalog import grouped
from bankbook.model.finding import BankbookError, Finding, blocks, grouped_by_rule, warning
from bankbook.model.record import Record
from bankbook.model.standing import caveats
from bankbook.settings.project import find_project
from bankbook.settings.source_specs import bank_around
from bankbook.system.clock import today
from bankbook.system.files import shown, write_atomically
from bankbook.system.workers import Workers
from bankbook.text.words import counted, first_few, shorten

_FOLDED = {
    "review-undated": "are to be reviewed regularly, but give no day to count from",
    "unknown-status": "have no clear status, so they bind nobody",
    "stale-confirmed": "have not been confirmed lately",
    "orphan": "have no link to or from another",
}
_MOST_NAMED = 2


def fmt(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH", help="Banks, or files and folders in them.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Change nothing; exit 1 if a file would change.")] = False,
) -> None:
    """Put front matter in canonical form, and add missing ids.

    The body's bytes, comments and unknown keys are kept. An added id is the one that the portal already used.
    """
    only = {path.resolve() for path in paths or ()}
    if missing := [path for path in only if not path.exists()]:
        raise BankbookError(f"{shown(missing[0])} doesn't exist; check the path")
    findings: list[Finding] = []
    project = find_project(sorted({bank_around(path) or path for path in only}))
    workers = Workers(parallel=True)
    changes = [change for bank in local_banks(project) for change in rewrites(bank, only, findings, workers)]
    for path, data in changes:
        if not check:
            write_atomically(path, data)
        print(shown(path))
    note(*grouped_by_rule(findings, project.validate_command))
    note(f"{counted(len(changes), 'file')} {'would change' if check else 'changed'}.")
    if blocks(findings) or (check and changes):
        raise typer.Exit(1)


def doctor(
    paths: options.Paths = None,
    as_of: options.AsOf = None,
    form: options.FindingsFormat = "text",
    show_all: Annotated[bool, typer.Option("--all", help="List one by one the Records that are only counted.")] = False,
) -> None:
    """Report what is stale, due, ending, empty, orphaned or said twice.

    It exits 0 whatever it finds. The portal's Health page shows the same of what is published.
    """
    now = today()
    workers = Workers(parallel=True)
    progress("Reading the Sources")
    project = find_project(paths or ())
    corpus = open_corpus(project, workers).checked()
    day = as_of or now
    found = []
    concerns = examine_corpus(corpus, clauses_of(render_all(corpus.bodies, workers)), day)
    reworded = holding_on(day, reworded_since_approval(project, corpus, workers))
    for concern in (*concerns, *reworded, *future_reviews(corpus, now)):
        entry = corpus.entries[concern.record.id]
        finding = warning(entry.line_of(concern.key), concern.rule, concern.message).at(entry.shown)
        found.append((finding, concern.record))
    found.sort(key=lambda pair: pair[0])
    findings = [finding for finding, _ in found]
    progress("")
    if form == "json":
        links = {one.id: corpus.site.address(one.url) for one in edition_of(corpus, day).catalog.records}
        print_json(
            [
                asdict(finding) | {"id": one.id, "owners": one.owners, "link": links.get(one.id)}
                for finding, one in found
            ]
        )
    else:
        findings = findings if show_all else _folded(found)
        print_findings(findings, form)
    note(f"{counted(len(findings), 'thing')} to look at on {day}.", *caveats(day, now))


def _folded(found: list[tuple[Finding, Record]]) -> list[Finding]:
    """The findings, with one at the end for all those of each rule that tends to hold for most Records at once."""
    by_rule = grouped(found, lambda pair: [pair[0].rule])
    rules = [rule for rule in _FOLDED if len(by_rule.get(rule, ())) > 1]
    findings = [finding for finding, _ in found if finding.rule not in rules]
    for rule in rules:
        first, _ = by_rule[rule][0]
        titles = [f"“{shorten(record.title, 50)}”" for _, record in by_rule[rule]]
        named = first_few(titles, _MOST_NAMED)
        message = f"{len(titles):,} Records {_FOLDED[rule]}: {named}; `bankbook doctor --all` lists them"
        findings.append(replace(first, message=message))
    return findings


def schema(
    kind: Annotated[
        Literal["record", "snapshot"], typer.Argument(metavar="record|snapshot", help="Which schema.")
    ] = "record",
) -> None:
    """Print the JSON Schema of a Record or of a snapshot's lines."""
    print_json(record_schema() if kind == "record" else snapshot_schema())
