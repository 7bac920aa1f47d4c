"""Keep the Bank: new, fmt, doctor, diff and schema."""

import datetime as dt
from pathlib import Path
from typing import Annotated, Literal

import typer

from bankbook.cli import options
from bankbook.cli.terminal import note, print_json, progress
from bankbook.model.finding import BankbookError, Finding, blocks, grouped_by_rule, warning
from bankbook.system.clock import today


def new(
    record_type: Annotated[str, typer.Argument(metavar="TYPE", help="Decision, PolicyRule, Exception or Context.")],
    title: Annotated[str, typer.Argument(metavar="TITLE")],
    summary: Annotated[str, typer.Option(metavar="TEXT", help="One sentence.")] = "",
    facets: options.Facets = None,
    owners: options.Owners = None,
    rule: Annotated[
        str | None, typer.Option(metavar="ID", help="The id or alias of the PolicyRule that an Exception departs from.")
    ] = None,
    until: Annotated[dt.date | None, options.day_option("Its last day.")] = None,
    supersedes: Annotated[list[str] | None, typer.Option(metavar="ID", help="A Record that it would replace.")] = None,
    bank: options.Bank = None,
) -> None:
    """Write a new Proposal from its type's template.

    Example: bankbook new Exception "Keep MySQL" --rule nR5hB2yTq8 --facet service:billing --until 2027-06-30
    """
    from dataclasses import replace

    from bankbook.authoring.bank import the_bank
    from bankbook.authoring.new import blank, proposal, template, with_links
    from bankbook.cli.proposal import write_proposal
    from bankbook.text.printable import one_line

    record = replace(
        blank(options.record_type(record_type), title, today()),
        summary=one_line(summary),
        applies_to=tuple(facets or ()),
        owners=tuple(owners or ()),
        effective_to=until,
    )
    local = the_bank(bank)
    body = template(record.type)
    # Made once without its links, so that they are checked against its Facets as the Bank reads them.
    record = with_links(proposal(local, record, body).record, rule, supersedes or (), bank)
    write_proposal(proposal(local, record, body))


def fmt(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="Banks, or files and folders in them.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Change nothing; exit 1 if a file would change.")] = False,
) -> None:
    """Put front matter in canonical form, and add missing ids.

    The body's bytes, comments and unknown keys are kept. An added id is the one that the portal already used.
    """
    from bankbook.authoring.bank import local_banks
    from bankbook.authoring.fmt import rewrites
    from bankbook.settings.project import find_project
    from bankbook.settings.source_specs import bank_around
    from bankbook.system.files import shown, write_atomically
    from bankbook.text.words import counted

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
    from dataclasses import asdict

    from bankbook.cli.findings import print_findings
    from bankbook.cli.summary import caveats
    from bankbook.corpus.edition_filter import edition_of
    from bankbook.corpus.health import examine_corpus
    from bankbook.corpus.load import load
    from bankbook.corpus.rendering import prose_of, render_all
    from bankbook.settings.project import find_project
    from bankbook.system.workers import Workers
    from bankbook.text.words import counted

    now, workers = today(), Workers(parallel=True)
    progress("Reading the Sources")
    corpus, day = load(find_project(paths or ()), workers).checked(), as_of or now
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


def diff(
    base: Annotated[
        str, typer.Argument(metavar="BASE", help="The commit or branch to compare the working files with.")
    ],
    paths: options.Paths = None,
    as_of: options.AsOf = None,
    form: Annotated[Literal["text", "json", "markdown"], typer.Option("--format", help="How to print it.")] = "text",
    repos: options.Repos = None,
) -> None:
    """Say which Records start or stop binding, for whom, and which words change.

    Example: bankbook diff origin/main
    """
    from bankbook.cli import effects_report as report
    from bankbook.cli.summary import caveats
    from bankbook.corpus.effects import effects
    from bankbook.corpus.load import load
    from bankbook.corpus.past_commit import load_base
    from bankbook.outputs.index.queries import facets_of_repos, repo_named
    from bankbook.outputs.rewording import with_words
    from bankbook.settings.project import find_project

    now, project = today(), find_project(paths or ())
    day = as_of or now
    notes = caveats(day, now)
    before, after = load_base(project, base, notes), load(project).checked()
    names = list(map(repo_named, repos or ()))
    # For its note on each repo that neither side lists.
    facets_of_repos(after.catalog, (name for name in names if before.catalog.facets_of(name) is None), notes)
    found = with_words(effects(before, after, day, names), before, after, day)
    print({"text": report.as_text, "json": report.as_json, "markdown": report.as_summary}[form](found, notes, day))


def schema(kind: Annotated[Literal["record", "snapshot"], typer.Argument(help="Which schema.")] = "record") -> None:
    """Print the JSON Schema of a Record or of a snapshot's lines."""
    from bankbook.authoring.schemas import record_schema, snapshot_schema

    print_json(record_schema() if kind == "record" else snapshot_schema())
