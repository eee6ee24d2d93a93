"""A decision is recorded only if it was meant, however slow the connection."""

import json
import random
from collections import Counter

import sqlalchemy as sa
from playwright.sync_api import expect

from bot.store.schema import history
from tests.factories import store
from tests.review.samples import records, states, waiting


def notes(engine, state):
    with engine.connect() as connection:
        return connection.scalars(sa.select(history.c.note).filter_by(state=state)).all()


def test_a_key_after_taking_back_does_not_reach_the_next_card(engine, slow_visit):
    store(engine, waiting(3))
    ada = slow_visit().read().press("a")
    expect(ada.heading).to_contain_text("Brill 2")
    ada.read().press("u", 300, "r").answered()
    expect(ada.last).to_contain_text("Taken back: Brill 1")
    assert states(engine) == ["open"] * 3

    ada.read().press("a", 150, "u", 150, "r").answered()  # all before the first reply
    expect(ada.heading).to_contain_text("Brill 1")
    assert (states(engine), len(notes(engine, "approved")), notes(engine, "rejected")) == (["open"] * 3, 2, [])


def test_the_card_on_screen_is_never_swapped_and_a_typed_reason_stays_text(engine, slow_visit):
    store(engine, waiting(3))
    ada = slow_visit().read()
    first, _, third = waiting(3)
    store(engine, [first, waiting(2, directions=("south",))[1], third])
    ada.press("a", "w", "o", "u").read()
    ada.page.keyboard.type("t a date")
    expect(ada.heading).to_have_text("Brill 2 lies north of Arden 2")
    expect(ada.page.locator("#note")).to_have_value("out a date")

    ada.press("Escape", "c", "6", "a").answered()
    expect(ada.warnings).to_contain_text("“Brill 2 lies north of Arden 2” has changed since you saw it. It now says")
    assert states(engine) == ["approved", "open", "open"]
    ada.page.get_by_role("link", name="Open the card").click()
    expect(ada.heading).to_have_text("Brill 2 lies south of Arden 2")


def test_words_typed_while_no_card_is_there_are_no_keys(engine, slow_visit):
    store(engine, waiting(2))
    ada = slow_visit("/?after=1").read().press("a")
    ada.page.keyboard.type("wunclear")
    assert ada.answered().last.inner_text().startswith("Approved")
    assert states(engine) == ["open", "approved"]


def test_two_quick_presses_or_a_key_held_down_decide_one_card(engine, slow_visit):
    store(engine, waiting(3))
    ada = slow_visit().read().press("a", 80, "a")
    expect(ada.page.locator("#hint")).to_contain_text("Nothing was recorded")
    ada.answered()
    assert states(engine) == ["approved", "open", "open"]
    for _ in range(2):
        ada.read().page.keyboard.down("r")
    ada.answered()
    assert states(engine) == ["approved", "rejected", "open"]


def test_a_double_click_decides_once_and_can_be_taken_back(engine, slow_visit):
    store(engine, waiting(3))
    ada = slow_visit("/queue").read()
    ada.button("Reject: Brill 1").dblclick()
    expect(ada.last).to_contain_text("Rejected: Brill 1")
    assert states(engine) == ["rejected", "open", "open"]

    ada.page.goto("/proposals/2")
    ada.read().button("Approve").dblclick()
    expect(ada.button("Take back")).to_be_visible()
    expect(ada.warnings).to_be_empty()
    assert states(engine) == ["rejected", "approved", "open"]


def test_without_script_a_correction_is_shown_before_it_is_recorded(engine, slow_visit):
    store(engine, waiting(2, directions=("south",)))
    ada = slow_visit(java_script_enabled=False)
    ada.page.get_by_label("north", exact=True).check()
    ada.page.locator("#note").fill("see the map")
    ada.press("Enter").button("Approve").click()
    expect(ada.heading).to_have_text("Brill 1 lies north and south of Arden 1")
    expect(ada.button("Approve correction")).to_be_visible()
    ada.button("Approve correction").click()
    expect(ada.warnings).to_contain_text("point opposite ways")
    assert states(engine) == ["open", "open"]

    ada.page.get_by_label("south", exact=True).uncheck()
    ada.button("Approve correction").click()
    expect(ada.heading).to_have_text("Brill 1 lies north of Arden 1")
    ada.button("Approve correction").dblclick()
    expect(ada.heading).to_contain_text("Brill 2")
    assert (states(engine), notes(engine, "approved")) == (["approved", "open"], ["corrected to north; see the map"])


