"""init, new, fmt, connect and schema."""

import datetime as dt
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bankbook.cli import options
from bankbook.cli.terminal import note, print_json
from bankbook.model.finding import BankbookError, Finding, UsageError, blocks
from bankbook.system.clock import today

if TYPE_CHECKING:
    from bankbook.authoring.new import Proposal


def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="The repository's root.")] = Path(),
    name: Annotated[str | None, typer.Option(help="The portal's name. Default: the folder's.")] = None,
    install_from: Annotated[
        str | None,
        typer.Option(
            metavar="GIT_URL@VERSION", help="Where the workflows get Bankbook. Default: where this copy came from."
        ),
    ] = None,
    bank: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Start a Bank in this folder of DIR, beside other Sources.")
    ] = None,
) -> None:
    """Start a Bank, or add a portal to a Bank or an ADR repo.

    It writes the settings and the GitHub workflows, and overwrites nothing.
    """
    from bankbook.authoring.init import scaffold
    from bankbook.system.files import shown, write_atomically

    made = scaffold(folder.resolve(), name, install_from, bank)
    for path, text in ((folder / name, text) for name, text in made.files.items()):
        if os.path.lexists(path):
            note(f"kept {shown(path)}, which exists")
        else:
            write_atomically(path, text.encode())
            print(f"wrote {shown(path)}")
    note(*made.notes, "Next: `bankbook serve` to look. Then set Settings, Pages, Source to GitHub Actions, and push.")


def new(
    record_type: Annotated[str, typer.Argument(metavar="TYPE", help="Decision, PolicyRule, Exception or Context.")],
    title: Annotated[str, typer.Argument(metavar="TITLE")],
    summary: Annotated[str, typer.Option(metavar="TEXT", help="One sentence.")] = "",
    facets: options.Facets = None,
    owners: options.Owners = None,
    rule: Annotated[
        str | None, typer.Option(metavar="ID", help="The PolicyRule that an Exception departs from.")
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
    from bankbook.authoring.new import blank, check_links, proposal, template
    from bankbook.model.record import CONSTRAINED_BY, Relation
    from bankbook.text.decoding import one_line

    record = replace(
        blank(options.record_type(record_type), title, today()),
        summary=one_line(summary),
        applies_to=tuple(facets or ()),
        owners=tuple(owners or ()),
        related=(Relation(CONSTRAINED_BY, rule),) if rule else (),
        effective_to=until,
        supersedes=tuple(supersedes or ()),
    )
    local = the_bank(bank)
    made = proposal(local, record, template(record.type))
    check_links(made.record, [bank] if bank else [])
    write_proposal(made)


def write_proposal(made: "Proposal", *, dry_run: bool = False) -> None:
    from bankbook.model.record import RecordType
    from bankbook.system.files import shown, write_atomically
    from bankbook.text.markdown import outline

    if dry_run:
        print(made.text, end="")
        note(f"Nothing was written. It would be {shown(made.path)}.")
    else:
        write_atomically(made.path, made.text.encode())
        print(shown(made.path))
    note(*made.notes)
    if not made.record.applies_to:
        note("It has no Facets, so once accepted it binds the whole organisation. Narrow it with applies_to.")
    if any(":" not in href and href[0] != "#" for href, _, _ in outline(made.text).references):
        note("Its relative links were written for another folder; `bankbook validate` lists those to mend.")
    if made.record.type is RecordType.EXCEPTION and not made.record.rule_ids:
        note("Before it is accepted, name its PolicyRule: `related: [constrained_by::ID]`.")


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
    from bankbook.settings.project import bank_around, find_project
    from bankbook.system.files import shown, write_atomically
    from bankbook.text.words import counted

    only = {path.resolve() for path in paths or ()}
    if missing := [path for path in only if not path.exists()]:
        raise BankbookError(f"{shown(missing[0])} doesn't exist; check the path")
    findings: list[Finding] = []
    banks = local_banks(find_project(sorted({bank_around(path) or path for path in only})))
    changes = [change for bank in banks for change in rewrites(bank, only, findings)]
    for path, data in changes:
        if not check:
            write_atomically(path, data)
        print(shown(path))
    note(*findings, f"{counted(len(changes), 'file')} {'would change' if check else 'changed'}.")
    if blocks(findings) or (check and changes):
        raise typer.Exit(1)


def connect(
    site: Annotated[
        str | None, typer.Option(metavar="DIR|URL", help="The portal. Default: site_url in mkdocs.yml.")
    ] = None,
    server: Annotated[
        str | None, typer.Option(parser=options.address, metavar="URL", help="A shared `mcp --http` server.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Put the section in the file instead of printing it.")] = False,
    file: Annotated[Path, typer.Option(help="The agents' instructions.")] = Path("AGENTS.md"),
) -> None:
    """Point this repo's coding agents at the portal and the server.

    Example: bankbook connect --site https://acme.github.io/bank/ --write
    """
    from bankbook.authoring.connect import client_settings, section, with_section
    from bankbook.model.edition import as_folder_url
    from bankbook.settings.config_file import read_config
    from bankbook.settings.project import bank_around
    from bankbook.system import git
    from bankbook.system.files import write_atomically

    config_file, mkdocs, _ = read_config(Path.cwd())
    site = site or mkdocs.get("site_url")
    if not (site or server or config_file or bank_around(Path.cwd())):
        raise UsageError("give the portal's address with --site")
    remote = git.origin(Path.cwd())
    if site and "://" not in site and re.match(r"\w[\w-]*(?:\.[\w-]+)+(?:/|$)", site) and not Path(site).exists():
        raise UsageError(f"there is no folder {site}; for an address, write https://{site}")
    url = as_folder_url(options.address(site)) if site and "://" in site else None
    text = section(url, remote.repo if remote else None)
    if write:
        write_atomically(file, with_section(file, text))
        note(f"Wrote Bankbook's section in {file}.")
    else:
        print(text, end="\n\n")
    print(client_settings(url or site, server))


def schema(kind: Annotated[Literal["record", "snapshot"], typer.Argument(help="Which schema.")] = "record") -> None:
    """Print the JSON Schema of a Record or of a snapshot's lines."""
    from bankbook.authoring.schemas import record_schema, snapshot_schema

    print_json(record_schema() if kind == "record" else snapshot_schema())
