"""Spares MkDocs a walk through Material's 14,000 icons, which it makes in each build and then ignores."""

import os
from pathlib import Path

import jinja2
from mkdocs.theme import Theme


class QuickTheme(Theme):
    """A theme whose list of files leaves out hidden folders, such as `.icons`. Templates can still include them."""

    def get_env(self) -> jinja2.Environment:
        """Gives the theme's templates."""
        templates = super().get_env()
        templates.loader = _LoaderWithoutHiddenFolders(self.dirs)
        return templates


class _LoaderWithoutHiddenFolders(jinja2.FileSystemLoader):
    def list_templates(self) -> list[str]:
        names: set[str] = set()
        for top in self.searchpath:
            for folder, subfolders, files in os.walk(top):
                subfolders[:] = [one for one in subfolders if not one.startswith(".")]
                names.update(Path(folder, name).relative_to(top).as_posix() for name in files)
        return sorted(names)
