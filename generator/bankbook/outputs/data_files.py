"""The site's files that no engine touches: the index, the Digest, feeds, calendars and the bodies' images."""

import shutil
from collections.abc import Mapping, Sequence, Set
from pathlib import Path

from bankbook.model.edition import Edition
from bankbook.outputs.digest.files import write_digest
from bankbook.outputs.index.search_index import SearchIndex, analyse_records
from bankbook.outputs.index.writer import index_files
from bankbook.outputs.notices.calendars import calendars
from bankbook.outputs.notices.feeds import readers_feeds, site_feed
from bankbook.outputs.notices.file_names import FEED_FILE
from bankbook.system.files import write_tree
from bankbook.system.workers import Workers


def write_data(edition: Edition, anchors: Mapping[str, Sequence[str]], folder: Path, workers: Workers) -> None:
    """Writes the index, the Digest and the bodies' files."""
    _write_index(edition, anchors, folder, workers)  # a function, so that its memory is free again for the Digest
    write_digest(edition, folder)
    for name, path in edition.assets.items():
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, folder / name)


def _write_index(edition: Edition, anchors: Mapping[str, Sequence[str]], folder: Path, workers: Workers) -> None:
    search = SearchIndex(analyse_records(edition.catalog.records, edition.prose, workers))
    write_tree(folder, index_files(edition, search, anchors))


def write_notices(edition: Edition, taken: Set[str], folder: Path) -> None:
    """Writes the readers' feeds and the calendars, but for those in `taken`, which hand-written files replace."""
    files = {FEED_FILE: site_feed(edition)} | readers_feeds(edition) | calendars(edition)
    write_tree(folder, {name: data for name, data in files.items() if name not in taken})
