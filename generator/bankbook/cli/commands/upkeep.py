"""Keep the Bank: fmt, doctor and schema."""

from dataclasses import asdict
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
from bankbook.corpus.health import examine_corpus
from bankbook.corpus.opening import open_corpus
from bankbook.corpus.rendering import prose_of, render_all
from bankbook.model.finding import BankbookError, Finding, blocks, grouped_by_rule, warning
from bankbook.model.standing import caveats
from bankbook.settings.project import find_project
from bankbook.settings.source_specs import bank_around
from bankbook.system.clock import today
from bankbook.system.files import shown, write_atomically
from bankbook.system.workers import Workers
from bankbook.text.words import counted


def fmt(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="Banks, or files and folders in them.")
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
    changes = [change for bank in local_banks(project) for change in rewrites(bank, only, findings)]
    for path, data in changes:
        if not check:
            write_atomically(path, data)
        print(shown(path))
    note(*grouped_by_rule(findings, project.validate_command))
    note(f"{counted(len(changes), 'file')} {'would change' if check else 'changed'}.")
    if blocks(findings) or (check and changes):
        raise typer.Exit(1)


def doctor(paths: options.Paths = None, as_of: options.AsOf = None, form: options.FindingsFormat = "text") -> None:
    """Report what is stale, due, ending, empty, orphaned or said twice.

    It exits 0 whatever it finds. The portal's Health page shows the same of what is published.
    """
    now = today()
    workers = Workers(parallel=True)
    progress("Reading the Sources")
    corpus = open_corpus(find_project(paths or ()), workers).checked()
    day = as_of or now
    found = []
    for concern in examine_corpus(corpus, prose_of(render_all(corpus.bodies, workers)), day):
        entry = corpus.entries[concern.record.id]
        finding = warning(entry.line_of(concern.key), concern.rule, concern.message).at(entry.shown)
        found.append((finding, concern.record))
    found.sort(key=lambda pair: pair[0])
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
        print_findings([finding for finding, _ in found], form)
    note(f"{counted(len(found), 'thing')} to look at on {day}.", *caveats(day, now))


def schema(kind: Annotated[Literal["record", "snapshot"], typer.Argument(help="Which schema.")] = "record") -> None:
    """Print the JSON Schema of a Record or of a snapshot's lines."""
    print_json(record_schema() if kind == "record" else snapshot_schema())
