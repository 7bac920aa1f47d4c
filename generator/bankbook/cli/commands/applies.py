"""The command `applies`, which prints text, JSON or Markdown."""

import datetime as dt
import json
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import typer

from bankbook.cli import options
from bankbook.cli.asking import answer
from bankbook.cli.terminal import note
from bankbook.mcp.answers import Answers, for_tools
from bankbook.mcp.task_reply import task_reply
from bankbook.model.finding import UsageError
from bankbook.model.record import Record
from bankbook.model.standing import ENDS_SOON_DAYS
from bankbook.outputs.index.reader import Index
from bankbook.outputs.rules.audience import Audience, limit_of
from bankbook.outputs.rules.fitting import shares_that_fit, size_of
from bankbook.outputs.rules.judging import Judging, judging_of
from bankbook.outputs.rules.picking import Picks, Task, outcome_of, pick
from bankbook.outputs.rules.quoting import Quoter
from bankbook.outputs.rules.repo_paths import from_the_root
from bankbook.outputs.rules.summary import summary
from bankbook.system.git import Checkout, checkout_around, repository_root
from bankbook.system.git_changes import changed_since
from bankbook.text.exception_terms import meant_for
from bankbook.text.words import counted


def applies(
    site: options.Site = None,
    repo: options.OwnRepo = None,
    facets: options.Facets = None,
    task: Annotated[str, typer.Option(metavar="TEXT", help="What you are about to do.")] = "",
    topics: Annotated[
        list[str] | None,
        typer.Option("--topic", metavar="WORDS", help="A risk or duty that the task touches. Give 5 to 8."),
    ] = None,
    paths: Annotated[
        list[str] | None, typer.Option("--path", metavar="P", help="A file or folder to change. May be repeated.")
    ] = None,
    changed: Annotated[
        str | None, typer.Option(metavar="BASE", help="Take the files that differ from a branch or commit.")
    ] = None,
    as_of: options.AsOf = None,
    at: options.At = None,
    output: Annotated[
        Literal["text", "json", "markdown"], typer.Option("--format", help="json is the MCP tool's reply.")
    ] = "text",
    offset: Annotated[int, typer.Option(min=0, metavar="N", help="With json, an earlier reply's next_offset.")] = 0,
) -> None:
    """Give the rules that matter to a task or to some files.

    Without a task or files, it lists all that binds the repo. It exits 0 whatever it finds.

    Example: bankbook applies --task "cache users in Redis" --topic "personal data" --topic retention --path src/a.py
    """
    own = Checkout(None, repository_root(Path.cwd())) if facets and not repo else checkout_around(Path.cwd(), repo)
    if changed is not None and not own.root:
        raise UsageError("--changed needs a git checkout; run it in one, or name the files with --path")
    given = [_from_here(path) if own.root else path for path in paths or ()]
    changed_files = changed_since(own.root, changed).all if own.root and changed is not None else []
    has_words = Task(task, topics or ()).has_words
    is_narrow = bool(has_words or given or changed is not None)  # or else it asks for all that binds

    def question(index: Index, day: dt.date, caveats: list[str]) -> None:
        """JSON and Markdown hold their caveats, and for text they go to stderr."""
        answers = Answers(index, day, list(map(for_tools, caveats)) if output == "json" else caveats)
        audience = answers.audience(own.repo, facets or ())
        files = list(dict.fromkeys([*from_the_root(given, own.root, audience.repo, answers.notes), *changed_files]))
        asked = Task(task, topics or (), files)
        if output == "json":
            reply = task_reply(audience, asked, offset) if is_narrow else answers.applies(audience, offset)
            print(json.dumps(reply.model_dump(mode="json"), ensure_ascii=False))
            return
        picks = pick(audience, asked) if is_narrow else None
        if output == "markdown":
            about = counted(len(given), "path") if changed is None else counted(len(files), "changed file")
            print(summary(audience, picks, "this task" if has_words else about, files), end="")
            return
        lines = list(_for_a_task(audience, picks, files) if picks else _everything(audience))
        lines += _ending_soon(audience, audience.for_agents if picks else audience.binding)
        note(*audience.notes)
        print(*lines, sep="\n")

    answer(site, as_of, question, at)


