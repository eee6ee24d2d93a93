import json

import msgspec
import pytest

from bot.domain.evidence import Stance
from bot.domain.write_thresholds import Decision, decide
from bot.partof.task import NEEDS_APPROVAL, PartOf
from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources.live import open_live
from bot.sources.snapshot import Snapshot
from bot.util.stopping import Stop
from tests.partof.cases import DEMO
from tests.sources.world import claim, entity

SUBURB, TOWN, COUNTY, CITY, ASSOCIATION = "Q253019", "Q42744322", "Q106658", "Q22865", "Q23006"
STATE, FALKEN, HABICHT, HEIDE, ERLAU, TESSOW, HOF, NEAR, FAR, AUBACH = (f"Q{number}" for number in range(901, 911))
OF_ERLAU = "'''Aubach''' ist ein [[Ortsteil]] der [[Ortsgemeinde]] [[Erlau]]."


def place(id_, name, kind, parent=(), **claims):
    return entity(id_, name, "dewiki", **{"P31": kind, "P17": "Q183", "P131": parent or []} | claims)


UNITS = [
    place(STATE, "Hessen", "Q1221156"),
    place(FALKEN, "Landkreis Falken", COUNTY, STATE),
    place(HABICHT, "Landkreis Habicht", COUNTY, STATE),
    place(HEIDE, "Verbandsgemeinde Heide", ASSOCIATION, FALKEN),
    place(ERLAU, "Erlau", TOWN, [FALKEN, HEIDE], P1566="42"),
    place(TESSOW, "Tessow", SUBURB, ERLAU),
    place(HOF, "Hof (Saale)", CITY, STATE),
    place(NEAR, "Neuenkirchen (Landkreis Falken)", TOWN, FALKEN),
    place(FAR, "Neuenkirchen", TOWN, HABICHT),
]


def proposals_from(source, settings, ids):
    task = PartOf(settings)
    dossiers = task.gather(source, list(source.items(ids).values()))
    assert msgspec.json.encode(dossiers)
    return [proposal for (proposal,) in task.propose([dossiers[id_] for id_ in ids])]


@pytest.fixture
def propose(tmp_path):
    def run(text=OF_ERLAU, kind=SUBURB, parent=(), changed=(), page=None, settings=None, **claims):
        entities = [*UNITS, *changed, place(AUBACH, "Aubach", kind, parent, **claims)]
        page = {"site": "dewiki", "title": "Aubach", "wikibase_item": AUBACH, "revid": 7, "wikitext": text} | (
            page or {}
        )
        (tmp_path / "entities.jsonl").write_text("\n".join(map(json.dumps, entities)))
        (tmp_path / "pages.jsonl").write_text(json.dumps(page))
        settings = settings or Settings()
        return proposals_from(Snapshot(tmp_path, settings), settings, [AUBACH])[0]

    return run


def test_a_suburb_gets_its_municipality_with_sentence_and_hierarchy(propose, settings):
    proposal = propose()
    quote, hierarchy = proposal.evidence
    assert (proposal.target.id, proposal.target.geonames) == (ERLAU, "42")
    assert (quote.sentence, quote.revision) == ("Aubach ist ein Ortsteil der Ortsgemeinde Erlau.", 7)
    assert [quote.sentence[span.start : span.end] for span in quote.spans] == ["Erlau"]
    assert [unit.id for unit in hierarchy.chain] == [ERLAU, HEIDE, FALKEN, STATE]
    assert decide(proposal, settings.gate) == (Decision.REVIEW, NEEDS_APPROVAL)


def test_without_always_review_only_a_plain_case_is_written(propose):
    settings = Settings(part_of={"always_review": False}, gate={"write": 0.5})
    unlinked = OF_ERLAU.replace("[[Erlau]]", "Erlau")
    assert decide(propose(settings=settings), settings.gate).decision is Decision.WRITE
    assert decide(propose(unlinked, settings=settings), settings.gate).decision is Decision.REVIEW
    assert decide(propose(kind=[], settings=settings), settings.gate).decision is Decision.REVIEW


