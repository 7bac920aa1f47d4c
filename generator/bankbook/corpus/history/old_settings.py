"""Settings files as earlier commits had them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.history.moves import Repository
from bankbook.model.finding import BankbookError
from bankbook.settings.config_file import read_config
from bankbook.settings.schema import Settings, SourceSettings
from bankbook.settings.source_specs import SourceSpec, configured_specs, matching_glob
from bankbook.system.git_log import literal, read_blobs
from bankbook.system.scratch import scratch_folder

# If a column is no longer named for one of these, that may be to keep it private.
_COLUMNS_OF_WORDS = ("title", "reason", "owners", "approved_by")


class SettingsVersion(NamedTuple):
    """One version of a settings file."""

    since: int  # the number of its commit
    file: Path  # this and the other paths are as they would be in the working folder
    settings: Settings
    specs: dict[Path, SourceSpec]

    @classmethod
    def of(cls, since: int, file: Path, settings: Settings) -> "SettingsVersion":
        """The version with the Sources that it names."""
        specs = configured_specs(settings, file.parent) if settings.sources else ()
        return cls(since, file, settings, {one.path: one for one in specs})

    def entry_for(self, path: Path) -> SourceSpec | None:
        """How it lists the Source at a path, which need not exist any more."""
        return self.specs.get(path) or matching_glob(self.settings, self.file.parent, path)


def old_settings(repository: Repository, files: Iterable[Path]) -> Iterator[SettingsVersion]:
    """Each version of these files that holds settings and can be read, oldest first."""
    line, wanted = repository.line, {repository.name_of(file): file for file in files}
    changes = repository.changes_to(list(map(literal, wanted)))
    versions = [
        (number, wanted[one.path], one.blob)
        for number, same in changes.items()
        for one in same
        if one.blob and one.path in wanted
    ]
    with scratch_folder() as scratch:
        contents = read_blobs(line.root, [blob for _, _, blob in versions])
        for (number, file, _), data in zip(versions, contents, strict=True):
            Path(scratch, file.name).write_bytes(data)
            try:
                # Untrusted, so that no tag of a past commit is run.
                config = read_config(scratch, (file.name,), is_trusted=False)
                if config.file:
                    yield SettingsVersion.of(number, file, config.settings)
            except (BankbookError, ValueError):  # the second, for a path that no system allows
                continue


def publishing_no_more(then: SourceSettings, now: SourceSettings) -> SourceSettings:
    """A Source's entry as it was, less whatever today's entry keeps private."""
    columns = {key: name for key, name in then.columns.items() if key in now.columns or key not in _COLUMNS_OF_WORDS}
    held = {
        "exclude": tuple(dict.fromkeys((*then.exclude, *now.exclude))),
        "publish_columns": tuple(name for name in then.publish_columns if name in now.publish_columns),
        "columns": columns,
    }
    for switch in ("word_files", "html_files", "pdf_files", "publish_originals"):
        held[switch] = getattr(then, switch) and getattr(now, switch)
    return then.model_copy(update=held)