def _from_here(path: str) -> str:
    """Makes a path absolute if its first part is in the working folder. Any other is taken from the repo's root."""
    start, _, _ = path.replace("\\", "/").partition("/")
    return f"{Path.cwd().as_posix()}/{path}" if os.path.lexists(start) else path


def _everything(audience: Audience) -> Iterator[str]:
    yield f"On {audience.day}, {audience.name} is bound by {counted(len(audience.binding), 'Record')}."
    for record in audience.binding:
        yield f"{_named(record)}{' (relieves nothing)' if audience.relieves_nothing(record) else ''}"
        yield from _exceptions(audience, record)
    yield from _checks(Judging.of(audience.binding))


def _for_a_task(audience: Audience, picks: Picks, files: list[str]) -> Iterator[str]:
    offers = picks.with_every_sure_one
    quoter = cache(lambda place: Quoter(audience, offers[place].record, picks.task_terms))

    @cache
    def entry(place: int, count: int) -> str:
        record, _, ranked, why = offers[place]
        lines = [_named(record), f"  Why: {why}", f"  Link: {audience.index.site.address(record.url)}"]
        if audience.needs_summary(record, has_clauses=bool(ranked)):
            lines.append(f"  Summary: {record.summary}")
        quoted, more = quoter(place).quote(clause for _, clause in ranked[:count])
        lines += (f"  - {line}" for line in quoted)
        if more:
            lines.append(f"  And {counted(more, 'more Clause')}; `bankbook show` gives the whole text.")
        return "\n".join([*lines, *_exceptions(audience, record), ""])

    def entries(shares: list[int]) -> list[str]:
        return [entry(place, share) for place, share in enumerate(shares)]

    shares = shares_that_fit(offers, picks.room, lambda shares: sum(map(size_of, entries(shares))) <= picks.room)
    shown = {one.record.id for one in offers[: len(shares)]}
    yield from entries(shares)
    if not picks.relevant:
        yield from ("No Record matched, which is not permission.", "")
    if picks.tried:
        yield "Already tried, and not binding:"
        yield from (*(f"  {one.id}  {one.title} ({outcome_of(one)})" for one in picks.tried), "")
    if others := [rule for rule in picks.rules if rule.id not in shown]:
        yield "Other PolicyRules that bind:"
        yield from (f"  {rule.id}  {rule.title}" for rule in others)
    if rest := len(audience.binding) - len(shown) - len(others):
        yield f"Also binding: {counted(rest, 'more Record')}. Without a task or paths, all are listed."
    yield from _checks(judging_of(audience, files, (one.record for one in offers[: len(shares)])))


def _checks(judging: Judging) -> Iterator[str]:
    if judging.note:
        yield from ("", "Checks:")
        yield from (f"  {record.id}  {check}" for record, check in judging.checks)
        yield judging.note


def _ending_soon(audience: Audience, among: list[Record]) -> Iterator[str]:
    if ending := audience.exceptions_ending_soon(among):
        yield from ("", f"Exceptions that end within {ENDS_SOON_DAYS} days:", *(f"  {_named(one)}" for one in ending))


def _exceptions(audience: Audience, record: Record) -> Iterator[str]:
    for exception in audience.exceptions_to(record):
        yield f"  Relieved here by {_named(exception)}{meant_for(exception)}"
        if limit := limit_of(exception, record):
            yield f"    {limit}"
        if terms := audience.terms_of(exception):
            yield f"    Terms: {terms}"


def _named(record: Record) -> str:
    names = ", ".join((record.id, *record.aliases[:2]))
    last_day = f" (last day {record.effective_to})" if record.effective_to else ""
    return f"{record.type} {names}: {record.title}{last_day}"
