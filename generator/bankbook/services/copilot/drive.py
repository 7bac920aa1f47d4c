"""One folder of a SharePoint library."""

from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from bankbook.model.finding import BankbookError
from bankbook.services.copilot.folder_url import FolderUrl, encoded
from bankbook.services.copilot.graph import Graph, GraphError, Json


class DriveItem(NamedTuple):
    """A file in SharePoint; its `content_tag` changes whenever its content does."""

    id: str
    name: str
    content_tag: str

    @classmethod
    def of(cls, item: Json) -> "DriveItem":
        """Reads an Item from Graph's JSON."""
        return cls(item["id"], item["name"], item.get("cTag") or item.get("eTag", ""))


class SharePointFolder:
    """Lists, uploads, downloads and deletes the files of one SharePoint folder."""

    def __init__(self, graph: Graph, url: FolderUrl) -> None:
        self._graph = graph
        self._drive, self._path = _find_library(graph, url)

    def files(self) -> dict[str, DriveItem] | None:
        """Lists the files by name in lower case, as SharePoint compares them, or gives None if there is no folder."""
        found: dict[str, DriveItem] = {}
        try:
            for item in self._graph.items(f"{self._address(self._path)}/children", "listing the folder"):
                found[item["name"].lower()] = DriveItem.of(item)
        except GraphError as failure:
            if failure.status != 404 or found:
                raise
            return None
        return found

    def make(self) -> None:
        """Makes the folder, and any missing folder above it."""
        parent = "root"
        for depth, name in enumerate(self._path, 1):
            what = f"making the folder {name}"
            try:
                made = self._graph.json(
                    "POST", f"{self._drive}/items/{parent}/children", what, json={"name": name, "folder": {}}
                )
            except GraphError as failure:
                if failure.status != 409:
                    raise
                made = self._graph.json("GET", self._address(self._path[:depth]).removesuffix(":"), what)
            parent = made["id"]

    def upload(self, name: str, data: bytes) -> DriveItem:
        """Adds or replaces the file with this name."""
        address = f"{self._address((*self._path, name))}/content"
        headers = {"Content-Type": "application/octet-stream"}
        return DriveItem.of(self._graph.json("PUT", address, f"uploading {name}", data=data, headers=headers))

    def download(self, item: DriveItem) -> bytes:
        """Gives a file's content."""
        return self._graph.download(f"{self._drive}/items/{item.id}/content", f"reading {item.name}")

    def delete(self, item: DriveItem) -> None:
        """Deletes a file, unless it is gone already."""
        try:
            self._graph.json("DELETE", f"{self._drive}/items/{item.id}", f"removing {item.name}")
        except GraphError as failure:
            if failure.status != 404:  # a retried delete finds it gone
                raise

    def _address(self, path: tuple[str, ...]) -> str:
        return f"{self._drive}/root:/{encoded(path)}:" if path else f"{self._drive}/root"


def _find_library(graph: Graph, url: FolderUrl) -> tuple[str, tuple[str, ...]]:
    """Finds the folder's library, and its path there, by address: "Documents" is at Shared Documents."""
    lowered = tuple(segment.lower() for segment in url.segments)
    libraries: list[str] = []
    for length in range(url.site_length, len(url.segments)):  # deeper, for a subsite
        site_path = f":/{encoded(url.segments[:length])}" if length else ""
        try:
            site = graph.json("GET", f"/sites/{url.host}{site_path}", "finding the site")
        except GraphError as failure:
            if failure.status not in (400, 404) and not libraries:
                raise
            break
        for drive in graph.items(f"/sites/{site['id']}/drives", "listing the site's libraries"):
            own = tuple(unquote(urlsplit(drive["webUrl"]).path).lower().strip("/").split("/"))
            if lowered[: len(own)] == own:
                return f"/drives/{drive['id']}", url.segments[len(own) :]
            libraries.append(drive["webUrl"])
    if libraries:
        raise BankbookError(f"{url} is in none of the site's libraries, which are: {', '.join(libraries)}")
    raise BankbookError(
        f"{url}: there is no such site in this tenant, or the app can see none of its libraries; check the address"
    )
