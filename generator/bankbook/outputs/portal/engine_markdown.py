"""Markdown as the site engine reads a hand-written page, with the site's own extensions."""

import copy
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from markdown import Markdown
from mkdocs.config import config_options
from mkdocs.config.base import LegacyConfig
from mkdocs.utils.yaml import DocsDirPlaceholder, RelativeDirPlaceholder

from bankbook.model.finding import BankbookError
from bankbook.outputs.portal.other_plugins import SNIPPETS
from bankbook.system.scratch import scratch_folder


class EngineMarkdown:
    """Renders Markdown with the extensions that a mkdocs.yml lists. `note_input` is told where snippets are sought."""

    def __init__(self, mkdocs: Mapping[str, Any], note_input: Callable[[Path], None]) -> None:
        self._note_input = note_input
        self._given = mkdocs.get("markdown_extensions") or []

    @cached_property
    def _extensions(self) -> dict[str, dict[str, Any]]:
        """Each one's options by its name, as MkDocs itself settles them."""
        option = config_options.MarkdownExtensions(builtins=["toc", "tables", "fenced_code"])
        config = LegacyConfig([("markdown_extensions", option)])
        config.load_dict({"markdown_extensions": copy.deepcopy(self._given)})
        failures, _ = config.validate()
        if failures:
            raise BankbookError(f"markdown_extensions: {dict(failures)['markdown_extensions']}")
        return {name: config["mdx_configs"].get(name, {}) for name in config["markdown_extensions"]}

    def render(self, text: str) -> str:
        """Renders text as HTML, leaving snippets alone, since `with_snippets` has put them in already."""
        extensions = {name: options for name, options in self._extensions.items() if not name.startswith(SNIPPETS)}
        return _parser(extensions).convert(text)

    def with_snippets(self, text: str, page: Path, docs_dir: Path, cleaned: Callable[[Path, str], str]) -> str:
        """The text with its snippets put in by the engine's own extension, so that nothing is left for it to read.

        `cleaned` gets each included file with its text, and gives the text to use, line for line.
        """
        name = next((name for name in self._extensions if name.startswith(SNIPPETS)), None)
        if name is None:
            return text
        options = self._extensions[name] | {"base_path": _base_paths(self._extensions[name], page, docs_dir)}
        snippets: Any = _parser({name: options}).preprocessors["snippet"]
        locate = snippets.get_snippet_path
        with scratch_folder() as scratch:
            copies: dict[str, str] = {}

            # A file is cleaned whole, since a range of its lines could lie between the tags of a private span.
            def clean_copy(written: str) -> str | None:
                for base in map(Path, snippets.base_path):  # a file that is missing may come later
                    self._note_input(base if base.is_file() else base / written)
                found = locate(written)
                if found and found not in copies:
                    clean = cleaned(Path(found).resolve(), Path(found).read_text(encoding=snippets.encoding))
                    copies[found] = f"{scratch}/{len(copies)}"
                    Path(copies[found]).write_text(clean, encoding=snippets.encoding)
                return copies.get(found)

            snippets.get_snippet_path = clean_copy
            lines = snippets.run(text.split("\n"))
        return "\n".join(_escaped_again(line, snippets) for line in lines)


def _parser(extensions: dict[str, dict[str, Any]]) -> Markdown:
    return Markdown(extensions=list(extensions), extension_configs=extensions)


def _base_paths(options: Mapping[str, Any], page: Path, docs_dir: Path) -> list[Any]:
    """Gives the snippets' base paths with the tag !relative filled in, which MkDocs does only while it builds."""
    given = options.get("base_path", ["."])
    folders = {DocsDirPlaceholder: docs_dir, RelativeDirPlaceholder: page.parent}
    paths = given if isinstance(given, list) else [given]
    return [folders[type(path)] / path.suffix if type(path) in folders else path for path in paths]


def _escaped_again(line: str, snippets: Any) -> str:
    """Escapes a snippet marker again: its author escaped it, and the engine will unescape it once more."""
    if "8<" not in line:
        return line
    marker = snippets.RE_ALL_SNIPPETS.match(line) or snippets.RE_SNIPPET_SECTION.match(line)
    if not marker:
        return line
    place = marker.start("escape")
    return f"{line[:place]};{line[place:]}"
