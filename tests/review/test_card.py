"""What a card says."""

from urllib.parse import parse_qs, urlsplit

import pytest
from msgspec.structs import replace

from bot.borders.doubts import BLURRED
from bot.domain.bearings import Survey
from bot.domain.compass import Direction
from bot.domain.evidence import STAND_INS, Bearing, Check, Hierarchy, Quote, Span, Stance
from bot.domain.places import Place
from bot.domain.proposals import Reason, TaskName
from bot.review.card_data import card_of
from bot.review.card_html import full_card
from bot.review.passage_in_english import compass_in_english
from bot.review.web.app import create_app
from bot.store.write_policy import Status
from tests.factories import DOUBT, proposal, store
from tests.review.samples import MARKUP, parse, post, russian, states, suburb, text_of, waiting


def card(client, path="/proposals/1"):
    return parse(client.get(path).text).find(".//article")


def verdicts(shown):
    return [text_of(each) for each in shown.iterfind(".//ul[@class='evidence']/li")]


def test_after_a_correction_the_evidence_is_judged_against_the_new_heading(engine, client):
    quote = proposal(directions=("south",)).quotes[0]
    bearing = Bearing(27.0, "shapes", 153.0, Direction.S, stance=Stance.CONTRADICTS)
    store(engine, [proposal(directions=("south",), evidence=(quote, bearing), doubts=(Reason("the map contradicts"),))])
    post(client, "/approve", seen="1.1", direction="north")
    article, on_the_map = verdicts(card(client))
    assert article.startswith("contradicts The English article “Arden” puts Brill south of Arden.")
    assert (on_the_map.startswith("agrees"), "27° from “north”" in on_the_map) == (True, True)
    assert "The map contradicts" not in text_of(card(client))


def test_every_article_stands_with_its_language_and_names_both_places(engine, client, borderbot):
    source = Quote(
        "eswiki",
        "Brill",
        3,
        "Limita al sur con Arden.",
        side="neighbour",
        directions=(Direction.N,),
        stance=Stance.SOURCE,
    )
    other = Quote("frwiki", "Arden", 4, "Brill est au sud.", directions=(Direction.S,), stance=Stance.CONTRADICTS)
    store(engine, [proposal(evidence=(source, other), doubts=(DOUBT,))])
    for shown in (text_of(card(client)), borderbot("review", "--terminal", input="").stdout):
        assert "The Spanish article “Brill” puts Arden south of Brill, so Brill lies north of Arden." in shown
        assert "The French article “Arden” puts Brill south of Arden." in shown
    assert {text_of(each): each.get("lang") for each in card(client).iterfind(".//span[@lang]")} == {
        source.sentence: "es",
        other.sentence: "fr",
    }


@pytest.mark.parametrize(
    ("language", "words", "english"),
    [
        ("ru", "северо-востоке", "north-east"),
        ("ru", "ЮЗ", "south-west"),
        ("de", "Südöstlich", "south-east"),
        ("de", "WNW", "west-north-west"),
        ("fr", "nord-ouest", "north-west"),
        ("es", "noroeste", "north-west"),
        ("es", "noreste", "north-east"),
        ("es", "occidental", "west"),
        ("it", "sud-ovest", "south-west"),
        ("pt", "sudoeste", "south-west"),
        ("pl", "południowym zachodzie", "south-west"),
        ("nl", "noordoosten", "north-east"),
        ("xx", "nord", ""),
    ],
)
def test_compass_words_are_glossed(language, words, english):
    assert compass_in_english(words, language) == english


def test_a_card_in_another_language_can_be_judged_by_one_who_reads_only_english(engine, client):
    store(engine, [russian()])
    shown = card(client)
    gloss = shown.find(".//blockquote/div")
    assert text_of(gloss).startswith("севере = north · Бриллем = Brill · Translate")
    assert "“Brill lies to the north of Arden.” 97%" in text_of(gloss)
    asked = parse_qs(urlsplit(gloss.find("a").get("href")).query)
    assert (asked["sl"], asked["text"]) == (["ru"], [russian().quotes[0].sentence])


def test_a_position_on_the_other_side_of_the_globe_is_said_and_not_drawn(engine, client):
    store(engine, [replace(proposal(evidence=()), target=Place("Q2", "Brill", (-160.0, -10.0)))])
    assert "The position of Brill is 15,000 km away" in text_of(card(client))


def test_namesakes_are_told_apart_on_the_card_and_in_lists(engine, client):
    belgian, dutch = (
        Place(id_, "Limburg", description=f"province of {land}") for id_, land in (("Q1", "Belgium"), ("Q2", "Holland"))
    )
    store(engine, [replace(proposal(doubts=(DOUBT,)), subject=belgian, target=dutch)])
    claim = "Limburg (province of Holland) lies north of Limburg (province of Belgium)"
    assert text_of(card(client).find(".//h1")) == claim
    assert text_of(parse(client.get("/queue").text).find(".//a[@class='claim']")) == claim


