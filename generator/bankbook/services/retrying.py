"""How the clients of Graph, Entra and GitHub try a request again."""

import math
from collections.abc import Callable

import requests
import tenacity

NEVER = math.inf  # the wait after a failure that is not temporary


def retrying(
    seconds_to_wait: Callable[[object, int], float], sleep: Callable[[float], None], attempts: int, longest_wait: float
) -> tenacity.Retrying:
    """Makes a caller that tries again after a failure. `seconds_to_wait` takes the failure and the attempt's number."""
    return tenacity.Retrying(
        wait=lambda state: seconds_to_wait(state.outcome and state.outcome.exception(), state.attempt_number),
        stop=lambda state: state.attempt_number == attempts or state.upcoming_sleep > longest_wait,
        sleep=sleep,
        reraise=True,
    )


def retry_after(reply: requests.Response) -> int | None:
    """The seconds that a reply asks its caller to wait, if it gives a number."""
    asked = reply.headers.get("Retry-After", "")
    return int(asked) if asked.isdecimal() else None
