"""working-memory-kit: the entries of its two logs."""

import re
from collections.abc import Iterator
from pathlib import Path

from bankbook.markup.markdown import without_comments
from bankbook.markup.structure import block_tokens
from bankbook.sources.memory.draft import Draft, Harvest, time_of
from bankbook.sources.memory.store import Store, read_note
from bankbook.text.printable import printable_name

DECISION_LOG = "decisionLog.md"
_LOGS = {DECISION_LOG: "decision", "antipatterns.md": "antipattern"}
_FOLDERS = ("_working-memory", "working-memory")
_ENTRY = re.compile(r"(\d{4}-\d\d-\d\d)\s*(?::|[—–-])\s*(.+)")


def recognises(store: Store) -> bool:
    return folder_of(store.path) is not None


def folder_of(path: Path) -> Path | None:
    if path.name == DECISION_LOG:
        return path.parent
    return next(
        (folder for folder in (path, *(path / name for name in _FOLDERS)) if (folder / DECISION_LOG).is_file()), None
    )


def read(store: Store, harvest: Harvest) -> None:
    folder = folder_of(store.path)
    assert folder
    project = printable_name((folder.parent if folder.name in _FOLDERS else folder).name)
    for name, kind in _LOGS.items():
        with harvest.row(name):
            for heading, text in _sections(read_note(folder / name)[1]) if (folder / name).exists() else ():
                with harvest.row(f"{name}, the entry of {heading[:10]}"):
                    if entry := _ENTRY.fullmatch(heading):
                        day, title = entry.groups()
                        importance = 0.8 if kind == "decision" else 0.6
                        harvest.drafts.append(
                            Draft(f"{name} {day} {title}", [text], title, kind, project, (), time_of(day), importance)
                        )
    harvest.withhold("one developer's active context", (folder / "activeContext.md").exists())


def _sections(body: str) -> Iterator[tuple[str, str]]:
    """A heading in a code fence or a comment is the template's specimen, and the parser passes over it."""
    tokens, lines = block_tokens(body), body.split("\n")
    headings = [
        (token.map, tokens[place + 1].content)
        for place, token in enumerate(tokens)
        if token.type == "heading_open" and token.tag in ("h1", "h2") and token.markup[0] == "#" and token.map
    ]
    ends = [span[0] for span, _ in headings[1:]] + [len(lines)]
    for (span, heading), end in zip(headings, ends, strict=False):
        yield heading, without_comments("\n".join(lines[span[1] : end]))
