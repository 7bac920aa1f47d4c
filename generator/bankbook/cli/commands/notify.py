"""Tell those concerned: notify."""

import os
from typing import Annotated

import typer

from bankbook.cli import options
from bankbook.cli.terminal import note, progress
from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.history.publishing import with_lasting_ids
from bankbook.corpus.opening import open_corpus
from bankbook.services.github import notify as issues
from bankbook.services.github.plan import Step
from bankbook.settings.project import find_project
from bankbook.system.clock import today
from bankbook.system.workers import Workers
from bankbook.text.words import counted


def notify(
    dry_run: options.DryRun = False,
    site_url: Annotated[
        str | None, typer.Option(parser=options.address, metavar="URL", help="The portal's address, for links.")
    ] = None,
    as_of: options.AsOf = None,
    accepted_only: Annotated[bool, typer.Option("--accepted-only", help="Leave out Proposals, as for build.")] = False,
) -> None:
    """Keep one GitHub issue for each owner with something due.

    That is Exceptions that end soon or have ended, overdue reviews and old Proposals. It writes to GITHUB_REPOSITORY
    with GITHUB_TOKEN, and mentions whom the setting `mentions` gives for each owner.
    """

    def report(step: Step) -> None:
        print(_summary(step, dry_run=dry_run), flush=True)
        if dry_run and step.writer:
            _, _, shown = step.body.partition("\n\n")
            print("".join(f"    {line}\n" for line in shown.splitlines() if line))

    project = find_project().overridden(site_url=site_url, accepted_only=accepted_only)
    day = as_of or today()
    progress("Reading the Sources")
    workers = Workers(parallel=True)
    corpus = open_corpus(project, workers).checked()
    edition = with_lasting_ids(edition_of(corpus, day), project, corpus, workers)
    progress("")
    outcome = issues.notify(edition, project.settings, os.environ, report, dry_run=dry_run)
    note(*(f"warning: {one}" for one in outcome.warnings), *(f"Error: {one}" for one in outcome.failures))
    note(f"{counted(outcome.step_count, 'issue')} {'would change' if dry_run else 'changed'} for {day}.")
    if outcome.failures:
        raise typer.Exit(1)


def _summary(step: Step, *, dry_run: bool) -> str:
    would, did = step.action.value
    verb, issue = f"would {would}" if dry_run else did, f"#{step.issue.number}" if step.issue else "an issue"
    owner = f" for {step.writer.owner}" if step.writer else ""
    return f"{verb} {issue}{owner}" + (", with a comment" if step.comment else "")
