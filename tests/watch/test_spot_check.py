"""Drawing unreviewed edits, judging them blind, and what follows."""

import csv
import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from bot.domain.error_rates import ErrorRate, Judgement
from bot.domain.evidence import Check
from bot.domain.proposals import HAS_DIRECTION, State, TaskName
from bot.review.web.app import create_app
from bot.settings import Settings
from bot.store import spot_checks
from bot.store.database import writing
from bot.store.decisions import Refusal
from bot.store.write_policy import Policy
from tests.factories import DOUBT, WIKI, proposal, set_state, skipped, store
from tests.review.chromium import chromium
from tests.review.visitors import Visitors

HEADING = "Error rate of unreviewed edits ==="


@pytest.fixture
def judge_in_a_sheet(borderbot, tmp_path):
    """Draws, and gives the verdicts by the subjects' ids. Returns the rows."""

    def judge(size, verdicts, *options, status=0):
        borderbot("spot-check", size, "-o", path := tmp_path / "check.csv", "--force", *options)
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [row | {"verdict": verdicts.get(row["subject"], "")} for row in csv.DictReader(file)]
        with path.open("w", encoding="utf-16", newline="") as file:
            csv.writer(file, delimiter="\t").writerows([rows[0], *(row.values() for row in rows)])
        return rows, borderbot("import", path, "--as", "Rita", status=status)

    return judge


def test_only_what_nobody_reviewed_is_drawn_and_each_once(database):
    policy = Policy.of(Settings(wikis={"wikibase": WIKI}))
    store(database, [proposal("Q8")], wiki="demo")
    made = [proposal("Q1"), proposal("Q3"), proposal("Q4", doubts=(DOUBT,)), proposal("Q5"), proposal("Q6")]
    records = {each.proposal.subject.id: each for each in store(database, made)}
    set_state(database, records["Q5"], State.APPROVED)
    set_state(database, records["Q6"], State.REVERTED)  # by the item's history, with no edit of the bot

    assert [spot_checks.draw(database, policy, size, None, None) for size in (1, 9, 9)] == [1, 1, 0]
    with writing(database) as connection:
        first, second = drawn = spot_checks.unjudged(connection, WIKI)
        assert {each.record.proposal.subject.id for each in drawn} == {"Q1", "Q3"}
        spot_checks.judge(connection, first, Judgement.RIGHT, "Ada")
        spot_checks.judge(connection, second, Judgement.WRONG, "Ada")
        with pytest.raises(Refusal, match="Ada has judged"):
            spot_checks.judge(connection, second, Judgement.RIGHT, "Bo")
        [rates] = spot_checks.rates(connection, WIKI).values()
    assert rates.total == rates.by_language["en"] == ErrorRate(judged=2, wrong=1)


def test_wrong_rejects_what_is_ready_and_proposes_to_remove_what_is_written(
    site, operator, judge_in_a_sheet, borderbot
):
    (bad,), (good,) = operator.store(*site.borders("north")), operator.store(*site.borders("east"))
    operator.apply()
    (unwritten,), (ready,) = operator.store(*site.borders("south")), operator.store(*site.borders("west"))
    verdicts = {bad: "wrong", good: "right", unwritten: "Wrong", ready: "right"}

    rows, imported = judge_in_a_sheet(9, {each.subject.id: verdict for each, verdict in verdicts.items()})

    assert ("2 right, 2 wrong" in imported.stdout, re.search(r"confidence|0\.999", str(rows))) == (True, None)
    assert [*map(operator.state, verdicts)] == [State.WRITTEN, State.WRITTEN, State.REJECTED, State.OPEN]
    [removal] = [each for each in operator.records() if each.proposal.task is TaskName.REMOVALS]
    set_state(operator.engine, removal, State.APPROVED)
    assert "over editing.max_error_rate" in borderbot("apply", "--write", status=1).stderr
    assert [*map(site.directions, verdicts)] == [[], ["east"], [], []]
    assert "max_error_rate" in borderbot("export", "--format", "quickstatements").stderr
    assert "2 of 4 wrong" in borderbot("watch", status=1).stdout

    heading, figure = borderbot("report").stdout.split("\n=== ")[1].splitlines()[:2]
    assert (heading, "2 of 4 wrong: 50.0% (95% interval 15.0% to 85.0%)" in figure) == (HEADING, True)
    borderbot("apply", "--write", env={"BORDERBOT_EDITING__MAX_ERROR_RATE": "0.5"})
    assert site.directions(ready) == ["west"]


def judge(engine, drawn, verdict):
    with writing(engine) as connection:
        spot_checks.judge(connection, drawn, verdict, "Ada")
    spot_checks.propose_removals(engine, Policy.of(Settings()))


def draw_one(engine):
    spot_checks.draw(engine, Policy.of(Settings()), 1, None, None)
    with engine.connect() as connection:
        return spot_checks.unjudged(connection, Settings().wikis.wikibase)[0]


def test_an_edit_that_no_longer_has_a_card_is_not_drawn(site, operator, border):
    operator.undo(batch := operator.apply().batch)
    operator.reopen(batch)
    for why in ("no direction is stated", HAS_DIRECTION.kind):
        operator.store(replace(skipped(border.target.id, why, border.subject.id), statement=border.statement))
    operator.store(*site.borders("north"))
    drawn = spot_checks.draw(operator.engine, Policy.of(Settings()), 5, None, None)
    with operator.engine.connect() as connection:
        assert drawn == len(spot_checks.unjudged(connection, operator.wiki)) == 1


