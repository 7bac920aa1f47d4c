"""The `bankbook` command. Commands import their work when they run, so that --help is quick."""

import gc
import os
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from bankbook.cli.commands import (
    agents,
    ask,
    connecting,
    hosting,
    lifecycle,
    memories,
    notices,
    past,
    portal,
    publish,
    upkeep,
)
from bankbook.cli.terminal import handling_errors, note
from bankbook.model.finding import DEBUG_VARIABLE, unexpected
from bankbook.model.record import ID_PATTERN
from bankbook.system.scratch import clear_leftovers
from bankbook.version import __version__

_CHANGES = (lifecycle.accept, lifecycle.supersede, lifecycle.deprecate, lifecycle.confirm, lifecycle.renew)
_TASKS: dict[str, tuple[Callable[..., None], ...]] = {
    "Build the portal": (portal.init, portal.build, portal.serve, portal.validate),
    "Ask what is in force": (ask.query, ask.show, ask.digest),
    "Give coding agents their rules": (agents.applies, connecting.connect, agents.mcp, agents.brief),
    "Look into the past": (past.history, past.audit),
    "Keep the Bank": (upkeep.new, upkeep.fmt, upkeep.doctor, upkeep.diff, upkeep.schema),
    "Change a Record": _CHANGES,
    "Use agents' memories": (memories.import_store, memories.discover, memories.promote),
    "Publish": (publish.fetch, notices.notify),
}
_EXAMPLES = """\b
Examples:
  bankbook serve docs/adr                  a portal of an ADR folder, as it is
  bankbook query --repo acme/orders        all that binds a repo today
  bankbook new Decision "Use Postgres"     start a Proposal
  bankbook COMMAND --help                  more on one command"""


class _ByTask(TyperGroup):
    """Groups the help without Rich, whose import would double the time that it takes."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for task in _TASKS:
            commands = [
                (name, one) for name, one in self.commands.items() if getattr(one, "rich_help_panel", None) == task
            ]
            with formatter.section(task):
                formatter.write_dl([(name.ljust(9), one.get_short_help_str(100)) for name, one in commands])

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
        options, arguments, words = [], [], iter(args)
        for word in words:
            if word in known and not getattr(known[word], "is_flag", False):
                if (value := next(words, None)) is None:
                    return super().parse_args(ctx, [word])  # which reports the missing value
                options += [word, value]
            elif word in known or (word.startswith("-") and not ID_PATTERN.fullmatch(word)):
                options.append(word)
            else:
                arguments.append(word)
        return super().parse_args(ctx, [*options, "--", *arguments])


app = typer.Typer(
    cls=_ByTask,
    epilog=_EXAMPLES,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for _task, _commands in _TASKS.items():
    for _command in _commands:
        _class = _TakingAnId if _command in (ask.show, past.history, memories.promote, *_CHANGES) else None
        app.command(_command.__name__.partition("_")[0], cls=_class, rich_help_panel=_task)(_command)
for _command in (hosting.check, hosting.check_azure, hosting.check_sign_in):
    publish.publish.command()(_command)
app.add_typer(publish.publish, name="publish", rich_help_panel="Publish")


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
