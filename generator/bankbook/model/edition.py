"""What every output is written from."""

import datetime as dt
from dataclasses import dataclass

from bankbook.model.body import Prose
from bankbook.model.catalog import Catalog

# What stands in for the title of a Record that is held back.
UNPUBLISHED_WORDS = "an unpublished Record"
WITHHELD_WORDS = "a withheld Record"


@dataclass(frozen=True)
class Site:
    name: str
    url: str | None = None  # ends in a slash
    digest_link_url: str | None = None

    def address(self, path: str) -> str:
        return (self.url or "") + path

    def digest_address(self, path: str) -> str:
        return (self.digest_link_url or self.url or "") + path


@dataclass(frozen=True)
class Edition:
    """The published Catalog, on one day."""

    catalog: Catalog
    prose: Prose
    day: dt.date
    site: Site


def as_folder_url(url: str | None) -> str | None:
    return url.removesuffix("/index.html").rstrip("/") + "/" if url else None
