"""Pairs, a place's page, the sample, and the lists behind the coverage's numbers."""

import random

import pytest
from msgspec.structs import replace

from bot.domain.compass import Direction
from bot.domain.edit_outcomes import Protected
from bot.domain.places import Place
from bot.domain.proposals import HAS_DIRECTION, Reason, State
from bot.domain.write_thresholds import TOO_NEW
from bot.review.border_rows import LISTS
from bot.review.web.app import create_app
from bot.settings import Settings
from bot.store import coverage_queries, statistics
from bot.store.findings import coming_directions
from bot.store.write_policy import Policy
from tests.factories import DOUBT, WIKI, mapped_pair, proposal, set_state, store
from tests.review.samples import MARKUP, hostile, parse, post, records, states, text_of
from tests.snapshots import polygon, rectangle

OHIO = Place("Q7", "Ohio")


def said(engine):
    return [(str(each.state), [*each.directions]) for each in records(engine)]


def fields(client, path, **changes):
    """What a browser would send for the page's form."""
    form = parse(client.get(path).text).find(".//form[@data-decides]")
    sent = {}
    for each in form.iter("input"):
        if each.get("type") not in ("radio", "checkbox") or "checked" in each.attrib:
            sent.setdefault(each.get("name"), []).append(each.get("value"))
    return form.get("action"), sent | changes


def submit(client, path, **changes):
    action, sent = fields(client, path, **changes)
    return client.post(action, data=sent, follow_redirects=True)


def visitor(settings, name):
    review = settings.review.model_copy(update={"name": name})
    return create_app(settings.model_copy(update={"review": review}), public=False).test_client()


def test_no_reviewer_gets_the_two_sides_of_a_pair_as_their_two_cards(engine, settings):
    for one, other in (("Q1", "Q2"), ("Q3", "Q4"), ("Q5", "Q6"), ("Q7", "Q8"), ("Q9", "Q10")):
        store(engine, mapped_pair(one, other), fingerprint=one)
    handed = []
    for name in ("Ada", "Bob", "Cy", "Di"):
        client = visitor(settings, name)
        client.get("/")
        page = client.get("/index.json").json
        handed.append((page["card"]["id"], page["following"]["id"]))
    assert handed == [(1, 3), (2, 4), (5, 7), (6, 8)]


def test_a_card_approves_or_corrects_both_sides_and_takes_both_back(engine, client):
    store(engine, mapped_pair())
    assert "And the other side: Arden lies west of Brill" in text_of(parse(client.get("/").text))
    assert client.get("/index.json").json["following"] is None
    page = submit(client, "/", direction="northeast", rose="northeast")
    assert said(engine) == [("approved", ["northeast"]), ("approved", ["southwest"])]
    assert "Brill lies northeast of Arden, and the other side" in page.text
    post(client, "/take-back", seen=["1.2", "2.2"])
    assert said(engine) == [("open", ["east"]), ("open", ["west"])]


def test_the_other_sides_own_article_is_not_overruled_unasked(engine, client):
    back = proposal("Q2", "Q1", ("southwest",), names=("Brill", "Arden"), doubts=(DOUBT,))
    store(engine, [proposal(doubts=(DOUBT,)), back])
    assert "its own article says southwest" in client.get("/").text
    submit(client, "/", direction="north")
    assert states(engine) == ["approved", "open"]


def test_only_the_other_side_can_be_named_as_such_and_only_as_it_was_seen(engine, client):
    store(engine, [*mapped_pair("Q1", "Q2"), *mapped_pair("Q3", "Q4")])
    assert post(client, "/approve", seen="1.1", mirror="4.1").status_code == 422
    post(client, "/reject", seen="4.1")
    assert post(client, "/approve", seen="3.1", mirror="4.1").status_code == 409
    assert states(engine) == ["approved", "open", "approved", "rejected"]


def test_a_former_border_is_set_aside_on_both_sides_and_listed_until_that_is_taken_back(engine, client):
    blank = {"directions": (), "evidence": (), "skipped": Reason("no article")}
    store(engine, [replace(each, **blank) for each in mapped_pair(names=("Michigan", "Upper Canada"))])
    submit(client, "/places/Q1", **{"choice-1": "no border"})
    page = client.get("/coverage.json").json
    assert (page["totals"]["set_aside"], page["totals"]["left"], page["share_done"]) == (2, 0, 1)
    assert page["places"][0]["gaps"][0].startswith("Upper Canada: is no neighbour today")
    store(engine, mapped_pair(), fingerprint="1")
    assert states(engine) == ["rejected"] * 2
    post(client, "/take-back", seen=[f"{each.id}.{each.version}" for each in records(engine)])
    page = client.get("/coverage.json").json
    assert (page["totals"]["left"], page["places"][0]["gaps"]) == (2, [])


