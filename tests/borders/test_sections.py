"""How the rules read sections, lists, tables and boxes."""

import pytest
from msgspec.structs import replace

from bot.borders.readers import Wording, read, still_stands
from bot.borders.readers.article import MOST_PASSAGES
from bot.domain.evidence import Quote, Stance
from bot.domain.places import Article, Item
from bot.domain.proposals import PARTLY_READ
from tests.borders.corpus import answers, directions_of
from tests.snapshots import page
from tests.sources.world import entity

TITLES = {name: f"{name} County, Wend" for name in ("Kelmar", "Dray", "Sill", "St. Aubin")} | {"Ostra": "Ostra"}
SUBJECT, *NEIGHBOURS = (
    Item(name, labels={"en": title.partition(",")[0]}, sitelinks={"enwiki": title}) for name, title in TITLES.items()
)
ADJACENT = "== Geography ==\n=== Adjacent counties ===\n"
GEOGRAPHY = "== Geography ==\n"

CASES = [
    (GEOGRAPHY + "The county borders Dray County to the north.", "Dray N"),
    ("==Location==\nIt is bounded by [[Dray County, Wend|Dray]] to the north.", "Dray N"),
    ("== Geography and climate ==\nIt is flat. To the east lies Sill County.", "Sill E"),
    ("== History ==\nThe county borders Dray County to the north.", ""),
    ("== History ==\n=== Boundary changes ===\nThe county borders Dray County to the north.", ""),
    (GEOGRAPHY + "=== Former neighbours ===\n* Dray County (north)", ""),
    (GEOGRAPHY + "=== Rivers ===\n* Dray (north)", ""),
    (GEOGRAPHY + "Aarby is a village. It borders Dray County to the north.", "Dray N ?"),
    (GEOGRAPHY + "Dray County is flat. It is old. It borders Sill County to the north.", ""),
    (GEOGRAPHY + "Its villages are:\n* Dray (north)", ""),
    (GEOGRAPHY + "* Dray (north)", ""),
    (ADJACENT + "* [[Dray County, Wend|Dray County]] (north)\n*[[Sill County, Wend]] (southeast)", "Dray N; Sill SE"),
    (ADJACENT + "* Dray County – north\n* Sill County - south-east\n* Ostra—west", "Dray N; Sill SE; Ostra W"),
    (ADJACENT + "* Dray County&nbsp;&ndash; north\n* Sill County{{snd}}east", "Dray N; Sill E"),
    (ADJACENT + "* [[Dray County, Wend|Dray County]]-north\n* [[Ostra]]–west", "Dray N; Ostra W"),
    (ADJACENT + "* Dray County, north\n* Sill County: east\n* Ostra to the west", "Dray N; Sill E; Ostra W"),
    (ADJACENT + "* Dray County north\n* Sill County (North East)", "Dray N; Sill NE"),
    (ADJACENT + "* Dray County (north, northeast)\n* Sill County (east/south)", "Dray N NE; Sill E S"),
    (ADJACENT + "* Dray County (N)\n* St. Aubin County (SW)", "Dray N; St. Aubin SW"),
    (ADJACENT + "* Dray County (north, across the Aar)\n* Sill County (west; water boundary)", "Dray N; Sill W"),
    (ADJACENT + "* Dray County (across the Aar) – north", "Dray N"),
    (ADJACENT + "* Dray County (north, created 1850)\n* Sill County (east, until 1920)", "Dray N"),
    (ADJACENT + "* [[Dray County, Wend|Dray County]], [[Wend]] (north)", "Dray N"),
    (ADJACENT + "* [[Tull County, Ostra|Tull County]], [[Ostra]] (north)", "Ostra N"),
    (ADJACENT + "* North: Dray County, Sill County\n* South and west: Ostra", "Dray N; Sill N; Ostra S W"),
    (ADJACENT + "* '''North''' – Dray and Sill, Ostra", "Dray N; Sill N; Ostra N"),
    (ADJACENT + "* To the north: Dray County\n* To the east, Sill County", "Dray N; Sill E"),
    (ADJACENT + "{{div col}}\n* Dray County (north)\n{{div col end}}", "Dray N"),
    (ADJACENT + "{{columns-list|colwidth=20em|\n* Dray County (north)\n* Sill County (east)}}", "Dray N; Sill E"),
    (ADJACENT + "Dray County (north)\nSill County (east)", "Dray N; Sill E"),
    (ADJACENT + "* Dray County\n* Sill County (east)", "Sill E"),
    (ADJACENT + "Former neighbours:\n* Dray County (north)", ""),
    (ADJACENT + "Dray County borders:\n* Sill County (north)", ""),
    (GEOGRAPHY + "It borders:\n* Dray County to the north\n* Sill County to the east.", "Dray N; Sill E"),
    (GEOGRAPHY + "The county is bordered by the following counties:\n* Dray County (north)", "Dray N"),
    (GEOGRAPHY + "It shares borders with:\n# Dray County – north;\n# Sill County – east.", "Dray N; Sill E"),
    (GEOGRAPHY + "Its neighbours are as follows:\n* North – Dray", "Dray N"),
    (GEOGRAPHY + "It is bounded:\n* to the north by Dray,\n* to the east by Sill, and", "Dray N; Sill E"),
    (GEOGRAPHY + "Its boundaries are:\n* North: Dray\n* East: the Aar", "Dray N"),
    (GEOGRAPHY + "It once bordered:\n* Dray County (north)", ""),
    (GEOGRAPHY + "It borders:\n* Dray (north)\nIts villages are:\n* Sill (east)", "Dray N"),
    (GEOGRAPHY + ";Adjacent counties\n* Dray County (north)", "Dray N"),
    (GEOGRAPHY + "'''Neighbouring counties'''\n* Dray County (north)", "Dray N"),
    (
        "== See also ==\n{{Geographic location\n| Centre = Kelmar County\n| North = [[Dray County, Wend|Dray]]\n"
        "| Northeast =\n| East = ''[[Aar River]]''<br />[[Sill County, Wend]] and [[Ostra]]\n}}",
        "Dray N; Sill E; Ostra E",
    ),
    ("{{Adjacent communities|center=Kelmar|NW=Dray|south=Sill<br>Ostra}}", "Dray NW; Sill S; Ostra S"),
    ("{{Geographic Location (8-way)|Center=[[File:Rose.svg|20px]] '''Kelmar'''|West=Dray}}", "Dray W"),
    ("{{Geographic location|North=Dray}}", "Dray N"),
    ("{{Navboxes|title=South: Sill|list={{Counties}}\n{{Geographic location|North=Dray}}\n}}", "Dray N"),
    ("{{Geographic location|Centre=Aarby|North=Dray}}", "Dray N ?"),
    ("{{Geographic location|Centre=Aarby, Kelmar County|North=Dray}}", "Dray N ?"),
    ("{{Geographic location|Centre=Downtown Kelmar|North=Dray}}", "Dray N ?"),
    (ADJACENT + "{{Geographic location|Centre=" + "[[Sill]] " * 100 + "|North=Dray}}", "Dray N ?"),
    (ADJACENT + "* Dray County (north, 1850–1920)\n* Sill County (former; east)", ""),
    (ADJACENT + "* Dray County – north (planned)\n* Sill County – east, by a treaty of friendship", "Sill E ?"),
    ("== Borders before 1918 ==\n* Dray County (north)", ""),
    (ADJACENT + "* North\n** Dray County\n** Sill County\n* South\n** Ostra", "Dray N; Sill N; Ostra S"),
    (ADJACENT + "; North: Dray County\n; East: Sill County", "Dray N; Sill E"),
    (ADJACENT + "Clockwise from the north, it borders:\n* Dray County\n* Sill County", "Dray N"),
    (GEOGRAPHY + "* North: Dray\n* East: Sill\n* South: Ostra", "Dray N; Sill E; Ostra S"),
    (ADJACENT + "{|\n| North || Dray\n|-\n| East || Sill<br>Ostra\n|}", "Dray N; Sill E; Ostra E"),
    (ADJACENT + "{|\n! North !! East\n|-\n| Dray || Sill\n|}", "Dray N; Sill E"),
    (ADJACENT + "{|\n| ''North:'' Dray || ''East:'' Sill\n|}", "Dray N; Sill E"),
    (ADJACENT + "{|\n| Dray || || Sill\n|-\n| || Kelmar ||\n|-\n| || Ostra ||\n|}", "Dray NW; Sill NE; Ostra S"),
    (ADJACENT + "{|\n| Dray || || Sill\n|-\n| || Aarby ||\n|-\n| || Ostra ||\n|}", "Dray NW ?; Sill NE ?; Ostra S ?"),
    ("== Sport ==\n{|\n| North || Dray\n|-\n| East || Sill\n|}", ""),
    ("{{Infobox Australian place\n| near-n = [[Ostra]]\n| near-se = Dray\n| n = Sill\n}}", "Ostra N; Dray SE"),
    ("{{Geographic location|North=Dray (until 1974)|East=Sill, unsurveyed|South={{XYZ}} Ostra}}", "Sill E ?"),
    ("{{Weather box|North=Dray}}", ""),
    ("== Parks ==\nIt borders Dray County to the north.", "Dray N ?"),
    ("== Parks ==\nKelmar County borders Dray County to the north.", "Dray N ?"),
    ("== Economy ==\nKelmar County borders Dray County to the north.", "Dray N"),
    ("== Economy ==\nIt borders Dray County to the north.", "Dray N ?"),
    (GEOGRAPHY + "=== Soils ===\nKelmar County borders Dray County to the north.", "Dray N ?"),
    (GEOGRAPHY + "=== Soils ===\n{{Geographic location|Centre=Kelmar|North=Dray}}", "Dray N"),
    ("== Geography and history ==\nIt borders Dray County to the north.", "Dray N"),
    ("== Allocations ==\nIt borders Dray County to the north.", "Dray N ?"),
    ("== Aarby ==\n=== Geography ===\nIt borders Dray County to the north.", "Dray N ?"),
    ("== Towns ==\n=== Kelmar ===\nKelmar borders Dray County to the north.", "Dray N ?"),
    (GEOGRAPHY + "'''Before 1974'''\n\nKelmar borders Dray County to the north.", ""),
    (GEOGRAPHY + "Kelmar airport is bordered by Dray County to the north.", "Dray N ?"),
    (GEOGRAPHY + "In 1790, it borders Dray County to the north.", "Dray N ?"),
    (GEOGRAPHY + "In 1790 it is a parish. It borders Dray County to the north.", "Dray N ?"),
    (GEOGRAPHY + "Founded in 1790, it borders Dray County (pop. 1200) to the north.", "Dray N"),
    (GEOGRAPHY + 'A guide says: "The soil is poor. It is bounded on the north by Dray."', "Dray N ?"),
    (GEOGRAPHY + "<blockquote>It is flat.\n\nIt borders Dray to the north.</blockquote>", "Dray N ?"),
    (GEOGRAPHY + "{{quote|It is flat.}}\nIt borders Dray to the north.", "Dray N"),
    (GEOGRAPHY + 'It is "the garden" of Wend, and borders Dray to the north and "the Fen".', "Dray N"),
    (GEOGRAPHY + "It borders Ostra {{vague|text=to the north}} and Dray to the east.", "Ostra N; Dray E"),
    (ADJACENT + "* Dray County (pop. 1200) – north\n* Sill County (abolished) – east", "Dray N"),
    (ADJACENT + "* Dray County (north)\n* Sill County (east) (unsurveyed)", "Dray N; Sill E ?"),
    (ADJACENT + "* Current\n** Dray (north)\n* Until 1974\n** Sill (east)", "Dray N"),
    (ADJACENT + "* Dray (north)\n* Until 1974:\n* Sill (east)", "Dray N"),
    (ADJACENT + "* Aarby exclave\n** Dray (north)", "Dray N ?"),
    (ADJACENT + "* Dray (north)\nThe exclave of Aarby has:\n* Sill (east)", "Dray N; Sill E ?"),
    (ADJACENT + "; Dray\n: north\n; Sill\n: east", "Dray N; Sill E"),
    (ADJACENT + "; North\n* Dray\n; In Wend\n* Sill", "Dray N"),
    (GEOGRAPHY + "The town bordered:\n* North: Dray\n* East: Sill\n* South: Ostra", ""),
    (ADJACENT + "{|\n|+ Situation in 1950\n| North || Dray\n|}", ""),
    (ADJACENT + "{|\n! Side !! Name !! Population\n|-\n| North || Dray || 1200\n|}", "Dray N"),
    (ADJACENT + "{|\n| North || Dray || until 1974\n|-\n| East || Sill || unsurveyed\n|}", "Sill E ?"),
    (ADJACENT + "{|\n| North || Dray\n|-\n| colspan=2 | Former\n|-\n| East || Sill\n|}", "Dray N"),
    (ADJACENT + "{|\n! colspan=2 | Aarby\n|-\n! North !! East\n|-\n| Dray || Sill\n|}", "Dray N ?; Sill E ?"),
    (ADJACENT + "{|\n| Dray || Sill\n|-\n| north || east\n|}", "Dray N; Sill E"),
    (ADJACENT + "{|\n| North || Dray || East || Sill\n|}", "Dray N; Sill E"),
    (ADJACENT + "{|\n| Dray || North || Sill || East\n|}", "Dray N; Sill E"),
    (ADJACENT + "{|\n! North\n|-\n| Dray\n|-\n! East\n|-\n| Sill\n|}", "Dray N; Sill E"),
    (ADJACENT + "{|\n| Dray || || 12 km\n|-\n| Sill || || 8 km\n|-\n| Ostra || || 4 km\n|}", ""),
    (ADJACENT + "{|\n| || Dray ||\n|-\n| || ||\n|-\n| || Ostra ||\n|}", "Dray N ?; Ostra S ?"),
    (ADJACENT + "{|\n| || Dray ||\n|-\n| || [[File:Compass rose.svg]] ||\n|-\n| || ||\n|}", "Dray N"),
    (ADJACENT + "{|" + "\n|-\n| West || [[Aarby]]" * 60 + "\n|-\n| North || Dray\n|}", "Dray N"),
    ("{{Geographic location|Centre=KELMAR|North=Dray}}", "Dray N"),
    ("{{Geographic location|Centre=Kelmar Heath|North=Dray}}", "Dray N ?"),
    ("{{Geographic location|title=Before 2016|Centre=Kelmar|North=Dray}}", ""),
    ("{{compass-table|place=Aarby|N=Dray}}", "Dray N ?"),
    ("{{geocompass|hub=Kelmar|NN=Dray (town)|SE=Sill}}", "Dray N; Sill SE"),
    ("== Towns ==\n=== Aarby ===\n{{Geographic location|North=Dray}}", "Dray N ?"),
    (GEOGRAPHY + "Until 1972 its neighbours were:\n{{Geographic location\n|North=Dray}}", ""),
]


