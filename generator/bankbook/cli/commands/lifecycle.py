"""Change a Record: accept, reject, supersede, deprecate, confirm and renew."""

import datetime as dt
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bankbook.authoring import transitions
from bankbook.authoring.bank import project_around, the_bank
from bankbook.authoring.change_set import ChangeSet
from bankbook.cli import options
from bankbook.cli.terminal import note, progress
from bankbook.system.clock import today
from bankbook.system.files import shown
from bankbook.system.workers import Workers
from bankbook.text.words import counted

Name = Annotated[str, typer.Argument(metavar="ID", help="The id, alias or file of a Record in a Bank.")]
Approvers = Annotated[
    list[str] | None, typer.Option("--approved-by", metavar="NAME", help="Who approved it. May be repeated.")
]


def accept(
    name: Name,
    approvers: Approvers = None,
    org_wide: Annotated[bool, typer.Option("--org-wide", help="An Exception is meant to relieve everyone.")] = False,
    permanent: Annotated[bool, typer.Option("--permanent", help="An Exception is meant never to end.")] = False,
    bank: options.Bank = None,
    dry_run: options.DryRun = False,
) -> None:
    """Accept a Proposal, and retire what it supersedes.

    Like the other commands that change a Record, it edits the local files and leaves the commit to you.
    """
    with _changing(bank, dry_run=dry_run) as changes:
        transitions.accept(changes, name, today(), approvers or (), org_wide=org_wide, permanent=permanent)


def reject(
    name: Name,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. At a terminal, it is asked for.")] = "",
    people: Annotated[list[str] | None, typer.Option("--by", metavar="NAME", help="Who rejected it.")] = None,
    bank: options.Bank = None,
    dry_run: options.DryRun = False,
) -> None:
    """Reject a Proposal, and keep the reason in it."""

    def why() -> str:
        return reason if reason or not sys.stdin.isatty() else str(typer.prompt("Why is it rejected?", err=True))

    with _changing(bank, dry_run=dry_run) as changes:
        transitions.reject(changes, name, today(), why, people or ())


def supersede(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The id, alias or file of the Record to retire.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="That of the accepted Record that replaces it.")],
    bank: options.Bank = None,
    dry_run: options.DryRun = False,
) -> None:
    """Replace one Record with another, in both of their files."""
    with _changing(bank, dry_run=dry_run) as changes:
        transitions.supersede(changes, old, new, today())


def deprecate(name: Name, bank: options.Bank = None, dry_run: options.DryRun = False) -> None:
    """Retire a Record that nothing replaces."""
    with _changing(bank, dry_run=dry_run) as changes:
        transitions.deprecate(changes, name, today())


def confirm(
    name: Annotated[str, typer.Argument(metavar="ID", help="The id, alias or file of a Record or a document.")],
    reviewers: Annotated[
        list[str] | None, typer.Option("--by", metavar="NAME", help="Who reviewed it. May be repeated.")
    ] = None,
    review_by: Annotated[dt.date | None, options.day_option("The day by which to review it next.")] = None,
    bank: options.Bank = None,
    dry_run: options.DryRun = False,
) -> None:
    """Note that a Record was checked today, and still holds.

    A document outside a Bank is not edited: its review is added to bankbook-reviews.csv, beside the settings.
    """
    with _changing(bank, dry_run=dry_run) as changes:
        transitions.confirm(changes, name, today(), review_by, reviewers or ())


def renew(
    name: Name,
    until: Annotated[dt.date, options.day_option("Its new last day.")],
    approvers: Approvers = None,
    bank: options.Bank = None,
    dry_run: options.DryRun = False,
) -> None:
    """Give an Exception, or another Record that ends, a later last day.

    Example: bankbook renew tZ6qL0vKd1 --until 2027-06-30 --approved-by "Ada Okafor"
    """
    with _changing(bank, dry_run=dry_run) as changes:
        transitions.renew(changes, name, until, today(), approvers or ())


@contextmanager
def _changing(bank: Path | None, *, dry_run: bool) -> Iterator[ChangeSet]:
    """Gives the Records to edit, and afterwards checks the edits, writes them and says what they were."""
    progress("Reading the Sources")
    changes = ChangeSet(project_around(bank), Workers(parallel=True), the_bank(bank).spec.path if bank else None)
    progress("")
    yield changes
    changes.check()
    if not dry_run:
        changes.write()
    for edit in changes.edits:
        print(edit.entry.shown)
        for key, old, new in edit.changes():
            print(f"  {key}: {old} → {new or 'none'}" if old else f"  {key}: {new}")
    for entry in changes.review_entries:
        print(shown(entry.file))
        for column, cell in entry.cells.items():
            print(f"  {column}: {cell}")
    count = len(changes.edits) + len(changes.review_entries)
    files = counted(count, "file")
    if not count:
        note(*changes.notes, "Nothing to change: that is done already.")
    elif dry_run:
        note(*changes.notes, f"{files} would change. Nothing was written.")
    else:
        note(*changes.notes, f"{files} changed. Review and commit as usual.")
