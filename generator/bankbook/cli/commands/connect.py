"""Connect a repo's coding agents to the Records: connect."""

import datetime as dt
import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bankbook.authoring.agents.rule_files import RuleFiles, file_changes
from bankbook.authoring.agents.section import (
    AGENTS_FILE,
    CLAUDE_FILE,
    InstructionFile,
    claude_import,
    leads_out,
    pointer,
    section,
)
from bankbook.authoring.agents.server_settings import client_settings, sign_in_settings
from bankbook.authoring.workflows import (
    CONSUMER_WORKFLOW,
    FOLDER,
    consumer_workflow,
    default_branch,
    install_notes,
    requirement_for,
)
from bankbook.cli import options
from bankbook.cli.asking import provider_for
from bankbook.cli.terminal import note
from bankbook.model.edition import as_folder_url
from bankbook.model.finding import BankbookError, UsageError
from bankbook.model.standing import caveats
from bankbook.outputs.index.queries import from_one_build
from bankbook.outputs.index.reader import Index
from bankbook.outputs.rules.audience import Audience
from bankbook.settings.config_file import read_config
from bankbook.settings.ltm import ltm_file
from bankbook.settings.source_specs import bank_around
from bankbook.system.clock import today
from bankbook.system.files import shown, write_atomically
from bankbook.system.git import Checkout, checkout_around
from bankbook.system.web import is_safe_for_secrets

_PUBLIC_REPO_WARNING = "These files hold the rules' words. If this repo is public, committing them publishes the rules."
_WORKFLOW_ADVICE = (
    "They can't expire by themselves. `bankbook connect --workflow --write` adds a workflow that keeps them current."
)
_MOST_NOTES = 30
_CALLBACK_PORT = 8765  # any will do, but it must stay the one that the issuer has on record


class Reader(StrEnum):
    """Whose files --rules writes."""

    AGENTS = "agents"
    CLAUDE = "claude"
    COPILOT = "copilot"
    CURSOR = "cursor"


def connect(
    site: Annotated[
        str | None, typer.Option(metavar="DIR|URL", help="The portal. Default: this folder's Sources and site_url.")
    ] = None,
    server: Annotated[
        str | None, typer.Option(parser=options.address, metavar="URL", help="A shared `mcp --http` server.")
    ] = None,
    client_id: Annotated[
        str | None, typer.Option(metavar="ID", help="With --server, the app that people sign in through.")
    ] = None,
    callback_port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, metavar="N", help="With --client-id, Claude Code's port. Default: 8765."),
    ] = None,
    rules: Annotated[bool, typer.Option("--rules", help="Put the rules themselves in the agents' files.")] = False,
    readers: Annotated[
        list[Reader] | None,
        typer.Option(
            "--for", metavar="|".join(Reader), help="With --rules, whose files. May be repeated. Default: all."
        ),
    ] = None,
    workflow: Annotated[
        bool, typer.Option("--workflow", help="Add a GitHub workflow that checks pull requests, and mends drift.")
    ] = False,
    install_from: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="With --workflow, Bankbook's git address and version.")
    ] = None,
    repo: options.OwnRepo = None,
    as_of: options.AsOf = None,
    write: Annotated[bool, typer.Option("--write", help="Write the files instead of printing them.")] = False,
    check: Annotated[bool, typer.Option("--check", help="With --rules, exit 1 if a file would change.")] = False,
    file: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The agents' instructions. Default: AGENTS.md.")
    ] = None,
) -> None:
    """Point this repo's coding agents at the server, or give them the rules.

    Example: bankbook connect --site https://acme.github.io/bank/ --rules --write
    """
    if write and check:
        raise UsageError("give --write or --check, but not both")
    if not rules and (check or as_of or (readers and not workflow)):
        raise UsageError("--check, --as-of and --for go with --rules; add it")
    if install_from and not workflow:
        raise UsageError("--install-from goes with --workflow; add it")
    _check_sign_in(server, client_id, callback_port)
    own = checkout_around(Path.cwd(), repo)
    portal = _portal(site, is_needed=not server or rules or workflow)
    # Made first, so that a refusal comes before any file is written.
    workflow_text = _workflow(portal, repo, readers or [], file, install_from) if workflow and not check else ""
    if rules:
        source = portal if site else None  # without --site, the Sources here are read, and not their site_url
        planned = _plan(source, as_of, own, readers or list(Reader), file)
        _write_check_or_print(planned, write=write, check=check)
        if not check:
            note(_PUBLIC_REPO_WARNING)
    if workflow_text:
        _add_workflow(_workflow_file(own), workflow_text, write=write)
    elif rules and write and not _workflow_file(own).exists():
        note(_WORKFLOW_ADVICE)
    if not (rules or workflow):
        _point_at_server(portal, own.repo, file or Path("AGENTS.md"), write=write)
    if server and client_id:
        print(sign_in_settings(server, client_id, callback_port or _CALLBACK_PORT))
    elif server or not (rules or workflow):
        print(client_settings(portal, server))


