"""Writes the manual's lists of commands and settings from the code. Run it with `make reference`."""

import ast
import inspect
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import typer

from bankbook.cli import TASKS, load_command
from bankbook.settings.schema import AzureSettings, FileSettings, RequireSettings, Settings, SourceSettings

PAGES = Path(__file__).parent / "reference"
MARK = "<!-- The rest of this page is written from the code, by `make reference`. -->"
SHARED_BY = 3  # an option that means the same in this many commands is explained once


def commands_by_task() -> dict[str, dict[str, Any]]:
    """Every command under its whole name, with a group's members in place of the group."""
    tasks: dict[str, dict[str, Any]] = {}
    for task, rows in TASKS.items():
        tasks[task] = {}
        for name, _, _ in rows:
            command = load_command(name)
            members = {f"{name} {word}": member for word, member in getattr(command, "commands", {}).items()}
            tasks[task] |= members or {name: command}
    return tasks


def options_of(command: Any) -> dict[str, str]:
    """By each option's name, a list's item that says what its `--help` does."""
    items = {}
    for option in command.params:
        if option.param_type_name == "option":
            spelling, meaning = option.get_help_record(typer.Context(command))
            items[option.opts[0]] = f"- `{spelling}`: {' '.join(meaning.split())}"
    return items


def shared_options(every_command: list[Any]) -> list[str]:
    """The items of the options that many commands take, each in its commonest meaning."""
    uses: Counter[tuple[str, str]] = Counter()
    for command in every_command:
        uses.update(options_of(command).items())
    shared: dict[str, str] = {}
    for (name, item), count in uses.most_common():
        if count >= SHARED_BY:
            shared.setdefault(name, item)
    return sorted(shared.values())


def command_section(name: str, command: Any, shared: list[str]) -> Iterator[str]:
    """The paragraphs about one command."""
    _, *arguments = command.collect_usage_pieces(typer.Context(command))
    yield f"### `{' '.join([name, *arguments])}`"
    said = " ".join(command.help.partition("Example:")[0].split())
    options = options_of(command)
    taken = ", ".join(f"`{option}`" for option, item in options.items() if item in shared)
    yield f"{said} Takes {taken}." if taken else said
    own = [item for item in options.values() if item not in shared]
    if own:
        yield "\n".join(own)


def commands() -> Iterator[str]:
    """The paragraphs about every command."""
    tasks = commands_by_task()
    shared = shared_options([command for members in tasks.values() for command in members.values()])
    yield "## Options that many take"
    yield "\n".join(shared)
    for task, members in tasks.items():
        yield f"## {task}"
        for name, command in members.items():
            yield from command_section(name, command, shared)


def keys_of(model: type) -> str:
    """Lists a model's keys, each with the docstring that stands under it."""
    (definition,) = ast.parse(inspect.getsource(model)).body
    lines = []
    for statement, following in pairwise([*definition.body, None]):
        if isinstance(statement, ast.AnnAssign):
            if not isinstance(following, ast.Expr):
                raise ValueError(f"{model.__name__}.{statement.target.id} has no docstring; put one under it")
            lines.append(f"- `{statement.target.id}`: {following.value.value}")
    return "\n".join(lines)


def settings() -> Iterator[str]:
    """The paragraphs about every setting."""
    yield from ("## Keys", keys_of(Settings))
    yield from ("## A Source", keys_of(SourceSettings))
    yield f"An entry under `files` takes {', '.join(f'`{key}`' for key in FileSettings.model_fields)}."
    yield from ("## Under `require`", keys_of(RequireSettings))
    yield from ("## Under `azure`", keys_of(AzureSettings))


def pages() -> dict[Path, str]:
    """What each page should hold: its own opening, and then what the code says."""
    texts = {}
    for page, paragraphs in ((PAGES / "commands.md", commands()), (PAGES / "settings.md", settings())):
        opening = page.read_text(encoding="utf-8").partition(MARK)[0]
        texts[page] = opening + "\n\n".join([MARK, *paragraphs]) + "\n"
    return texts


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
