"""Reports the entries under `files` and `statuses` that match no file, and says where git has moved it."""

from collections.abc import Collection, Iterator
from pathlib import Path

from bankbook.model.finding import Finding, error
from bankbook.settings.file_entries import matches
from bankbook.settings.source_specs import SourceSpec
from bankbook.system.files import shown
from bankbook.system.git_changes import moves_from
from bankbook.text.globs import parse_glob
from bankbook.text.words import did_you_mean


def stale_entries(spec: SourceSpec, names: Collection[str]) -> Iterator[Finding]:
    """An error for each. `names` are the paths of the files within the folders that these settings serve."""
    stale = [("files", key) for key in spec.settings.files if not any(matches(key, name) for name in names)]
    if not spec.is_from_glob:  # a checkout may come and go
        stale += [("statuses", key) for key in spec.settings.statuses if key not in names]
    moves = moves_from(spec.path) if stale else {}
    for setting, key in stale:
        message = f"`{setting}` names {key}, which {_what_became_of(key, names, moves, spec.path)}"
        yield error(1, "settings", message).at(shown(spec.path))


def _what_became_of(key: str, names: Collection[str], moves: dict[str, str], folder: Path) -> str:
    if flaw := parse_glob(key).flaw:
        return flaw
    for old, new in moves.items():
        if matches(key, old):
            return f"matches no file in this folder, since git has moved {old} to {new}; correct the entry"
    advice = f"matches no file in this folder; write a path from {folder.name}/, or remove the entry."
    return advice + did_you_mean(key, names)
