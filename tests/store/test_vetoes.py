"""What a run must not undo: a person's "no", a reviewer's view of a proposal, and proposals that it failed to read."""

import pytest
from msgspec.structs import replace

from bot.borders.task import Borders
from bot.domain.places import Absence, Place, Unavailable
from bot.domain.proposals import Proposal, Reason, State, TaskName
from bot.domain.write_thresholds import MIRROR_VETOED
from bot.pipeline.run import Pipeline
from bot.settings import Settings
from bot.sources.snapshot import Snapshot
from bot.store.findings import last_results
from bot.store.runs import Run
from bot.store.write_policy import GAINSAID, OLDER_READER, Policy
from bot.util.stopping import Stop
from tests.factories import DOUBT, proposal, set_state, store
from tests.review.samples import records, states
from tests.snapshots import page, save
from tests.sources.world import entity
from tests.store.steps import verdict


@pytest.mark.parametrize("veto", [State.REJECTED, State.REVERTED])
@pytest.mark.parametrize(
    ("merged", "mirror"),
    [
        (proposal("Q1", "Q9", statement="Q1$to-Q2"), proposal("Q9", "Q1", names=("Brill", "Arden"))),
        (proposal("Q9", "Q2"), proposal("Q2", "Q9", names=("Brill", "Arden"))),
    ],
    ids=["the neighbour is merged", "the subject is merged"],
)
def test_a_veto_follows_the_statement_through_a_merge(database, veto, merged, mirror):
    set_state(database, store(database, [proposal("Q1", "Q2")])[0], veto)
    assert verdict(database, merged) == ("skip", f"settled earlier ({veto})")
    assert last_results(database, merged.subject.id, Policy.of(Settings()))[1][0][1].decision == "skip"
    assert verdict(database, mirror) == verdict(database, mirror) == ("review", MIRROR_VETOED)
    assert verdict(database, proposal("Q1", "Q3"))[0] == "write"

    set_state(database, records(database)[0], State.OPEN)
    assert verdict(database, merged)[0] == verdict(database, mirror)[0] == "write"


def test_a_veto_stays_with_its_place_while_that_exists_though_another_has_taken_over_its_article(database):
    set_state(database, store(database, [proposal("Q1", "Q2")])[0], State.REJECTED)
    store(database, [proposal("Q1", "Q2"), proposal("Q9", "Q2")])
    assert [Policy.of(Settings()).status(record) for record in records(database)] == ["rejected", "write"]


@pytest.mark.parametrize("state", [State.STALE, State.DONE, State.DIFFERS])
def test_a_correction_that_apply_passed_over_goes_back_to_review_and_not_to_the_wiki(database, state):
    set_state(database, set_state(database, store(database, [proposal()])[0], State.APPROVED, correction="east"), state)
    [record], policy = store(database, [proposal(statement="Q1$anew")]), Policy.of(Settings())
    assert (policy.status(record), record.reviewer, record.proposal.statement) == ("review", None, "Q1$anew")
    assert policy.reasons(record) == [Reason(GAINSAID)]


def test_a_correction_that_a_merge_made_stale_sends_the_new_statement_to_review(database):
    set_state(
        database, set_state(database, store(database, [proposal()])[0], State.APPROVED, correction="east"), State.STALE
    )
    merged = proposal("Q1", "Q9", statement="Q1$to-Q2")
    assert verdict(database, merged) == verdict(database, merged) == ("review", GAINSAID)


def test_a_veto_follows_a_redirect_though_statement_and_article_are_new(database, settings, tmp_path):
    def run(subject, name, **fields):
        entities = [entity(subject, name, P625=(0, 0), P47=["Q2"]) | fields, entity("Q2", "Dray", P625=(0, 0.1))]
        pages = [page(name, subject, f"'''{name}''' is a town. It borders [[Dray]] to the north.")]
        source, task, found = Snapshot(save(tmp_path / name, entities, pages), settings), Borders(settings), []
        pipeline = Pipeline(task, source, Run(database, task.name, source.wiki), settings, Stop())
        pipeline.process(source.subjects(task.wanted), lambda _, some: found.extend(some))
        return [verdict.reason.kind for _, verdict in found]

    run("Q1", "Kelmar")
    set_state(database, records(database)[0], State.REJECTED, reviewer="Ada")
    assert run("Q9", "Orrin", redirects={"from": "Q1", "to": "Q9"}) == ["settled earlier (rejected)"]


@pytest.mark.parametrize(
    ("target", "reason", "state"),
    [
        (None, Reason("the item could not be read", "RuntimeError()", Absence.REFUSED), "open"),
        (None, Reason.of("the item", Unavailable(Absence.REFUSED)), "open"),
        (Place("Q2", "Brill"), Reason.of("the article", Unavailable(Absence.REFUSED)), "open"),
        (None, Reason.of("the item", Unavailable(Absence.MISSING)), "withdrawn"),
        (Place("Q2", "Brill"), Reason("no direction is stated"), "silent"),
    ],
)
def test_a_failure_to_read_withdraws_nothing(database, target, reason, state):
    store(database, [proposal()])
    store(database, [Proposal(TaskName.BORDERS, Place("Q1", "Arden"), target, skipped=reason)])
    assert states(database) == [state]


def test_a_proposal_gets_a_new_version_only_if_a_reviewer_would_judge_something_else(database):
    first = proposal()
    quote, bearing = first.evidence
    revised = replace(first, evidence=(replace(quote, revision=2), bearing), confidence=0.5)
    reworded = replace(first, evidence=(replace(quote, sentence="Brill lies to the north."), bearing))
    for made, version in (first, 1), (revised, 1), (reworded, 2), (replace(reworded, doubts=(DOUBT,)), 3):
        [record] = store(database, [made])
        assert (record.proposal, record.facts.confidence, record.version) == (made, made.confidence, version)


def test_the_last_reading_is_explained_by_the_write_policy(database):
    store(database, [proposal(reader=0)])
    [(_, found)] = last_results(database, "Q1", Policy.of(Settings()))[1]
    assert (found.decision, found.reason.kind) == ("review", OLDER_READER)
