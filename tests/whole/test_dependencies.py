"""What the source imports, what pyproject.toml declares, and what constraints.txt pins."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support.running import REPO

PROJECT = tomllib.loads((REPO / "pyproject.toml").read_text(encoding="utf-8"))["project"]
DECLARED = {canonicalize_name(one.name): one.specifier for one in map(Requirement, PROJECT["dependencies"])}


def imported_packages():
    modules = set()
    for file in (REPO / "generator").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    outside = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {"bankbook"}
    packages = packages_distributions()
    return {canonicalize_name(package) for module in outside for package in packages.get(module, [module])}


def test_every_imported_package_is_declared():
    assert imported_packages() - DECLARED.keys() == set()


def test_every_declared_package_is_pinned_within_its_range():
    lines = (REPO / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = {canonicalize_name(name): version for name, version in (line.split("==") for line in lines)}
    assert [name for name, allowed in DECLARED.items() if name not in pins or pins[name] not in allowed] == []