def test_enter_in_the_note_rejects_only_an_uncorrected_card(engine, slow_visit):
    store(engine, waiting(3))
    ada = slow_visit().read().press("c", "9", "w", "o", "k", "Enter")
    expect(ada.button("Approve correction")).to_be_focused()
    assert states(engine) == ["open"] * 3
    ada.press("Enter", 1000, "w", "n", "o", "Enter").answered()
    assert (notes(engine, "approved"), notes(engine, "rejected")) == (["corrected to northeast; ok"], ["no"])


def test_two_reviewers_side_by_side_lose_no_decision(engine, visitors):
    store(engine, waiting(34))
    team = {"a": visitors.visit(name="Ada", delay=0.25), "r": visitors.visit(name="Bob", delay=0.25)}
    for _ in range(15):
        for key, visitor in team.items():
            expect(visitor.warnings).to_be_empty()
            visitor.read().press(key)
    for visitor in team.values():
        visitor.answered()
    made = Counter((record.reviewer, record.state) for record in records(engine))
    assert made == {("Ada", "approved"): 15, ("Bob", "rejected"): 15, (None, "open"): 4}


WITNESS = """
const since = new WeakMap();
const shown = () => [...document.querySelectorAll("#stage .card")];
const stamp = () => shown().forEach((card) => since.has(card) || since.set(card, performance.now()));
new MutationObserver(stamp).observe(document, { childList: true, subtree: true });
for (const kind of ["keydown", "mousedown"]) {
  addEventListener(kind, ({ key, target }) => shown().forEach((card) => {
    const act = key ?? target.closest("button")?.dataset.key;
    const seen = [card.dataset.seen, card.querySelector("h1").textContent.trim(), performance.now() - since.get(card)];
    console.info(JSON.stringify([act, ...seen]));
  }), true);
}
"""


def test_every_decision_of_two_hasty_reviewers_was_on_their_screen_while_runs_change_the_cards(engine, visitors):
    rng, points = random.Random(16), ("north", "east", "south", "west")
    store(engine, waiting(14))
    team = {name: visitors.visit(name=name, delay=delay) for name, delay in (("Ada", 0.25), ("Bob", 0.05))}
    acts = {name: [] for name in team}
    for name, visitor in team.items():
        visitor.page.on(
            "console", lambda line, own=acts[name]: line.type == "info" and own.append(json.loads(line.text))
        )
        visitor.page.add_init_script(WITNESS)
        visitor.page.reload()

    def click(visitor):
        boxes = visitor.page.evaluate(
            "[...document.querySelectorAll('#approve, #reject')].map(b => b.getBoundingClientRect())"
        )
        for box in rng.choices(boxes or [{"x": 0, "y": 0}]):
            visitor.page.mouse.click(box["x"] + 9, box["y"] + 9, click_count=rng.choice((1, 2)))

    def run(_):
        turns = [waiting(14, directions=(point,)) for point in points]
        store(engine, [rng.choice(turns[:2] if n % 2 else turns[:1])[n] for n in range(14)])

    moves = {
        lambda visitor: visitor.press(rng.choice("aaarrsuuc26")): 12,
        lambda visitor: visitor.press(rng.choice((80, 300, 700, 2000))): 12,
        lambda visitor: visitor.answered(): 4,
        lambda visitor: visitor.page.goto(rng.choice(("/", visitor.page.url, f"/proposals/{rng.randint(1, 14)}"))): 2,
        click: 3,
        run: 1,
    }
    for move in rng.choices(list(moves), list(moves.values()), k=400):
        move(team[rng.choice(list(team))])
    for visitor in team.values():
        visitor.answered()

    with engine.connect() as connection:
        events = connection.execute(sa.select(history).order_by(history.c.id)).all()
    claims = {(event.proposal_id, event.old_version): event.old_claim for event in events}
    claims |= {(record.id, record.version): record.claim for record in records(engine)}
    decisions = [e for e in events if e.actor in team and e.old_version and "taken back" not in e.note]
    assert len(decisions) >= 8
    for event in decisions:
        key, id_ = "a" if event.state == "approved" else "r", event.proposal_id
        read = [
            (claims[id_, int(seen.split(".")[1])], heading)
            for act, seen, heading, shown_for in acts[event.actor]
            if act == key and seen.startswith(f"{id_}.") and shown_for >= 500
        ]
        if key == "a":
            assert (event.old_claim, claims[id_, event.old_version + 1]) in read, event
        else:  # an objection may be to a correction of what was read
            assert read and (event.state == "disputed" or event.old_claim in dict(read)), event
