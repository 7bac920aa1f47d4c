"""How a command finds the index that --site means, and puts a question to it."""

import datetime as dt
from collections.abc import Callable
from pathlib import Path

from bankbook.model.finding import UsageError
from bankbook.model.standing import caveats
from bankbook.outputs.index.past import index_at
from bankbook.outputs.index.queries import from_one_build
from bankbook.outputs.index.reader import Index, IndexProvider, SiteFolder
from bankbook.system.clock import today

# It is given the index, the day to judge by, and the caveats that it must pass on.
Question = Callable[[Index, dt.date, list[str]], None]


def provider_for(site: str | None, *, is_shared: bool = False) -> IndexProvider:
    """The provider of the index for --site: an address, a folder, or else the Sources."""
    # The readers of Sources and the HTTP client are slow to import, and each case needs at most one.
    if site is None:
        from bankbook.outputs.index.live import LiveSources

        return LiveSources(is_shared=is_shared)
    if site.startswith(("http://", "https://")):
        from bankbook.outputs.index.remote import SiteAddress

        return SiteAddress(site)
    return SiteFolder(Path(site))


def answer(site: str | None, as_of: dt.date | None, question: Question, at: dt.date | None = None) -> None:
    """Asks a question of one build of the index, or of its Records on the day `at`."""
    if at and as_of:
        raise UsageError("give --at for a past day's Records, or --as-of to judge today's on another day, but not both")
    provider = provider_for(site)
    now = today()

    def ask(index: Index) -> None:
        index = index_at(index, at, now) if at else index
        notes = [provider.warning] if provider.warning else []
        notes += [*index.past_notes, *caveats(as_of or now, now)]
        question(index, at or as_of or now, notes)

    from_one_build(provider, ask)
