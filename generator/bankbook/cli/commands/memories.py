"""Use agents' memories: import and discover."""

import datetime as dt
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from bankbook.authoring.importing import prepare
from bankbook.cli import options
from bankbook.cli.asking import answer
from bankbook.cli.terminal import note, print_json, print_rows, progress
from bankbook.model.finding import UsageError
from bankbook.outputs.index import discovery, queries
from bankbook.outputs.index.reader import Index
from bankbook.system.files import shown, write_atomically
from bankbook.text.words import counted

_HOW_TO_PROMOTE = "`bankbook promote ID` makes a Proposal of one."


def import_store(
    store: Annotated[
        Path, typer.Argument(metavar="STORE", help="A memory database, export or folder. It is only read.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="The snapshot, such as bank/exports/ana.jsonl.")],
    projects: Annotated[
        list[str] | None, typer.Option("--project", metavar="P", help="A project to take. May be repeated.")
    ] = None,
    all_projects: Annotated[bool, typer.Option("--all-projects", help="Take every project in the store.")] = False,
    kinds: Annotated[
        list[str] | None, typer.Option("--kind", metavar="K", help="A kind to take. May be repeated.")
    ] = None,
    since: Annotated[dt.date | None, options.day_option("The first day to take.")] = None,
    until: Annotated[dt.date | None, options.day_option("The last day to take.")] = None,
    min_importance: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="0..1", help="The least importance to take.")
    ] = None,
    forget: Annotated[
        bool, typer.Option("--forget-filters", help="Drop the filters that the snapshot remembers.")
    ] = False,
    allow_raw_text: options.AllowRawText = False,
    dry_run: options.DryRun = False,
) -> None:
    """Write the publishable part of a memory store as a snapshot.

    Filters are remembered in the snapshot. Ids listed in NAME.exclude beside it stay out.

    Example: bankbook import ~/.claude-mem/claude-mem.db --out bank/exports/ana.jsonl --project orders
    """
    lists = {"projects": tuple(projects or ()), "kinds": tuple(kind.lower() for kind in kinds or ())}
    filters = lists | {"since": since, "until": until, "min_importance": min_importance}
    given = {key: value for key, value in filters.items() if value not in (None, ())}
    if all_projects and projects:
        raise UsageError("give --project or --all-projects, but not both")
    if all_projects:
        given["projects"] = ()
    progress("Reading the store")
    choose = (lambda counts: ()) if all_projects else _choose_projects
    done = prepare(store, out, given, choose, allow_raw_text=allow_raw_text, forget=forget)
    if not dry_run:
        write_atomically(out, done.data)
    progress("")
    note(*(f"{shown(store)}: warning: {message}" for message in done.contents.warnings), *done.contents.notes)
    taken = counted(len(done.contents.memories), "Memory", "Memories")
    verb = "Would take" if dry_run else "Took"
    print(f"{verb} {taken} from {done.contents.system}: {done.added:,} new, {done.removed:,} gone.")
    for key, value in done.filters.model_dump(mode="json", exclude_defaults=True).items():
        print(f"  only {key}: {', '.join(value) if isinstance(value, list) else value}")
    for reason, count in sorted(done.contents.withheld.items()):
        print(f"  withheld {count:,}: {reason}")
    note(
        "Nothing was written." if dry_run else f"Review {shown(out)} before you push it: no filter catches everything."
    )


def _choose_projects(counts: Mapping[str, int]) -> tuple[str, ...]:
    """Asks which projects may be published, since one store often holds every project on a laptop."""
    names = list(counts)
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise UsageError(
            f"this store holds {len(names)} projects: {', '.join(names)}. "
            "Say which may be published with --project, or give --all-projects"
        )
    note(
        "This store holds several projects:",
        *(f"  {number}. {name} ({counts[name]:,})" for number, name in enumerate(names, 1)),
    )
    by_answer = {name: name for name in names} | {str(number): name for number, name in enumerate(names, 1)}
    while True:
        said = typer.prompt("Which may be published? Numbers, or all", err=True).replace(",", " ").split()
        if said == ["all"]:
            return tuple(names)  # by name, so that a later project isn't taken unasked
        if said and all(word in by_answer for word in said):
            return tuple(dict.fromkeys(by_answer[word] for word in said))


def discover(
    site: options.Site = None,
    limit: Annotated[int | None, typer.Option(min=0, metavar="N", help="The most to print.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """List the decisions among Memories and ADRs that no Record cites."""

    def question(index: Index, day: dt.date, caveats: list[str]) -> None:
        nearest_to = discovery.nearest_finder(index.catalog)
        found = [(*one, nearest_to(one.item)) for one in discovery.candidates(index.catalog, index.memories())[:limit]]
        headers, rows = [], []
        for item, seen_in, nearest in found:
            nearest_header = nearest and queries.header(nearest, index, day)
            headers.append(queries.header(item, index, day) | {"seen_in": seen_in, "nearest": nearest_header})
            rows.append((item.id, item.title, ", ".join(seen_in), f"{nearest.title} ({nearest.id})" if nearest else ""))
        if as_json:
            print_json(headers)
        else:
            print_rows(("Id", "Title", "Seen in", "Nearest Record"), rows)
            note(_HOW_TO_PROMOTE if found else "No decision is waiting to be promoted.")
        note(*caveats)

    answer(site, None, question)
