"""The site's files that no engine touches: the index, the Digest, feeds, calendars and the bodies' images."""

import shutil
from collections.abc import Mapping, Sequence, Set
from pathlib import Path

from bankbook.model.edition import Edition
from bankbook.outputs.digest.files import write_digest
from bankbook.outputs.index.search_index import analyse_records, build_index
from bankbook.outputs.index.writer import index_files
from bankbook.outputs.notices.feeds import readers_feeds
from bankbook.system.files import write_tree
from bankbook.system.workers import Workers


def write_data(
    edition: Edition, anchors: Mapping[str, Sequence[str]], taken: Set[str], folder: Path, workers: Workers
) -> None:
    """Replaces all that a folder holds. `taken` names the feeds and calendars that hand-written files replace."""
    shutil.rmtree(folder, ignore_errors=True)
    # Each step is a function, so that its memory is free again before the next.
    _write_index(edition, anchors, folder, workers)
    write_digest(edition, folder)
    _write_notices(edition, taken, folder)
    for name, path in edition.assets.items():
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, folder / name)


def _write_index(edition: Edition, anchors: Mapping[str, Sequence[str]], folder: Path, workers: Workers) -> None:
    search = build_index(analyse_records(edition.catalog.records, edition.prose, workers))
    write_tree(folder, index_files(edition, search, anchors))


def _write_notices(edition: Edition, taken: Set[str], folder: Path) -> None:
    from bankbook.outputs.notices.calendars import calendars  # slow to import, and here the pages don't wait for it

    files = readers_feeds(edition) | calendars(edition)
    write_tree(folder, {name: data for name, data in files.items() if name not in taken})
