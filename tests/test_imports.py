"""Rules for the tests themselves."""

import re
from pathlib import Path


def test_no_module_imports_a_test_module():
    files = Path(__file__).parent.rglob("*.py")
    imports = re.compile(r"^\s*(?:from|import) tests\b.*[. ]test_\w+", re.MULTILINE)
    assert [(file.name, line) for file in files for line in imports.findall(file.read_text("utf-8"))] == []