def test_a_rejected_border_is_left_until_it_gets_another_direction(engine, settings, client):
    store(engine, mapped_pair()[:1])
    post(visitor(settings, "Bob"), "/reject", seen="1.1")
    assert 'class="stage0"' in client.get("/coverage").text.split("<figcaption")[0]
    submit(client, "/places/Q1")
    assert "already rejected by Bob" in submit(client, "/places/Q1", **{"choice-1": "east"}).text
    submit(client, "/places/Q1", **{"choice-1": "southeast"})
    assert (said(engine), client.get("/coverage.json").json["totals"]["left"]) == ([("approved", ["southeast"])], 0)


def test_a_rejection_can_become_a_denial(engine, client):
    store(engine, mapped_pair())
    post(client, "/reject", seen="1.1")
    post(client, "/no-border", seen="1.2")
    assert client.get("/coverage.json").json["totals"]["left"] == 0


def test_a_place_shows_where_each_direction_is_from_and_accepts_what_is_plain(engine, settings, client):
    done = replace(mapped_pair("Q1", "Q5", ("Arden", "Eske"))[0], skipped=HAS_DIRECTION, present=(Direction.W,))
    store(engine, [proposal(target="Q4", names=("Arden", "Dray"), doubts=(DOUBT,))])
    store(engine, [*mapped_pair(), *mapped_pair("Q1", "Q3", ("Arden", "Cole")), done])
    post(visitor(settings, "Bob"), "/approve", seen="3.1")
    lines = client.get("/places/q1.json").json["borders"]
    assert [(each["neighbour"]["label"], each["directions"], each["origin"], each["choice"]) for each in lines] == [
        ("Dray", ["north"], "from the English article “Arden”", "north"),
        ("Brill", ["east"], "from the shapes (90°)", "east"),
        ("Cole", ["east"], "from the shapes (90°)", ""),
        ("Eske", ["west"], "on Wikidata already", ""),
    ]
    submit(client, "/places/Q1")
    assert states(engine) == ["approved"] * 4 + ["open"]
    submit(client, "/places/Q2", **{"choice-4": "northwest"})
    assert [said(engine)[n][1] for n in (1, 3)] == [["southeast"], ["northwest"]]
    assert client.get("/places/Q99").status_code == 404


def test_the_places_with_most_left_come_first_and_none_is_passed_over(engine, client):
    names = {"Q1": "Zell", "Q2": "São João", "Q3": "Arden", "Q10": "Brill"}
    pairs = [("Q1", "Q2"), ("Q1", "Q3"), ("Q1", "Q10"), ("Q2", "Q3")]
    store(engine, [side for a, b in pairs for side in mapped_pair(a, b, (names[a], names[b]))])

    def listed(query=""):
        return [place["label"] for place in client.get(f"/coverage.json?{query}").json["places"]]

    assert (listed(), listed("q=sao"), listed("q=q10")) == (
        ["Zell", "Arden", "São João", "Brill"],
        ["São João"],
        ["Brill"],
    )
    visited, path = [], client.get("/coverage/next").location
    while path.startswith("/places"):
        visited.append(path)
        path = client.get(client.get(f"{path}.json").json["then"]).location
    assert visited == ["/places/Q1", "/places/Q3", "/places/Q2", "/places/Q10"]
    assert submit(client, "/places/Q1").request.path == "/places/Q3"
    assert listed("unfinished=1") == ["Arden", "São João"]


