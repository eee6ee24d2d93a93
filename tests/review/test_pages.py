import pytest

from bot.domain.write_thresholds import LOW_CONFIDENCE
from bot.review.web.app import create_app
from bot.settings import Gate
from tests.factories import DOUBT, proposal, store
from tests.review.samples import JSON, MARKUP, hostile, parse, post, records, states, suburb, text_of, waiting

PAGES = ("/", "/queue", "/runs", "/runs/1", "/proposals/1", "/dashboard")


def card(client, path="/"):
    return parse(client.get(path).text).find(".//article")


def test_the_card_holds_all_that_a_decision_needs(engine, client):
    store(engine, [proposal(), *waiting(2)])
    shown = card(client)
    assert text_of(shown.find(".//h1")) == "Brill 1 lies north of Arden 1"
    assert text_of(shown.find(".//blockquote/p")) == "Arden 1 borders Brill 1 to the north."
    assert text_of(shown.find(".//mark")) == "Brill 1"
    assert "No independent evidence agrees" in text_of(shown)
    assert "agrees By their coordinates, Brill 1 lies north of Arden 1" in text_of(shown)
    assert shown.find(".//{*}svg").get("aria-label") == "Map of Arden 1 and Brill 1; the bearing is 0 degrees"
    assert [link.get("href") for link in shown.iter("a")][:3] == [
        "https://en.wikipedia.org/w/index.php?title=Arden_1&oldid=1",
        "http://127.0.0.1:9/w/index.php?title=Special%3AEntityPage%2FQ10",
        "http://127.0.0.1:9/w/index.php?title=Special%3AEntityPage%2FQ11",
    ]


def test_a_demo_card_links_its_items_but_no_revision(engine, client):
    store(engine, waiting(1), wiki="demo")
    links = [link.get("href") for link in card(client).iterfind(".//a[@target]")]
    assert links == ["https://www.wikidata.org/wiki/Q10", "https://www.wikidata.org/wiki/Q11"]


def test_a_part_of_card_has_the_hierarchy_and_no_rose(engine, client):
    store(engine, [suburb()])
    shown = card(client)
    assert text_of(shown.find(".//h1")) == "Weilerbach belongs to Obertal"
    assert text_of(shown.find(".//ol")) == "Talland Landkreis Tal stated now Obertal proposed parent Weilerbach"
    assert "The coarser statement (Landkreis Tal) stays as it is" in text_of(shown)
    assert shown.find(".//fieldset") is None
    assert post(client, "/approve", seen="1.1").status_code == 200


def test_a_point_without_an_item_is_named_and_must_be_corrected(engine, client):
    store(engine, waiting(1, directions=("north-northeast",)))
    assert "No item is known for north-northeast" in text_of(card(client))
    assert post(client, "/approve", seen="1.1").status_code == 422
    reply = post(client, "/approve", {}, seen="1.1", here="/?after=0", then="/?after=1")
    assert reply.location == "/?after=0"
    assert "cannot be written" in text_of(parse(client.get("/").text).find(".//div[@role='alert']"))
    assert post(client, "/approve", seen="1.1", direction="north").json["cards"][0]["directions"] == ["north"]


def test_an_empty_rose_approves_nothing(engine, client):
    store(engine, waiting(1))
    assert post(client, "/approve", seen="1.1", rose="1").status_code == 422
    assert states(engine) == ["open"]


def test_what_waits_follows_the_current_settings(engine, settings, client):
    store(engine, [proposal(confidence=0.7)], gate=Gate(write=0.5))
    lenient = create_app(settings.model_copy(update={"gate": Gate(write=0.5)}), public=False).test_client()
    assert [each.get("/index.json").json["waiting"] for each in (client, lenient)] == [1, 0]


@pytest.mark.parametrize("path", PAGES)
def test_every_page_has_a_json_twin_and_strict_headers(engine, client, path):
    assert client.get(path).status_code == (404 if path.endswith("/1") else 200)
    store(engine, waiting(2))
    reply = client.get(path)
    twin = parse(reply.text).find(".//footer/a").get("href")
    assert twin.endswith(".json")
    assert client.get(twin).json == client.get(path, headers=JSON).json != {}
    policy = reply.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_markup_in_labels_sentences_and_reasons_stays_text(engine, client):
    store(engine, [*waiting(1), hostile()], wiki="javascript:alert(1)//api.php")
    pages = [client.get(path).text for path in (*PAGES, "/?after=1", f"/queue?q={MARKUP}&reason={MARKUP}")]
    assert MARKUP in "".join(card(client, "/?after=1").find(".//blockquote/p").itertext())
    post(client, "/reject", {}, seen="2.1", reason=MARKUP)
    post(client, "/approve", {}, seen="2.1")
    pages += [client.get("/").text, client.get("/proposals/2").text]
    assert text_of(parse(pages[-1]).find(".//section/ol")).endswith(MARKUP)
    for page in map(parse, pages):
        assert not [element for element in page.iter() if "onerror" in element.attrib]
        assert not [link for link in page.iter("a") if link.get("href").startswith("javascript")]
        assert "49" not in [element.text for element in page.iter()]


