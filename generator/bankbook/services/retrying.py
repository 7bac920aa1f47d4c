"""How the clients of Graph, Entra and GitHub try a request again."""

from collections.abc import Callable

import requests
import tenacity


def giving_up(attempts: int, longest_wait: float) -> Callable[[tenacity.RetryCallState], bool]:
    """Tenacity's `stop`: after so many attempts, or at once if the next wait would be over so many seconds."""
    return lambda state: state.attempt_number == attempts or state.upcoming_sleep > longest_wait


def retry_after(reply: requests.Response) -> int | None:
    """The seconds that a reply asks its caller to wait, if it gives a number."""
    asked = reply.headers.get("Retry-After", "")
    return int(asked) if asked.isdecimal() else None
