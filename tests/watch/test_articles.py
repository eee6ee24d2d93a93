"""What becomes of an edit when its article changes."""

import pytest

from bot.borders.neighbours.task import Neighbours
from bot.borders.task import Borders
from bot.domain.proposals import State, TaskName
from bot.domain.statement_json import entity_in
from bot.domain.wikidata_ids import Vocabulary
from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources.live import open_live
from bot.store.database import open_database
from bot.util.stopping import Stop
from tests.edits.operator import Operator
from tests.factories import set_state
from tests.sources.world import COUNTRY, claim, entity

NORTH = "'''Arden''' is a country. It borders [[Brill]] to the north."
NORTHEAST, UNSTATED = NORTH.replace("north", "northeast"), "'''Arden''' is a country."


@pytest.fixture
def operator(editable):
    engine = open_database(Settings())
    yield Operator(engine, editable.wikidata.api_url)
    engine.dispose()


@pytest.fixture
def write(editable, operator, checker):
    """Reads Arden's article and writes both sides of its border. Gives the revision that they cite."""
    editable.add(entity("Q1", "Arden", P625=(10, 50), P47="Q2"), entity("Q2", "Brill", P625=(10.4, 51), P47="Q1"))

    def write(*texts):
        revisions = [editable.wikipedia.put("Arden", text, "Q1") for text in texts]
        source, task = open_live(Settings(), Scope(), Stop()), Borders(Settings(), checker=checker)
        dossiers = task.gather(source, [*source.items(["Q1", "Q2"]).values()])
        operator.store(*(each for made in task.propose([*dossiers.values()]) for each in made))
        assert operator.apply().outcomes == {"saved": 2}
        return revisions[-1]

    return write


def waiting(operator):
    return [each for each in operator.records() if each.state is State.OPEN]


def approve_and_apply(operator):
    for record in waiting(operator):
        set_state(operator.engine, record, State.APPROVED)
    return operator.apply()


def on_the_wiki(servers, item):
    """The directions, and the revisions that are cited."""
    [border] = servers.wikidata.entity(item)["claims"]["P47"]
    points = [Vocabulary().point_of(entity_in(each)) for each in border.get("qualifiers", {}).get("P654", ())]
    urls = (each["snaks"]["P4656"][0]["datavalue"]["value"] for each in border.get("references", ()))
    return points, [int(url.rpartition("=")[2]) for url in urls]


@pytest.mark.parametrize("text", [f"{NORTH} It is old.", f"{UNSTATED} To the north it borders [[Brill]]."])
def test_an_article_that_says_the_same_is_downloaded_once_and_not_told(editable, operator, write, watch, text):
    write(NORTH)
    editable.wikipedia.put("Arden", text, days_ago=0)
    assert (watch()["changed_sources"], waiting(operator)) == ([], [])

    editable.wikipedia.forget_requests()
    watch()
    assert [each["params"]["rvprop"] for each in editable.wikipedia.requests] == ["ids"]


@pytest.mark.parametrize("tagged", [True, False])
def test_a_reverted_revision_gives_a_correction_for_each_side(editable, operator, write, watch, tagged):
    restored = editable.wikipedia.undo("Arden", write(NORTH, NORTHEAST), tagged=tagged)

    changed = watch()["changed_sources"]

    assert all("was reverted" in each["detail"] for each in changed)
    assert [each["proposed"] for each in changed] == ["Brill lies north of Arden", "Arden lies south of Brill"]
    assert operator.apply().edits == 0
    batch = approve_and_apply(operator).batch
    assert [on_the_wiki(editable, item) for item in ("Q1", "Q2")] == [(["north"], [restored]), (["south"], [restored])]
    digest = watch()
    assert (digest["needs_a_person"], digest["reverts"], digest["watched"]) == ([], [], 2)

    operator.undo(batch)
    assert on_the_wiki(editable, "Q1") == (["northeast"], [restored - 1])


def test_removing_a_correction_does_not_bring_back_the_vandalised_direction(editable, operator, write, watch):
    editable.wikipedia.undo("Arden", write(NORTH, NORTHEAST))
    watch()
    approve_and_apply(operator)
    editable.wikipedia.put("Arden", UNSTATED, days_ago=0)
    watch()
    assert approve_and_apply(operator).outcomes == {"saved": 2}
    assert [on_the_wiki(editable, item) for item in ("Q1", "Q2")] == [([], [])] * 2


def test_a_passage_that_is_gone_gives_a_removal(editable, operator, write, watch):
    before = editable.wikidata.entity("Q1")
    write(NORTH)
    editable.wikipedia.put("Arden", UNSTATED, days_ago=0)

    assert "no longer says" in watch()["changed_sources"][0]["detail"]
    assert {each.proposal.task for each in waiting(operator)} == {TaskName.REMOVALS}
    approve_and_apply(operator)

    assert editable.wikidata.entity("Q1")["claims"] == before["claims"]
    assert [each.state for each in operator.records()] == [State.UNDONE] * 2 + [State.WRITTEN] * 2
    assert (operator.apply().edits, watch()["needs_a_person"]) == (0, [])


