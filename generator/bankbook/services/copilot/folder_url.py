"""A SharePoint folder's address, in the forms that people copy."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, quote, unquote, urlsplit

from bankbook.model.finding import UsageError

_EXAMPLE = "https://contoso.sharepoint.com/sites/Engineering/Shared%20Documents/Bankbook"
_MANAGED_PATHS = ("sites", "teams", "personal")


class FolderUrl(NamedTuple):
    """A SharePoint folder's host, and the decoded segments of its path."""

    host: str
    segments: tuple[str, ...]

    @property
    def site_length(self) -> int:
        """How many of the segments name the site: two for /sites/NAME, none for the root site."""
        return 2 if self.segments[0].lower() in _MANAGED_PATHS else 0

    def __str__(self) -> str:
        return f"https://{self.host}/{encoded(self.segments)}"


def encoded(segments: tuple[str, ...]) -> str:
    """Joins segments into a percent-encoded path."""
    return "/".join(quote(segment, safe="") for segment in segments)


def parse_folder_url(url: str) -> FolderUrl:
    """Reads a folder's address as copied from the browser or from "Copy link"."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        parts = urlsplit("")
    query = parse_qs(parts.query)
    # In a library's view the folder is in the query; "Copy link" puts /:f:/r before the path.
    path = (query.get("id") or query.get("RootFolder") or [unquote(parts.path)])[0].removeprefix("/:f:/r")
    if re.match(r"/:\w:/", path):
        raise UsageError(f"that is a sharing link; open the folder and copy the browser's address, such as {_EXAMPLE}")
    segments = tuple(filter(None, re.sub(r"(?i)/Forms/[^/]+\.aspx$", "", path).split("/")))
    folder = FolderUrl(parts.hostname or "", segments)
    if (
        parts.scheme != "https"
        or not folder.host
        or not segments
        or len(segments) <= folder.site_length
        or ".." in segments
        or segments[-1].lower().endswith((".aspx", ".docx"))
    ):
        raise UsageError(f"give the address of a folder in a document library, such as {_EXAMPLE}")
    return folder
