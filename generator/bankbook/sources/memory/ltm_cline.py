"""Reads LTM-CLINE's database."""

import re
from contextlib import suppress
from typing import Any

from bankbook.model.memory import PersonaState
from bankbook.sources.memory.draft import BadRowError, Draft, StoreContents, StoreRow, from_json, time_of
from bankbook.sources.memory.store import Store


def recognises(store: Store) -> bool:
    """Whether the store is a database with LTM-CLINE's tables."""
    return bool(store.database and {"persona", "dreamstate_updates"} <= store.database.tables)


def read(store: Store, contents: StoreContents) -> None:
    """Takes the summaries, marked as raw conversation, and the persona's numbers."""
    assert store.database
    database = store.database
    # Participants' names are copied into the tags. They are read only to be taken out again.
    names: set[str] = set()
    for row in database.rows("conversations", "participants"):
        with suppress(BadRowError):
            names.update(row.texts("participants"))
    for row in database.rows("memories", "memory_id summary importance timestamp tags"):
        with contents.row(f"memory {row['memory_id']}"):
            tags = row.texts("tags")
            contents.drafts.append(
                Draft(
                    key=row.required("memory_id"),
                    parts=[row.text("summary")],
                    kind="conversation",
                    time=time_of(row["timestamp"]),
                    importance=row.number("importance", 5) / 10,
                    tags=[tag for tag in tags if tag not in names and not re.fullmatch(r"\d{4}-\d\d-\d\d", tag)],
                    is_raw=True,
                )
            )
    contents.withhold("conversations", database.count("conversations"))
    for row in database.rows("dreamstate_updates", "update_id timestamp new_state"):
        with contents.row(f"persona update {row['update_id']}"):
            contents.persona.append(_state(row["timestamp"], StoreRow(from_json(row["new_state"], "new_state"))))
    for row in database.rows("persona", "persona_id last_updated traits values"):
        with contents.row(f"persona {row['persona_id']}"):
            contents.persona.append(_state(row["last_updated"], row))
    contents.persona = sorted({state.time: state for state in contents.persona}.values(), key=lambda state: state.time)


def _state(time: Any, state: StoreRow) -> PersonaState:
    """A persona's numbers at one time. The biography and preferences beside them hold conversation, and are left."""

    def numbers(name: str) -> dict[str, float]:
        values = StoreRow(from_json(state.get(name) or {}, name))
        return {key: round(values.number(key, 0), 3) for key in sorted(values) if isinstance(values[key], int | float)}

    moment = time_of(time)
    if moment is None:
        raise BadRowError("it has no time")
    return PersonaState(moment, numbers("traits"), numbers("values"))
