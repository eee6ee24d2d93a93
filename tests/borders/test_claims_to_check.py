"""One proposal from the articles of several languages."""

import msgspec
import pytest

from bot.borders import doubts
from bot.borders.proposal_from_evidence import reweighed, weighed
from bot.borders.task import Borders
from bot.domain.compass import Direction
from bot.domain.coverage_gaps import Lack
from bot.domain.evidence import Quote
from bot.domain.proposals import Proposal, Reason
from bot.settings import Gate
from bot.sources.snapshot import Snapshot
from tests import factories
from tests.borders.cases import SAYS_NORTH, SOUTH, linked, outcome
from tests.snapshots import page, save, write_lines
from tests.sources.world import COUNTRY, entity


def french(side, name="Dray"):
    return f"{{{{Communes limitrophes|{side}=[[{name}]]}}}}"


def german(side, name="Dray"):
    return f"{{{{Nachbargemeinden|{side}=[[{name}]]}}}}"


def articles(proposal):
    return [(each.language, each.side, each.stance) for each in proposal.evidence if isinstance(each, Quote)]


@pytest.fixture
def asked(checker, monkeypatch):
    """The sentences that reach the real check."""
    sentences, check = [], checker.check

    def spying(claims):
        sentences.extend(claim.sentence for some in claims.values() for claim in some if claim.excerpt)
        return check(claims)

    monkeypatch.setattr(checker, "check", spying)
    return sentences


def test_a_box_and_a_map_of_points_are_enough_and_need_no_model(border):
    proposal = border("", fr=[french("nord")])
    assert (proposal.directions, outcome(proposal), proposal.models) == (("north",), "write", ())
    assert proposal.describe(proposal.quotes[0]) == "The French article “Kelmar” puts Dray north of Kelmar."


def test_one_article_is_followed_and_none_is_blended_in(border):
    proposal = border(fr=[french("nord-est"), french("sud", "Kelmar")], de=[german("NORDWEST")])
    assert (proposal.directions, outcome(proposal)) == (("north",), "write")
    assert articles(proposal) == [
        ("en", "subject", "source"),
        ("de", "subject", "agrees"),
        ("fr", "subject", "agrees"),
        ("fr", "neighbour", "agrees"),
    ]


@pytest.mark.parametrize(
    "english",
    [
        {"ours": "", "theirs": "It borders Kelmar to the south."},
        {"ours": "It is wrongly believed to border Dray to the north."},
        {"ours": "It borders Dray to the north-northeast."},  # a point that has no item
    ],
)
def test_the_subject_s_sure_and_writable_article_goes_before_the_english_one(border, english):
    proposal = border(**english, fr=[french("nord-est")], at=(0.5, 1))
    assert (proposal.directions, proposal.quotes[0].site, outcome(proposal)) == (("northeast",), "frwiki", "write")


def test_a_contradiction_in_any_language_goes_to_review_however_many_agree(border):
    proposal = border(fr=[french("sud")], de=[german("NORD"), german("SUED", "Kelmar")])
    assert outcome(proposal, Gate(write=0)) == ("review", doubts.LANGUAGE_CONTRADICTS.kind)


def test_many_agreeing_articles_count_as_one_and_for_less_than_the_map(border):
    aside = {"at": (1, 0.2)}
    one = border(fr=[french("nord")], **aside)
    four = border(fr=[french("nord"), french("sud", "Kelmar")], de=[german("NORD"), german("SUED", "Kelmar")], **aside)
    assert border(**aside).confidence < one.confidence == four.confidence < border().confidence
    assert outcome(four)[0] == "review"


def test_spanish_prose_is_checked_by_the_multilingual_model(border, settings):
    proposal = border("", es=["Kelmar es un país. Limita al norte con Dray."])
    assert (outcome(proposal), proposal.models) == ("write", (settings.model.multilingual,))


def test_each_article_goes_stale_by_itself(border, settings):
    proposal = border(fr=[french("nord")], de=[german("NORDOST")])
    english, from_germany, from_france, _ = proposal.evidence
    for stale, followed in ([from_france], english), ([english], from_germany), ([english, from_germany], from_france):
        again = reweighed(proposal, stale, settings.ids)
        assert (again.quotes[0].site, again.directions, outcome(again)) == (followed.site, followed.directions, "write")
    assert reweighed(proposal, [english, from_germany, from_france], settings.ids) is None


def test_a_quotes_doubts_keep_their_parts_and_those_of_the_last_release_still_count(settings):
    def doubts_from(**fields):
        quote = msgspec.structs.replace(factories.proposal().quotes[0], **fields)
        stored = msgspec.json.encode(factories.proposal(evidence=(quote,)))
        return weighed(msgspec.json.decode(stored, type=Proposal), settings.ids).doubts

    doubt = Reason("note: it links elsewhere", "Dray: the film")
    assert doubts_from(doubts=(str(doubt),), doubt_parts=((doubt.kind, doubt.detail),))[0] == doubt
    assert str(doubts_from(doubts=(str(doubt),))[0]) == str(doubt)


