"""What every output is written from."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bankbook.model.body import Body, Prose
from bankbook.model.catalog import Catalog

# What stands in for the title of a Record that is held back.
UNPUBLISHED_WORDS = "an unpublished Record"
WITHHELD_WORDS = "a withheld Record"


@dataclass(frozen=True)
class Site:
    """A portal's name, and where it is published."""

    name: str
    url: str | None = None  # ends in a slash
    digest_link_url: str | None = None

    def address(self, path: str) -> str:
        """A page's full address, or just its path if the site has none."""
        return (self.url or "") + path

    def digest_address(self, path: str) -> str:
        """A page's address as the Digest gives it, since its readers may need another host."""
        return (self.digest_link_url or self.url or "") + path


@dataclass(frozen=True)
class Edition:
    """The part of a Corpus that may be published, on one day."""

    catalog: Catalog
    prose: Prose
    day: dt.date
    site: Site
    # An Edition that is read back from a built site has neither of these.
    bodies: Mapping[str, Body] = field(default_factory=dict)  # by id
    assets: Mapping[str, Path] = field(default_factory=dict)  # the bodies' files, by their paths in the site


def as_folder_url(url: str | None) -> str | None:
    """An address that ends in one slash."""
    return url.removesuffix("/index.html").rstrip("/") + "/" if url else None