def _check_sign_in(server: str | None, client_id: str | None, callback_port: int | None) -> None:
    if client_id is None:
        if callback_port:
            raise UsageError("--callback-port goes with --client-id; add it")
        return
    if not client_id.strip():
        raise UsageError("--client-id is empty; give the client id of the app that people sign in through")
    if not server:
        raise UsageError("--client-id goes with --server; add the server's address")
    if not is_safe_for_secrets(server):
        raise UsageError("people's tokens would be sent in the clear; give a --server that starts with https://")


def _portal(site: str | None, *, is_needed: bool) -> str | None:
    """The portal's address or folder. There is none in a checkout of the Sources that has no site_url."""
    if not site:
        config_file, mkdocs, _ = read_config(Path.cwd())
        site = mkdocs.get("site_url")
        if is_needed and not (site or config_file or bank_around(Path.cwd()) or ltm_file(Path.cwd()).exists()):
            raise UsageError("give the portal's address with --site")
    if site and "://" not in site and re.match(r"\w[\w-]*(?:\.[\w-]+)+(?:/|$)", site) and not Path(site).exists():
        raise UsageError(f"there is no folder {site}; for an address, write https://{site}")
    return as_folder_url(options.address(site)) if site and "://" in site else site


def _point_at_server(portal: str | None, repo: str | None, file: Path, *, write: bool) -> None:
    """Prints or writes the section that points agents at the server. Rules that are in it already stay."""
    lines = pointer(portal if portal and "://" in portal else None, repo)
    if not write:
        print(section(lines), end="\n\n")
        return
    instructions = InstructionFile(file)
    importing = {}
    claude_file = file.with_name(CLAUDE_FILE)
    if file.name == AGENTS_FILE and leads_out(claude_file, file.parent):
        note(f"{shown(claude_file)} is a link to a file elsewhere, so it is left as it is. Have it import {file.name}.")
    elif file.name == AGENTS_FILE:
        importing = claude_import(file, file.parent)
    for change in file_changes({file: instructions.with_section(section(lines + instructions.rules))} | importing):
        change.make()
    note(f"Wrote Bankbook's section in {file}.", *(f"{shown(path)} now imports it." for path in importing))
    if instructions.rules:
        note("The rules in it are left as they were; --rules brings them up to date.")


def _plan(
    site: str | None, as_of: dt.date | None, own: Checkout, readers: list[Reader], file: Path | None
) -> RuleFiles:
    """The rule files for today's Records. An old copy of the site is refused, since it could bring back a dead rule."""
    provider = provider_for(site)
    root = own.root or Path.cwd()
    day = as_of or today()

    def plan(index: Index) -> RuleFiles:
        audience = Audience.of(index, day, own.repo, (), caveats(day, today()))
        planned = RuleFiles(audience, root, file or root / "AGENTS.md", readers)
        if provider.warning or audience.lacks_bodies:
            cause = provider.warning or audience.notes[-1]
            raise BankbookError(f"could not load the current rules, so nothing was changed; try again later. {cause}")
        if not index.site.url:
            audience.notes.append("The portal has no site_url, so the rules' links are only paths within it.")
        planned.notes[:0] = audience.notes
        return planned

    return from_one_build(provider, plan)


def _write_check_or_print(planned: RuleFiles, *, write: bool, check: bool) -> None:
    """Writes the files, compares them, or else prints them."""
    changes = file_changes(planned.wanted, planned.outdated)
    notes = list(dict.fromkeys(planned.notes))
    note(*notes[:_MOST_NOTES])
    if len(notes) > _MOST_NOTES:
        note(f"And {len(notes) - _MOST_NOTES:,} more notes.")
    if not (write or check):
        print("\n\n".join(f"==> {shown(path)} <==\n{text}" for path, text in planned.shown_as.items()))
        note(*(f"Would remove {shown(path)}." for path in planned.outdated), "Add --write to write these.")
    elif not changes:
        note("The rule files are current.")
    elif check:
        print("\n".join(f"{shown(change.path)}: {change.state}" for change in changes))
        raise BankbookError("the rule files have drifted; run the same command with --write in place of --check")
    else:
        for change in changes:
            change.make()
            note(f"{'Removed' if change.data is None else 'Wrote'} {shown(change.path)}.")


def _workflow_file(own: Checkout) -> Path:
    return (own.root or Path.cwd()) / FOLDER / CONSUMER_WORKFLOW


def _workflow(
    portal: str | None, repo: str | None, readers: list[Reader], file: Path | None, install_from: str | None
) -> str:
    """The workflow's text. It repeats the choices that were made on the command line."""
    if not portal or "://" not in portal:
        raise UsageError("a workflow reads the published portal; give its address with --site")
    flags = [word for reader in readers for word in ("--for", reader)] + (["--file", file.as_posix()] if file else [])
    requirement = requirement_for(install_from)
    note(*install_notes(requirement, "the workflow"))
    return consumer_workflow(requirement, default_branch(Path.cwd()), portal, repo, flags)


def _add_workflow(path: Path, text: str, *, write: bool) -> None:
    if not write:
        print(text, end="")
    elif path.exists():
        note(f"{shown(path)} exists, and is left as it is. To get a new one, delete it first.")
    else:
        write_atomically(path, text.encode())
        note(f"Wrote {shown(path)}. Let GitHub Actions create pull requests, under Settings, Actions, General.")
