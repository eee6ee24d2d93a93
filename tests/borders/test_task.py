"""From a snapshot to decisions, with the real model."""

import pytest

from bot.borders import doubts
from bot.domain.compass import Direction
from bot.domain.coverage_gaps import Lack
from bot.domain.evidence import Stance
from bot.domain.statement_json import snak
from bot.domain.write_thresholds import LOW_CONFIDENCE
from bot.settings import Gate
from tests.borders.cases import NORTH, SAYS_NORTH, SOUTH, outcome
from tests.snapshots import box, page
from tests.sources.world import claim, entity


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
        ({"at": None, "theirs": "It borders Kelmar to the south."}, doubts.NO_LOCATION),
        ({"theirs": "It borders Kelmar to the north."}, doubts.ARTICLE_CONTRADICTS),
        ({"back": NORTH}, doubts.STATEMENT_CONTRADICTS),
        ({"ours": "It borders Dray to the north-northeast."}, doubts.UNKNOWN_POINT),
        (
            {"ours": "It borders [[Dray, Aland|Dray]] to the north.", "links": {"Dray, Aland": "Q9"}},
            doubts.LINKS_ELSEWHERE,
        ),
        ({"ours": "It is a myth that Kelmar borders Dray to the north."}, doubts.HEDGED),
    ],
)
def test_a_doubt_goes_to_review_whatever_the_thresholds(border, given, doubt):
    assert outcome(border(**given), Gate(write=0, review=0)) == ("review", doubt.kind)


@pytest.mark.parametrize("given", [{"theirs": "It lies north of Kelmar."}, {"back": SOUTH}])
def test_the_neighbour_s_side_clears_the_doubt_but_is_too_weak_to_write_without_the_map(border, given):
    proposal = border(at=(1, 0.2), **given)
    assert [piece.stance for piece in proposal.evidence] == [Stance.SOURCE, Stance.AGREES, Stance.SILENT]
    assert outcome(proposal) == ("review", LOW_CONFIDENCE)
    assert outcome(proposal, Gate(write=0.8)) == "write"


def test_a_sentence_of_the_neighbour_s_that_the_model_does_not_confirm_is_no_agreement(border):
    proposal = border(at=(1, 0.2), theirs="Dray borders Kelmar to the south, and that is false.")
    assert proposal.evidence[1].doubts == (doubts.NOT_ENTAILED.kind,)
    assert [piece.stance for piece in proposal.evidence] == [Stance.SOURCE, Stance.SILENT, Stance.SILENT]
    assert outcome(proposal, Gate(write=0)) == ("review", doubts.UNSUPPORTED.kind)


def test_a_statement_back_that_this_bot_wrote_is_no_evidence(border):
    assert outcome(border(at=(1, 0.2), back=SOUTH, written={("Q2", "Q1")})) == ("review", doubts.UNSUPPORTED.kind)


@pytest.mark.parametrize(
    ("back", "stances"), [(SOUTH, ["source", "silent", "silent"]), (NORTH, ["source", "contradicts", "silent"])]
)
def test_a_statement_back_that_cites_wikipedia_can_contradict_but_not_agree(propose, back, stances):
    dray = entity("Q2", "Dray", P625=(1, 0.2), P47=claim("Q1", P654=back))
    dray["claims"]["P47"][0]["references"] = [{"snaks": {"P4656": [snak("P4656", "string", "https://a.example")]}}]
    article = page("Kelmar", "Q1", f"Kelmar is a country. {SAYS_NORTH}")
    [proposal] = propose([entity("Q1", "Kelmar", P625=(0, 0), P47="Q2"), dray], [article])
    assert [piece.stance for piece in proposal.evidence] == stances
    assert outcome(proposal, Gate(write=0))[0] == "review"


def test_the_neighbour_s_article_does_not_agree_if_one_of_two_directions_is_far_from_it(border):
    proposal = border("It borders Dray to the north and southeast.", "It borders Kelmar to the south.", at=None)
    assert [piece.stance for piece in proposal.evidence] == [Stance.SOURCE, Stance.SILENT]


def test_two_articles_may_differ_by_a_point(border):
    assert outcome(border(theirs="It borders Kelmar to the southwest.")) == "write"