def test_a_coarser_statement_is_shown_as_superseded(propose):
    hierarchy = propose(parent=[FALKEN, claim(HABICHT, P582="+1972-01-01T00:00:00Z")]).evidence[1]
    assert (hierarchy.stance, hierarchy.existing) == (Stance.AGREES, (FALKEN,))
    assert [unit.label for unit in hierarchy.supersedes] == ["Landkreis Falken"]


def test_a_statement_that_is_not_above_the_parent_is_a_doubt(propose):
    proposal = propose(parent="Q999")
    assert proposal.evidence[1].stance is Stance.CONTRADICTS
    assert str(proposal.doubts[0]) == "an existing statement names another unit: Q999"


@pytest.mark.parametrize(
    ("given", "stance", "reason"),
    [
        ({}, Stance.SILENT, "No statement on Aubach and no county in the sentence confirms or contradicts Erlau."),
        ({"parent": FALKEN}, Stance.AGREES, "(Landkreis Falken) stays as it is, and Erlau lies in that unit."),
        ({"parent": "Q999"}, Stance.CONTRADICTS, "It already puts Aubach in Q999, which is not above Erlau."),
        ({"text": f"{OF_ERLAU[:-1]} im [[Landkreis Falken]]."}, Stance.AGREES, "The article names Landkreis Falken"),
    ],
)
def test_the_hierarchy_gives_the_reason_for_its_verdict(propose, given, stance, reason):
    proposal = propose(**given)
    hierarchy = proposal.evidence[1]
    assert hierarchy.stance is stance
    assert reason in proposal.describe(hierarchy)


@pytest.mark.parametrize(
    ("text", "kind", "target"),
    [
        ("'''Aubach''' ist ein Stadtteil der [[Kreisfreie Stadt|kreisfreien Stadt]] [[Hof (Saale)|Hof]].", SUBURB, HOF),
        ("'''Aubach''' ist ein [[Erlau]]er [[Stadtteil]].", SUBURB, ERLAU),
        ("'''Aubach''' ist ein [[Weiler]] bei [[Tessow]]. Er gehört zur Gemeinde [[Erlau]].", SUBURB, ERLAU),
        ("'''Aubach''' ist seit dem 1. Juli 1972 ein Ortsteil [[Erlau]]s.<ref>Amtsblatt</ref>", SUBURB, ERLAU),
        ("Aubach ist ein Ortsteil von Neuenkirchen im [[Landkreis Falken]].", SUBURB, NEAR),
        ("Aubach ist ein Ortsteil von Neuenkirchen im Landkreis Habicht.", SUBURB, FAR),
        ("'''Aubach''' ist eine [[Große Kreisstadt]] im [[Landkreis]] [[Landkreis Falken|Falken]].", TOWN, FALKEN),
        ("'''Aubach''' ist [[Kreisstadt]] des gleichnamigen [[Landkreis Falken|Landkreises]].", TOWN, FALKEN),
        ("'''Aubach''' ist eine Gemeinde der [[Verbandsgemeinde Heide]] im Landkreis Falken.", TOWN, FALKEN),
        ("Aubach ist eine Stadt bei [[Erlau|Falken]] im Landkreis [[Landkreis Falken|Falken]].", TOWN, FALKEN),
    ],
)
def test_the_parent_is_found(propose, text, kind, target):
    proposal = propose(text, kind)
    assert (proposal.skipped, proposal.target and proposal.target.id) == (None, target)
    (quote,) = proposal.quotes
    assert quote.sentence[quote.spans[0].start].isupper()


def test_a_silent_opening_is_noted_with_its_first_sentence_that_names_a_place(propose):
    (search,) = propose("Aubach ist alt. Es liegt bei [[Erlau]]. Es hat eine Kirche.").searched
    assert (search.title, search.sections, search.miss) == ("Aubach", ("",), "Es liegt bei Erlau.")


