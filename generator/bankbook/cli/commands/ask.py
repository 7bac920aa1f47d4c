"""Ask what is in force: query, show and digest."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bankbook.cli import options
from bankbook.cli.terminal import note, print_json, print_rows
from bankbook.model.finding import UsageError
from bankbook.system.clock import today

if TYPE_CHECKING:
    import datetime as dt
    from collections.abc import Callable

    from bankbook.model.body import Block
    from bankbook.outputs.index.local import IndexKeeper
    from bankbook.outputs.index.reader import Index


def keeper_for(site: str | None, *, is_shared: bool = False) -> "IndexKeeper":
    """What keeps the index current for --site: an address, a folder, or else the Sources."""
    if site is None:
        from bankbook.outputs.index.live import LiveSources
        from bankbook.settings.project import NothingToReadError
        from bankbook.system.workers import Workers

        try:
            return LiveSources(Workers(parallel=True, remember=True), is_shared=is_shared)
        except NothingToReadError as trouble:
            raise NothingToReadError(f"{trouble}. In a Consumer repo, give the portal's address with --site") from None
    if site.startswith(("http://", "https://")):
        from bankbook.outputs.index.remote import SiteAddress

        return SiteAddress(site)
    from bankbook.outputs.index.local import SiteFolder

    return SiteFolder(Path(site))


def answer(
    site: str | None, as_of: "dt.date | None", question: "Callable[[Index, dt.date], None]", at: "dt.date | None" = None
) -> None:
    """Asks a question of one build of the index, or of its Records on the day `at`, and prints the caveats."""

    def ask(index: "Index", day: "dt.date", caveats: list[str]) -> None:
        question(index, day)
        note(*caveats)

    answer_with_caveats(site, as_of, ask, at)


def answer_with_caveats(
    site: str | None,
    as_of: "dt.date | None",
    question: "Callable[[Index, dt.date, list[str]], None]",
    at: "dt.date | None" = None,
) -> None:
    """As `answer`, for a question that puts the caveats into its own output."""
    from bankbook.cli.summary import caveats
    from bankbook.outputs.index.past import index_at
    from bankbook.outputs.index.queries import from_one_build

    if at and as_of:
        raise UsageError("give --at for a past day's Records, or --as-of to judge today's on another day, but not both")
    keeper, now = keeper_for(site), today()

    def ask(index: "Index") -> None:
        index = index_at(index, at, now) if at else index
        question(
            index, at or as_of or now, [*filter(None, [keeper.warning]), *index.past_notes, *caveats(as_of or now, now)]
        )

    from_one_build(keeper, ask)


def check_document_name(out: Path) -> None:
    """Refuses a file that is neither text nor Word."""
    if out.suffix.lower() not in (".txt", ".docx"):
        raise UsageError("--out must end in .txt or .docx")


def write_document(out: Path, blocks: "list[Block]") -> None:
    """Writes blocks, of which the first is the title, as text or as Word, by the file's name."""
    from bankbook.outputs.digest.plain import to_text
    from bankbook.outputs.digest.word import to_word
    from bankbook.system.files import write_atomically

    write_atomically(
        out, to_word(blocks, blocks[0].text) if out.suffix.lower() == ".docx" else to_text(blocks).encode()
    )


def query(
    pairs: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Values that keys must hold.")
    ] = None,
    site: options.Site = None,
    text: Annotated[str, typer.Option(metavar="Q", help="Words, an id or an ADR's number.")] = "",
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
    from bankbook.model.memory import NOT_BINDING, Memory
    from bankbook.outputs.index import queries
    from bankbook.text.words import counted

    keys: dict[str, list[str]] = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals or not key:
            raise UsageError(f"{pair!r} is not KEY=VALUE; to search for words, use --text")
        keys.setdefault(key, []).append(value)

    def question(index: "Index", day: "dt.date") -> None:
        found = queries.run(
            index, queries.Query(day, text, types or (), facets or (), repos or (), statuses or (), keys, everything)
        )
        headers = [queries.header(item, index, day) for item in found.items[:limit]]
        if as_json:
            print_json(headers)
        else:
            print_rows(("Id", "Type", "Standing", "Title", "Scope"), map(_row_of, headers))
            more = f" {len(found.held_back):,} more are not in force; --all shows them." if found.held_back else ""
            found.notes.append(f"{len(headers):,} of {counted(len(found.items), 'match', 'matches')}.{more}")
        if any(isinstance(item, Memory) for item in found.items):
            found.notes.append(NOT_BINDING)
        note(*found.notes)

    answer(site, as_of, question, at)


def _row_of(header: dict[str, Any]) -> tuple[str, ...]:
    title = f"{header['title']} (relieves nothing)" if header.get("relieves_nothing") else header["title"]
    scope = header.get("project", ", ".join(header["applies_to"]) or "org-wide")
    return header["id"], header["type"], header["standing"], title, scope


def show(
    wanted: Annotated[str, typer.Argument(metavar="ID", help="An id, an alias such as POL-7, or an ADR's number.")],
    site: options.Site = None,
    as_of: options.AsOf = None,
    at: options.At = None,
    as_json: options.AsJson = False,
) -> None:
    """Print one Record or Memory, with its standing."""
    from bankbook.model.memory import Memory
    from bankbook.outputs.digest.single_item import memory_as_text, record_as_text
    from bankbook.outputs.index import queries

    def question(index: "Index", day: "dt.date") -> None:
        item = queries.find(index, wanted)
        edition = index.edition_on(day)
        lead, text = memory_as_text(item) if isinstance(item, Memory) else record_as_text(item, edition)
        if as_json:
            print_json(queries.header(item, index, day) | {"text": lead + text})
        elif sys.stdout.isatty():
            from rich.console import Console
            from rich.text import Text

            title, _, rest = text.partition("\n")
            page = Text.assemble((lead, "bold red"), (title, "bold"), "\n", rest)
            page.highlight_regex(r"(?m)^[A-Z][A-Za-z ]{1,24}(?=: )", "cyan")
            Console().print(page, width=100, end="")
        else:
            print(lead + text, end="")

    answer(site, as_of, question, at)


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
    from bankbook.outputs.digest.plain import to_text
    from bankbook.outputs.digest.whole import whole_digest
    from bankbook.outputs.index import queries

    if out:
        check_document_name(out)

    def question(index: "Index", day: "dt.date") -> None:
        notes: list[str] = []
        scope = queries.known_facets(index.catalog, facets or (), notes) | queries.facets_of_repos(
            index.catalog, repos or (), notes
        )
        edition = index.edition_on(day)
        chosen = scope if facets or repos else None
        blocks = whole_digest(edition, chosen)
        if out:
            write_document(out, blocks)
            notes.append(f"Wrote {out}.")
        else:
            print(to_text(blocks), end="")
        note(*notes)

    answer(site, as_of, question, at)