def test_a_card_whose_claim_has_changed_since_the_draw_is_left_out(site, operator):
    borders = [operator.store(*site.borders(side))[0] for side in ("north", "east", "south")]
    draw_one(operator.engine), draw_one(operator.engine), draw_one(operator.engine)
    operator.store(replace(borders[0], directions=borders[1].directions))
    operator.store(replace(borders[1], doubts=(DOUBT,)))

    page = create_app(Settings(), public=False).test_client().get("/spot-check.json").json

    assert (page["left"], page["card"]["directions"] in (["east"], ["south"])) == (2, True)


def test_wrong_holds_for_a_proposal_that_was_withdrawn_and_comes_back(site, operator):
    (border,) = operator.store(*site.borders("north"))
    drawn = draw_one(operator.engine)
    operator.store(replace(border, skipped=HAS_DIRECTION))
    judge(operator.engine, drawn, Judgement.WRONG)
    operator.store(border)
    assert (operator.apply().edits, operator.state(border)) == (0, State.REJECTED)


@pytest.mark.parametrize("corrector", ["Ada", "Bob"])
def test_a_verdict_is_about_the_bots_claim_and_leaves_a_correction_alone(site, operator, corrector):
    (border,) = operator.store(*site.borders("north"))
    draw_one(operator.engine)
    operator.review(border, reviewer=corrector, correction="west")
    drawn = draw_one(operator.engine)
    assert drawn.record.directions == ("north",)
    for verdict in (Judgement.WRONG, Judgement.RIGHT, Judgement.WRONG):
        judge(operator.engine, drawn, verdict)
    operator.apply()
    spot_checks.propose_removals(operator.engine, Policy.of(Settings()))
    assert (site.directions(border), len(operator.records())) == (["west"], 1)


def test_a_removal_leaves_what_somebody_has_given_a_reference(site, operator):
    (border,) = operator.store(*site.borders("north"))
    operator.apply()
    judge(operator.engine, draw_one(operator.engine), Judgement.WRONG)
    set_state(operator.engine, operator.records()[-1], State.APPROVED)
    site.add_reference(border)
    assert (operator.apply().outcomes, site.directions(border)) == ({"stale": 1}, ["north"])


def test_a_written_statement_of_its_own_is_removed_whole(site, operator, judge_in_a_sheet, watch):
    (village,) = operator.store(site.part_of())
    operator.apply(part_of={"always_review": False})
    judge_in_a_sheet(1, {village.subject.id: "wrong"}, "--written")
    set_state(operator.engine, operator.records()[-1], State.APPROVED)

    batch = operator.apply().batch
    assert (site.statement(village), operator.state(village)) == (None, State.UNDONE)
    site.set_label(village)
    assert watch()["reverts"] == []
    operator.undo(batch)
    assert site.statement(village)


def test_a_bad_row_keeps_every_verdict_out(site, operator, judge_in_a_sheet, borderbot):
    (one,), (other,) = operator.store(*site.borders("north")), operator.store(*site.borders("east"))

    _, refused = judge_in_a_sheet(2, {one.subject.id: "wrong", other.subject.id: "maybe"}, status=2)

    assert "“maybe” is not a verdict" in refused.stderr
    assert (operator.state(one), "Not yet judged: 2." in borderbot("spot-check").stdout) == (State.OPEN, True)


def test_the_page_hides_every_score_and_a_verdict_can_be_changed(site, operator):
    (border,) = site.borders("north")
    quote = replace(border.quotes[0], checks=(Check("A", "B", 0.987),), entailment=0.987)
    operator.store(replace(border, evidence=(quote, *border.evidence[1:])))
    operator.apply()
    spot_checks.draw(operator.engine, Policy.of(Settings()), 1, None, None)
    client = create_app(Settings(), public=False).test_client()

    for path in ("/spot-check", "/spot-check.json"):
        assert not re.search(r"99\.9|\.999|98\.7|\.987|agrees", client.get(path).text)
    shown = client.get("/spot-check.json").json
    assert client.post("/spot-check", data={"check": shown["check"], "verdict": "wrong"}).status_code == 403

    for verdict, removal in (("wrong", State.OPEN), ("right", State.WITHDRAWN)):
        client.post("/spot-check", data={"check": shown["check"], "verdict": verdict, "token": shown["token"]})
        assert operator.records()[-1].state is removal
    assert client.get("/dashboard.json").json["error_rates"]["borders"]["total"] == {"judged": 1, "wrong": 0}
    assert not operator.record(border).standing.rejections


@pytest.fixture
def browser():
    with chromium() as launched:
        yield launched


def test_by_keyboard_in_a_browser_up_to_the_dashboard(site, operator, browser):
    operator.store(*site.borders("north", "east", "south"))
    spot_checks.draw(operator.engine, Policy.of(Settings()), 3, None, None)
    with Visitors(browser, Settings()) as visitors:
        ada = visitors.visit("/spot-check")
        for key, verdict, left in (("a", "right", 2), ("r", "wrong", 1), ("a", "right", 0)):
            claim = ada.read().heading.inner_text()
            expect(ada.press(key).last).to_contain_text(f"Judged {verdict}: {claim}")
            expect(ada.page.locator("#count")).to_have_text(f"{left} not yet judged")
        expect(ada.read().press("d").page.locator("main")).to_contain_text("33.3% 1 of 3")
        expect(ada.page.locator("main")).to_contain_text("Unreviewed edits are stopped")
    assert not visitors.errors