def test_a_direction_from_the_neighbour_alone_is_written_and_cites_their_article(border):
    proposal = border(ours="It borders Dray.", theirs="It borders Kelmar to the south.")
    assert (proposal.directions, outcome(proposal)) == (("north",), "write")
    [quote] = proposal.quotes
    assert (quote.title, quote.revision) == ("Dray", 22)
    assert proposal.describe(quote) == (
        "The English article “Dray” puts Kelmar south of Dray, so Dray lies north of Kelmar."
    )


@pytest.mark.parametrize(
    "given",
    [
        {"theirs": "It borders Kelmar to the south.", "at": (1, 0.7)},  # 55° off: enough for the subject's own article
        {"theirs": "It borders Kelmar to the south and southwest.", "at": (0.4, 1)},
        {"theirs": "Dray borders Kelmar to the south, and that is false."},
        {"back": SOUTH},
    ],
)
def test_the_neighbour_alone_needs_one_confirmed_direction_that_fits_the_map_closely(border, given):
    assert doubts.NEIGHBOUR_ONLY in border(ours="", **given).doubts


def test_the_neighbour_s_word_is_not_written_over_the_subject_s_denial(border):
    proposal = border("It is a myth that Kelmar borders Dray to the north.", "It borders Kelmar to the south.")
    assert outcome(proposal)[0] == "review"


def test_a_doubted_claim_in_the_lead_does_not_hide_a_sure_one_further_down(border):
    proposal = border("It is wrongly believed to border Dray to the west.\n\n== Geography ==\n" + SAYS_NORTH)
    assert (proposal.directions, proposal.quotes[0].section, outcome(proposal)) == (("north",), "Geography", "write")


def test_a_later_section_may_contradict_the_lead(border):
    proposal = border(SAYS_NORTH + "\n\n== Geography ==\nIt borders Dray to the south.")
    assert (proposal.directions, outcome(proposal)) == (("north",), ("review", doubts.SELF_CONTRADICTORY.kind))


def test_the_evidence_can_be_judged_against_another_heading(border):
    proposal = border("It borders Dray to the south.", "It borders Kelmar to the south.")
    assert [piece.stance for piece in proposal.evidence] == ["source", "contradicts", "contradicts"]
    assert [piece.stance for piece in proposal.evidence_on((Direction.N,))] == ["contradicts", "agrees", "agrees"]


def test_the_map_never_proposes_a_direction(border):
    proposal = border(ours="It borders Dray.")
    assert (proposal.directions, outcome(proposal)) == ((), ("skip", "no direction is stated"))


def test_a_section_is_read_only_where_the_lead_is_silent(border):
    section = "\n\n== Geography ==\nIt borders Dray to the northeast.\n\n== History ==\nIt borders Dray to the west."
    assert border(ours=SAYS_NORTH + section).directions == ("north",)
    silent = border(ours="It is small." + section)
    assert (silent.directions, silent.quotes[0].section) == (("northeast",), "Geography")


def test_a_link_is_followed_through_a_redirect(border):
    assert outcome(border(ours="It borders [[Ostra]] to the north.", links={"Ostra": "Q2"})) == "write"


def test_sentences_that_contradict_each_other_go_to_review(border):
    assert doubts.SELF_CONTRADICTORY in border(ours=f"{SAYS_NORTH} It borders Dray to the south.").doubts


def test_one_lucky_direction_in_a_reversed_sentence_is_not_written(propose):
    places = [entity("Q2", "Dray", P625=(0, 1)), entity("Q3", "Sill", P625=(1, 0)), entity("Q4", "Wend", P625=(0, -1))]
    text = "Kelmar borders Dray to the south, Sill to the east and Wend to the north."
    _, sill, _ = propose(
        [entity("Q1", "Kelmar", P625=(0, 0), P47=["Q2", "Q3", "Q4"]), *places], [page("Kelmar", "Q1", text)]
    )
    assert outcome(sill) == ("review", doubts.SENTENCE_SUSPECT.kind)


