"""Build the portal: init, build, serve and validate.

Each imports its own work when it runs. The readers take 0.3 s to import and the outputs as much again, which `build`
spends while another core compiles the templates.
"""

import os
import signal
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Literal

import typer

from bankbook.cli import options
from bankbook.cli.findings import contents, print_findings, tally
from bankbook.cli.terminal import note, progress
from bankbook.model.finding import BankbookError, blocks
from bankbook.system.clock import today
from bankbook.system.files import shown, write_atomically
from bankbook.system.scratch import scratch_folder
from bankbook.system.workers import Workers
from bankbook.text.words import counted


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The repository's root.")] = Path(),
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The portal's name. Default: the folder's.")] = None,
    install_from: Annotated[
        str | None,
        typer.Option(
            metavar="GIT_URL@VERSION", help="Where the workflows get Bankbook. Default: where this copy came from."
        ),
    ] = None,
    bank: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Start a Bank in this folder of DIR, beside other Sources.")
    ] = None,
    host: Annotated[
        Literal["pages", "azure"] | None,
        typer.Option(help="GitHub Pages, or Azure Static Web Apps. Default: pages, unless the settings have `azure`."),
    ] = None,
    tenant: Annotated[
        str | None, typer.Option(metavar="GUID", help="For azure: the Entra tenant whose accounts may open the site.")
    ] = None,
) -> None:
    """Find the ADRs, policies and registers in a repo, or start a Bank.

    It writes the settings for a portal and the GitHub workflows, and overwrites nothing.
    """
    from bankbook.authoring.init import scaffold

    made = scaffold(folder.resolve(), name, install_from, bank, host, tenant)
    for file_name, text in made.files.items():
        path = folder / file_name
        if os.path.lexists(path):
            note(f"kept {shown(path)}, which exists")
        else:
            write_atomically(path, text.encode())
            print(f"wrote {shown(path)}")
    note(*made.notes)


def build(
    paths: options.Paths = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The site's folder. It is replaced whole.")] = Path("site"),
    as_of: options.AsOf = None,
    site_url: Annotated[
        str | None, typer.Option(parser=options.address, metavar="URL", help="Where it will be published.")
    ] = None,
    strict: options.Strict = False,
    accepted_only: Annotated[
        bool, typer.Option("--accepted-only", help="Leave out Memories, and proposed, rejected and unknown Records.")
    ] = False,
    engine: Annotated[Literal["mkdocs", "zensical"], typer.Option(help="The site engine.")] = "mkdocs",
) -> None:
    """Build the portal, the index and the Digest.

    Example: bankbook build bank docs/adr --site-url https://acme.github.io/bank/
    """
    from bankbook.outputs.portal.template_cache import compiled_meanwhile

    now, workers = today(), Workers(parallel=True)
    day = as_of or now
    with ExitStack() as other_cores:
        with compiled_meanwhile(workers, with_material=engine == "mkdocs"):
            from bankbook.corpus.history.reading import planning_meanwhile
            from bankbook.settings.project import find_project

            project = find_project(paths or ()).overridden(site_url=site_url, accepted_only=accepted_only)
            other_cores.enter_context(planning_meanwhile(project, workers))
            from bankbook.corpus.opening import open_corpus
            from bankbook.corpus.reading_report import reading_report
            from bankbook.outputs.build import build_site, check_out

            check_out(project, out)
            progress("Reading the Sources")
            corpus = open_corpus(project, workers).checked(strict=strict)
        note(*corpus.finding_lines)
        site, parts, warnings = build_site(
            project, corpus, day, out, workers, engine=engine, strict=strict, progress=progress
        )
    made = f"{counted(len(site.stage.pages), 'page')}, the index, and the Digest in {counted(parts, 'part')}"
    note(*warnings, f"Built {shown(out)}: {made}.", *contents(site.edition.catalog, day, now))
    note(*reading_report(corpus), *site.notes)


def serve(
    paths: options.Paths = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    allow_raw_text: options.AllowRawText = False,
) -> None:
    """Preview the portal on this machine, rebuilding as files change.

    It also takes a raw memory store, and shows what an import would publish.
    """
    from bankbook.preview.rebuilding import Preview
    from bankbook.preview.server import PreviewServer
    from bankbook.sources.kind import RawStores

    # So that the scratch site, which may hold an unreviewed store, is removed on a plain kill too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    raw_stores = RawStores.PREVIEW_RAW_TEXT if allow_raw_text else RawStores.PREVIEW
    with scratch_folder() as scratch:
        preview = Preview(paths or (), scratch, raw_stores, note)
        try:
            server = PreviewServer(preview, port)
        except OSError as cause:
            raise BankbookError(
                f"can't listen on port {port} ({cause.strerror}); choose another with --port"
            ) from cause
        try:
            progress("Building")
            preview.refresh(server.url)  # before any thread starts, so that its workers can fork
            threading.Thread(target=server.serve_forever, daemon=True).start()
            note(f"Serving at {server.url} (Ctrl+C stops it)")
            while True:
                preview.wait_for_change()
                preview.refresh(server.url)
        except KeyboardInterrupt:
            server.server_close()


def validate(
    paths: options.Paths = None,
    as_of: options.AsOf = None,
    strict: options.Strict = False,
    form: options.FindingsFormat = "text",
    allow_raw_text: options.AllowRawText = False,
) -> None:
    """Report every finding, with its line and how to mend it.

    A path inside a Bank checks that whole Bank. A raw memory store is read as an import would read it.
    """
    from bankbook.corpus.opening import open_corpus
    from bankbook.corpus.reading_report import reading_report
    from bankbook.settings.project import find_project
    from bankbook.sources.bank.folder import bank_holding
    from bankbook.sources.kind import RawStores

    project = find_project([bank_holding(path.resolve()) or path for path in paths or ()])
    progress("Reading the Sources")
    raw_stores = RawStores.PREVIEW_RAW_TEXT if allow_raw_text else RawStores.PREVIEW
    corpus = open_corpus(project, Workers(parallel=True), raw_stores)
    progress("")
    print_findings(corpus.findings, form)
    now = today()
    note(
        *contents(corpus.catalog, as_of or now, now),
        *reading_report(corpus, in_full=True),
        f"{tally(corpus.findings)}.",
    )
    if blocks(corpus.findings, strict=strict):
        raise typer.Exit(1)
