"""The command `fetch`, which every workflow runs first."""

from pathlib import Path
from typing import Annotated

import typer

from bankbook.cli.terminal import note
from bankbook.services.fetch import fetch as fetch_sources
from bankbook.settings.config_file import read_config


def fetch(
    with_history: Annotated[
        bool, typer.Option("--history", help="Bring every commit, as `history: true` does, for --at and audit.")
    ] = False,
) -> None:
    """Check out the Sources that the settings give by git address.

    For private repos, set BANKBOOK_FETCH_TOKEN to a read-only token. It is never printed or stored.
    """
    _, _, settings = read_config(Path.cwd())
    for address in fetch_sources(settings, Path.cwd(), with_history=with_history):
        note(f"Fetched {address}")
    if not any(source.git for source in settings.sources):
        note("No Source is given by a git address, so there is nothing to fetch.")
