"""Reads lucid-memory's database."""

from collections import Counter, defaultdict
from typing import Any

from bankbook.model.catalog import grouped
from bankbook.model.memory import KnownFile
from bankbook.sources.memory.database import Database
from bankbook.sources.memory.draft import Draft, StoreContents, StoreRow, path_in_project, time_of, without_home
from bankbook.sources.memory.store import Store

# Not `gist`: it can end in keywords taken from a private span.
_MEMORY = "id type content created_at access_count emotional_weight project_id tags consolidation_state"
_BEST_KNOWN = 10


def recognises(store: Store) -> bool:
    """Whether the store is a database with lucid-memory's tables."""
    database = store.database
    return bool(database and "access_history" in database.tables and "emotional_weight" in database.columns("memories"))


def read(store: Store, contents: StoreContents) -> None:
    """Takes the memories that can't hold a prompt, and each project's best-known files."""
    assert store.database
    database = store.database
    projects = _projects(database, contents)
    accesses = Counter(row["memory_id"] for row in database.rows("access_history", "memory_id"))
    links = defaultdict(list)
    for row in database.rows("associations", "source_id target_id"):
        links[row["source_id"]].append(str(row["target_id"]))
        links[row["target_id"]].append(str(row["source_id"]))
    for row in database.rows("memories", _MEMORY):
        with contents.row(f"memory {row['id']}"):
            kind = row.text("type").strip().lower() or "learning"
            project, _ = projects.get(row["project_id"], ("", ""))
            if reason := _why_private(row, kind):
                contents.withhold(reason)
                continue
            used = accesses[row["id"]] or row.number("access_count", 1)
            contents.drafts.append(
                Draft(
                    key=row.required("id"),
                    parts=[row.text("content")],
                    kind=kind,
                    project=project,
                    time=time_of(row["created_at"]),
                    importance=_importance(used, row.number("emotional_weight", 0.5)),
                    tags=row.texts("tags"),
                    links=links[row["id"]],
                )
            )
    contents.withhold("descriptions of images and videos", database.count("visual_memories"))
    _read_known_files(database, projects, contents)


def _importance(accesses: float, emotional_weight: float) -> float:
    """A memory's importance from 0 to 1. Unlike Lucid's own score it ignores the clock, so that two imports agree."""
    use = 1 - 1 / (1 + 0.3 * max(accesses - 1, 0))
    return emotional_weight + (1 - emotional_weight) * use


def _why_private(row: StoreRow, kind: str) -> str | None:
    if kind == "conversation":
        return "prompts"
    if kind == "learning" and not row["project_id"]:
        return "learnings without a project, which may be raw replies"
    if row["consolidation_state"] == "reconsolidating":
        return "memories being reconsolidated, which a prompt may have overwritten"
    return None


def _projects(database: Database, contents: StoreContents) -> dict[Any, tuple[str, str]]:
    """Each project's name and path, by its id. A row whose path is another project's id stands for that project."""
    rows = list(database.rows("projects", "id path name"))
    projects = {}
    for row in rows:
        with contents.row(f"project {row['id']}"):
            path = row.text("path").replace("\\", "/").rstrip("/")
            folder = without_home(path).rpartition("/")[2]
            projects[row["id"]] = ("home" if folder == "~" else row.text("name") or folder, path)
    return {key: projects.get(path, (name, path)) for key, (name, path) in projects.items()}


def _read_known_files(database: Database, projects: dict[Any, tuple[str, str]], contents: StoreContents) -> None:
    files = []
    for row in database.rows("location_intuitions", "id project_id path familiarity"):
        with contents.row(f"location {row['id']}"):
            name, root = projects.get(row["project_id"], ("", ""))
            path = row.text("path").replace("\\", "/").removeprefix(f"{root}/" if root else "")
            if name and (inside := path_in_project(path, name)):
                files.append(KnownFile(name, inside, round(row.number("familiarity", 0), 2)))
    for known in grouped(files, lambda file: [file.project]).values():
        contents.known_files += sorted(known, key=lambda file: (-file.familiarity, file.path))[:_BEST_KNOWN]
