"""From a snapshot to decisions, with the real model."""

import pytest

from bot.borders import doubts
from bot.borders.task import Borders
from bot.domain.evidence import Quote, Stance
from bot.domain.gate import decide
from bot.settings import Gate
from bot.sources.snapshot import Snapshot
from tests.snapshots import page, save
from tests.sources.world import claim, entity

NORTH, SOUTH, NORTHEAST = "Q659", "Q667", "Q6497686"
SAYS_NORTH = "It borders [[Dray]] to the north."


@pytest.fixture
def propose(tmp_path, settings, entailment):
    def run(entities, pages, written=(), **more):
        source = Snapshot(save(tmp_path / "snapshot", entities, pages, **more), settings)
        task = Borders(settings, lambda _: written, entailment)
        return task.propose([*task.gather(source, [source.items(["Q1"])["Q1"]]).values()])[0]

    return run


@pytest.fixture
def border(propose):
    """The proposal for Kelmar's one border, with Dray."""

    def run(ours=SAYS_NORTH, theirs="", at=(0, 1), back=None, **more):
        dray = entity("Q2", "Dray", **({"P625": at} if at else {}), P47=claim("Q1", **({"P654": back} if back else {})))
        pages = [
            page("Kelmar", "Q1", f"Kelmar is a country. {ours}", 11),
            page("Dray", "Q2", f"Dray is a country. {theirs}", 22),
        ]
        return propose([entity("Q1", "Kelmar", P625=(0, 0), P47="Q2"), dray], pages, **more)[0]

    return run


def outcome(proposal, gate=None):
    decision, reason = decide(proposal, gate or Gate())
    return decision if decision == "write" else (decision, reason.kind)


def test_a_direction_that_the_map_confirms_is_written(border):
    proposal = border()
    assert (proposal.directions, outcome(proposal)) == (("north",), "write")
    [quote] = proposal.quotes
    assert (quote.revision, [quote.sentence[s.start : s.end] for s in quote.spans]) == (11, ["Dray", "north"])


@pytest.mark.parametrize(
    ("given", "doubt"),
    [
        ({"at": (0, -1)}, doubts.MAP_CONTRADICTS),
        ({"at": (1, 0.2)}, doubts.UNSUPPORTED),  # 79° off: the map is silent
        ({"at": (0, 0)}, doubts.UNSUPPORTED),
        ({"at": None, "theirs": "It borders Kelmar to the south."}, doubts.NO_LOCATION),
        ({"theirs": "It borders Kelmar to the north."}, doubts.ARTICLE_CONTRADICTS),
        ({"back": NORTH}, doubts.STATEMENT_CONTRADICTS),
        ({"ours": "It borders Dray to the north-northeast."}, doubts.UNKNOWN_POINT),
        (
            {"ours": "It borders [[Dray, Aland|Dray]] to the north.", "links": {"Dray, Aland": "Q9"}},
            doubts.LINKS_ELSEWHERE,
        ),
        ({"ours": "It is wrongly believed to border Dray to the north."}, doubts.NOT_ENTAILED),
        ({"ours": "It is a myth that Kelmar borders Dray to the north."}, doubts.NOT_ENTAILED),
    ],
)
def test_a_doubt_goes_to_review_whatever_the_thresholds(border, given, doubt):
    assert outcome(border(**given), Gate(write=0, review=0)) == ("review", doubt.kind)


@pytest.mark.parametrize("given", [{"theirs": "It lies north of Kelmar."}, {"back": SOUTH}])
def test_the_neighbour_s_side_can_stand_in_for_a_silent_map(border, given):
    proposal = border(at=(1, 0.2), **given)
    assert not proposal.doubts
    assert [piece.stance for piece in proposal.evidence] == [Stance.SOURCE, Stance.AGREES, Stance.SILENT]


def test_a_statement_back_that_this_bot_wrote_is_no_evidence(border):
    assert outcome(border(at=(1, 0.2), back=SOUTH, written={("Q2", "Q1")})) == ("review", doubts.UNSUPPORTED.kind)


def test_two_articles_may_differ_by_a_point(border):
    assert outcome(border(theirs="It borders Kelmar to the southwest.")) == "write"


