"""New border statements: one on each item, never a second, and never against somebody's no."""

import pytest
from msgspec.structs import replace

from bot.borders.neighbours.evidence_weighing import weighed
from bot.domain.compass import Direction
from bot.domain.evidence import Line, Quote, SharedBorder, Stance, StatementBack
from bot.domain.places import Place
from bot.domain.proposals import READER, Proposal, State, TaskName
from bot.domain.statement_json import entity_in, item_snak, snak, snak_as_text, statements_of
from bot.settings import Settings
from bot.store.database import connect
from tests.edits.operator import Operator
from tests.edits.site import claim
from tests.servers.wikibase import faults

SENTENCE, UNJUDGED = "Arden borders Brill.", {"stance": Stance.SILENT}
DAY = {"time": "+1990-01-01T00:00:00Z", "precision": 11, "timezone": 0, "before": 0, "after": 0}
DAY["calendarmodel"] = "http://www.wikidata.org/entity/Q1985727"


@pytest.fixture
def new_pair(site, monkeypatch):
    """Makes both sides of a border that an article and the shapes give, or with `back`, the side that is missing."""
    monkeypatch.setenv("BORDERBOT_NEIGHBOURS__ALWAYS_REVIEW", "false")

    def make(back=None):
        one, other = (Place(site.wiki.new_item(), name) for name in ("Arden", "Brill"))
        title = f"Arden {one.id}"
        quote = Quote("enwiki", title, site.publish(title, one.id, SENTENCE), SENTENCE, wording="borders", **UNJUDGED)
        shapes, cited = SharedBorder(True, 3, **UNJUDGED), []
        if back is not None:
            site.add_claim(
                other.id, claim(site.ids["shares_border"], one.id, qualifiers={it["property"]: [it] for it in back})
            )
            cited = [StatementBack("", (), copied=tuple(map(snak_as_text, back)), **UNJUDGED)]
        sides = [(one, other, (quote, *cited, shapes, Line.at(90, "shapes")))]
        sides += [(other, one, (replace(quote, side="neighbour"), shapes, Line.at(270, "shapes")))] * (back is None)
        drafts = (Proposal(TaskName.NEIGHBOURS, a, b, evidence=evidence, reader=READER) for a, b, evidence in sides)
        return [weighed(draft, Settings().ids) for draft in drafts]

    return make


@pytest.fixture
def pair(operator, new_pair):
    return operator.store(*new_pair())


@pytest.fixture
def alone(operator, new_pair):
    """The neighbour has its statement."""
    return operator.store(*new_pair(back=[]))[0]


def borders(site, place):
    return statements_of(site.human.entity(place.id), site.ids["shares_border"])


def cited(site, statement):
    names = {id_: name for name, id_ in site.ids.items() if isinstance(id_, str)}
    return sorted(sorted(map(names.get, each["snaks"])) for each in statement["references"])


def remove(site, place):
    site.human.write("wbremoveclaims", claim=borders(site, place)[0]["id"])


def test_both_sides_through_a_lost_reply_to_undo(site, operator, pair):
    site.front.inject(faults.lost_reply, "wbeditentity")
    result = operator.apply()

    assert (result.outcomes, len(site.front.writes)) == ({"saved": 2}, 2)
    [there], [back] = (borders(site, each.subject) for each in pair)
    directions = [entity_in(each["qualifiers"][site.ids["direction"]][0]) for each in (there, back)]
    assert directions == [site.ids["points"]["east"], site.ids["points"]["west"]]
    assert cited(site, there) == [["heuristic"], ["import_url", "imported_from", "retrieved"]]
    assert cited(site, back) == [["heuristic"], ["import_url", "imported_from", "inferred_from", "retrieved"]]
    assert operator.undo(result.batch).outcomes == {"undone": 2}
    assert [borders(site, each.subject) for each in pair] == [[], []]


def test_the_neighbours_qualifiers_are_copied_and_its_statement_is_cited(site, operator, new_pair):
    qualifier = snak(site.ids["end_time"], "time", DAY | {"time": "+2999-01-01T00:00:00Z"})
    [proposal] = operator.store(*new_pair(back=[qualifier]))
    assert operator.apply().outcomes == {"saved": 1}
    [statement] = borders(site, proposal.subject)
    assert statement["qualifiers"][site.ids["end_time"]][0]["datavalue"] == qualifier["datavalue"]
    assert ["inferred_from"] in cited(site, statement)


def test_a_reviewers_own_direction_cites_nothing(site, operator, alone):
    operator.review(alone, correction=Direction.NE)
    operator.apply()
    assert "references" not in borders(site, alone.subject)[0]


def test_a_retry_makes_no_second_statement_even_if_the_first_request_arrives_late(site, operator, alone):
    held = []
    site.front.inject(held.append, "wbeditentity")
    operator.apply()
    held[0]()
    operator.apply()
    assert (len(borders(site, alone.subject)), len(site.bot_edits(alone.subject.id))) == (1, 1)


