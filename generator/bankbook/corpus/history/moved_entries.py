"""Keeps the entries under `files` and `statuses` with their files, in commits that moved a file and not its entry.

Such a commit couldn't be built, so what the entries said, such as that a policy was withdrawn, still held.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from bankbook.model.record import Status
from bankbook.settings.file_entries import matches
from bankbook.settings.schema import FileSettings
from bankbook.settings.source_specs import SourceSpec
from bankbook.system.files import relative_name, walk


def with_moved_entries(spec: SourceSpec, moves: Mapping[Path, Path]) -> SourceSpec:
    """A Source whose entries that match nothing name the files' new paths. `moves` says where each file is now."""
    settings = spec.settings
    if not (moves and (settings.files or settings.statuses)):
        return spec
    names = [relative_name(file.path, spec.path) for file in walk(spec.path)]
    moved = {
        relative_name(old, spec.path): relative_name(new, spec.path)
        for old, new in moves.items()
        if old.is_relative_to(spec.path) and new.is_relative_to(spec.path)
    }
    files: dict[str, FileSettings] = {}
    for key, entry in settings.files.items():
        if any(matches(key, name) for name in names):
            files[key] = entry
            continue
        if entry.status is Status.ACCEPTED and key not in moved:  # a file's own path would accept a draft too
            entry = entry.model_copy(update={"status": None})
        files |= {new: entry for old, new in moved.items() if matches(key, old)}
    statuses = {key if key in names else moved.get(key, key): status for key, status in settings.statuses.items()}
    return replace(spec, settings=settings.model_copy(update={"files": files, "statuses": statuses}))
