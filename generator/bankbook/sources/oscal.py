"""Reads the ids and titles in an OSCAL catalogue, as JSON, YAML or XML."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bankbook.markup.yaml_reader import YamlError, read_yaml
from bankbook.model import limits
from bankbook.model.controls import pieces_of
from bankbook.sources.control_ids import framework_in
from bankbook.system.files import UnreadableError
from bankbook.text.printable import one_line

OSCAL_SUFFIXES = (".json", ".yaml", ".yml", ".xml")


def read_catalogue(path: Path, text: str) -> tuple[str, list[tuple[str, str]]]:
    """The framework's name, and the id and title of each of its Controls. Raises UnreadableError."""
    document = _parsed(path, text)
    if isinstance(document, dict) and "profile" in document:
        raise UnreadableError(path, "it is an OSCAL profile, which has no titles; use its resolved catalogue")
    if not isinstance(document, dict) or "catalog" not in document:
        raise UnreadableError(path, "it has no `catalog`, so it is not an OSCAL catalogue; use one, or a CSV file")
    try:
        catalogue = document["catalog"]
        title = str(catalogue.get("metadata", {}).get("title") or path.stem)
        name, of_file = framework_in(title), framework_in(path.stem)
        if of_file.startswith(name):  # a file's name may add the revision
            name = of_file or title
        return name, [(_label_of(one), str(one.get("title", ""))) for one in _controls_under(catalogue)]
    except (AttributeError, TypeError, KeyError, RecursionError) as cause:
        message = "its groups and controls are not laid out as in OSCAL, where each control has an id; validate it"
        raise UnreadableError(path, message) from cause


def _parsed(path: Path, text: str) -> Any:
    """A file's content as plain data, in the shape of OSCAL's JSON."""
    suffix = path.suffix.lower()
    try:
        if suffix == ".json":
            return json.loads(text)
        if suffix == ".xml":
            return _from_xml(text)
        root = read_yaml(text, fast=True, max_depth=60, max_aliases=limits.YAML_ALIASES).root
        return root and _from_yaml(root)
    except (ValueError, SyntaxError, RecursionError, YamlError) as cause:
        message = f"it is not valid {suffix[1:].upper()} ({one_line(str(cause))}); download or export it again"
        raise UnreadableError(path, message) from cause


def _from_yaml(node: Any) -> Any:
    if node.id == "mapping":
        return {str(key.value): _from_yaml(value) for key, value in node.value}
    return list(map(_from_yaml, node.value)) if node.id == "sequence" else node.value


def _from_xml(text: str) -> dict[str, Any]:
    from lxml import etree  # few projects need it here

    def data_of(element: Any) -> dict[str, Any]:
        data = dict(element.attrib)
        for child in element.iterchildren("{*}group", "{*}control", "{*}prop"):
            data.setdefault(f"{etree.QName(child).localname}s", []).append(data_of(child))
        for child in element.iterchildren("{*}title"):
            data["title"] = "".join(child.itertext())
        for child in element.iterchildren("{*}metadata"):
            data["metadata"] = data_of(child)
        return data

    root = etree.fromstring(text.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    return {etree.QName(root).localname: data_of(root)}


def _controls_under(parent: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """Each control and enhancement, less those that are withdrawn or that only head others, as CSF's categories do."""
    for group in parent.get("groups", ()):
        yield from _controls_under(group)
    for control in parent.get("controls", ()):
        statuses = [str(one["value"]).lower() for one in control.get("props", ()) if one["name"] == "status"]
        if "withdrawn" not in statuses and control.get("class") != "category":
            yield control
        yield from _controls_under(control)


def _label_of(control: Mapping[str, Any]) -> str:
    """The id as people write it: AC-2(1), where OSCAL's own is ac-2.1."""
    labels = [one for one in control.get("props", ()) if one["name"] == "label" and "class" not in one]
    for label in (str(one["value"]) for one in labels):
        # SP 800-171 has labels such as "Account Management (03.01.01)".
        written = label.rpartition(" (")[2].removesuffix(")") if " (" in label else label
        if " " not in written and len(pieces_of(written)) > 1:
            return written
    return str(control["id"]).upper()
