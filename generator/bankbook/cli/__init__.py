"""The `bankbook` command. Only the module of the command that runs is imported, so that each starts quickly."""

import gc
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from bankbook.cli.terminal import handling_errors, note
from bankbook.model.finding import DEBUG_VARIABLE, unexpected
from bankbook.model.record import ID_PATTERN
from bankbook.system.scratch import clear_leftovers
from bankbook.version import __version__

# By task, the commonest first: each command's name, its module in `commands`, and the first line of its docstring.
TASKS = {
    "Start here": [
        ("serve", "portal", "Preview the portal on this machine, rebuilding as files change."),
        ("init", "portal", "Find the ADRs, policies and registers in a repo, or start a Bank."),
        ("validate", "portal", "Report every finding, with its line and how to mend it."),
        ("build", "portal", "Build the portal, the index and the Digest."),
        ("query", "ask", "List the Records in force that match."),
    ],
    "Look things up": [
        ("show", "ask", "Print one Record, Clause or Memory, with its standing."),
        ("digest", "ask", "Write the Digest, whole or for a repo or Facet."),
        ("history", "history", "List a Record's Revisions, oldest first."),
        ("audit", "audit", "Write the evidence for an audit period, or what bound on one day."),
    ],
    "Bring the rules to a repo and its agents": [
        ("applies", "applies", "Give the rules that matter to a task or to some files."),
        ("check", "check", "Hold this repo to the Checks of the Records that bind it."),
        ("connect", "connect", "Point this repo's coding agents at the server, or give them the rules."),
        ("mcp", "mcp", "Run the read-only MCP server."),
        ("brief", "brief", "Brief an agent on all that binds this repo, for a hook at its start."),
    ],
    "Write or change a Record": [
        ("new", "proposals", "Write a new Proposal from its type's template."),
        ("accept", "lifecycle", "Accept a Proposal, and retire what it supersedes."),
        ("reject", "lifecycle", "Reject a Proposal, and keep the reason in it."),
        ("supersede", "lifecycle", "Replace one Record with another, in both of their files."),
        ("deprecate", "lifecycle", "Retire a Record that nothing replaces."),
        ("confirm", "lifecycle", "Note that a Record was checked today, and still holds."),
        ("renew", "lifecycle", "Give an Exception, or another Record that ends, a later last day."),
    ],
    "Keep the Bank": [
        ("doctor", "upkeep", "Report what is stale, due, ending, empty, orphaned or said twice."),
        ("diff", "diff", "Say which Records start or stop binding, for whom, and which words change."),
        ("fmt", "upkeep", "Put front matter in canonical form, and add missing ids."),
        ("schema", "upkeep", "Print the JSON Schema of a Record or of a snapshot's lines."),
    ],
    "Use agents' memories": [
        ("import", "memories", "Write the publishable part of a memory store as a snapshot."),
        ("discover", "memories", "List the decisions among Memories and ADRs that no Record cites."),
        ("promote", "proposals", "Turn a Memory, an ADR, a policy document or a decision-log entry into a Proposal."),
    ],
    "For the workflows": [
        ("fetch", "fetch", "Check out the Sources that the settings give by git address."),
        ("notify", "notify", "Keep one GitHub issue for each owner with something due."),
        ("respond", "respond", "In a GitHub workflow, answer a request for an Exception, or the label that accepts."),
        ("publish", "publish", "Send the Digest to Copilot, and guard a deploy."),
    ],
}
_MODULES = {name: module for commands in TASKS.values() for name, module, _ in commands}
_TAKE_AN_ID = ("show", "history", "promote", "accept", "reject", "supersede", "deprecate", "confirm", "renew")
_EXAMPLES = """\b
Examples:
  bankbook serve docs/adr                  a portal of an ADR folder, as it is
  bankbook init                            find a repo's policies, and write the settings
  bankbook query --repo acme/orders        all that binds a repo today
  bankbook COMMAND --help                  more on one command"""


class _Commands(TyperGroup):
    """Lists the commands from TASKS, and loads one only when it is named."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for commands in TASKS.values():
            for name, _, summary in commands:
                self.add_command(TyperCommand(name, help=summary))  # enough for completion and for suggestions

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        return name, load_command(name) if name else None, rest

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Lists the commands by task and then the options, without Rich, whose import would double the time."""
        for task, commands in TASKS.items():
            with formatter.section(task):
                formatter.write_dl([(name.ljust(9), summary) for name, _, summary in commands])
        with formatter.section("Options"):
            formatter.write_dl([option.get_help_record(ctx) for option in self.get_params(ctx)])

    def invoke(self, ctx: Any) -> Any:
        clear_leftovers()
        with handling_errors():
            return super().invoke(ctx)


class _TakingAnId(TyperCommand):
    """A command whose arguments are ids. An id may start with a dash, and must not be taken for an option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if "--" in args:
            return super().parse_args(ctx, args)
        known = {name: one for one in self.get_params(ctx) for name in one.opts if name.startswith("-")}
        options = []
        arguments = []
        words = iter(args)
        for word in words:
            if word in known and not getattr(known[word], "is_flag", False):
                value = next(words, None)
                if value is None:
                    return super().parse_args(ctx, [word])  # which reports the missing value
                options += [word, value]
            elif word in known or (word.startswith("-") and not ID_PATTERN.fullmatch(word)):
                options.append(word)
            else:
                arguments.append(word)
        return super().parse_args(ctx, [*options, "--", *arguments])


app = typer.Typer(
    cls=_Commands,
    epilog=_EXAMPLES,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def load_command(name: str) -> Any:
    """Imports a command, or a group of them, and gives it as Click runs it."""
    module = import_module(f"bankbook.cli.commands.{_MODULES[name]}")
    command = getattr(module, "import_store" if name == "import" else name)
    if isinstance(command, typer.Typer):
        return typer.main.get_group(command)
    alone = typer.Typer(add_completion=False, rich_markup_mode=None)
    alone.command(name, cls=_TakingAnId if name in _TAKE_AN_ID else None)(command)
    return typer.main.get_command(alone)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"bankbook {__version__}")
        raise typer.Exit


@app.callback()
def _bankbook(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """What is in force for this team or repo today, and why."""


def main() -> None:
    """Runs the command, and turns a failure that nothing foresaw into one line."""
    for stream in (sys.stdout, sys.stderr):
        # Whatever the locale, so that a pipe gets the same bytes everywhere.
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")
    # A build makes millions of small objects and few cycles, so looking for cycles at the usual rate is wasted.
    gc.set_threshold(200_000, 20, 50)
    try:
        # Or on Windows, a quoted glob or variable in a task or a title would be expanded.
        app(prog_name="bankbook", windows_expand_args=False)
    except Exception as failure:
        if os.environ.get(DEBUG_VARIABLE):
            raise
        note(f"Error: {unexpected(failure)}")
        sys.exit(1)
    finally:
        gc.freeze()  # or Python looks through them all once more on its way out
