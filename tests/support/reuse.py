"""Work that a command does once, and that a process which runs thousands of commands would repeat for each.

Commands that tests start as processes of their own get none of this, and several tests compare the two byte for byte.
"""

import json
from functools import cache, partialmethod
from importlib.resources import files

import jinja2
import typer.main
import typer.testing
from jsonschema import Draft202012Validator


class CompiledTemplates(jinja2.BytecodeCache):
    """Jinja keys an entry by the template's file, and drops it when the file's text has changed."""

    def __init__(self):
        self._entries = {}

    def load_bytecode(self, bucket):
        if bucket.key in self._entries:
            bucket.bytecode_from_string(self._entries[bucket.key])

    def dump_bytecode(self, bucket):
        self._entries[bucket.key] = bucket.bytecode_to_string()


def compile_each_template_once(patch):
    """Compiling them is half of a small site's build."""
    with_cache = partialmethod(jinja2.Environment.__init__, bytecode_cache=CompiledTemplates())
    patch.setattr(jinja2.Environment, "__init__", with_cache)


def list_materials_files_once(patch):
    """MkDocs walks the theme's 14,000 icons in each build, only to leave them out because their folder is hidden."""
    material, list_afresh = str(files("material") / "templates"), jinja2.FileSystemLoader.list_templates

    @cache
    def materials_files():
        return [name for name in list_afresh(jinja2.FileSystemLoader(material)) if not name.startswith(".icons/")]

    def list_templates(loader):
        if material not in loader.searchpath:
            return list_afresh(loader)
        others = jinja2.FileSystemLoader([folder for folder in loader.searchpath if folder != material])
        return sorted({*materials_files(), *list_afresh(others)})

    patch.setattr(jinja2.FileSystemLoader, "list_templates", list_templates)


def define_the_commands_once(patch):
    """Typer's runner reads every command's signature anew for each call, which takes as long as a query does."""
    patch.setattr(typer.testing, "_get_command", cache(typer.main.get_command))


def check_each_schema_once(patch):
    """Each new MCP client checks that a tool's schema is itself sound. It still checks every answer against it."""
    check_afresh = Draft202012Validator.check_schema
    check = cache(lambda text: check_afresh(json.loads(text)))
    patch.setattr(Draft202012Validator, "check_schema", lambda schema: check(json.dumps(schema)))
