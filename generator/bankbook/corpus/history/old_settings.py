"""The settings file as earlier commits had it, since it says which files were accepted and whom they bound."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bankbook.model.finding import BankbookError
from bankbook.settings.config_file import read_config
from bankbook.settings.project import SourceSpec, configured_specs
from bankbook.settings.schema import Settings, SourceSettings
from bankbook.system.git_log import MainLine, changes_in, literal, read_blobs

# If a column is no longer named for one of these, that may be to keep it private.
_COLUMNS_OF_WORDS = ("title", "reason", "owners", "approved_by")


class OldSettings(NamedTuple):
    """The settings from one commit on."""

    since: int  # the commit's number
    settings: Settings
    specs: dict[Path, SourceSpec]  # by path, as it would be in today's working folder


def old_settings(line: MainLine, file: Path) -> Iterator[OldSettings]:
    """Each version of the settings file that names some Sources and can be read, oldest first."""
    path = file.relative_to(line.root).as_posix()
    changes = changes_in(line, range(len(line.commits)), [literal(path)])
    blobs = {number: one.blob for number, of_commit in changes.items() for one in of_commit if one.blob}
    with tempfile.TemporaryDirectory(prefix="bankbook-") as scratch:
        for number, data in zip(blobs, read_blobs(line.root, list(blobs.values())), strict=True):
            Path(scratch, file.name).write_bytes(data)
            try:
                # Untrusted, so that no tag of a past commit is run.
                settings = read_config(Path(scratch), (file.name,), is_trusted=False).settings
            except BankbookError:
                continue
            if settings.sources:
                yield OldSettings(number, settings, {one.path: one for one in configured_specs(settings, file.parent)})


def publishing_no_more(then: SourceSettings, now: SourceSettings) -> SourceSettings:
    """A Source's entry as it was, less whatever today's entry keeps private."""
    columns = {key: name for key, name in then.columns.items() if key in now.columns or key not in _COLUMNS_OF_WORDS}
    held = {
        "exclude": tuple(dict.fromkeys((*then.exclude, *now.exclude))),
        "word_files": then.word_files and now.word_files,
        "publish_columns": tuple(name for name in then.publish_columns if name in now.publish_columns),
        "columns": columns,
    }
    return then.model_copy(update=held)
