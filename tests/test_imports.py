"""Rules for the tests themselves."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import bot


def test_no_module_imports_a_test_module():
    files = Path(__file__).parent.rglob("*.py")
    imports = re.compile(r"^\s*(?:from|import) tests\b.*[. ]test_\w+", re.MULTILINE)
    assert [(file.name, line) for file in files for line in imports.findall(file.read_text("utf-8"))] == []


IMPORT_EACH_FIRST = """
import importlib, sys
for name in sys.argv[1:]:
    for loaded in [each for each in sys.modules if each.partition(".")[0] == "bot"]:
        del sys.modules[loaded]
    importlib.import_module(name)
"""


@pytest.mark.slow
def test_what_a_command_imports_late_can_be_imported_first():
    """A forked command has all modules already, and so would not meet a circle of imports."""
    late = re.compile(r"^ +from (bot[\w.]+) import", re.MULTILINE)
    names = {name for file in Path(bot.__file__).parent.rglob("*.py") for name in late.findall(file.read_text("utf-8"))}
    assert len(names) > 20
    subprocess.run([sys.executable, "-c", IMPORT_EACH_FIRST, *sorted(names)], check=True)
