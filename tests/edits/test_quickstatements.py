"""The QuickStatements export looks at the items and their histories, as `apply` does."""

import pytest

from tests.edits.pairs import remove
from tests.edits.site import claim
from tests.servers.wikibase import faults


@pytest.fixture
def export(site, borderbot, monkeypatch):
    """The subjects of the commands, and what was said on the side. Its user has no bot account."""
    monkeypatch.delenv("BORDERBOT_USERNAME")
    monkeypatch.delenv("BORDERBOT_PASSWORD")

    def run(*options, status=0):
        done = borderbot("export", "--format", "quickstatements", *options, status=status)
        return [line.split("\t")[0] for line in done.stdout.splitlines()], done.stderr

    return run


def test_what_an_editor_removed_or_has_changed_since_the_run_is_left_out(site, operator, pair, export):
    untouched, reverted, deleted, answered = (operator.store(*site.borders("north"))[0] for _ in range(4))
    site.add_direction(reverted, "north")
    site.remove_directions(reverted)
    operator.review(reverted)
    site.remove_statement(deleted)
    site.add_direction(answered, "east")
    site.add_claim(pair[0].subject.id, claim(site.ids["shares_border"], pair[0].target.id))
    remove(site, pair[0].subject)
    before = operator.records()

    subjects, said = export()

    assert (subjects, said.count("somebody removed it")) == ([untouched.subject.id], 3)
    assert ("the statement was removed" in said, "it says east" in said) == (True, True)
    assert (operator.records(), site.front.writes) == (before, [])


def test_without_the_wiki_nothing_is_exported_unless_that_is_asked_for(site, border, export):
    site.front.inject(faults.http_error(500), times=None)
    subjects, said = export(status=1)
    assert (subjects, "--offline" in said) == ([], True)

    del site.front.requests[:]
    assert (export("--offline")[0], site.front.requests) == ([border.subject.id], [])
