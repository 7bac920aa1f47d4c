"""A History as files of the index, and back. They exist only under `history: true`."""

import datetime as dt
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_json

from bankbook.model.catalog import digest_order, in_batches
from bankbook.model.clauses import Clause, ClausesById, LazyClauses
from bankbook.model.history import TODAYS_WORDING, Gap, History, Line, Revision, Stay
from bankbook.model.record import RecordType
from bankbook.model.reviews import Review
from bankbook.model.stored_clauses import clauses_json
from bankbook.outputs.index.file_names import HISTORY_FILE
from bankbook.outputs.index.headers import ON_FIRST_USE, SOURCES
from bankbook.outputs.index.tables import binding_days

_BODIES_PER_FILE = 20
_REVISIONS = TypeAdapter(dict[str, list[Revision]], config=ON_FIRST_USE)
_REPOS = TypeAdapter(dict[str, list[tuple[dt.date, tuple[str, ...] | None]]], config=ON_FIRST_USE)
_REVIEWS = TypeAdapter(dict[str, list[Review]], config=ON_FIRST_USE)
_LINES = TypeAdapter(list[Line], config=ON_FIRST_USE)
_GAPS = TypeAdapter(list[Gap], config=ON_FIRST_USE)


def history_files(history: History) -> dict[str, bytes]:
    """Gives the files for `--site` readers and for the portal's scripts, by their names within a build."""
    keys = [key for key in history.clauses if not key.startswith(TODAYS_WORDING)]
    gaps = list(dict.fromkeys(replace(gap, detail="") for gap in history.gaps))
    shared = {
        "repos": _REPOS.dump_python({repo: list(listings) for repo, listings in history.repos.items()}, mode="json"),
        "lines": _LINES.dump_python(list(history.lines), mode="json"),
        "gaps": _GAPS.dump_python(gaps, mode="json"),
        "wordings": keys,
        "wordings_per_file": _BODIES_PER_FILE,
    }
    revisions = {record_id: list(found) for record_id, found in history.revisions.items()}
    whole = shared | {
        "revisions": _REVISIONS.dump_python(revisions, mode="json", exclude_defaults=True),
        "earlier_ids": history.earlier_ids,
        "sources": SOURCES.dump_python(list(history.sources), mode="json"),
        "reviews": _REVIEWS.dump_python({key: list(found) for key, found in history.reviews.items()}, mode="json"),
    }
    stays = present_stays(history)
    tables: dict[str, Any] = {
        HISTORY_FILE: whole,
        "past/stays.json": shared | {"repos": list(shared["repos"].items()), "stays": list(map(_row, stays))},
    }
    files = {name: to_json(table) for name, table in tables.items()}
    for number, batch in enumerate(in_batches(keys, _BODIES_PER_FILE)):
        bodies = (clauses_json(history.clauses[key]) for key in batch)
        files[_clauses_file(number)] = b"[%b]" % b",".join(bodies)
    return files


def present_stays(history: History) -> list[Stay]:
    """The days of each Revision that has a Record, in the Digest's order, by which the portal's scripts name them."""
    stays = [one for record_id in history.revisions for one in history.stays(record_id) if one.revision.is_present]
    return sorted(stays, key=lambda one: digest_order(one.revision.record))


def read_history(
    load: Callable[[str, Callable[[Any], Any]], Any], as_clauses: Callable[[Any], list[Clause]], today: ClausesById
) -> History:
    """Reads a site's History. `load` gives a file of the build, as the function that it is given converts it."""
    batch = cache(lambda number: load(_clauses_file(number), lambda bodies: list(map(as_clauses, bodies))))

    def convert(stored: Any) -> History:
        places = {key: place for place, key in enumerate(stored["wordings"])}

        def clauses(key: str) -> Any:
            if key.startswith(TODAYS_WORDING):
                return today[key.removeprefix(TODAYS_WORDING)]
            return batch(places[key] // _BODIES_PER_FILE)[places[key] % _BODIES_PER_FILE]

        return History(
            _REVISIONS.validate_python(stored["revisions"]),
            dict(stored["earlier_ids"]),
            _REPOS.validate_python(stored["repos"]),
            SOURCES.validate_python(stored["sources"]),
            _LINES.validate_python(stored["lines"]),
            _GAPS.validate_python(stored["gaps"]),
            LazyClauses(places.keys(), clauses),
            reviews=_REVIEWS.validate_python(stored.get("reviews", {})),
        )

    history: History = load(HISTORY_FILE, convert)
    return history


def _clauses_file(number: int) -> str:
    return f"past/clauses/{number}.json"


def _row(stay: Stay) -> list[Any]:
    """What the browser needs to tell whether a Revision bound a reader on a day. They are in the Digest's order."""
    record = stay.revision.record
    reached = sorted({named.rule_id for named in record.clauses}) or record.rule_ids
    rules = [reached] if record.type is RecordType.EXCEPTION else []
    return [str(stay.first), str(stay.last), record.id, record.type, binding_days(record), record.applies_to, *rules]
