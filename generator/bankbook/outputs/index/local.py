"""A built site in a folder, read again when it is built again."""

from pathlib import Path

from bankbook.model import limits
from bankbook.model.finding import BankbookError
from bankbook.outputs.index import file_names
from bankbook.outputs.index.reader import BuildReplacedError, Index, stored
from bankbook.system.files import UnreadableError, read_bytes, shown


class SiteFolder:
    """Keeps the index of a site in a folder current."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.parents[1] if folder.as_posix().endswith(f"/{file_names.INDEX_FILE}") else folder
        if not (self._folder / file_names.INDEX_FILE).is_file():
            raise BankbookError(
                f"{shown(folder)} has no {file_names.INDEX_FILE}; run `bankbook build`, or give the site's folder"
            )
        self._folder = self._folder.absolute()  # the working folder may be deleted and made again
        self._data = b""
        self._index: Index | None = None
        self.warning: str | None = None

    def current(self, *, recheck: bool = False) -> Index:
        """Gives the index, read again if its file's content has changed. Raises BankbookError if it can't be read."""
        data = read_bytes(self._folder / file_names.INDEX_FILE, limits.INDEX_FILE_BYTES)
        if self._index is None or recheck or data != self._data:
            self._index = stored(data, self._read, shown(self._folder))
            self._data = data
        return self._index

    def _read(self, name: str) -> bytes:
        try:
            return read_bytes(self._folder / name, limits.INDEX_FILE_BYTES)
        except UnreadableError as cause:
            raise BuildReplacedError(f"{cause}; build the site again") from cause
