"""How the clients of Graph, Entra and GitHub try a request again."""

from collections.abc import Callable
from typing import TypeVar

import requests

Result = TypeVar("Result")


def with_retries(
    attempt: Callable[[], Result],
    seconds_to_wait: Callable[[Exception, int], float | None],
    sleep: Callable[[float], None],
    *,
    attempts: int,
    longest_wait: float,
) -> Result:
    """Calls `attempt` until it succeeds, and otherwise raises its last failure.

    `seconds_to_wait` takes a failure and the attempt's number. It gives None if the failure is not temporary.
    """
    for number in range(1, attempts):
        try:
            return attempt()
        except Exception as failure:
            seconds = seconds_to_wait(failure, number)
            if seconds is None or seconds > longest_wait:
                raise
        sleep(seconds)
    return attempt()


def retry_after(reply: requests.Response) -> int | None:
    """The seconds that a reply asks its caller to wait, if it gives a number."""
    asked = reply.headers.get("Retry-After", "")
    return int(asked) if asked.isdecimal() else None
