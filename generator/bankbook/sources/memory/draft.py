"""What a store's reader gives: allow-listed fields, not yet scrubbed."""

import datetime as dt
import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from bankbook.model.memory import KnownFile, PersonaState
from bankbook.text.printable import printable


class BadRowError(ValueError):
    """Its text must not quote the row, which may be private."""


@dataclass(frozen=True)
class Draft:
    key: str  # names it within its system, the same on every import
    parts: Sequence[str]  # the fields that make its text
    title: str = ""
    kind: str = "note"
    project: str = ""
    other_projects: Sequence[str] = ()
    time: str | None = None
    importance: float = 0.5
    tags: Sequence[str] = ()
    files: Sequence[str] = ()
    links: Sequence[str] = ()  # keys
    is_raw: bool = False  # conversation, taken only on request


@dataclass
class Harvest:
    drafts: list[Draft] = field(default_factory=list)
    withheld: Counter[str] = field(default_factory=Counter)
    bad_rows: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    known_files: list[KnownFile] = field(default_factory=list)
    persona: list[PersonaState] = field(default_factory=list)

    def withhold(self, reason: str, count: int = 1) -> None:
        if count:
            self.withheld[reason] += count

    @contextmanager
    def row(self, name: str) -> Iterator[None]:
        """A bad row is named and left out, and the rest is kept."""
        try:
            yield
        except BadRowError as reason:
            self.bad_rows.append(f"{name} is left out, since {reason}")


def text_of(value: Any, name: str) -> str:
    if isinstance(value, bytes | list | dict):
        raise BadRowError(f"its {name} is not text")
    return "" if value is None else printable(str(value))


def required(value: Any, name: str) -> str:
    if not (text := text_of(value, name)):
        raise BadRowError(f"it has no {name}")
    return text


def object_of(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadRowError("it is not an object")
    return value


def from_json(value: Any, name: str) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError) as cause:
        raise BadRowError(f"its {name} is not valid JSON") from cause


def texts_of(value: Any, name: str) -> list[str]:
    """A list of text, which databases hold as JSON."""
    items = from_json(value or None, name)
    if items is not None and not isinstance(items, list):
        raise BadRowError(f"its {name} is not a list")
    return [text_of(item, name) for item in items or ()]


def number_of(value: Any, name: str, default: float) -> float:
    try:
        number = default if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise BadRowError(f"its {name} is not a number")
    return number


def time_of(value: Any) -> str | None:
    """ISO text or Unix milliseconds, in UTC. A time without a zone is UTC."""
    if value in (None, ""):
        return None
    try:
        if isinstance(value, int | float):
            moment = dt.datetime.fromtimestamp(value / 1000, dt.UTC)
        else:
            moment = dt.datetime.fromisoformat(value)
        moment = moment.astimezone(dt.UTC) if moment.tzinfo else moment
    except (ValueError, TypeError, OverflowError, OSError) as cause:
        raise BadRowError("its time can't be read") from cause
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def path_in_project(path: str, project: str) -> str | None:
    """An absolute path says where someone keeps things, so only the part inside the project is kept."""
    path = path.replace("\\", "/")
    if not re.match(r"/|~|\.\./|[A-Za-z]:/|file:", path):
        return path
    _, found, inside = without_home(path).partition(f"/{project.rpartition('/')[2]}/")
    return inside if found and project else None


def without_home(path: str) -> str:
    return re.sub(r"(?i)^.*?/(?:Users|home)/[^/]+", "~", path.replace("\\", "/"))
