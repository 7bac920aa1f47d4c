"""What an Edition leaves out. It is never written; it lets a site's own files, and the finished site, be checked."""

from dataclasses import dataclass
from pathlib import Path

from bankbook.corpus.assets import ASSET_SUFFIXES
from bankbook.corpus.load import Corpus
from bankbook.model.edition import Edition
from bankbook.model.secret import Secret, SecretKind
from bankbook.model.source import SourceRecord
from bankbook.sources.locator import linked_path


@dataclass(frozen=True)
class HeldBack:
    """The text and files that must not reach a site, and the Records that its own pages may name."""

    secrets: list[Secret]  # redacted credentials, private spans and the titles of withheld Records
    assets: set[Path]  # the files that only withheld or unpublished Records use
    known: list[SourceRecord]  # all that was read, and all that is withheld in Sources that were not


def held_back(corpus: Corpus, edition: Edition) -> HeldBack:
    """What the Corpus has and its Edition must not show."""
    withheld = corpus.restrictions.withheld
    titles = (Secret(SecretKind.WITHHELD_TITLE, one.record.title, one.line_of("title"), one.shown) for one in withheld)
    linked = (linked_path(one, reference.href) for one in withheld for reference in one.body.references)
    used = {*corpus.assets, *(path for path in linked if path.suffix.lower() in ASSET_SUFFIXES)}
    published = {path for path, name in corpus.assets.items() if name in edition.assets}
    return HeldBack([*corpus.secrets, *titles], used - published, [*withheld, *corpus.entries.values()])