def article(text):
    return Article("enwiki", "Kelmar", "Kelmar", 1, f"'''Kelmar County''' is a county in Wend.\n{text}")


def claims(text):
    return [claim for claim in read(article(text), SUBJECT, NEIGHBOURS, {}).claims if claim.directions]


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_section(text, expected):
    found = claims(text)
    assert directions_of(found, {claim for claim in found if not claim.doubt and not claim.link}) == answers(expected)


@pytest.mark.parametrize("text", [text for text, expected in CASES if expected])
def test_what_was_read_still_stands_until_it_is_changed(text):
    for claim in claims(text):
        quote = Quote("enwiki", "Kelmar", 1, claim.sentence, stance=Stance.SOURCE)
        name = next(claim.sentence[span.start : span.end] for span in claim.spans if span.kind == "place")
        assert still_stands(quote, article(text))
        assert not still_stands(quote, article(text.replace(name.split()[0], "Lisk")))


def test_only_a_cell_of_mere_names_is_not_put_to_the_model():
    unasked = {claim.wording for text, _ in CASES for claim in claims(text) if not claim.excerpt}
    assert unasked == {Wording.TABLE, Wording.BOX}
    assert claims("{{Geographic location|North=Dray, unsurveyed}}")[0].excerpt


def test_the_model_gets_a_row_with_its_surroundings():
    [claim] = claims(GEOGRAPHY + "Kelmar borders:\n* Today\n** Dray (north)")
    text = claim.excerpt.text
    assert text == "Geography\nKelmar borders:\nToday\nDray (north)"
    marked = (*claim.excerpt.subject, *claim.excerpt.names, *claim.excerpt.points)
    assert [text[start:end] for start, end, *_ in marked] == ["Kelmar", "Dray", "north"]


