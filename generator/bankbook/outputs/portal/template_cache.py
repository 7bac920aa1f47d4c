"""Loads the portal's templates, and compiles each only once, since that takes longer than a small site's pages do."""

import importlib.util
import sys
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket

from bankbook.outputs.portal import wording
from bankbook.system.workers import Workers
from bankbook.text.clause_text import section_of, words_of
from bankbook.text.words import counted, shorten

OVERRIDES_FOLDER = "bankbook"
_FILTERS = (
    shorten,
    counted,
    section_of,
    words_of,
    wording.type_name,
    wording.type_plural,
    wording.kind_of,
    wording.short_name,
    wording.whom_and_when,
)
# The larger of Material's templates that every frame uses.
_OF_THE_THEME = ("base", "partials/icons", "partials/language", "partials/languages/en", "partials/palette")


class _BytecodeInMemory(jinja2.BytecodeCache):
    """Jinja checks each entry against its template's source, so a preview can keep them from build to build."""

    def __init__(self) -> None:
        self.entries: dict[str, bytes] = {}

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return f"{name}|{filename}"  # Jinja's own can't be made of a path that is not UTF-8

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.entries.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.entries[bucket.key] = bucket.bytecode_to_string()


_BYTECODE = _BytecodeInMemory()


class _FlatGlobals(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Gives a plain dict, since Jinja's chain of them is slow to copy for every row."""
        return {**self.globals, **(d or {})}


def with_cache(environment: jinja2.Environment, loader: jinja2.BaseLoader) -> jinja2.Environment:
    """An environment that gets its templates from `loader`, and compiles only those that are new to this process."""
    # The optimiser takes a tenth of the time to compile, and finds almost nothing to fold.
    return environment.overlay(loader=loader, bytecode_cache=_BYTECODE, optimized=False, auto_reload=False)


def page_templates(overrides: Path | None) -> jinja2.Environment:
    """The templates of the generated pages. `overrides` is the site's custom_dir."""
    folders = [Path(__file__).with_name("templates")]
    if overrides:
        folders.insert(0, overrides / OVERRIDES_FOLDER)
    environment = _FlatGlobals(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined)
    environment.filters.update({function.__name__: function for function in _FILTERS})
    return with_cache(environment, jinja2.FileSystemLoader(folders))


@contextmanager
def compiled_meanwhile(workers: Workers, *, with_material: bool) -> Iterator[None]:
    """Compiles the templates on another core while the block runs."""
    if _BYTECODE.entries or not workers.is_parallel:
        yield
        return
    with workers.alongside(partial(_compile_all, with_material), size=sys.maxsize) as compiled:
        yield
        with suppress(OSError):  # without room for them, they are compiled here
            _BYTECODE.entries |= compiled()


def _compile_all(with_material: bool) -> dict[str, bytes]:
    templates = page_templates(None)
    for name in templates.list_templates():
        templates.get_template(name)
    material = importlib.util.find_spec("material")
    if with_material and material and material.origin:
        from mkdocs.theme import Theme  # only in this process, since the caller's must get on with its own work

        # By its folder, since loading it by name would print its banner.
        theme = Theme(custom_dir=str(Path(material.origin).with_name("templates")))
        templates = with_cache(theme.get_env(), jinja2.FileSystemLoader(theme.dirs))
        for name in _OF_THE_THEME:
            with suppress(jinja2.TemplateNotFound):  # another version may lack it
                templates.get_template(f"{name}.html")
    return _BYTECODE.entries
