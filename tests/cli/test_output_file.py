"""A file that cannot be written is refused before the work, and not after it."""

import pytest


@pytest.mark.parametrize("command", ["watch", "audit"])
def test_an_existing_file_is_refused_before_any_wiki_is_opened(borderbot, tmp_path, command):
    (kept := tmp_path / "kept.wiki").write_text("mine")
    refused = borderbot(command, "-o", kept, status=2, env={"BORDERBOT_WIKIS__CONTACT": ""})
    assert "kept.wiki exists" in refused.stderr
    assert kept.read_text() == "mine"


def test_a_chart_in_a_missing_folder_is_refused_before_anything_is_measured(borderbot, tmp_path):
    refused = borderbot("evaluate", "--chart", tmp_path / "missing" / "curves.png", status=2)
    assert ("no such folder" in refused.stderr, refused.stdout) == (True, "")
