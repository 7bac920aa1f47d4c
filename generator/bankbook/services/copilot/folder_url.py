"""A SharePoint folder's address, in the forms that people copy."""

import re
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

from bankbook.model.finding import UsageError

_EXAMPLE = "https://contoso.sharepoint.com/sites/Engineering/Shared%20Documents/Bankbook"
_MANAGED_PATHS = ("sites", "teams", "personal")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*")
_SHAREPOINT_HOST = re.compile(r"[a-z0-9-]+\.sharepoint(?:\.com|\.us|-mil\.us|\.cn)")
_TEAMS_HOST = re.compile(r"(?:.+\.)?teams\.(?:microsoft\.(?:com|us)|cloud\.microsoft|live\.com)(?:\..+)?")
# A proxy puts its own domain after SharePoint's, as in contoso.sharepoint.com.mcas.ms.
_PROXY_HOST = re.compile(r".+[.-]sharepoint(?:-mil)?[.-](?:com|us|cn)[.-].+|.+\.(?:m?cas\.ms|mcas-gov\.(?:us|ms))")
_MAIL_FILTER_HOST = re.compile(r"(?:.+\.)?(?:safelinks\.protection\..+|urldefense\.(?:proofpoint\.)?com)")
_OPEN_IT = f"open the folder and copy the browser's address, such as {_EXAMPLE}"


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
    parts = _split(url)
    _refuse_indirect(parts.hostname or "")
    query = {key.lower(): value for key, value in reversed(parse_qsl(parts.query))}
    # In a library's view the folder is in the query; "Copy link" puts /:f:/r before the path.
    path = query.get("id") or query.get("rootfolder")
    if "listurl" in query:  # OneDrive shows another site's library under its own host
        parts = _library(query["listurl"])
    path = (path or unquote(parts.path)).removeprefix("/:f:/r")
    if re.match(r"/:\w:/", path):
        raise UsageError(f"that is a sharing link; {_OPEN_IT}")
    segments = tuple(filter(None, re.sub(r"(?i)/Forms/[^/]+\.aspx$", "", path).split("/")))
    folder = FolderUrl(parts.hostname or "", segments)
    if (
        parts.scheme != "https"
        or not _HOST.fullmatch(folder.host)
        or not segments
        or len(segments) <= folder.site_length
        or ".." in segments
        or segments[-1].lower().endswith((".aspx", ".docx"))
    ):
        raise UsageError(f"give the address of a folder in a document library, such as {_EXAMPLE}")
    if "-my.sharepoint." in folder.host and segments[0].lower() != "personal":
        raise UsageError(
            f"that is a view in OneDrive, and doesn't say where the folder is; go to the folder's own site, {_OPEN_IT}"
        )
    return folder


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url.strip())
    except ValueError:
        return urlsplit("")


def _refuse_indirect(host: str) -> None:
    """Refuses an address that only leads to SharePoint in a browser. Neither Graph nor Copilot could follow it."""
    if _TEAMS_HOST.fullmatch(host):
        raise UsageError(f'that is a Teams link; in the channel\'s files choose "Open in SharePoint", then {_OPEN_IT}')
    if _MAIL_FILTER_HOST.fullmatch(host):
        raise UsageError(f"that link was wrapped by a mail filter, such as Safe Links; {_OPEN_IT}")
    if _PROXY_HOST.fullmatch(host) and not _SHAREPOINT_HOST.fullmatch(host):
        raise UsageError(
            f"{host} is a proxy in front of SharePoint; take the proxy's ending, such as .mcas.ms, off the host, "
            f"as in {_EXAMPLE}"
        )


def _library(list_url: str) -> SplitResult:
    """Reads a `listurl`. It is easily overlooked in a long address, so it must name SharePoint itself."""
    parts = _split(list_url)
    _refuse_indirect(parts.hostname or "")
    if parts.scheme != "https" or not _SHAREPOINT_HOST.fullmatch(parts.netloc.lower()):
        raise UsageError(f"the listurl in that address is not on SharePoint; go to the folder's own site, {_OPEN_IT}")
    return parts
