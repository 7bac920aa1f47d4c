"""build, serve, validate and doctor."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bankbook.cli import options
from bankbook.cli.terminal import note, progress
from bankbook.model.finding import BankbookError, blocks, warning
from bankbook.system.clock import today

_POLL_SECONDS = 0.15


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
    from bankbook.cli.summary import contents
    from bankbook.pipeline import build as pipeline
    from bankbook.pipeline.compile import compile_edition
    from bankbook.pipeline.load import load
    from bankbook.settings.project import find_project
    from bankbook.system.files import shown
    from bankbook.system.workers import Workers
    from bankbook.text.words import counted

    now, workers = today(), Workers(parallel=True)
    day = as_of or now
    project = find_project(paths or ()).overridden(site_url=site_url, accepted_only=accepted_only)
    pipeline.check_out(project, out)
    progress("Reading the Sources")
    loaded = load(project, workers).checked(strict=strict)
    note(*loaded.findings)
    progress(f"Rendering {counted(len(loaded.catalog.records), 'Record')}")
    compiled = compile_edition(loaded, workers, day)
    built = pipeline.build(
        project, loaded, compiled, out, workers, engine=pipeline.Engine(engine), strict=strict, progress=progress
    )
    made = f"{counted(built.pages, 'page')}, the index, and the Digest in {counted(built.digest_parts, 'part')}"
    note(*built.warnings, f"Built {shown(out)}: {made}.", *contents(loaded.catalog, day, now))
    note(*loaded.notes, *built.notes)


def serve(
    paths: options.Paths = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    allow_raw_text: options.AllowRawText = False,
) -> None:
    """Preview the portal on this machine, rebuilding as files change.

    It also takes a raw memory store, and shows what an import would publish.
    """
    import signal
    import tempfile
    import threading
    import time

    from bankbook.preview.rebuilding import Preview
    from bankbook.preview.server import PreviewServer
    from bankbook.sources.gather import RawStores

    # So that the scratch site, which may hold an unreviewed store, is removed on a plain kill too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="bankbook-") as scratch:
        preview = Preview(
            paths or (), Path(scratch), RawStores.PREVIEW_RAW_TEXT if allow_raw_text else RawStores.PREVIEW, note
        )
        try:
            server = PreviewServer(preview, port)
        except OSError as cause:
            raise BankbookError(
                f"can't listen on port {port} ({cause.strerror}); choose another with --port"
            ) from cause
        try:
            progress("Building")
            preview.refresh(server.url)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            note(f"Serving at {server.url} (Ctrl+C stops it)")
            while True:
                time.sleep(_POLL_SECONDS)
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
    from bankbook.cli.findings import print_findings, tally
    from bankbook.cli.summary import contents
    from bankbook.pipeline.load import load
    from bankbook.settings.project import find_project
    from bankbook.sources.gather import RawStores, bank_holding
    from bankbook.system.workers import Workers

    project = find_project([bank_holding(path.resolve()) or path for path in paths or ()])
    progress("Reading the Sources")
    loaded = load(project, Workers(parallel=True), RawStores.PREVIEW_RAW_TEXT if allow_raw_text else RawStores.PREVIEW)
    progress("")
    print_findings(loaded.findings, form)
    now = today()
    note(*contents(loaded.catalog, as_of or now, now), *loaded.notes, f"{tally(loaded.findings)}.")
    if blocks(loaded.findings, strict=strict):
        raise typer.Exit(1)


def doctor(paths: options.Paths = None, as_of: options.AsOf = None, form: options.FindingsFormat = "text") -> None:
    """Report what is stale, due, ending, orphaned or said twice.

    It exits 0 whatever it finds. The portal's Health page shows the same.
    """
    from bankbook.checks.health import examine
    from bankbook.cli.findings import print_findings
    from bankbook.cli.summary import caveats
    from bankbook.pipeline.compile import compile_edition
    from bankbook.pipeline.load import load
    from bankbook.settings.project import find_project
    from bankbook.system.workers import Workers
    from bankbook.text.words import counted

    now, workers = today(), Workers(parallel=True)
    progress("Reading the Sources")
    loaded = load(find_project(paths or ()), workers).checked()
    edition = compile_edition(loaded, workers, as_of or now).edition
    findings = sorted(
        warning(document.line_of(concern.key), concern.rule, concern.message).at(document.shown)
        for concern in examine(edition.catalog, edition.prose, edition.day)
        for document in [loaded.documents[concern.record.id]]
    )
    progress("")
    print_findings(findings, form)
    note(f"{counted(len(findings), 'thing')} to look at on {edition.day}.", *caveats(edition.day, now))