@pytest.mark.parametrize("seed", range(3))
def test_every_number_equals_the_list_behind_it(engine, client, seed):
    chance = random.Random(seed)
    made = [side for n in range(1, 40) for side in mapped_pair(f"Q{n}", f"Q{n + 1}", regions=(OHIO,) * (n % 2))]
    skips = [None] * 5 + [HAS_DIRECTION, Reason("no article"), Reason("ended")]
    store(engine, [replace(each, skipped=chance.choice(skips)) for each in made])
    store(engine, [proposal("Q90", "Q91")], wiki="demo")
    for record in records(engine):
        if path := chance.choice([None, "/approve", "/approve", "/reject", "/no-border"]):
            post(client, path, seen=f"{record.id}.{record.version}")
    for record in records(engine)[::3]:
        if record.state is State.APPROVED:
            set_state(engine, record, chance.choice([State.WRITTEN, State.STALE]))
    for scope in ("", "region=Ohio", "item=Q3,Q4"):
        shown = client.get(f"/coverage.json?{scope}").json["shown"]
        for name in LISTS:
            listing = client.get(f"/coverage/borders.json?counted={name}&{scope}").json
            assert len(listing["borders"]) == listing["total"] == shown[name]
            assert client.get(f"/coverage/borders?counted={name}&{scope}").status_code == 200
    everything = client.get("/coverage.json").json["shown"]
    assert client.get("/dashboard.json").json["statuses"]["silent"] == everything["silent"]


def test_ready_leaves_out_what_apply_refuses(site, operator):
    protected, plain = (operator.store(*site.borders("north"))[0] for _ in range(2))
    operator.store(proposal("Q900090", "Q900091"), wiki="demo")
    site.administer("protect", protected.subject.id, protections="edit=sysop")
    client = create_app(Settings(), public=False).test_client()
    assert client.get("/coverage.json").json["shown"]["ready"] == 2
    operator.apply()
    shown, lines = (client.get(f"/coverage{path}").json for path in (".json", "/borders.json?counted=blocked"))
    assert [shown["shown"][name] for name in ("done", "ready", "blocked")] == [1, 0, 2]
    assert sorted(line["doubts"][0].split(":")[0] for line in lines["borders"]) == [
        "it is from the demo",
        Protected.name,
    ]
    assert site.directions(plain) == ["north"]


def test_the_clear_proposals_of_a_region_are_accepted_by_a_sample_and_taken_back_as_one(engine, client, monkeypatch):
    monkeypatch.setattr("bot.review.pages.coverage.MOST_ACCEPTED", 70)
    clear = [side for n in range(40) for side in mapped_pair(f"Q{n + 1}1", f"Q{n + 1}2", regions=(OHIO,))]
    doubted, elsewhere = mapped_pair("Q5", "Q6", doubts=(DOUBT,), regions=(OHIO,)), mapped_pair("Q8", "Q9")
    store(engine, [*clear, *doubted, *elsewhere])
    path = "/coverage/sample?region=Ohio"
    action, outdated = fields(client, path)
    post(client, "/reject", seen="1.1")
    assert "Nothing was accepted" in client.post(action, data=outdated, follow_redirects=True).text

    shown = {card["id"] for card in client.get(path.replace("?", ".json?")).json["cards"]}
    page = parse(submit(client, path).text)
    assert {each.id for each in records(engine) if each.is_reviewed and each.state == "approved"} == shown
    assert (len(shown), states(engine).count("approved")) == (30, 70)
    with engine.connect() as connection:
        assert statistics.agreement(connection).approved == 30
    post(client, "/take-back", group=page.find(".//input[@name='group']").get("value"))
    assert "approved" not in states(engine)

    for _ in range(2):
        submit(client, path)
    assert states(engine) == ["rejected", "open", *["approved"] * 78, *["open"] * 4]


def test_the_map_draws_shapes_with_names_and_links_even_after_the_work_is_done(engine, client):
    def shaped(place, west):
        return replace(place, outline=(tuple(map(tuple, polygon(rectangle(west, 0, west + 9, 9))["coordinates"][0])),))

    there, back = mapped_pair(names=(MARKUP, "Brill"))
    store(engine, [replace(there, subject=shaped(there.subject, 0)), replace(back, subject=shaped(back.subject, 9))])
    store(engine, [replace(each, skipped=HAS_DIRECTION) for each in (there, back)], fingerprint="1")
    picture = parse(client.get("/coverage").text).find(".//figure/{*}svg")
    assert sorted(link.get("href") for link in picture.iterfind("{*}a[{*}path]")) == ["/places/Q1", "/places/Q2"]
    assert "Brill" in map(text_of, picture.iterfind("{*}text"))
    assert len(parse(client.get("/places/Q1").text).findall(".//figure/{*}svg/{*}path")) == 2


