"""working-memory-kit: the entries of its two logs."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from bankbook.markup.markdown import parse, without_comments
from bankbook.sources.memory.draft import Draft, StoreContents, time_of
from bankbook.sources.memory.store import Store, read_note
from bankbook.text.printable import printable_name

DECISION_LOG = "decisionLog.md"
_LOGS = {DECISION_LOG: "decision", "antipatterns.md": "antipattern"}
_FOLDERS = ("_working-memory", "working-memory")
_HEADING = re.compile(r"##?(?:[ \t]+|$)(.*?)(?: #+)?")
_ENTRY = re.compile(r"(\d{4}-\d\d-\d\d)\s*(?::|[—–-])\s*(.+)")


def recognises(store: Store) -> bool:
    """Whether there is a decision log here."""
    return _folder_of(store.path) is not None


def _folder_of(path: Path) -> Path | None:
    """The kit's folder, given its decision log, the folder itself or the project."""
    if path.name == DECISION_LOG:
        return path.parent
    folders = [path, *(path / name for name in _FOLDERS)]
    return next((folder for folder in folders if (folder / DECISION_LOG).is_file()), None)


def read(store: Store, contents: StoreContents) -> None:
    """Takes each dated entry of the two logs."""
    folder = _folder_of(store.path)
    assert folder
    project = printable_name((folder.parent if folder.name in _FOLDERS else folder).name)
    for name, kind in _LOGS.items():
        if not (folder / name).exists():
            continue
        importance = 0.8 if kind == "decision" else 0.6
        with contents.row(name):
            for heading, text in _sections(read_note(folder / name, contents).body):
                with contents.row(f"{name}, the entry of {heading[:10]}"):
                    if entry := _ENTRY.fullmatch(heading):
                        day, title = entry.groups()
                        key = f"{name} {day} {title}"
                        contents.drafts.append(Draft(key, [text], title, kind, project, (), time_of(day), importance))
    contents.withhold("one developer's active context", (folder / "activeContext.md").exists())


def _sections(body: str) -> Iterator[tuple[str, str]]:
    """Yields each heading of a log with the text below it.

    A heading in a code fence or a comment is the template's example, and the parser passes over it.
    """
    tree, lines = parse(body), body.split("\n")
    headings = []
    for node in tree.root.walk():
        found = node.kind == "Heading" and _HEADING.fullmatch(tree.written(node))
        if found:
            headings.append((tree.line_of(node), found[1]))
    for (start, heading), (end, _) in pairwise([*headings, (len(lines), "")]):
        yield heading, without_comments("\n".join(lines[start + 1 : end]))
