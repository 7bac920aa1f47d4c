"""Ask what is in force: query, show and digest."""

import datetime as dt
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from bankbook.cli import options
from bankbook.cli.asking import answer
from bankbook.cli.document_file import check_document_name, write_document
from bankbook.cli.terminal import note, print_json, print_rows
from bankbook.model.edition import Edition
from bankbook.model.finding import UsageError
from bankbook.model.memory import NOT_BINDING, Memory
from bankbook.model.record import Record
from bankbook.outputs.digest.plain import to_text
from bankbook.outputs.digest.single_clause import clause_as_json, clause_as_line, clause_as_text
from bankbook.outputs.digest.single_item import memory_as_text, record_as_text, warning_for
from bankbook.outputs.digest.whole import whole_digest
from bankbook.outputs.index import queries
from bankbook.outputs.index.reader import Index
from bankbook.text.clause_numbers import number_of
from bankbook.text.clause_text import listed
from bankbook.text.strength import strength_of
from bankbook.text.words import counted, first_few


def query(
    pairs: Annotated[list[str] | None, typer.Argument(metavar="KEY=VALUE", help="Values that keys must hold.")] = None,
    site: options.Site = None,
    text: Annotated[str, typer.Option(metavar="Q", help="Words, an id, a Control or an ADR's number.")] = "",
    types: Annotated[list[str] | None, typer.Option("--type", metavar="T", help="A Record's type, or Memory.")] = None,
    facets: options.Facets = None,
    repos: options.Repos = None,
    statuses: Annotated[list[str] | None, typer.Option("--status", metavar="S", help="A status or a standing.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Admit Records that are not in force.")] = False,
    as_of: options.AsOf = None,
    at: options.At = None,
    limit: Annotated[int | None, typer.Option(min=0, metavar="N", help="The most to print.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """List the Records in force that match.

    Different filters must all match; a repeated one matches any. --facet and --repo include org-wide Records.

    Example: bankbook query tags=database --repo acme/orders --text "read replica"
    """
    keys: dict[str, list[str]] = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals or not key:
            raise UsageError(f"{pair!r} is not KEY=VALUE; to search for words, use --text")
        keys.setdefault(key, []).append(value)

    def question(index: Index, day: dt.date, caveats: list[str]) -> None:
        found = queries.run(
            index, queries.Query(day, text, types or (), facets or (), repos or (), statuses or (), keys, everything)
        )
        headers = [queries.header(item, index, day) for item in found.items[:limit]]
        if as_json:
            print_json(headers)
        else:
            print_rows(
                ("Id", "Type", "Standing", "Title", "Scope"), (_row_of(one, found.controls_met) for one in headers)
            )
            others = counted(len(found.not_in_force), "more is", "more are")
            more = f" {others} not in force; --all shows them." if found.not_in_force else ""
            found.notes.append(f"{len(headers):,} of {counted(len(found.items), 'match', 'matches')}.{more}")
        if any(isinstance(item, Memory) for item in found.items):
            found.notes.append(NOT_BINDING)
        note(*found.notes, *caveats)

    answer(site, as_of, question, at)


def _row_of(header: dict[str, Any], controls_met: dict[str, list[str]]) -> tuple[str, ...]:
    title = f"{header['title']} (relieves nothing)" if header.get("relieves_nothing") else header["title"]
    if met := controls_met.get(header["id"]):
        title += f" (meets {first_few(met, 3)})"
    scope = header.get("project", ", ".join(header["applies_to"]) or "org-wide")
    return header["id"], header["type"], header["standing"], title, scope


def show(
    wanted: Annotated[
        str, typer.Argument(metavar="ID", help="An id, an alias such as POL-7, an ADR's number, or a Clause's id.")
    ],
    site: options.Site = None,
    as_of: options.AsOf = None,
    at: options.At = None,
    clauses: Annotated[bool, typer.Option("--clauses", help="List the Record's Clauses, with their ids.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Print one Record, Clause or Memory, with its standing."""

    def question(index: Index, day: dt.date, caveats: list[str]) -> None:
        edition = index.edition_on(day)
        record, clause = queries.find_clause(index, wanted, day, caveats) or (None, None)
        item = record or queries.find(index, wanted)
        if clauses:
            _list_clauses(item, edition, as_json=as_json)
            note(*caveats)
            return
        if isinstance(item, Memory):
            lead, text = memory_as_text(item)
        else:
            lead, text = clause_as_text(clause, item, edition) if clause else record_as_text(item, edition)
        if as_json:
            print_json(queries.header(item, index, day) | {"text": lead + text})
        elif sys.stdout.isatty():
            from rich.console import Console  # slow to import, and only a terminal needs it
            from rich.text import Text

            title, _, rest = text.partition("\n")
            page = Text.assemble((lead, "bold red"), (title, "bold"), "\n", rest)
            page.highlight_regex(r"(?m)^[A-Z][A-Za-z ]{1,24}(?=: )", "cyan")
            Console().print(page, width=100, end="")
        else:
            print(lead + text, end="")
        note(*caveats)

    answer(site, as_of, question, at)


def _list_clauses(record: Record | Memory, edition: Edition, *, as_json: bool) -> None:
    if isinstance(record, Memory):
        raise UsageError(f"{record.id} is a Memory, and only Records have Clauses; leave out --clauses")
    note(*filter(None, warning_for(record, edition).splitlines()))
    clauses = listed(edition.clauses[record.id])
    if as_json:
        print_json([clause_as_json(one, record, edition) for one in clauses])
    else:
        rows = ((one.id, number_of(one), strength_of(one) or "", clause_as_line(one)) for one in clauses)
        print_rows(("Id", "Number", "Strength", "Clause"), rows)


def digest(
    site: options.Site = None,
    facets: options.Facets = None,
    repos: options.Repos = None,
    as_of: options.AsOf = None,
    at: options.At = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A .txt or .docx file. Default: print it.")] = None,
) -> None:
    """Write the Digest, whole or for a repo or Facet.

    Example: bankbook digest --repo acme/orders --out orders.docx
    """
    if out:
        check_document_name(out)

    def question(index: Index, day: dt.date, caveats: list[str]) -> None:
        notes: list[str] = []
        scope = queries.scope_of_facets(index, facets or (), notes)
        scope |= queries.facets_of_repos(index.catalog, repos or (), notes)
        edition = index.edition_on(day)
        chosen = scope if facets or repos else None
        blocks = whole_digest(edition, chosen, notes)
        if out:
            write_document(out, blocks)
            notes.append(f"Wrote {out}.")
        else:
            print(to_text(blocks), end="")
        note(*notes, *caveats)

    answer(site, as_of, question, at)