def test_a_statement_back_does_not_stand_in_for_the_only_article_once_that_has_changed(border, settings):
    proposal = border(back=SOUTH)
    assert reweighed(proposal, proposal.quotes, settings.ids) is None


def test_the_model_is_not_asked_what_cannot_matter(border, asked):
    repeated, unread = "It borders Dray to the northeast.", "Far off in the north you can make out Dray."
    assert outcome(border(f"{SAYS_NORTH} {unread}\n\n== Geography ==\n{repeated}")) == "write"
    assert asked == ["It borders Dray to the north."]


UNREAD = "Its northern fields run up to the boundary with Dray."


def test_a_sentence_that_no_reader_understands_gives_no_direction_but_holds_the_neighbour_s_back(border, asked):
    answered = border(UNREAD, "It borders Kelmar to the south.")
    assert outcome(answered) == ("review", doubts.OWN_SENTENCE_UNREAD.kind)
    assert (border(UNREAD).directions, UNREAD in asked) == ((), False)


def test_a_skip_keeps_what_was_searched_and_the_nearest_miss(border):
    proposal = border("\n\n== Geography ==\nThe north is hilly and has no trade with Dray.", fr=["Kelmar est un pays."])
    assert [(each.site, each.title, each.sections, each.miss) for each in proposal.searched[:2]] == [
        ("enwiki", "Kelmar", ("Geography",), "The north is hilly and has no trade with Dray."),
        ("frwiki", "Kelmar", (), ""),
    ]


def test_a_neighbour_that_only_the_article_names_is_a_gap(border):
    proposal = border("It borders [[Dray]] to the north and [[Sill]] to the east.", links={"Sill": "Q3"})
    assert [(gap.lack, gap.place.id, gap.place.label) for gap in proposal.gaps] == [(Lack.STATEMENT, "Q3", "Sill")]


def test_a_template_is_expanded_and_the_link_in_it_resolved(border, tmp_path):
    (tmp_path / "snapshot").mkdir()
    expansion = {"site": "enwiki", "template": "{{DRY}}", "wikitext": "[[Ostra]]"}
    write_lines(tmp_path / "snapshot" / "expansions.jsonl", [expansion])
    assert outcome(border("It borders {{DRY}} to the north.", links={"Ostra": "Q2"})) == "write"


@pytest.mark.parametrize(
    ("claims", "metered", "sites"),
    [
        ({"P17": "Q5"}, True, ["enwiki", "dewiki"]),
        ({"P17": "Q5"}, False, ["enwiki", "dewiki", "frwiki"]),
        ({"P17": "Q5", "P31": COUNTRY}, True, ["enwiki", "dewiki", "frwiki"]),
        ({"P17": "Q6"}, True, ["enwiki", "dewiki", "frwiki"]),
        ({}, True, ["enwiki", "dewiki", "frwiki"]),
    ],
)
def test_where_reading_costs_requests_only_the_languages_that_pay_are_read(tmp_path, settings, claims, metered, sites):
    kelmar = linked(entity("Q1", "Kelmar", P47="Q2", **claims), "en", "de", "fr")
    others = entity("Q2"), entity("Q5", P37="Q7"), entity("Q6"), entity("Q7", P424="de-at")
    pages = [page("Kelmar", "Q1", "Kelmar.") | {"site": site} for site in kelmar["sitelinks"]]
    source, task = Snapshot(save(tmp_path / "snapshot", [kelmar, *others], pages), settings), Borders(settings)
    source.metered = metered
    [[proposal]] = task.propose([*task.gather(source, [*source.items(["Q1"]).values()]).values()])
    assert [search.site for search in proposal.searched] == sites


def test_the_evidence_that_release_0_1_0_stored_can_be_shown_and_judged():
    body = """{"task": "borders", "subject": {"id": "Q1", "label": "Kelmar"}, "target": {"id": "Q2", "label": "Dray"},
        "directions": ["south"], "model": "a/model", "evidence": [
        {"kind": "sentence", "site": "enwiki", "title": "Kelmar", "revision": 1, "sentence": "Dray lies to the south.",
         "directions": ["south"], "stance": "source"},
        {"kind": "statement", "statement": "Q2$1", "directions": ["north"], "stance": "contradicts"},
        {"kind": "geometry", "degrees": 10.0, "basis": "shapes", "off": 153.0, "stance": "contradicts"}]}"""
    proposal = msgspec.json.decode(body, type=Proposal)
    assert proposal.describe(proposal.evidence[2]) == "By their shapes, Dray lies north of Kelmar (10°)."
    assert [piece.stance for piece in proposal.evidence_on((Direction.N,))] == ["contradicts", "agrees", "agrees"]