@pytest.mark.parametrize("path", ["/approve", "/reject", "/take-back"])
def test_a_change_needs_a_post_with_this_sessions_token(engine, settings, client, path):
    store(engine, waiting(1))
    others = client.application.test_client().get("/index.json").json["token"]
    assert client.post(path, data={"seen": "1.1"}).status_code == 403
    assert [post(client, path, seen="1.1", token=token).status_code for token in ("", "é", others)] == [403] * 3
    assert client.get(f"{path}?seen=1.1").status_code == 405
    assert records(engine)[0].version == 1


def test_a_foreign_host_name_is_refused(engine, client):
    store(engine, waiting(1))
    for host in ("example.invalid", "127.0.0.1.example.invalid", "localhost@example.invalid", "[", ""):
        reply = client.get("/", headers={"Host": host})
        assert (reply.status_code, "Arden" in reply.text) == (400, False)
    assert client.get("/", headers={"Host": "[::1]:8000"}).status_code == 200
    assert client.get("/healthz", headers={"Host": "pod.invalid"}).json == {"status": "ok"}


def test_a_decision_leads_only_to_this_site(engine, client):
    store(engine, waiting(4))
    for n, then in enumerate(("https://example.invalid/", "//example.invalid", "/\\example.invalid", "/\t/x"), 1):
        assert post(client, "/approve", {}, seen=f"{n}.1", then=then).location == "/"


def test_the_second_reviewer_is_told(engine, client):
    store(engine, waiting(1))
    second = client.application.test_client()
    post(client, "/reject", seen="1.1")
    assert post(second, "/approve", seen="1.1").status_code == 409
    post(second, "/approve", {}, seen="1.1")
    assert "was already rejected by the operator. Your decision was not recorded." in second.get("/").text
    assert states(engine) == ["rejected"]


def test_a_group_is_at_most_the_fifty_rows_shown_and_can_be_taken_back(engine, client):
    store(engine, waiting(60))
    page = parse(client.get("/queue").text)
    shown = [box.get("value") for box in page.iterfind(".//input[@form='group']")]
    assert len(shown) == len(page.findall(".//p[@class='quoted']")) == 50
    assert len(client.get(page.find(".//a[@rel='next']").get("href"), headers=JSON).json["cards"]) == 10
    assert post(client, "/approve", seen=[*shown, "51.1"]).status_code == 400
    post(client, "/reject", seen="7.1")

    post(client, "/approve", {}, seen=shown)
    assert (states(engine).count("approved"), states(engine)[6]) == (49, "rejected")
    last = parse(client.get("/queue").text).find(".//div[@id='last']")
    post(client, "/take-back", seen=[field.get("value") for field in last.iterfind(".//input[@name='seen']")])
    assert states(engine).count("open") == 59


def test_the_queue_filters(engine, client):
    store(engine, [*waiting(2), proposal(confidence=0.57)])
    store(engine, [suburb()])
    expected = {
        "q=brill+q21": ["Q20"],
        "task=part-of": ["Q9"],
        "region=talland": ["Q9"],
        "reason=no+independent+evidence+agrees": ["Q10", "Q20"],
        "least=57&most=57": ["Q1"],
        "run=2&q=&task=&least=": ["Q9"],
        "status=approved": [],
    }
    for query, subjects in expected.items():
        assert [each["subject"]["id"] for each in client.get(f"/queue.json?{query}").json["cards"]] == subjects
    options = parse(client.get("/queue").text).find(".//select[@name='reason']")
    assert [option.text for option in options][:4] == ["any", DOUBT.kind, "this task needs review", LOW_CONFIDENCE]
    assert client.get("/index.json?task=part-of").json["card"]["subject"]["id"] == "Q9"


@pytest.mark.parametrize("query", ["least=nan", "most=x", "run=-1", "after=" + "9" * 30, "task=other", "status=x"])
def test_a_bad_filter_is_named(client, query):
    reply = client.get(f"/queue.json?{query}")
    assert (reply.status_code, query.partition("=")[0] in reply.json["message"]) == (400, True)


@pytest.mark.parametrize(
    ("seen", "code"), [("x", 400), ("1", 400), ("1.1.1", 400), ("9" * 30 + ".1", 422), ("1.7", 409)]
)
def test_a_bad_decision_changes_nothing(engine, client, seen, code):
    store(engine, waiting(1))
    assert post(client, "/approve", seen=seen).status_code == code
    assert post(client, "/approve", seen="1.1", direction="up").status_code == 400
    assert states(engine) == ["open"]


def test_a_run_lists_its_would_be_writes_and_any_can_be_rejected(engine, client):
    store(engine, [proposal(), *waiting(1)])
    store(engine, [suburb()])
    assert client.get("/runs/1.json").json["statuses"] == {"write": 1, "review": 1}
    [button] = parse(client.get("/runs/1?status=write").text).iterfind(".//button[@form='reject-row']")
    assert button.text == "Reject"
    post(client, "/reject", seen=button.get("value"))
    assert client.get("/runs/1.json").json["statuses"] == {"rejected": 1, "review": 1}


def test_the_dashboard(engine, client):
    store(engine, [*waiting(4, confidence=0.85), proposal()])
    post(client, "/approve", seen=["1.1", "2.1"])
    post(client, "/reject", seen="3.1")
    page = parse(client.get("/dashboard").text)
    assert text_of(page.find(".//ul")) == "1 waiting 1 ready 2 approved 0 written 1 rejected 0 reverted"
    assert "80–90% 66.6% of 3 01" in map(text_of, page.iter("tr"))
