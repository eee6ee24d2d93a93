import pytest

from bot.domain.compass import PRINCIPAL_POINTS, Direction
from bot.domain.evidence import ApprovedBack, Line, Stance, StatementBack
from bot.domain.statement_json import entity_in
from bot.store.database import writing
from bot.store.decisions import Reviewer, Seen


def cited(site, proposal):
    names = {id_: name for name, id_ in site.ids.items() if isinstance(id_, str)}
    references = site.statement(proposal).get("references", [])
    return [{names[prop]: entity_in(snak) for prop, [snak] in each["snaks"].items()} for each in references]


def test_both_sides_cite_the_method_and_the_data_set_and_are_undone_whole(site, operator, mapped_pair):
    data_set = site.wiki.new_item()
    both = operator.store(*mapped_pair(*(Line.at(degrees, "shapes", (data_set,)) for degrees in (80, 260))))
    before = [*map(site.statement, both)]
    batch = operator.apply().batch
    assert [*map(site.directions, both)] == [["east"], ["west"]]
    assert [cited(site, each) for each in both] == [[{"heuristic": site.ids["from_shapes"], "stated_in": data_set}]] * 2
    operator.undo(batch)
    assert [*map(site.statement, both)] == before


def test_a_reviewers_own_direction_cites_nothing(site, operator, mapped_pair):
    ours, _ = mapped_pair(Line.at(80, "shapes"), Line.at(260, "shapes"))
    operator.store(ours)
    operator.review(ours, correction="northeast")
    operator.apply()
    assert (site.directions(ours), cited(site, ours)) == (["northeast"], [])


def test_nothing_is_written_against_a_direction_that_the_other_side_got_meanwhile(site, operator, mapped_pair):
    ours, theirs = mapped_pair(Line.at(80, "shapes"), Line.at(260, "shapes"))
    operator.store(ours)
    site.add_direction(theirs, "southwest")
    operator.apply()
    assert (site.directions(ours), operator.state(ours)) == ([], "stale")


@pytest.mark.parametrize(("kind", "state"), [(StatementBack, "stale"), (ApprovedBack, "open")])
def test_the_neighbours_statement_is_cited_only_while_it_says_so(site, operator, mapped_pair, kind, state):
    source = kind("", (Direction.NE,), stance=Stance.SOURCE)
    (early, _), (ours, theirs) = mapped_pair(source, source), mapped_pair(source, source)
    operator.store(early, ours)
    site.add_direction(theirs, "southwest")
    operator.apply()
    assert (site.directions(early), operator.state(early)) == ([], state)
    assert (site.directions(ours), cited(site, ours)) == (["northeast"], [{"inferred_from": theirs.subject.id}])


def test_what_was_accepted_unseen_says_so_and_counts_among_the_test_edits(site, operator, mapped_pair, monkeypatch):
    monkeypatch.setenv("BORDERBOT_EDITING__TRIAL_EDITS", "1")
    lines = Line.at(80, "shapes"), Line.at(260, "shapes")
    first, second, seen = operator.store(*mapped_pair(*lines), mapped_pair(*lines)[0])
    with writing(operator.engine) as connection:
        reviewer = Reviewer(connection, "Rita", PRINCIPAL_POINTS)
        for number in (1, 2, 3):
            reviewer.approve(Seen(number, 1), by_sample=number < 3)
    operator.apply()
    assert [*map(site.directions, (first, second, seen))] == [["east"], [], ["east"]]
    assert "accepted after a random sample by Rita" in site.bot_edits(first.subject.id)[0]["comment"]
    assert "reviewed by Rita" in site.bot_edits(seen.subject.id)[0]["comment"]


def test_the_task_has_test_edits_and_a_batch_of_its_own(site, operator, mapped_pair, monkeypatch):
    monkeypatch.setenv("BORDERBOT_EDITING__TRIAL_EDITS", "1")
    by_article = operator.store(*(site.borders("north")[0] for _ in range(2)))
    by_map = operator.store(*mapped_pair(Line.at(80, "shapes"), Line.at(260, "shapes")))
    assert [result.edits for result in operator.apply_all()] == [1, 1]
    assert operator.apply().edits == 0
    assert [*map(site.directions, (*by_article, *by_map))] == [["north"], [], ["east"], []]


def test_what_was_accepted_unseen_waits_once_a_person_reverts_the_other_side(site, operator, mapped_pair):
    first, second = operator.store(*mapped_pair(Line.at(80, "shapes"), Line.at(260, "shapes")))
    with writing(operator.engine) as connection:
        for number in (1, 2):
            Reviewer(connection, "Rita", PRINCIPAL_POINTS).approve(Seen(number, 1), by_sample=True)
    operator.apply(max_edits=1)
    site.remove_directions(first)
    operator.apply()
    assert (operator.state(first), operator.state(second), site.directions(second)) == ("reverted", "open", [])
    operator.review(second)
    operator.apply()
    assert site.directions(second) == ["west"]