def test_two_operators_at_the_same_moment_make_one_statement(site, operator, alone, tmp_path):
    second = Operator(connect(f"sqlite:///{tmp_path}/second.db"), operator.wiki)
    second.store(alone)
    site.front.inject(faults.before(second.apply), "wbeditentity")
    assert operator.apply().outcomes == {"already done": 1}
    assert (second.state(alone), len(borders(site, alone.subject))) == (State.WRITTEN, 1)


@pytest.mark.parametrize("between", [False, True])
@pytest.mark.parametrize(("rank", "outcome"), [("normal", "already done"), ("deprecated", "stale")])
def test_the_same_border_by_somebody_else_prevails(site, operator, alone, between, rank, outcome):
    theirs = []

    def edit():
        site.add_claim(alone.subject.id, claim(site.ids["shares_border"], alone.target.id, rank=rank))
        theirs.extend(borders(site, alone.subject))

    site.front.inject(faults.before(edit), "wbeditentity") if between else edit()
    assert operator.apply().outcomes == {outcome: 1}
    assert borders(site, alone.subject) == theirs


def test_another_border_that_is_added_at_the_same_moment_stays(site, operator, alone):
    other = site.wiki.new_item()
    site.front.inject(
        faults.before(lambda: site.add_claim(alone.subject.id, claim(site.ids["shares_border"], other))), "wbeditentity"
    )
    batch = operator.apply().batch
    assert {entity_in(each["mainsnak"]) for each in borders(site, alone.subject)} == {other, alone.target.id}
    operator.undo(batch)
    assert [entity_in(each["mainsnak"]) for each in borders(site, alone.subject)] == [other]


def test_a_statement_that_somebody_removed_from_one_item_is_written_on_neither(site, operator, pair):
    site.add_claim(pair[0].subject.id, claim(site.ids["shares_border"], pair[0].target.id))
    remove(site, pair[0].subject)
    for each in pair:
        operator.review(each)
    assert (operator.apply().outcomes, site.front.writes) == ({"reverted": 2}, [])


@pytest.mark.parametrize("change", ["removed", "deprecated", "ended", "qualified", "dissolved"])
def test_nothing_is_written_once_the_neighbours_side_has_changed(site, operator, alone, change):
    [theirs], ids = borders(site, alone.target), site.ids
    added = snak(ids["end_time"], "time", DAY) if change == "ended" else snak(site.wiki.note, "string", "at sea")
    if change == "removed":
        remove(site, alone.target)
    elif change == "dissolved":
        site.add_claim(alone.target.id, {"type": "statement", "mainsnak": snak(ids["dissolved"], "time", DAY)})
    else:
        changed = {"rank": "deprecated"} if change == "deprecated" else {"qualifiers": {added["property"]: [added]}}
        site.human.write("wbsetclaim", claim=theirs | changed | {"qualifiers-order": [*changed.get("qualifiers", ())]})
    assert (operator.apply().outcomes, site.front.writes) == ({"reverted" if change == "removed" else "stale": 1}, [])


def test_a_sentence_that_is_gone_is_not_cited_and_what_is_left_must_suffice(site, operator, pair, alone):
    for each in (pair[0], alone):
        site.publish(f"Arden {each.subject.id}", each.subject.id, "Arden is a town.")
    assert operator.apply().outcomes == {"stale": 2, "saved": 1}
    assert cited(site, borders(site, alone.subject)[0]) == [["heuristic"], ["inferred_from"]]


def test_a_constraint_of_the_property_is_obeyed(site, operator, alone, monkeypatch):
    rule = site.wiki.new_property("wikibase-item")
    kind, listed = site.wiki.new_item(), site.wiki.new_property("wikibase-item")
    for name, value in {"CONSTRAINT": rule, "NONE_OF": kind, "LISTED_ITEM": listed}.items():
        monkeypatch.setenv(f"BORDERBOT_EDITING__CONSTRAINTS__{name}", value)
    site.add_claim(
        site.ids["shares_border"], claim(rule, kind, qualifiers={listed: [item_snak(listed, alone.target.id)]})
    )
    assert (operator.apply().outcomes, site.front.writes) == ({"forbidden by a constraint": 1}, [])


@pytest.mark.parametrize("between", [False, True])
def test_undo_keeps_a_statement_that_somebody_has_built_on(site, operator, alone, between):
    batch = operator.apply().batch
    snaks = {site.wiki.note: [snak(site.wiki.note, "string", "theirs")]}

    def edit():
        site.human.write("wbsetreference", statement=borders(site, alone.subject)[0]["id"], snaks=snaks)

    site.front.inject(faults.before(edit), "wbeditentity") if between else edit()
    operator.undo(batch)
    assert [[*each["snaks"]] for each in borders(site, alone.subject)[0]["references"]] == [[site.wiki.note]]
