"""Rules of the source tree that no linter holds."""

import ast
from collections import Counter

from tests.support import ROOT

MODULES = {path: ast.parse(path.read_bytes()) for path in ROOT.glob("fingerclass_gui/**/*.py")}


def test_no_two_public_classes_share_a_name():
    classes = (
        one for tree in MODULES.values() for one in tree.body if isinstance(one, ast.ClassDef)
    )
    uses = Counter(one.name for one in classes if not one.name.startswith("_"))
    assert [name for name, count in uses.items() if count > 1] == []


def test_every_module_says_what_it_holds():
    assert [path for path, tree in MODULES.items() if not ast.get_docstring(tree)] == []
