"""Claude Code's auto-memory."""

import re
from collections import Counter
from pathlib import Path

from bankbook.model.record import derive_id
from bankbook.sources.memory.draft import Draft, StoreContents, time_of
from bankbook.sources.memory.store import Store, read_note
from bankbook.system.files import relative_name
from bankbook.text.printable import printable_name

INDEX = "MEMORY.md"
_ENCODED_PATH = re.compile(r"(?:[A-Za-z]-)?-.+")
_CODE_FOLDERS = "(?:(?:code|src|dev|projects|repos|git|github|work|workspace|documents|desktop|sites)-)"


def recognises(store: Store) -> bool:
    """Whether the store is, or holds, a memory folder with a MEMORY.md."""
    return bool(_folders(store.path))


def _folders(path: Path) -> list[Path]:
    """The memory folders at a path, which may be one itself, a project's folder, or the folder of all projects."""
    for pattern in (INDEX, f"memory/{INDEX}", f"*-*/memory/{INDEX}") if path.is_dir() else ():
        if found := sorted(index.parent for index in path.glob(pattern)):
            return found
    return []


def read(store: Store, contents: StoreContents) -> None:
    """Takes each topic file as a draft, except notes about the user."""
    names = {folder: _project_name(folder.parent) for folder in _folders(store.path)}
    uses = Counter(names.values())
    for folder, project in names.items():
        # Neither an id nor a name may pass to another project when one is added, or filters would stop holding.
        hashed = derive_id(folder.parent.name, length=6)
        mark = hashed if _ENCODED_PATH.fullmatch(folder.parent.name) else ""
        if len(names) > 1 and (not project or uses[project] > 1):
            project = f"{project or 'unnamed'}-{hashed}"
        for path in store.markdown_files(folder):
            if path == folder / INDEX:
                continue  # its lines repeat the topics, private ones included
            name = relative_name(path, folder)
            with contents.row(name):
                _read_topic(path, f"{mark} {name}", project, contents)


def _project_name(folder: Path) -> str:
    """The project in a folder's name, which is a path with dashes. Empty if it can't be told from the user's name."""
    name = printable_name(folder.name)
    is_in_home = folder.parent.parent.name == ".claude"
    home = re.sub(r"[^A-Za-z0-9]", "-", str(folder.parent.parent.parent)) + "-"
    if is_in_home and name.startswith(home):
        return re.sub(rf"(?i)^{_CODE_FOLDERS}+", "", name.removeprefix(home))
    named = re.fullmatch(rf"(?i)(?:[a-z]-)?-[^-]+-[^-]+-(?:.*?-)??{_CODE_FOLDERS}+(?P<project>.+)", name)
    return named["project"] if named else ""


def _read_topic(path: Path, key: str, project: str, contents: StoreContents) -> None:
    lists, texts, body = read_note(path, contents)
    pairs = (value.partition(": ") for value in lists.get("metadata", ()))
    metadata = {key: value for key, _, value in pairs}
    kinds = [kind.lower() for kind in (texts.get("type"), metadata.get("type")) if kind]
    if "user" in kinds or (not kinds and re.match(r"user(?:[\W_]|$)", path.stem.lower())):
        contents.withhold("notes about the user")
        return
    title = texts.text("name")
    heading = re.match(r"\s*# (.+)", body)
    if heading:
        title, body = heading[1], body[heading.end() :]
    kind = kinds[0] if kinds else "note"
    time = time_of(metadata.get("modified") or texts.get("modified"))
    contents.drafts.append(Draft(key, [body], texts.get("description", title), kind, project, time=time))
