"""A site's hand-written pages and their place in the navigation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from bankbook.model import limits
from bankbook.model.finding import BankbookError
from bankbook.settings.project import Project
from bankbook.system.files import UnreadableError, read_bytes, relative_name, shown, walk
from bankbook.text import frontmatter
from bankbook.text.decoding import NotTextError, decode
from bankbook.text.markdown import outline, plain
from bankbook.text.scrub import scrub

HOME = "index.md"


def pages_folder(project: Project) -> Path | None:
    if not project.config_file:
        return None
    folder = (project.root / str(project.mkdocs.get("docs_dir", "docs"))).resolve()
    if project.root.is_relative_to(folder) or ("docs_dir" in project.mkdocs and not folder.is_dir()):
        raise BankbookError(
            f"{shown(project.config_file)}: docs_dir must be a folder of pages beside it, such as pages"
        )
    return folder if folder.is_dir() else None


def overrides_folder(project: Project) -> Path | None:
    theme = project.mkdocs.get("theme")
    if not project.config_file or not isinstance(theme, dict) or not theme.get("custom_dir"):
        return None
    if not (folder := project.root / str(theme["custom_dir"])).is_dir():
        raise BankbookError(
            f"{shown(project.config_file)}: custom_dir {shown(folder)} doesn't exist; make it, or drop the key"
        )
    return folder


def folder_files(folder: Path | None, sources: Sequence[Path] = ()) -> dict[str, bytes]:
    """A Source inside the folder is left out, or its files would be published around every filter."""
    files = {}
    for path, trouble in walk(folder) if folder else ():
        if not folder or path.name.startswith(".") or any(path.is_relative_to(source) for source in sources):
            continue
        if trouble:
            raise UnreadableError(path, trouble)
        data = read_bytes(path, limits.INDEX_FILE_BYTES)
        try:
            files[relative_name(path, folder)] = (
                scrub(decode(data).text, is_record=True).text.encode() if path.suffix == ".md" else data
            )
        except NotTextError as reason:
            raise UnreadableError(path, f"{reason}; save it as UTF-8") from reason
    if "README.md" in files and HOME not in files:
        files[HOME] = files.pop("README.md")
    return files


def navigation(project: Project, files: Mapping[str, bytes]) -> list[Any]:
    """The site's own `nav`, or else its pages by folder."""
    if isinstance(nav := project.mkdocs.get("nav"), list):
        return [entry for entry in nav if _first_target(entry) != HOME]
    folders: dict[str, list[str]] = {}
    for name in sorted((name for name in files if name.endswith(".md") and name != HOME), key=page_path):
        folders.setdefault(name.partition("/")[0], []).append(name)
    return [
        {top.replace("-", " ").capitalize(): names} if "/" in names[0] else names[0] for top, names in folders.items()
    ]


def header_links(nav: list[Any], files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    for entry in nav:
        if target := _first_target(entry):
            title = str(next(iter(entry))) if isinstance(entry, dict) else _title(target, files.get(target, b""))
            yield title, page_path(target) if target in files or target.endswith("/index.md") else target


def page_path(name: str) -> str:
    return re.sub(r"(?:^|(?<=/))(?:index|README)/$", "", name.removesuffix(".md") + "/")


def _first_target(entry: Any) -> str | None:
    if isinstance(entry, dict | list):
        return next(filter(None, map(_first_target, entry.values() if isinstance(entry, dict) else entry)), None)
    return entry if isinstance(entry, str) else None


def _title(name: str, data: bytes) -> str:
    split = frontmatter.split(data.decode())
    stated = [field.text for field in frontmatter.parse_fields(split.header or "", 1)[0] if field.key == "title"]
    headings = map(plain, outline(split.body[:500]).headings)
    return next(iter([*stated, *headings]), PurePosixPath(name).stem.replace("-", " ").capitalize())
