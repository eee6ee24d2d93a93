"""The page in real Chromium, served by `borderbot review`."""

import re

import pytest
from playwright.sync_api import expect

from tests.factories import DOUBT, proposal, store
from tests.review.samples import MARKUP, hostile, records, review_page, states, suburb, waiting


@pytest.fixture
def visit(browser, tmp_path):
    """Opens the page as a new visitor. A script error or a breach of the content policy fails the test."""
    contexts, errors = [], []

    def open_page(path="/", **options):
        contexts.append(browser.new_context(base_url=url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        page.on("dialog", lambda dialog: errors.append(dialog.message) or dialog.dismiss())
        page.goto(path)
        return page

    with review_page(tmp_path, "--as", "Ada") as url:
        yield open_page
        for context in contexts:
            context.close()
    assert not errors


def press(page, *keys, then):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#last")).to_contain_text(then)
    page.wait_for_load_state()


def test_by_keyboard_alone_and_then_apply_writes_exactly_what_was_approved(site, operator, visit, borderbot):
    borders = operator.store(*site.borders("north", "east", "south", "west", "southwest", "northwest", doubts=(DOUBT,)))
    page = visit()
    press(page, "a", then=f"Approved: {borders[0].claim()}")
    page.keyboard.type("c96")
    expect(page.locator("h1")).to_contain_text("lies northeast and east of")
    press(page, "Enter", then="Corrected:")
    page.keyboard.type("wa river, as usual")
    press(page, "Enter", then=f"Rejected: {borders[2].claim()}")
    press(page, "a", "u", then=f"Taken back: {borders[3].claim()}")
    expect(page.locator("h1")).to_have_text(borders[3].claim())
    press(page, "s", "r", then=f"Rejected: {borders[4].claim()}")
    press(page, "u", then="Taken back")
    press(page, "a", then=f"Approved: {borders[4].claim()}")

    borderbot("apply", "--write")

    assert [site.directions(each) for each in borders] == [["north"], ["northeast", "east"], [], [], ["southwest"], []]
    assert [len(site.bot_references(each)) for each in borders] == [1, 0, 0, 0, 1, 0]
    assert "Ada" in site.bot_edits(borders[0].subject.id)[0]["comment"]
    page.keyboard.press("u")
    expect(page.get_by_role("alert")).to_contain_text("is now marked “written”")
    page.goto("/proposals/3")
    expect(page.locator(".history")).to_contain_text("rejected · Ada a river, as usual")


def test_the_next_card_is_there_before_the_server_answers(engine, visit):
    store(engine, waiting(3))
    page, held = visit(), []
    page.route("**/approve", lambda route: held.append(route))
    page.keyboard.press("a")
    expect(page.locator("h1")).to_have_text("Brill 2 lies north of Arden 2")
    page.keyboard.type("ra")  # the third card has not been seen, so the last key must do nothing
    assert states(engine) == ["open"] * 3
    held[0].continue_()
    expect(page.locator("h1")).to_have_text("Brill 3 lies north of Arden 3")
    assert states(engine) == ["approved", "rejected", "open"]


def test_a_key_held_down_or_a_double_click_decides_once(engine, visit):
    store(engine, waiting(3))
    page = visit()
    for _ in range(3):
        page.keyboard.down("a")
        expect(page.locator("#last")).to_contain_text("Approved: Brill 1")
    page.get_by_role("button", name="Reject").dblclick()
    expect(page.locator("#last")).to_contain_text("Rejected: Brill 2")
    assert states(engine) == ["approved", "rejected", "open"]


def test_a_decision_that_was_lost_is_said_and_stops_the_review(engine, visit):
    store(engine, waiting(2))
    page = visit()
    page.route("**/approve", lambda route: route.abort())
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("may not have been recorded")
    page.keyboard.press("r")
    page.get_by_role("link", name="Reload").click()
    expect(page.locator("h1")).to_contain_text("Brill 1")
    assert states(engine) == ["open", "open"]


def test_of_two_reviewers_the_second_is_told(engine, visit):
    store(engine, waiting(2))
    first, second = visit(), visit()
    press(first, "r", then="Rejected")
    second.keyboard.press("a")
    expect(second.get_by_role("alert")).to_contain_text("was already rejected by Ada")
    expect(second.locator("h1")).to_contain_text("Brill 2")
    assert states(engine) == ["rejected", "open"]


def test_a_point_without_an_item_stays_on_the_screen_until_it_is_corrected(engine, visit):
    store(engine, [*waiting(1, directions=("north-northeast",)), proposal(doubts=(DOUBT,))])
    page = visit()
    page.keyboard.press("a")
    expect(page.locator("h1")).to_contain_text("Brill 1")
    assert states(engine) == ["open", "open"]
    press(page, "c", "ArrowRight", "ArrowRight", "Space", "a", then="Corrected: Brill 1 lies northeast of")


def test_without_script(engine, visit):
    store(engine, waiting(3))
    page = visit(java_script_enabled=False)
    page.get_by_label("east", exact=True).check()
    page.get_by_role("button", name="Approve").click()
    page.get_by_role("link", name="Skip", exact=True).click()
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("h1")).to_have_text("That was the last one")
    assert (states(engine), records(engine)[0].directions) == (["approved", "open", "rejected"], ("north", "east"))
    page.get_by_role("button", name="Take back").click()
    expect(page.locator("h1")).to_contain_text("Brill 3")


def test_a_group_and_a_veto_by_keyboard(engine, visit):
    store(engine, [*waiting(3), proposal()])
    page = visit("/queue")
    press(page, "*", "j", "j", "x", "a", then="Approved: 2 proposals")
    page.goto("/runs/1?status=write")
    press(page, "j", "r", then="Rejected: Brill lies north of Arden")
    assert states(engine) == ["approved", "open", "approved", "rejected"]


def test_every_page_fits_a_phone_shows_markup_as_text_and_names_its_controls(engine, visit):
    store(engine, [hostile(), proposal("Q5", names=("Llanfairpwllgwyngyll" * 3, "B"), doubts=(DOUBT,))])
    store(engine, [suburb()])
    page = visit(viewport={"width": 320, "height": 640}, is_mobile=True, has_touch=True)
    expect(page.locator("h1")).to_contain_text(MARKUP)
    for path in ("/", "/?after=1", "/?after=2", "/queue", "/runs", "/runs/1", "/proposals/1", "/dashboard", "/none"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path
        assert page.get_by_role("heading", level=1).count() == 1
        for role in ("button", "checkbox", "textbox", "searchbox", "combobox", "spinbutton", "link", "img"):
            assert page.get_by_role(role).count() == page.get_by_role(role, name=re.compile(r"\S")).count(), path
