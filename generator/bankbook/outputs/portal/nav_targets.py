"""What an entry of the navigation may name. Its title would give away a file that is not published."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bankbook.outputs.portal.own_files import is_page
from bankbook.outputs.portal.own_links import OwnLinks
from bankbook.outputs.portal.own_pages import OwnPages
from bankbook.settings.config_file import plugin_table
from bankbook.settings.project import Project
from bankbook.sources.locator import PAGE_ADDRESS, SCHEME, local_path


@dataclass(frozen=True)
class NavTargets:
    """Judges the paths in `nav`, and in the files of a navigation plugin. `below` is the folder that they start in."""

    project: Project
    own: OwnPages
    links: OwnLinks
    generated: Mapping[str, str]  # the titles of the portal's own files, by name

    @cached_property
    def folder(self) -> Path:
        """The site's docs_dir, whether or not it exists."""
        return self.own.folder or self.project.root / "docs"

    def generated_file(self, target: str, below: str = "") -> str | None:
        """The portal's own file that a target names, by its name or by that of a published Record's file."""
        if self.links.names_a_record(self.folder / below, target):
            return self.links.page_of(self.folder / below, target)
        name = name_of(target, below)
        return name if name in self.generated else None

    def is_published(self, target: str, below: str = "") -> bool:
        """Whether a target may be named. One that names nothing may, so that the engine reports it."""
        if self.generated_file(target, below):
            return True
        if self.links.names_a_record(self.folder / below, target):
            return False
        if SCHEME.match(target):
            return True
        name, path = name_of(target, below).lstrip("/"), local_path(self.folder / below, target)
        if self.links.is_in_a_source(path) or PAGE_ADDRESS.search(name):
            return False
        if path.is_dir():
            return name in self._folders_with_pages
        return not (self._is_unlisted(name) or (path.is_file() and name not in self.own.files))

    def _is_unlisted(self, name: str) -> bool:
        # A blog lists its own posts, and only it knows which are drafts.
        return self.own.exclusions.covers(name) or name.startswith(self._blog_posts_folders)

    @cached_property
    def _folders_with_pages(self) -> set[str]:
        pages = (name for name in self.own.files if is_page(name) or name.endswith(".html"))
        listed = (*self.generated, *(name for name in pages if not self._is_unlisted(name)))
        return {"", *(folder.as_posix() for name in listed for folder in Path(name).parents)}

    @cached_property
    def _blog_posts_folders(self) -> tuple[str, ...]:
        folders = []
        for name, options in plugin_table(self.project.mkdocs).items():
            if name in ("blog", "material/blog"):
                posts, blog = str(options.get("post_dir", "{blog}/posts")), str(options.get("blog_dir", "blog"))
                folders.append(posixpath.normpath(posts.replace("{blog}", blog)) + "/")
        return tuple(folders)


def name_of(target: str, below: str = "") -> str:
    """A target's name under docs_dir."""
    return posixpath.normpath(posixpath.join(below, target.partition("#")[0]))