def test_deprecated_and_ended_borders_are_skipped_and_the_current_one_is_taken(propose):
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
    [
        ([], "no article"),
        ([page("Kelmar", "Q7", SAYS_NORTH)], "the article belongs to another item"),
        ([page("Kelmar", None, SAYS_NORTH)], "no article"),
    ],
)
def test_only_the_subject_s_own_article_is_read(propose, pages, reason):
    [proposal] = propose([entity("Q1", "Kelmar", P47="Q2"), entity("Q2", "Dray")], pages)
    assert outcome(proposal) == ("skip", reason)


def test_the_model_judges_the_whole_sentence_and_its_answer_decides(border):
    """The two sentences differ only in words that the patterns pass over."""
    text = "Kelmar borders Dray to the north, and that is {}."
    written, stopped = border(text.format("certain")), border(text.format("false"))
    [[check]] = [quote.checks for quote in written.quotes]
    assert ("that is certain" in check.premise, "certain" in check.hypothesis) == (True, False)
    assert (outcome(written), outcome(stopped)) == ("write", ("review", doubts.NOT_ENTAILED.kind))


def test_the_state_in_a_section_about_a_county_is_not_taken_for_the_county(propose):
    text = "Kelmar is a town in Aland.\n\n== Geography ==\nThe state borders Dray to the north."
    entities = [entity("Q1", "Kelmar", P625=(0, 0), P47="Q2"), entity("Q2", "Dray", P625=(0, 1))]
    assert outcome(propose(entities, [page("Kelmar", "Q1", text)])[0]) == ("review", doubts.ABOUT_A_PART.kind)


def test_a_passage_with_east_and_west_swapped_is_not_written_though_each_direction_passes(propose):
    places = [entity("Q2", "Dray", P625=(-0.3, 1)), entity("Q3", "Sill", P625=(0.3, -1))]
    text = "Kelmar borders Dray to the northeast and Sill to the southwest."
    found = propose([entity("Q1", "Kelmar", P625=(0, 0), P47=["Q2", "Q3"]), *places], [page("Kelmar", "Q1", text)])
    assert [each.evidence[-1].stance for each in found] == ["agrees"] * 2
    assert [outcome(each) for each in found] == [("review", doubts.MIRRORED.kind)] * 2


def test_a_proposal_names_every_region_above_it_and_describes_its_places(propose):
    kelmar = entity("Q1", "Kelmar", P47="Q2", P131="Q8", P17="Q5")
    dray = entity("Q2", "Dray") | {"descriptions": {"en": {"language": "en", "value": "town in Aland"}}}
    regions = entity("Q8", "County", P131="Q7"), entity("Q7", "State", P131="Q7"), entity("Q5", "Aland")
    [proposal] = propose([kelmar, dray, *regions])
    assert [region.label for region in proposal.regions] == ["County", "State", "Aland"]
    assert proposal.target.description == "town in Aland"


def test_the_gaps_say_which_place_lacks_what(propose):
    places = entity("Q2", "Dray", P47="Q1"), entity("Q3", "Sill", P625=(1, 0))
    found = propose(
        [entity("Q1", "Kelmar", P47=["Q2", "Q3"]), *places], [page("Kelmar", "Q1", "It borders Sill to the east.")]
    )
    gaps = [(gap.place.label, gap.lack) for proposal in found for gap in proposal.gaps]
    assert gaps == [("Kelmar", Lack.LOCATION), ("Dray", Lack.LOCATION), ("Sill", Lack.STATEMENT_BACK)]
    assert found[1].doubts[0] == doubts.NO_LOCATION._replace(detail="Kelmar")


@pytest.mark.parametrize(("on_request", "basis"), [(False, "coordinates"), (True, "shapes")])
def test_a_silent_border_has_a_map_to_fill_it_in_by(border, on_request, basis):
    proposal = border(ours="", shapes={"Q1": box(0, 0), "Q2": box(0, 1)}, map_silent=on_request)
    assert (proposal.evidence, proposal.survey.basis, bool(proposal.target.outline)) == ((), basis, on_request)
    assert [piece.stance for piece in proposal.evidence_on((Direction.S,))] == ["contradicts"]
    assert [search.title for search in proposal.searched] == ["Kelmar", "Dray"]
