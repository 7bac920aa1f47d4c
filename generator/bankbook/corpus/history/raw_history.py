"""What a replay found. It is private: only `history_of` may choose what is shown of it."""

import datetime as dt
import os
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.history.moves import Repository
from bankbook.corpus.history.old_settings import SettingsVersion
from bankbook.corpus.history.record_histories import RecordHistory
from bankbook.corpus.history.source_paths import SourcePathHistory
from bankbook.model.history import ALL_HISTORY, Gap, HistoryRequest, Line
from bankbook.model.record import alias_key
from bankbook.model.secret import Secret
from bankbook.model.source import Source
from bankbook.system.files import relative_name


class PastError(NamedTuple):
    """An error that some days' commits had."""

    first: dt.date
    last: dt.date
    history: RecordHistory | None  # the Record that is left out for it, if that is known
    file: Path
    line: int
    rule: str


@dataclass(eq=False)
class RawHistory:
    """Every Record that the main lines have had, with what is known of each day."""

    histories: list[RecordHistory] = field(default_factory=list)
    sources: dict[SourcePathHistory, Source] = field(default_factory=dict)  # as each last was
    repos: dict[str, list[tuple[dt.date, tuple[str, ...] | None]]] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    errors: list[PastError] = field(default_factory=list)
    # What the scrubber took out of each Record, and under None out of any file, by its text.
    secrets: dict[RecordHistory | None, dict[str, Secret]] = field(default_factory=dict)
    old_settings: list[SettingsVersion] = field(default_factory=list)  # of this portal, and of any at or above a Source
    repositories: Mapping[Path, Repository] = field(default_factory=dict)  # by the root of each one's scratch copy
    request: HistoryRequest = ALL_HISTORY  # what it was read for. It may lack any other version
    has_failed: bool = False  # whether the replay itself could not be done
    _file_names: dict[Path, str] = field(default_factory=dict, init=False)  # what `name_of` has worked out

    @classmethod
    def unknown(cls, why: str, detail: str) -> "RawHistory":
        """A RawHistory with no Records, which says for every day why there is no history."""
        return cls(gaps=[Gap(why, is_fatal=True, detail=detail)], has_failed=True)

    def named(self, name: str, folder: Path) -> list[RecordHistory]:
        """The Records that ever had this id, alias or path, as a setting in `folder` would write it."""
        file = Path(os.path.normpath(folder / name))
        keys = (name, file, ("alias", alias_key(name)))
        return list(dict.fromkeys(history for key in keys for history in self._by_name.get(key, ())))

    @cached_property
    def _by_name(self) -> dict[Hashable, dict[RecordHistory, None]]:
        histories: dict[Hashable, dict[RecordHistory, None]] = {}
        for history in self.histories:
            records = [version.entry.record for version in history.versions]
            files = map(self.real_path, {version.entry.file for version in history.versions})
            aliases = (("alias", alias_key(alias)) for record in records for alias in record.aliases)
            for key in {*(one.id for one in records), *(one.path for one in records), *files, *aliases}:
                histories.setdefault(key, {})[history] = None
        return histories

    def real_path(self, file: Path) -> Path:
        """Where a file of the replay would be in the working folder."""
        copy = self._copy_holding(file)
        return self.repositories[copy].line.root / file.relative_to(copy) if copy else file

    def name_of(self, file: Path) -> str:
        """A file of the replay as its repository names it."""
        if file not in self._file_names:
            self._file_names[file] = relative_name(file, self._copy_holding(file) or file.parent)
        return self._file_names[file]

    def _copy_holding(self, file: Path) -> Path | None:
        return next((folder for folder in file.parents if folder in self.repositories), None)
