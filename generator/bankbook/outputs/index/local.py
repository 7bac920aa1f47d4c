"""A built site in a folder, read again when it is built again."""

from pathlib import Path

from bankbook.model import limits
from bankbook.model.finding import BankbookError
from bankbook.outputs.index import file_names
from bankbook.outputs.index.reader import BuildReplacedError, Index, stored
from bankbook.system.files import UnreadableError, fingerprint, read_bytes, shown


class SiteFolder:
    """Keeps the index of a site in a folder current."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.parents[1] if folder.as_posix().endswith(f"/{file_names.INDEX_FILE}") else folder
        if not (self._folder / file_names.INDEX_FILE).is_file():
            raise BankbookError(
                f"{shown(folder)} has no {file_names.INDEX_FILE}; run `bankbook build`, or give the site's folder"
            )
        self._folder = self._folder.absolute()  # the working folder may be deleted and made again
        self._state: object = None
        self._index: Index | None = None
        self.warning: str | None = None

    def current(self, *, recheck: bool = False) -> Index:
        """Gives the index, read again if its file changed, or the last good one if that fails."""
        file = self._folder / file_names.INDEX_FILE
        state = fingerprint([file])
        if self._index is None or recheck or state != self._state:
            try:
                self._index = stored(read_bytes(file, limits.INDEX_FILE_BYTES), self._read, shown(self._folder))
                self._state, self.warning = state, None
            except BankbookError as trouble:
                if self._index is None:
                    raise
                self.warning = f"This is the last good copy, built for {self._index.built_for}: {trouble}"
        return self._index

    def _read(self, name: str) -> bytes:
        try:
            return read_bytes(self._folder / name, limits.INDEX_FILE_BYTES)
        except UnreadableError as cause:
            raise BuildReplacedError(f"{cause}; build the site again") from cause