def test_after_a_removal_and_reopen_a_new_passage_is_written(editable, operator, write, watch):
    write(NORTH)
    editable.wikipedia.put("Arden", UNSTATED)
    watch()
    approve_and_apply(operator)

    operator.reopen(items=("Q1", "Q2"))
    revision = write(NORTHEAST)
    assert on_the_wiki(editable, "Q1") == (["northeast"], [revision])


def test_vandalism_after_the_edit_is_withdrawn_with_its_revert(editable, operator, write, watch):
    write(NORTH)
    vandalised = editable.wikipedia.put("Arden", NORTHEAST, days_ago=0)
    assert (len(watch()["changed_sources"]), len(waiting(operator))) == (2, 2)
    assert "wait for review: 2" in watch()["needs_a_person"][0]

    editable.wikipedia.undo("Arden", vandalised)
    assert (watch()["needs_a_person"], waiting(operator)) == ([], [])


def test_a_removal_is_stale_once_a_person_has_changed_the_direction(editable, operator, write, watch):
    write(NORTH)
    editable.wikipedia.put("Arden", UNSTATED)
    watch()
    theirs = editable.wikidata.entity("Q1") | {"claims": entity("Q1", P47=claim("Q2", P654="Q684"))["claims"]}
    theirs["claims"]["P47"][0]["references"] = editable.wikidata.entity("Q1")["claims"]["P47"][0]["references"]
    editable.wikidata.add_entity(theirs)

    assert approve_and_apply(operator).outcomes == {"stale": 1, "saved": 1}
    assert on_the_wiki(editable, "Q1")[0] == ["east"]


def test_an_audit_leaves_the_correction_in_the_queue(editable, operator, write, watch, borderbot):
    write(NORTHEAST)
    editable.wikipedia.put("Arden", NORTH)
    watch()

    borderbot("audit", "Q1", "--propose")

    assert [each.claim for each in waiting(operator)] == ["Brill lies north of Arden", "Arden lies south of Brill"]


def test_an_approved_removal_is_stale_once_the_article_says_the_same_in_other_words(editable, operator, write, watch):
    write(NORTH)
    editable.wikipedia.put("Arden", UNSTATED)
    watch()
    editable.wikipedia.put("Arden", f"{UNSTATED} To the north it borders [[Brill]].")
    assert approve_and_apply(operator).outcomes == {"stale": 2}


def test_an_articles_templates_are_expanded_once_for_all_that_cite_it(editable, write, watch):
    write(NORTH)
    editable.wikipedia.put("Arden", UNSTATED + " Its motto is {{Motto}}.")
    editable.wikipedia.forget_requests()
    assert len(watch()["changed_sources"]) == 2
    assert [each["params"]["action"] for each in editable.wikipedia.requests].count("expandtemplates") == 1


SIDELESS = f"{UNSTATED} It borders [[Brill]]."


@pytest.mark.parametrize(
    ("cited", "now", "lost"),
    [
        (SIDELESS, f"{UNSTATED} It is bordered by [[Brill]].", False),
        (SIDELESS, NORTH, False),
        (SIDELESS, f"{UNSTATED} It trades with [[Brill]].", True),
        (NORTH, f"{UNSTATED} To the north it borders [[Brill]].", False),
        (NORTH, f"{UNSTATED} It lies 5 km south of [[Brill]].", True),
        (NORTH, NORTHEAST, True),
    ],
)
def test_a_new_statement_is_removed_whole_if_its_article_gives_less(editable, operator, watch, cited, now, lost):
    editable.add(entity("Q1", "Arden", P31=COUNTRY, P625=(10, 50)), entity("Q2", "Brill", P31=COUNTRY, P625=(10.4, 51)))
    editable.wikipedia.put("Brill", "Brill is a country.", "Q2")
    editable.wikipedia.put("Arden", cited, "Q1")
    source, task = open_live(Settings(), Scope(), Stop()), Neighbours(Settings())
    operator.store(*task.propose([*task.gather(source, [source.items(["Q1"])["Q1"]]).values()])[0])
    assert approve_and_apply(operator).outcomes == {"saved": 2}
    editable.wikipedia.put("Arden", now)

    watch()

    assert [each.proposal.task for each in waiting(operator)] == [TaskName.REMOVALS] * 2 * lost
    approve_and_apply(operator)
    assert ["P47" in editable.wikidata.entity(item)["claims"] for item in ("Q1", "Q2")] == [not lost] * 2
