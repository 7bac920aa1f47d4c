"""Reads mkdocs.yml. A slip that would leave a setting unread is an error, since the setting may hold something back."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.frontmatter import BAD_ESCAPE
from bankbook.model.finding import BankbookError
from bankbook.settings.schema import Settings, SourceSettings, complaints, web_address
from bankbook.system.files import read_bytes, shown

PLUGIN = "bankbook"
# For a repo whose mkdocs.yml already belongs to another site.
_OWN_NAME = "bankbook.yml"
CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", _OWN_NAME)
_PLACE = f"`plugins:`, `  - {PLUGIN}:`"
_MOST_INHERITED = 10


class _Loader(yaml.SafeLoader):
    """Runs nothing that a tag names."""

    has_tags = False

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen: set[str] = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen and key.value in (
                "plugins",
                PLUGIN,
                *Settings.model_fields,
                *SourceSettings.model_fields,
            ):
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_unknown(self, node: yaml.Node) -> None:
        self.has_tags = True


_Loader.add_constructor(None, _Loader.construct_unknown)


def read_config(
    folder: Path, names: Sequence[str] = CONFIG_NAMES, *, is_trusted: bool = True
) -> tuple[Path | None, dict[str, Any], Settings]:
    """A mkdocs.yml that doesn't list the plugin belongs to some other site. An untrusted one's tags are ignored."""
    loaded = {file: _load_yaml(file, is_trusted) for name in names if (file := folder / name).is_file()}
    ours = [file for file, mkdocs in loaded.items() if PLUGIN in plugin_table(mkdocs) or file.name == _OWN_NAME]
    if not ours:
        return None, {}, Settings()
    file, mkdocs = ours[0], loaded[ours[0]]
    troubles = [f"{other.name} has settings too, which would not be read; keep one file" for other in ours[1:]]
    if troubles := [*troubles, *_misplaced(mkdocs), *_unusable_site_keys(mkdocs)]:
        raise BankbookError("\n".join(f"{shown(file)}: {trouble}" for trouble in troubles))
    return file, mkdocs, _parse_settings(plugin_table(mkdocs)[PLUGIN], file)


def _misplaced(mkdocs: Mapping[str, Any]) -> Iterator[str]:
    names = [name for entry in _plugin_entries(mkdocs) for name in entry]
    if names.count(PLUGIN) != 1:
        yield f"list {PLUGIN} once, as {_PLACE}, with its settings indented below"
    for key in (*mkdocs, *names):
        if str(key).replace("-", "_") in Settings.model_fields:
            yield f"{key} has no effect where it is; indent it under {_PLACE}"


def _unusable_site_keys(mkdocs: Mapping[str, Any]) -> Iterator[str]:
    """The keys of MkDocs' own that are read before MkDocs can check them."""
    for key, kind in (("extra", dict), ("validation", dict), ("extra_css", list), ("extra_javascript", list)):
        if not isinstance(mkdocs.get(key) or kind(), kind):
            yield f"{key} must be a {'list' if kind is list else 'mapping'}"
    try:
        web_address(str(mkdocs.get("site_url") or "https://unset"))
    except ValueError as reason:
        yield f"site_url: {reason}"


def _load_yaml(file: Path, is_trusted: bool, depth: int = 0) -> dict[str, Any]:
    try:
        text = decode(read_bytes(file)).text
        if not (depth or PLUGIN in text or "INHERIT" in text or file.name == _OWN_NAME):
            return {}
        loader = _Loader(text)
        loaded = loader.get_single_data()
        if not isinstance(loaded, dict):
            return {}
        if is_trusted and (loader.has_tags or "INHERIT" in loaded):
            return _load_as_mkdocs_does(file)
    except OverflowError as cause:
        raise BankbookError(f"{shown(file)}: not valid YAML ({BAD_ESCAPE}); mend it") from cause
    except (yaml.YAMLError, NotTextError, ValueError, RecursionError) as cause:
        mark = getattr(cause, "problem_mark", None)
        place = f"{shown(file)}:{mark.line + 1}" if mark else shown(file)
        raise BankbookError(f"{place}: not valid YAML ({getattr(cause, 'problem', cause)}); mend it") from cause
    if (parent := file.parent / str(loaded.get("INHERIT"))).is_file() and depth < _MOST_INHERITED:
        return _merged(_load_yaml(parent, is_trusted, depth + 1), loaded)
    return loaded


def _merged(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    both = (key for key in child if isinstance(child[key], dict) and isinstance(parent.get(key), dict))
    return parent | child | {key: _merged(parent[key], child[key]) for key in both}


def _load_as_mkdocs_does(file: Path) -> dict[str, Any]:
    """For INHERIT and tags such as !ENV. Importing MkDocs is slow, so plain files do without."""
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.exceptions import ConfigurationError
    from mkdocs.utils.yaml import get_yaml_loader, yaml_load

    try:
        with file.open("rb") as stream:
            return yaml_load(stream, get_yaml_loader(config=MkDocsConfig(str(file))))
    except ConfigurationError as cause:
        raise BankbookError(f"{shown(file)}: {cause}") from cause


def _plugin_entries(mkdocs: Mapping[str, Any]) -> list[dict[str, Any]]:
    """MkDocs takes its plugins as a mapping, or as a list of names and one-key mappings."""
    plugins = mkdocs.get("plugins")
    entries = plugins if isinstance(plugins, list) else [plugins]
    return [{entry: {}} if isinstance(entry, str) else entry for entry in entries if isinstance(entry, str | dict)]


def plugin_table(mkdocs: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options or {} for entry in _plugin_entries(mkdocs) for name, options in entry.items()}


def _parse_settings(options: Any, file: Path) -> Settings:
    try:
        return Settings.model_validate(options)
    except ValidationError as invalid:
        known = {*Settings.model_fields, *SourceSettings.model_fields}
        lines = (f"{shown(file)}: under {PLUGIN}, {message}" for _, message in complaints(invalid, known))
        raise BankbookError("\n".join(lines)) from invalid