def test_plain_text_is_read_too(propose):
    page = {"wikitext": None, "text": "Aubach ist ein Ortsteil der Gemeinde Erlau im Landkreis Falken."}
    assert propose(page=page).target.id == ERLAU


def test_an_existing_county_tells_namesakes_apart(propose):
    assert propose("Aubach ist ein Ortsteil von Neuenkirchen.", parent=FALKEN).target.id == NEAR


IN_FALKEN = "'''Aubach''' ist eine Gemeinde im [[Landkreis Falken]]."
NOTHING_STATED = "the article's opening states no parent"
LEADS_THERE = "an existing statement already leads to the parent"


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ({"parent": ERLAU}, LEADS_THERE),
        ({"parent": TESSOW}, LEADS_THERE),
        ({"text": IN_FALKEN, "kind": TOWN, "parent": HEIDE}, LEADS_THERE),
        ({"text": IN_FALKEN, "kind": [], "parent": HEIDE}, LEADS_THERE),
        ({"parent": [claim(ERLAU, P582="+1972-01-01T00:00:00Z")]}, "an ended statement names the parent"),
        ({"parent": "novalue"}, "an editor has set the parent to none or unknown"),
        ({"changed": [place(ERLAU, "Erlau", TOWN, AUBACH)]}, "the statement would make a cycle"),
        ({"changed": [place(HEIDE, "Heide", ASSOCIATION, [AUBACH, ERLAU])]}, "the statement would make a cycle"),
        ({"text": "Aubach ist ein Ortsteil der Gemeinde [[Aubach]]."}, "the parent is not a municipality"),
        ({"text": "Aubach ist ein Ortsteil von [[Tessow]]."}, "the parent is not a municipality"),
        ({"changed": [place(ERLAU, "Erlau", TOWN, P576="+2010-01-01T00:00:00Z")]}, "the parent is not a municipality"),
        ({"text": IN_FALKEN.replace("[[", "[[Verbandsgemeinde Heide|"), "kind": TOWN}, "the parent is not a county"),
        ({"text": "Aubach ist ein Ortsteil von [[Nirgendwo]]."}, "the parent has no item"),
        ({"text": "Aubach ist ein Ortsteil von Neuenkirchen."}, "several places have the parent's name"),
        (
            {"text": "Aubach ist ein Ortsteil von [[Neuenkirchen]].", "parent": FALKEN},
            "the parent lies in another county",
        ),
        (
            {"text": "Aubach ist ein Ortsteil von [[Neuenkirchen]] im [[Landkreis Falken]]."},
            "the parent lies in another county",
        ),
        ({"text": IN_FALKEN}, "the article and the item's class disagree"),
        ({"kind": TOWN}, "the article and the item's class disagree"),
        ({"text": IN_FALKEN, "kind": [TOWN, CITY]}, "places of this class need no municipality or county"),
        ({"kind": [SUBURB, "Q350895"]}, "places of this class need no municipality or county"),
        ({"text": IN_FALKEN, "kind": TOWN, "P576": "+2010-01-01T00:00:00Z"}, "the place no longer exists"),
        ({"P17": "Q40"}, "the place lies in another country"),
        ({"text": "'''Aubach''' ist eine [[Wüstung]] in der Gemeinde [[Erlau]]."}, NOTHING_STATED),
        ({"text": "'''Aubach''' ist ein [[Berg]] in der Gemeinde [[Erlau]]."}, NOTHING_STATED),
        ({"text": OF_ERLAU + " Der Ort wurde 1985 [[Devastierung|devastiert]]."}, NOTHING_STATED),
        ({"text": f"'''Aubach''' ist ein Dorf.\n== Geschichte ==\n{OF_ERLAU}"}, NOTHING_STATED),
        ({"text": IN_FALKEN.replace("Gemeinde", "[[kreisfreie Stadt]]"), "kind": TOWN}, NOTHING_STATED),
        ({"page": {"title": "Anderswo"}}, "the article is missing"),
    ],
)
def test_nothing_is_proposed(propose, case, reason):
    assert propose(**case).skipped.kind == reason


