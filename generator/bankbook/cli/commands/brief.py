"""The command `brief`, which a hook runs each time that an agent starts."""

import datetime as dt
import os
from pathlib import Path

from bankbook.cli import options
from bankbook.cli.asking import answer
from bankbook.model.finding import BankbookError, first_error
from bankbook.outputs.index.reader import Index
from bankbook.outputs.rules.audience import Audience
from bankbook.outputs.rules.briefing import briefing
from bankbook.system.git import Checkout, checkout_around
from bankbook.text.words import shorten

# Past 10,000 characters, Claude Code gives its model only a preview of a hook's output.
_BRIEF_ROOM = 9_500


def brief(site: options.Site = None, repo: options.OwnRepo = None, as_of: options.AsOf = None) -> None:
    """Brief an agent on all that binds this repo, for a hook at its start.

    A hook's errors never reach the agent, so a failure is printed as the briefing, and the exit code is 0.
    """

    def question(index: Index, day: dt.date, caveats: list[str]) -> None:
        print(briefing(Audience.of(index, day, repo or agents_checkout().repo, (), caveats), _BRIEF_ROOM))

    try:
        answer(site or None, as_of, question)
    except BankbookError as cause:
        print(
            "The organisation's rules could not be loaded, which is not permission. Tell the user, and call the "
            f"bankbook tool `applies` before changing code. The cause: {shorten(first_error(cause), 1_000)}"
        )


def agents_checkout() -> Checkout:
    """The checkout that the agent works in. Claude Code may start a plugin's commands in another folder."""
    return checkout_around(Path(os.environ.get("CLAUDE_PROJECT_DIR") or Path.cwd()))
