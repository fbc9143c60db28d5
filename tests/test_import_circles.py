"""Neither files nor folders import each other in a circle, even for type checking."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest

from tests.support import ROOT

SOURCE = ROOT / "src"


def imports_within(package):
    """Yield each pair of a module and another in the package that it imports."""
    modules = {
        ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (SOURCE / "craftwright" / package).rglob("*.py")
    }
    for module, path in modules.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((module, each.name) for each in node.names if each.name in modules)
            elif isinstance(node, ast.ImportFrom) and node.module in modules:
                for each in node.names:
                    submodule = f"{node.module}.{each.name}"
                    yield module, submodule if submodule in modules else node.module


def folder_of(module):
    return module.split(".")[2]


@pytest.mark.parametrize("package", ["campaign", "app"])
def test_files_and_folders_can_be_read_in_order(package):
    files, folders = defaultdict(set), defaultdict(set)
    for importer, imported in imports_within(package):
        files[importer].add(imported)
        if folder_of(importer) != folder_of(imported):
            folders[folder_of(importer)].add(folder_of(imported))
    assert len(files) > 30
    TopologicalSorter(files).prepare()  # A circle raises an error that lists it.
    TopologicalSorter(folders).prepare()