def test_a_deprecated_parent_counts_as_a_no(propose):
    assert propose(parent=[claim(ERLAU, rank="deprecated")]).skipped.kind == "a deprecated statement names the parent"
    assert propose(parent=[claim(FAR, rank="deprecated")]).skipped is None


def test_a_village_does_not_get_the_county_of_the_article_that_it_redirects_to(propose):
    assert propose(page={"wikibase_item": ERLAU}).skipped.kind == "the sitelink leads to another item's article"


def test_abbreviations_and_ordinals_do_not_cut_the_sentence(propose):
    text = "Aubach ist seit dem 1. Januar 1974 ein Stadtteil von St. Wendel im Landkreis Falken."
    proposal = propose(text, changed=[place(ERLAU, "St. Wendel", TOWN, FALKEN)])
    assert (proposal.target.id, proposal.quotes[0].sentence) == (ERLAU, text)


def test_the_demo_shows_each_outcome_whatever_the_batch(settings):
    source = Snapshot(DEMO, settings)
    ids = list(source.subjects(PartOf.wanted))
    proposals = proposals_from(source, settings, ids)
    assert proposals == [proposals_from(source, settings, [id_])[0] for id_ in ids]
    assert {each.subject.label: each.skipped.kind if each.skipped else each.target.label for each in proposals} == {
        "Hürtgenwald": "Kreis Düren",
        "Schleiden": "Kreis Euskirchen",
        "Sohlbach": "Netphen",
        "Hülhoven": "Heinsberg",
        "Schötmar": "Bad Salzuflen",
        "St. Arnold": "Neuenkirchen",
        "Deuz": LEADS_THERE,
        "Dremmen": "a deprecated statement names the parent",
        "Wüsten": NOTHING_STATED,
        "Lützerath": NOTHING_STATED,
        "Hainchen": "the parent is not a municipality",
        "Dortmund": "places of this class need no municipality or county",
    }


def test_the_live_wikis_give_the_same_proposal(live, propose):
    live.add(*UNITS, place(AUBACH, "Aubach", SUBURB, FALKEN))
    live.wikipedia.put("Aubach", OF_ERLAU, AUBACH)
    live.wikipedia.put("Erlau", "'''Erlau''' ist eine Gemeinde.", ERLAU)
    settings = Settings()
    source = open_live(settings, Scope(), Stop())
    assert list(source.subjects(PartOf.wanted)) == [AUBACH]
    (found,) = proposals_from(source, settings, [AUBACH])
    assert found == propose(
        parent=FALKEN, page={"revid": found.quotes[0].revision, "timestamp": "2020-01-01T00:00:00Z"}
    )


@pytest.mark.parametrize(
    ("earlier", "decision"), [(OF_ERLAU, "write"), (OF_ERLAU.replace("[[Erl", "[[Hof|Erl"), "skip")]
)
def test_a_parent_is_written_unreviewed_only_if_its_sentence_and_link_have_stood(live, earlier, decision):
    live.add(*UNITS, place(AUBACH, "Aubach", SUBURB, FALKEN))
    live.wikipedia.put("Aubach", earlier, AUBACH)
    live.wikipedia.put("Aubach", f"{OF_ERLAU} Es ist klein.", days_ago=0)
    live.wikipedia.put("Erlau", "'''Erlau''' ist eine Gemeinde.", ERLAU)
    settings = Settings(part_of={"always_review": False})
    (found,) = proposals_from(open_live(settings, Scope(), Stop()), settings, [AUBACH])
    assert decide(found, settings.gate).decision == decision
