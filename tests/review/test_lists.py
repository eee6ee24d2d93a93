"""The queue's filters, a run's page and a reviewer's own decisions."""

import pytest

from bot.domain.evidence import Quote, Stance
from bot.domain.places import Place
from bot.domain.proposals import Reason
from bot.review.web.app import create_app
from tests.factories import DOUBT, WIKI, proposal, store
from tests.review.samples import JSON, parse, post, states, text_of, waiting
from tests.store.old_homes import old_file

MAP = Reason("the map contradicts it")


def subjects(client, **query):
    return [card["subject"]["id"] for card in client.get("/queue.json", query_string=query).json["cards"]]


def held(subject, *names, **fields):
    return proposal(subject, f"{subject}0", names=names or ("Arden", "Brill"), **{"doubts": (DOUBT,)} | fields)


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("Neuchatel", ["Q1", "Q3"]),
        ("DÜREN", ["Q2"]),
        ("duren lodz", ["Q2"]),
        ("Bern, Neuchâtel", ["Q1"]),
        ("bern and neuchatel", ["Q1"]),
        ("Bern lies north and east of Neuchâtel", ["Q1"]),
        ("val d'oise", ["Q3"]),
        ("Bern Duren", ["Q1", "Q2"]),
        ("Val-d’Oise, Q2", ["Q2", "Q3"]),
        ("Nowhere, Utopia", []),
    ],
)
def test_search_needs_no_accents_and_takes_two_names(engine, client, search, found):
    store(engine, [held("Q1", "Neuchâtel", "Bern"), held("Q2", "Düren", "Łódź"), held("Q3", "Val-d’Oise", "Neuchâtel")])
    assert subjects(client, q=search) == found


@pytest.mark.parametrize(
    ("search", "found"),
    [("Niger and Nigeria", "Q1 Q2"), ("nigeria niger", "Q1 Q2"), ("Sudan, South Sudan", "Q4"), ("Niger", "Q1 Q2 Q3")],
)
def test_one_name_may_be_a_part_of_the_other(engine, client, search, found):
    pairs = "Niger|Nigeria", "Nigeria|Niger", "Nigeria|Chad", "Sudan|South Sudan", "South Sudan|Kenya"
    store(engine, [held(f"Q{n}", *pair.split("|")) for n, pair in enumerate(pairs, 1)])
    assert subjects(client, q=search) == found.split()


def test_a_reason_is_found_and_counted_wherever_it_stands(engine, client):
    store(engine, [held("Q1", doubts=(MAP, DOUBT)), held("Q2"), held("Q3", doubts=(MAP,), reader=0)])
    shown = [reason for card in client.get("/queue.json").json["cards"] for reason in card["reasons"]]
    counted = client.get("/dashboard.json").json["reasons"]
    assert counted == {reason: shown.count(reason) for reason in shown}
    assert {reason: len(subjects(client, reason=reason)) for reason in counted} == counted
    assert subjects(client, reason=DOUBT.kind) == ["Q1", "Q2"]


def test_a_region_is_any_unit_above_and_is_suggested(engine, client):
    units = [Place(f"Q12345678{n}", f"Verwaltungsgemeinschaft der Ebene {n}") for n in range(8)]
    store(engine, [held("Q1", regions=(*units, Place("Q99", "Baden-Württemberg"))), held("Q2")])
    assert subjects(client, region="baden wurttemberg") == subjects(client, region="q99") == ["Q1"]
    assert text_of(parse(client.get("/queue?region=Wurttemberg").text).find(".//p[@class='empty']")) == (
        "No proposal matches these filters. Did you mean Baden-Württemberg?"
    )


def test_a_reviewer_keeps_to_the_languages_they_read(engine, client):
    def read_in(subject, site):
        return held(subject, evidence=(Quote(site, "Arden", 1, "…", stance=Stance.SOURCE),))

    store(engine, [read_in("Q1", "ruwiki"), read_in("Q2", "frwiki"), read_in("Q3", "enwiki")])
    assert subjects(client, language="fr,ru") == ["Q1", "Q2"]
    post(client, "/languages", language=["en", "fr"])
    assert (subjects(client), subjects(client, language="any")) == (["Q2", "Q3"], ["Q1", "Q2", "Q3"])
    quote = parse(client.get("/").text).find(".//blockquote")
    assert (quote.find("p/span").get("lang"), text_of(quote.find("cite"))) == ("fr", "French Wikipedia: Arden")


def test_a_run_shows_what_it_read_and_counted_itself(engine, client):
    store(engine, waiting(2))
    store(engine, [waiting(1, directions=("south",), doubts=())[0], waiting(2)[1]])
    page = parse(client.get("/runs/1").text)
    assert text_of(page.find(".//p[@class='found']")) == "It found 0 to write, 2 for review and 0 to skip."
    changed, same = page.iterfind(".//div[@class='rows']//li")
    assert text_of(changed).startswith("Brill 1 lies north of Arden 1 Another run has since read: Brill 1 lies south")
    assert (changed.find(".//button"), same.find(".//button").text) == (None, "Reject")


def test_any_decision_or_group_can_be_taken_back_after_a_restart(engine, settings, client):
    store(engine, waiting(53))
    post(client, "/approve", seen=[f"{n}.1" for n in range(1, 51)])
    post(client, "/reject", seen="51.1")
    post(client, "/approve", seen="52.1", direction="east")

    client = create_app(settings, public=False).test_client()
    correction, rejection, group = parse(client.get("/decisions").text).iterfind(".//form[@class='rows']")
    assert "corrected from north" in text_of(correction)
    post(client, "/take-back", group=group.find(".//button").get("value"))
    post(client, "/take-back", seen=rejection.find(".//button").get("value"))
    assert states(engine) == ["open"] * 51 + ["approved", "open"]


def test_decisions_come_in_pages(engine, client):
    store(engine, waiting(53))
    post(client, "/reject", seen="53.1")
    post(client, "/approve", seen=[f"{n}.1" for n in range(1, 51)])
    older = parse(client.get("/decisions").text).find(".//a[@rel='next']").get("href")
    assert [card["id"] for group in client.get(older, headers=JSON).json["groups"] for card in group["cards"]] == [53]


def test_the_pages_show_and_find_what_release_0_1_0_stored(settings):
    old_file(settings.folder() / "borderbot.db", WIKI)
    client = create_app(settings, public=False).test_client()
    cards = client.get("/queue.json?status=any").json["cards"]
    for card in cards:
        assert client.get(f"/proposals/{card['id']}").status_code == 200
        assert card["subject"]["id"] in subjects(client, status="any", q=card["claim"], region=card["subject"]["label"])
    approved = next(card for card in cards if card["status"] == "approved")
    review = settings.review.model_copy(update={"name": approved["reviewer"]})
    theirs = create_app(settings.model_copy(update={"review": review}), public=False).test_client()
    assert approved in [card for group in theirs.get("/decisions.json").json["groups"] for card in group["cards"]]


def test_an_empty_page_says_why_it_is_empty(engine, client):
    store(engine, waiting(2))
    assert "others are on earlier pages" in client.get("/queue?after=2").text
    assert "Nothing waits in this selection" in client.get("/?q=nowhere").text
    assert "Brill 1" in client.get("/").text
    assert "Other reviewers have the rest" in client.application.test_client().get("/").text
    assert parse(client.get("/queue?q=a&after=1").text).find(".//footer/a").get("href") == "/queue.json?q=a&after=1"
