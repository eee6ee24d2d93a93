"""The page in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from bot.domain.places import Place
from tests.factories import DOUBT, arden, proposal, store
from tests.review.samples import MARKUP, hostile, records, review_page, russian, states, suburb, waiting
from tests.review.visitors import PHONE


def test_by_keyboard_alone_and_then_apply_writes_exactly_what_was_approved(
    visitors, site, operator, borderbot, tmp_path
):
    borders = operator.store(*site.borders("north", "east", "south", "west", "southwest", "northwest", doubts=(DOUBT,)))
    ada = visitors.open(visitors.enter_context(review_page(tmp_path, "--as", "Ada")))
    expect(ada.read().press("a").last).to_contain_text(f"Approved: {borders[0].claim()}")
    expect(ada.read().press("c", "9", "6").heading).to_contain_text("lies northeast and east of")
    expect(ada.press("Enter").last).to_contain_text("Corrected:")
    ada.read().page.keyboard.type("wa river, as usual")
    expect(ada.press("Enter").last).to_contain_text(f"Rejected: {borders[2].claim()}")
    expect(ada.read().press("a", "u").last).to_contain_text(f"Taken back: {borders[3].claim()}")
    expect(ada.heading).to_have_text(borders[3].claim())
    expect(ada.read().press("s").read().press("a").last).to_contain_text(f"Approved: {borders[4].claim()}")

    borderbot("apply", "--write")

    assert [site.directions(each) for each in borders] == [["north"], ["northeast", "east"], [], [], ["southwest"], []]
    assert [len(site.bot_references(each)) for each in borders] == [1, 0, 0, 0, 1, 0]
    assert "Ada" in site.bot_edits(borders[0].subject.id)[0]["comment"]
    expect(ada.press("u").warnings).to_contain_text("is now marked “written”")
    ada.page.goto("/proposals/3")
    expect(ada.page.locator(".history")).to_contain_text("rejected · Ada a river, as usual")


def test_the_next_card_is_there_before_the_server_answers(engine, visitors):
    store(engine, waiting(3))
    ada, held = visitors.visit(routed=True).read(), []
    ada.page.route("**/approve", lambda route: held.append(route))
    with ada.page.expect_request("**/approve"):
        expect(ada.press("a").heading).to_have_text("Brill 2 lies north of Arden 2")
    ada.press(1000, "r", 1000, "a")  # the third card has not been seen, so the last key must do nothing
    assert states(engine) == ["open"] * 3
    held[0].continue_()
    expect(ada.heading).to_have_text("Brill 3 lies north of Arden 3")
    assert states(engine) == ["approved", "rejected", "open"]


def test_a_decision_that_was_lost_is_said_and_stops_the_review(engine, visitors):
    store(engine, waiting(2))
    ada = visitors.visit(routed=True).read()
    ada.page.route("**/approve", lambda route: route.abort())
    expect(ada.press("a").warnings).to_contain_text("Brill 1 lies north of Arden 1: Your decision may not have been")
    expect(ada.heading).to_contain_text("Brill 1")
    ada.press(1000, "r", "u").page.get_by_role("link", name="Reload").click()
    expect(ada.heading).to_contain_text("Brill 1")
    assert states(engine) == ["open", "open"]


def test_after_a_network_cut_the_correction_and_its_note_can_be_sent_again(engine, visitors):
    store(engine, waiting(2))
    ada = visitors.visit(routed=True).read().press("c", "9", "w")
    ada.page.keyboard.type("a river")
    ada.page.route("**/approve", lambda route: route.abort(), times=1)
    ada.button("Approve correction").click()
    expect(ada.warnings).to_contain_text("Brill 1 lies northeast of Arden 1: Your decision may not")
    ada.page.get_by_role("link", name="Reload that card").click()
    expect(ada.page.locator("#note")).to_have_value("a river")
    expect(ada.read().press("a").heading).to_contain_text("Brill 2")
    assert records(engine)[0].directions == ("northeast",)


def test_a_refused_correction_stays_on_the_screen_with_its_note(engine, visitors):
    store(engine, waiting(2))
    ada = visitors.visit(routed=True).read()
    ada.page.locator("#note").fill("all round")
    ada.page.route("**/judged*", lambda route: None)  # the reviewer is quicker than the question about opposites
    ada.press("Escape", "2", "a")
    expect(ada.warnings).to_contain_text("opposite")
    expect(ada.answered().heading).to_have_text("Brill 1 lies north and south of Arden 1")
    expect(ada.page.locator("#note")).to_have_value("all round")
    ada.page.get_by_label("These directions point opposite ways").check()
    expect(ada.read().press("a").heading).to_contain_text("Brill 2")
    assert records(engine)[0].directions == ("north", "south")


@pytest.mark.parametrize("fail", [lambda route: route.abort(), lambda route: route.fulfill(status=503)])
def test_evidence_that_could_not_be_loaded_is_said_and_the_old_confidence_goes(engine, visitors, fail):
    store(engine, waiting(1))
    ada = visitors.visit(routed=True).read()
    confidence = ada.page.get_by_text("confidence 99.9%")
    expect(confidence).to_be_visible()
    ada.page.route("**/judged*", fail)
    expect(ada.press("8", "2").page.locator(".card")).to_contain_text("could not be loaded")
    expect(confidence).to_be_hidden()
    ada.page.unroute("**/judged*")
    ada.button("Try again").click()
    expect(ada.page.locator(".evidence > li > b").first).to_have_text("contradicts")
    expect(ada.page.locator(".evidence")).to_be_visible()
    ada.press("a").answered()
    for path in ("/proposals/1", "/decisions"):
        ada.page.goto(path)
        expect(ada.page.get_by_text("99.9%")).to_be_hidden()


def test_a_language_can_be_skipped(engine, visitors):
    store(engine, [russian(), *waiting(1)])
    ada = visitors.visit()
    expect(ada.page.locator("mark.place")).to_have_css("display", "inline")
    ada.button("Skip this language").click()
    expect(ada.heading).to_contain_text("Brill 1")
    ada.page.goto("/queue")
    expect(ada.page.locator(".rows .claim")).to_have_count(1)


def test_ticks_on_another_page_are_kept_and_said(engine, visitors):
    store(engine, waiting(52))
    ada = visitors.visit("/queue").read().press("j", "x", "j", "x", "s")
    notice = ada.page.locator("#elsewhere")
    expect(notice).to_contain_text("not yet approved: 2")
    expect(ada.read().press("j", "x", "a").last).to_contain_text("Approved: Brill 51")
    ada.answered().page.get_by_role("link", name="Go back to approve them").click()
    expect(ada.page.locator("[form=group]:checked")).to_have_count(2)
    expect(notice).to_be_hidden()
    expect(ada.read().press("a").last).to_contain_text("Approved: 2 proposals")
    assert states(engine).count("approved") == 3


def test_my_decisions_keeps_the_keyboard_s_place(engine, visitors):
    store(engine, waiting(4))
    ada = visitors.visit()
    for _ in range(4):
        ada.read().press("a")
    ada.answered().page.goto("/decisions")
    expect(ada.read().press("j", "j", "Tab", "Enter").last).to_contain_text("Taken back: Brill 3")
    expect(ada.page.locator("#p2 a")).to_be_focused()


def test_on_the_smallest_phone_nothing_covers_the_rose(engine, visitors):
    store(engine, waiting(1))
    page = visitors.visit(**PHONE | {"viewport": {"width": 320, "height": 568}}).page
    page.locator(".rose").evaluate("rose => rose.scrollIntoView({block: 'center'})")
    is_on_top = """point => {
        const { x, y, width, height } = point.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2).closest("label") === point.parentNode;
    }"""
    assert [point.evaluate(is_on_top) for point in page.locator(".rose input").all()] == [True] * 16


def test_a_point_without_an_item_stays_on_the_screen_until_it_is_corrected(engine, visitors):
    store(engine, [*waiting(1, directions=("north-northeast",)), proposal(doubts=(DOUBT,))])
    ada = visitors.visit().read().press("a")
    expect(ada.heading).to_contain_text("Brill 1")
    assert states(engine) == ["open", "open"]
    ada.press("c", "ArrowRight", "ArrowRight", "Space", "a")
    expect(ada.last).to_contain_text("Corrected: Brill 1 lies northeast of")


def test_the_evidence_follows_the_rose_and_opposite_directions_are_questioned(engine, visitors):
    store(engine, waiting(1))
    ada = visitors.visit().read().press("c", "2")
    verdicts = ada.page.locator(".evidence > li > b")
    expect(verdicts).to_have_text(["contradicts", "contradicts"])
    expect(ada.page.locator(".evidence")).to_contain_text("180° from “south”")
    expect(ada.press("2", "8").page.locator(".evidence > li > b")).to_have_text(["agrees"])

    confirmation = ada.press("2").page.get_by_label("These directions point opposite ways")
    expect(confirmation).to_be_visible()
    ada.press("a")
    assert states(engine) == ["open"]
    confirmation.check()
    ada.press("a").answered()
    assert records(engine)[0].directions == ("north", "south")


def test_a_list_keeps_its_ticks_its_rows_and_the_focus(engine, visitors):
    store(engine, [*waiting(5), proposal()])
    ada = visitors.visit("/queue").read().press("j", "x", "j", "j", "r").read()
    ticked = ada.page.locator("[form=group]:checked")
    expect(ada.page.locator("#p3 .badge")).to_have_text("rejected by Ada")
    expect(ada.page.locator("#p4 a")).to_be_focused()

    expect(ada.press("x", "o").heading).to_contain_text("Brill 4")
    ada.page.go_back()
    expect(ticked).to_have_count(2)
    expect(ada.read().press("a").last).to_contain_text("Approved: 2 proposals")
    expect(ada.read().press("a").warnings).to_contain_text("Nothing was selected")
    assert states(engine) == ["approved", "open", "rejected", "approved", "open", "open"]
    expect(ada.press("u").last).to_contain_text("Taken back: 2 proposals")

    ada.page.goto("/runs/1?status=write")
    expect(ada.read().press("j", "r").last).to_contain_text("Rejected: Brill lies north of Arden")
    assert states(engine) == ["open", "open", "rejected", "open", "open", "rejected"]


def test_after_back_the_form_fits_the_rows_and_regions_are_suggested(engine, visitors):
    store(engine, [*waiting(2), proposal(doubts=(DOUBT,), regions=(Place("Q7", "Neuchâtel"),))])
    page = visitors.visit("/queue?q=brill+1").page
    page.get_by_label("Region").fill("chatel")
    expect(page.locator("#regions option")).to_have_text(["Neuchâtel"])
    page.get_by_label("Search").fill("arden")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**/queue?q=arden*")
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("brill 1")
    expect(page.get_by_label("Region")).to_have_value("")
    expect(page.locator(".rows .claim")).to_have_text(["Brill 1 lies north of Arden 1"])


def test_a_silent_border_is_filled_in_from_the_coverage_with_the_bearing_in_view(engine, visitors):
    store(engine, arden())
    ada = visitors.visit("/coverage")
    ada.page.get_by_role("link", name="Fill in").click()
    expect(ada.heading).to_have_text("Brill lies east of Arden")
    expect(ada.page.locator("figcaption")).to_contain_text("the bearing on the map, 93°")
    ada.read().press("a")
    expect(ada.last).to_contain_text("Approved: Brill lies east of Arden")
    expect(ada.heading).to_have_text("No unstated border is left here")
    assert (records(engine)[-1].reviewer, records(engine)[-1].directions) == ("Ada", ("east",))


def test_on_a_phone_the_heading_stays_beside_the_rose_and_a_confirmation_in_view(engine, visitors):
    store(engine, waiting(20))
    ada = visitors.visit(**PHONE)
    ada.page.locator("figcaption").evaluate("caption => caption.scrollIntoView({block: 'center'})")
    expect(ada.heading).to_be_in_viewport(ratio=1)
    ada.page.goto("/queue")
    ada.read().button("Reject: Brill 18").click()
    expect(ada.button("Take back")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("letters", ["", "font-family: monospace !important; letter-spacing: 0.35em"])
def test_every_page_fits_a_phone_in_any_font_shows_markup_as_text_and_names_its_controls(engine, visitors, letters):
    store(engine, [hostile(), proposal("Q5", names=("Llanfairpwllgwyngyll" * 3, "B"), doubts=(DOUBT,)), *waiting(1)])
    store(engine, [suburb()])
    ada = visitors.visit("/proposals/3", bypass_csp=bool(letters), **PHONE).read().press("a").answered()
    ada.page.goto("/")
    expect(ada.heading).to_contain_text(MARKUP)
    cards = "/", "/?after=1", "/?after=2", "/?after=9", "/proposals/1", "/proposals/3"
    for path in (*cards, "/queue", "/decisions", "/coverage", "/runs", "/runs/1", "/dashboard", "/none"):
        page = ada.page
        page.goto(path)
        if letters:
            page.add_style_tag(content=f"* {{ {letters} }}")
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path
        assert page.get_by_role("heading", level=1).count() == 1
        for role in ("button", "checkbox", "textbox", "searchbox", "combobox", "spinbutton", "link", "img"):
            assert page.get_by_role(role).count() == page.get_by_role(role, name=re.compile(r"\S")).count(), path
