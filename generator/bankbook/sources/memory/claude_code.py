"""Claude Code's auto-memory."""

import re
from pathlib import Path

from bankbook.sources.memory.draft import Draft, Harvest, time_of
from bankbook.sources.memory.store import Store, read_note
from bankbook.system.files import relative_name
from bankbook.text.decoding import printable_name

INDEX = "MEMORY.md"
_CODE_FOLDER = re.compile(
    r"(?i)(?:[a-z]-)?-[^-]+-[^-]+(?:-.*)?-(?:code|src|dev|projects|repos|git|github|work|workspace|documents|desktop|sites)-(?P<project>.+)"
)


def recognises(store: Store) -> bool:
    return bool(_folders(store.path))


def _folders(path: Path) -> list[Path]:
    """The memory folder itself, a project's folder, or the folder of all projects."""
    for pattern in (INDEX, f"memory/{INDEX}", f"*-*/memory/{INDEX}") if path.is_dir() else ():
        if found := sorted(index.parent for index in path.glob(pattern)):
            return found
    return []


def read(store: Store, harvest: Harvest) -> None:
    for folder in _folders(store.path):
        # The folder's name is a path with dashes, where the user's name can't be told from the rest.
        named = _CODE_FOLDER.fullmatch(printable_name(folder.parent.name))
        project = named["project"] if named else ""
        for path in store.markdown_files(folder):
            if path == folder / INDEX:
                continue  # its lines repeat the topics, private ones included
            with harvest.row(name := relative_name(path, folder)):
                _read_topic(path, name, project, harvest)


def _read_topic(path: Path, name: str, project: str, harvest: Harvest) -> None:
    fields, body = read_note(path)
    nested = (value.partition(": ") for value in fields["metadata"].values) if "metadata" in fields else ()
    text = {key: written.text for key, written in fields.items()}
    metadata = {key: value for key, _, value in nested}
    kinds = [kind.lower() for kind in (text.get("type"), metadata.get("type")) if kind]
    if "user" in kinds or (not kinds and re.match(r"user(?:[\W_]|$)", path.stem.lower())):
        harvest.withhold("notes about the user")
        return
    heading = re.match(r"\s*# (.+)", body)
    harvest.drafts.append(
        Draft(
            key=f"{project} {name}",
            parts=[body[heading.end() :] if heading else body],
            title=text.get("description") or (heading[1] if heading else text.get("name", "")),
            kind=kinds[0] if kinds else "note",
            project=project,
            time=time_of(metadata.get("modified") or text.get("modified")),
        )
    )