def test_a_claim_names_its_section():
    assert [claim.section for claim in claims(ADJACENT + "* Dray County (north)")] == ["Adjacent counties"]


def test_the_work_on_one_article_is_bounded():
    assert len(claims(ADJACENT + "* Dray County (north)\n" * 1000)) == MOST_PASSAGES


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (ADJACENT + "* Ostra (south)\n" * MOST_PASSAGES + "* Dray (north)", f"over {MOST_PASSAGES} passages"),
        (GEOGRAPHY + "It borders " + "Aarby, " * 500 + "and Dray to the north.", "too long"),
        (ADJACENT + "{|\n| North || Dray" + " || 1" * 40 + "\n|}", "too long"),
    ],
)
def test_a_limit_that_stops_the_reading_is_named(text, limit, propose):
    places = entity("Q1", "Kelmar", P47=["Q2", "Q3"]), entity("Q2", "Dray"), entity("Q3", "Ostra")
    skipped = propose(places, [page("Kelmar", "Q1", f"Kelmar is a county.\n{text}")])[0].skipped
    assert (skipped.kind, limit in skipped.detail) == (PARTLY_READ.kind, True)


def test_unknown_templates_and_links_are_asked_for_and_then_read():
    text = article("It borders {{DRA}} to the north, [[Old Sill]] to the east and [[Lisk]] to the south.")
    found = read(text, SUBJECT, NEIGHBOURS, {})
    assert not any(claim.directions for claim in found.claims)
    assert (found.templates, found.links) == (["{{DRA}}"], ["Lisk", "Old Sill"])

    expanded = replace(text, expansions={"{{DRA}}": "[[Dray County, Wend|Dray]]"})
    found = read(expanded, SUBJECT, NEIGHBOURS, {"Old Sill": "Sill", "Lisk": "Q9"})
    assert directions_of(found.claims, set(found.claims)) == answers("Dray N; Sill E")
    assert found.strangers == {"Q9": "Lisk"}
