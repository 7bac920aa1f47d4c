"""What a store's reader gives, before scrubbing, and the checks with which it takes each field of a row."""

import datetime as dt
import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from bankbook.markup.complexity import TooComplexError
from bankbook.model.memory import KnownFile, PersonaState
from bankbook.text.printable import printable


class BadRowError(ValueError):
    """A row of a store can't be read. The message must not quote the row, which may be private."""


@dataclass(frozen=True)
class Draft:
    """One Memory as its store has it, before scrubbing."""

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
class StoreContents:
    """What a reader took from one store, and what it left."""

    drafts: list[Draft] = field(default_factory=list)
    withheld: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    known_files: list[KnownFile] = field(default_factory=list)
    persona: list[PersonaState] = field(default_factory=list)

    def withhold(self, reason: str, count: int = 1) -> None:
        """Counts items that are left out for a reason."""
        if count:
            self.withheld[reason] += count

    @contextmanager
    def row(self, name: str) -> Iterator[None]:
        """Turns a BadRowError into a warning that names the row, so that the other rows are still read."""
        try:
            yield
        except (BadRowError, TooComplexError) as reason:
            self.warnings.append(f"{name} is left out, since {reason}")


def from_json(value: Any, name: str) -> Any:
    """Parses a value that is JSON text, and returns any other as it is."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError) as cause:
        raise BadRowError(f"its {name} is not valid JSON") from cause


class StoreRow(dict[str, Any]):
    """One row, item or note of a store. Its methods raise BadRowError at a field of the wrong kind."""

    def __init__(self, values: Any) -> None:
        if not isinstance(values, dict):
            raise BadRowError("it is not an object")
        super().__init__(values)

    def text(self, name: str) -> str:
        """A field as printable text, which is empty if the field is missing."""
        return as_printable(self.get(name), name)

    def required(self, name: str) -> str:
        """A field as text that must not be empty."""
        text = self.text(name)
        if not text:
            raise BadRowError(f"it has no {name}")
        return text

    def texts(self, name: str) -> list[str]:
        """A list of text, which databases hold as JSON."""
        items = from_json(self.get(name) or None, name)
        if items is not None and not isinstance(items, list):
            raise BadRowError(f"its {name} is not a list")
        return [as_printable(item, name) for item in items or ()]

    def number(self, name: str, default: float) -> float:
        """A field as a finite number."""
        if self.get(name) is None:
            return default
        with suppress(TypeError, ValueError, OverflowError):
            if math.isfinite(float(self[name])):
                return float(self[name])
        raise BadRowError(f"its {name} is not a number")


def as_printable(value: Any, name: str) -> str:
    """A value as printable text, or empty for None. `name` is the field's, for the BadRowError."""
    if isinstance(value, bytes | list | dict):
        raise BadRowError(f"its {name} is not text")
    return "" if value is None else printable(str(value))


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
    """The part of a path inside the project, if any. The rest would say where someone keeps things."""
    path = path.replace("\\", "/")
    if not re.match(r"/|~|\.\./|[A-Za-z]:/|file:", path):
        return path
    _, found, inside = without_home(path).partition(f"/{project.rpartition('/')[2]}/")
    return inside if found and project else None


def without_home(path: str) -> str:
    """A path with its home folder, which names a person, written as ~."""
    return re.sub(r"(?i)^.*?/(?:Users|home)/[^/]+", "~", path.replace("\\", "/"))