def test_a_direction_from_the_neighbour_alone_is_reviewed_and_cites_their_article(border):
    proposal = border(ours="It borders Dray.", theirs="It borders Kelmar to the south.")
    assert (proposal.directions, outcome(proposal)) == (("north",), ("review", doubts.NEIGHBOUR_ONLY.kind))
    assert [(quote.title, quote.revision) for quote in proposal.quotes] == [("Dray", 22)]


def test_the_map_never_proposes_a_direction(border):
    proposal = border(ours="It borders Dray.")
    assert (proposal.directions, outcome(proposal)) == ((), ("skip", "no direction is stated"))


def test_a_section_is_read_only_where_the_lead_is_silent(border):
    section = "\n\n== Geography ==\nIt borders Dray to the northeast.\n\n== History ==\nIt borders Dray to the west."
    assert border(ours=SAYS_NORTH + section).directions == ("north",)
    silent = border(ours="It is small." + section)
    assert (silent.directions, silent.quotes[0].section) == (("northeast",), "Geography")


def test_a_link_is_followed_through_a_redirect(border):
    assert outcome(border(ours="It borders [[Old Name]] to the north.", links={"Old Name": "Q2"})) == "write"


def test_sentences_that_contradict_each_other_go_to_review(border):
    assert doubts.SELF_CONTRADICTORY in border(ours=f"{SAYS_NORTH} It borders Dray to the south.").doubts


def test_one_lucky_direction_in_a_reversed_sentence_is_not_written(propose):
    places = [entity("Q2", "Dray", P625=(0, 1)), entity("Q3", "Sill", P625=(1, 0)), entity("Q4", "Wend", P625=(0, -1))]
    text = "Kelmar borders Dray to the south, Sill to the east and Wend to the north."
    _, sill, _ = propose(
        [entity("Q1", "Kelmar", P625=(0, 0), P47=["Q2", "Q3", "Q4"]), *places], [page("Kelmar", "Q1", text)]
    )
    assert outcome(sill) == ("review", doubts.SENTENCE_SUSPECT.kind)


def test_pitfall_5_deprecated_and_ended_borders_are_skipped_and_the_current_one_is_taken(propose):
    ended = claim("Q2", P582="+1990-01-01T00:00:00Z")
    statements = [claim("Q2", "deprecated"), ended, "Q2", "Q2", "novalue", "Q1", "Q8", claim("Q3", P654="somevalue")]
    entities = [
        entity("Q1", "Kelmar", P625=(0, 0), P47=statements),
        entity("Q2", "Dray", P625=(0, 1)),
        entity("Q3", "Sill"),
    ]
    assert [outcome(proposal) for proposal in propose(entities, [page("Kelmar", "Q1", SAYS_NORTH)])] == [
        ("skip", "deprecated"),
        ("skip", "ended"),
        "write",
        ("skip", "the neighbour is listed twice"),
        ("skip", "no value or unknown value"),
        ("skip", "borders itself"),
        ("skip", "the neighbour was merged or deleted"),
        ("skip", "has a direction already"),
    ]


@pytest.mark.parametrize(
    ("pages", "reason"),
    [([], "no article"), ([page("Kelmar", "Q7", SAYS_NORTH)], "the article belongs to another item")],
)
def test_only_the_subject_s_own_article_is_read(propose, pages, reason):
    [proposal] = propose([entity("Q1", "Kelmar", P47="Q2"), entity("Q2", "Dray")], pages)
    assert outcome(proposal) == ("skip", reason)


def test_every_write_rests_on_an_entailment_of_the_article(border):
    [check] = next(piece for piece in border(back=SOUTH).evidence if isinstance(piece, Quote)).checks
    assert (check.premise, check.entailment > 0.9) == ("X borders Y to the north.", True)


def test_the_state_in_a_section_about_a_county_is_not_taken_for_the_county(propose):
    text = "Kelmar is a town in Aland.\n\n== Geography ==\nThe state borders Dray to the north."
    entities = [entity("Q1", "Kelmar", P625=(0, 0), P47="Q2"), entity("Q2", "Dray", P625=(0, 1))]
    assert outcome(propose(entities, [page("Kelmar", "Q1", text)])[0]) == ("review", doubts.ABOUT_A_PART.kind)