def test_a_neighbour_is_not_drawn_where_the_subject_has_no_position(engine, client):
    store(engine, [replace(proposal(evidence=()), subject=Place("Q1", "Arden"))])
    assert "Arden has no position, so there is no map" in text_of(card(client))
    assert card(client).find(".//{*}text") is None


def test_an_audit_card_shows_both_values_and_is_approved_only_by_itself(engine, client):
    store(engine, [proposal(task=TaskName.CORRECTIONS, replaces=(Direction.S,))])
    assert "The statement now says south. The bot proposes north instead." in text_of(card(client))
    row = parse(client.get("/queue").text).find(".//li[@id='p1']")
    assert ("now says south" in text_of(row), "disabled" in row.find("input").attrib) == (True, True)
    assert post(client, "/approve", seen="1.1", ticked="1").status_code == 422
    assert post(client, "/approve", seen="1.1").status_code == 200


def test_any_reviewer_can_object_to_an_unwritten_approval(engine, settings, client):
    store(engine, waiting(1))
    post(client, "/approve", seen="1.1")
    assert card(client).find(".//form") is None
    review = settings.review.model_copy(update={"name": "Bob"})
    bob = create_app(settings.model_copy(update={"review": review}), public=False).test_client()
    assert text_of(card(bob).find(".//button[@id='reject']")) == "Object r"
    post(bob, "/reject", seen="1.2", reason="a river")
    assert states(engine) == ["disputed"]
    assert "1 disputed" in client.get("/").text
    assert "Take back" in bob.get("/decisions").text


def test_a_statement_that_contradicts_a_parent_stands_in_the_tree(engine, client):
    made, other = suburb(), Place("Q5", "Niedertal")
    units = replace(made.evidence[1], conflicts=(other,), stance=Stance.CONTRADICTS)
    store(engine, [replace(made, evidence=(made.evidence[0], units))])
    assert text_of(card(client).find(".//li[@class='conflict']")).startswith("Niedertal stated now")
    assert "Niedertal" in card(client).find(".//li[@class='contradicts']/div").text


def test_a_premise_stands_once_above_its_questions_and_their_verdicts(engine, client, borderbot):
    checks = (
        Check("Geography\nX borders Y.", "X borders Y to the north.", 0.2, (0.5, 1)),
        Check("Geography\nX borders Y.", "X borders Y to the east.", 0.9, (0.5, 1), is_met=True),
    )
    store(engine, [proposal(evidence=(replace(proposal().quotes[0], checks=checks),))])
    verdicts = "(fails: it must be at least 50%)", "(passes: it must be at least 50%)"
    for shown in (text_of(card(client)), borderbot("explain", "Q1").stdout):
        assert shown.count("X borders Y.") == shown.count(STAND_INS) == 1
        assert sorted(verdicts, key=shown.index) == [*verdicts]


def test_outside_text_stays_text_in_every_part_of_a_card(engine, settings):
    def elements(text):
        ours, theirs, above = (Place(text, text, (n, n), description=text) for n in range(3))
        checks = (Check(text, text, 0.1), Check(text, text, 0.1, (0.5, 1)))
        source = Quote(
            f"{text}wiki",
            text,
            5,
            text * 2,
            (Span(0, len(text), "place"),),
            "neighbour",
            text,
            text,
            (Direction.N,),
            checks,
            stance=Stance.SOURCE,
        )
        tree = Hierarchy((theirs, above), conflicts=(above,), stance=Stance.CONTRADICTS)
        evidence = source, replace(source, stance=Stance.AGREES), tree
        made = proposal(evidence=evidence, doubts=(Reason(text, text),))
        shown = card_of(replace(record, proposal=replace(made, subject=ours, target=theirs)), settings)
        findings = tuple(replace(each, url=text) for each in shown.findings)
        shown = replace(shown, status=Status.APPROVED, reviewer=text, foreign=text, subject_url=text, findings=findings)
        return [(each.tag, *each.attrib) for each in parse(full_card(shown)).iter()]

    [record] = store(engine, [proposal()])
    assert elements(MARKUP) == elements('"><b>') == elements("plain")


def test_a_map_that_does_not_count_says_why():
    overseas = Bearing.of(Survey("shapes", (268.0,), overseas=True), [Direction.W]).describe("France", "Suriname")
    assert "2° from “west”. That does not count, because the border is that of an overseas part of France" in overseas
    around = Bearing.of(Survey("shapes", stretches=(90.0, 270.0)), [Direction.W])
    assert "it fits only a part" in around.describe("Lesotho", "South Africa")


def test_a_map_that_is_distrusted_says_why_also_after_a_correction(engine, client):
    store(engine, [proposal(evidence=proposal().quotes, doubts=(BLURRED,))])
    post(client, "/approve", seen="1.1", direction="east")
    assert f"The map is no evidence here: {BLURRED.kind}." in text_of(card(client).find(".//figcaption"))