def test_a_dot_of_many_places_leads_to_them(engine, client, monkeypatch):
    monkeypatch.setattr(coverage_queries, "MOST_CELLS", 150)
    spots = [Place(f"Q{n + 70}", "Arden", (n % 20, n // 20)) for n in range(400)]
    store(engine, [replace(proposal(), subject=spot) for spot in spots])
    link = parse(client.get("/coverage").text).find(".//figure/{*}svg/{*}a").get("href")
    assert 0 < client.get(link.replace("?", ".json?")).json["size"] < 400
    assert client.get("/coverage?box=1,2,nan,4").status_code == 400


def test_outside_text_stays_text(engine, client):
    store(engine, [hostile()])
    store(engine, mapped_pair("Q3", "Q4", (MARKUP, MARKUP)))
    for path in ("/places/Q1", "/places/Q3", "/coverage/borders", "/coverage/sample", "/proposals/2"):
        assert not [each for each in parse(client.get(path).text).iter() if "onerror" in each.attrib]


def test_a_place_is_not_suggested_as_a_region_and_a_filter_keeps_its_place(engine, client):
    store(engine, mapped_pair(names=("Ohio", "Indiana")))
    empty = parse(client.get("/coverage?region=Ohio").text).find(".//p[@class='empty']")
    assert ("Did you mean" in text_of(empty), empty.find("a").get("href")) == (False, "/places/Q1")
    assert (
        parse(client.get("/queue?item=Q1").text).find(".//form[@role='search']/input[@name='item']").get("value")
        == "Q1"
    )


def test_the_map_task_learns_what_is_about_to_be_written(engine, settings, client):
    store(engine, [proposal("Q5", "Q6"), proposal("Q5", "Q7", doubts=(DOUBT,))])
    store(engine, mapped_pair())
    post(client, "/approve", seen="3.1", direction="northeast")
    found = coming_directions(engine, WIKI, Policy.of(settings), ["Q1", "Q2", "Q5"])
    assert found == {("Q5", "Q6"): ("north",), ("Q1", "Q2"): ("northeast",)}


def test_a_border_whose_passage_is_too_new_keeps_its_place_unfinished(engine, client):
    store(engine, [proposal(skipped=Reason(TOO_NEW))])
    assert client.get("/coverage.json").json["totals"]["left"] == 1
    assert TOO_NEW[1:] in client.get("/places/Q1").text


@pytest.mark.parametrize("doubts", [(), (DOUBT,)])
def test_a_passage_that_is_too_new_is_not_accepted_with_the_rest(engine, client, doubts):
    quote, bearing = proposal().evidence
    store(engine, [proposal(evidence=(replace(quote, stood_days=0), bearing), doubts=doubts)])
    assert TOO_NEW[1:] in client.get("/places/Q1").text
    submit(client, "/places/Q1")
    assert states(engine) == ["open"]


@pytest.mark.parametrize(
    ("state", "columns", "warning"),
    [
        (State.REJECTED, {}, "rejected “Arden lies west of Brill”"),
        (State.APPROVED, {"correction": "northwest"}, "you approved “Arden lies northwest of Brill”"),
        (State.OPEN, {"hold": "somebody may have removed it"}, "somebody may have removed it"),
    ],
)
def test_what_stands_against_the_other_side_is_told_and_not_overruled_unasked(
    engine, settings, client, state, columns, warning
):
    mirror = set_state(engine, store(engine, mapped_pair())[1], state, settings.review.name, **columns)
    assert all(warning in text_of(parse(client.get(path).text)) for path in ("/proposals/1", "/places/Q1"))
    submit(client, "/proposals/1", direction="east")
    assert said(engine) == [("approved", ["east"]), (state, [*mirror.directions])]


def dispute_the_other_side(engine, settings):
    store(engine, mapped_pair())
    post(visitor(settings, "Ada"), "/approve", seen="2.1")
    post(visitor(settings, "Bob"), "/reject", seen="2.2")


def test_a_dispute_is_not_settled_from_the_other_side(engine, settings, client):
    dispute_the_other_side(engine, settings)
    assert post(client, "/approve", seen="1.1", mirror="2.3").status_code == 409
    assert states(engine) == ["approved", "disputed"]


def test_no_border_holds_for_a_disputed_other_side_when_its_objector_gives_way(engine, settings, client):
    dispute_the_other_side(engine, settings)
    post(client, "/no-border", seen="1.1")
    post(visitor(settings, "Bob"), "/take-back", seen=f"2.{records(engine)[1].version}")
    assert states(engine) == ["rejected", "disputed"]
