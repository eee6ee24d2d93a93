"""Which known places a sentence names."""

import pytest

from bot.borders import readers
from bot.domain.places import Article, Item
from tests.borders.corpus import directions_of, example, is_exact, readings


def place(id_, label=None, title=None, aliases=()):
    sitelinks = {"enwiki": title} if title else {}
    return Item(id_, labels={"en": label or id_}, aliases={"en": tuple(aliases)}, sitelinks=sitelinks)


def claims(wikitext, subject, *neighbours, linked=None):
    found = readers.read(Article("enwiki", "Kelmar", "Kelmar", 1, wikitext), subject, neighbours, linked or {})
    return [claim for claim in found.claims if claim.directions]


def named(wikitext, places, linked=None):
    """The known places in order, with the link that still has to be checked. A "?" marks a doubted name."""
    found = claims(wikitext.removesuffix(".") + " to the north.", place("Kelmar"), *places, linked=linked)
    return [c.neighbour + (f" via {c.link}" if c.link else "") + "?" * bool(c.doubt) for c in found]


def read(wikitext, subject, *neighbours):
    found = claims(wikitext, subject, *neighbours)
    sure = {claim for claim in found if not claim.doubt and not claim.link}
    return {name: " ".join(sorted(points)) for name, points in directions_of(found, sure).items()}


PLACES = [
    place("Dray", title="Dray", aliases=["can", "DR", "IN", "NE", "🇩🇷", "The Green State", "North"]),
    place("South Dray", title="South Dray"),
    place("Sill", "People's Republic of Sill", "Sill"),
    place("capital", "Aarby, D.C.", "Aarby, D.C.", ["District of Aar"]),
    place("Tull", "Tull County", "Tull County, Dray"),
    place("Varn A", "Varn County", "Varn County, Dray"),
    place("Varn B", "Varn County", "Varn County, Sill"),
    place("Hask town", "Hask Municipality"),
    place("Hask district", "Hask District"),
    place("Côte", "Côte d'Orme", "Côte d'Orme"),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It borders South Dray and Dray.", ["South Dray", "Dray"]),
        ("It borders Dray City, New Dray and Dray-Bissau.", ["Dray?"]),
        ("It borders Sill and the People's Republic of Sill.", ["Sill", "Sill"]),
        ("It borders Cote d’Orme.", ["Côte"]),
        ("Can it be in the NE, or In the North 🇩🇷?", []),
        ("It borders the DR and the Green State.", ["Dray", "Dray"]),
        ("It borders Aarby, D.C. and Sill.", ["capital", "Sill"]),
        ("It borders Aarby, DC and the District of Aar.", ["capital", "capital"]),
        ("It borders Tull County, Dray and Tull Co.", ["Tull", "Tull"]),
        ("It borders Varn County, Sill and Varn County, Dray.", ["Varn B", "Varn A"]),
        ("It borders Varn County.", ["Varn A?", "Varn B?"]),
        ("It borders Hask and Hask District.", ["Hask town?", "Hask district?", "Hask district"]),
        ("It borders [[Varn County, Sill|Varn]] and [[dray|its rival, Aland]].", ["Varn B", "Dray"]),
        ("It borders [[Varn County, Sill|Varn]] County.", ["Varn B"]),
        ("It borders [[Dray#Borders|Dray]] and [[South_Dray]].", ["Dray", "South Dray"]),
        ("It borders [[South Dray|Dray]].", ["South Dray"]),
        ("It borders South [[Dray]].", ["South Dray"]),
        ("It borders [[Dray–Kelmar border|Dray]].", ["Dray"]),
        ("It borders [[Dray Empire|Dray]].", ["Dray via Dray Empire"]),
        ("It borders [[Dray (river)|Dray]].", ["Dray via Dray (river)"]),
        ("It borders [[Tull County, Ostra|Tull County]].", ["Tull via Tull County, Ostra"]),
        ("It borders {{flag|Dray}} and [[Sill]]'s exclave.", ["Dray", "Sill"]),
    ],
)
def test_names(text, expected):
    assert named(text, PLACES) == expected


def test_a_link_counts_through_its_redirect():
    assert named("It borders [[Old Aland]].", PLACES) == []
    assert named("It borders [[Old Aland]].", PLACES, {"Old Aland": "Dray"}) == ["Dray"]


def test_a_link_to_another_item_stays_in_doubt():
    assert named("It borders [[Dray Province]].", PLACES, {"Dray Province": "Q9"}) == ["Dray via Dray Province"]


def test_a_neighbour_with_only_a_mul_label_is_found():
    (claim,) = claims("Kelmar borders Dray to the north.", place("Kelmar"), Item("Q7", labels={"mul": "Dray"}))
    assert (claim.neighbour, claim.directions) == ("Q7", ("north",))
    assert "Q7" not in claim.excerpt.text


def test_a_subject_whose_name_is_part_of_a_neighbours():
    text = "Dray is a country. Dray borders South Dray to the south and Dray-Bissau to the west."
    assert read(text, *map(place, ["Dray", "South Dray", "Dray-Bissau"])) == {"South Dray": "S", "Dray-Bissau": "W"}


def test_a_subject_whose_name_holds_a_neighbours():
    text = "South Dray is a country. Dray borders Sill to the east. South Dray borders Dray to the north."
    assert read(text, *map(place, ["South Dray", "Dray", "Sill"])) == {"Dray": "N"}


def test_a_subject_with_a_neighbours_very_name():
    subject, namesake = place("province", "Dray", "Dray (province)"), place("country", "Dray", "Dray")
    text = "Dray is a province of Aland. Dray borders the country of [[Dray]] to the east and Sill to the west."
    assert read(text, subject, namesake, place("Sill")) == {"country": "E", "Sill": "W"}
    text = "Dray is a province of Aland. Dray borders Dray to the east."
    assert read(text, subject, namesake) == {"country": "E"}


def test_a_province_and_its_town():
    subject, town = place("province", "Dray Province"), place("town", "Dray")
    text = "Dray Province is a province of Aland. It borders Sill to the north and the city of Dray to the south."
    assert read(text, subject, town, place("Sill")) == {"town": "S", "Sill": "N"}


def test_a_list_whose_members_cannot_be_counted_is_doubted():
    text = "Kelmar borders Rudd County, Dray and Sill to the north and east respectively."
    expected = dict.fromkeys(["Rudd County", "Dray", "Sill"], "? E N")
    assert read(text, *map(place, ["Kelmar", *expected])) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It borders Ostra and Wend to the north, South Dray to the east and Dray to the west.", {"Dray": "W"}),
        ("It borders Ostra, Wend and Dray to the north, east and south respectively.", {"Dray": "S"}),
        ("It borders North and South Dray to the north.", {}),
        ("It borders Ostra to the north, which borders Dray to the east.", {"Dray": "? E"}),
        ("Ostra borders Dray to the east.", {"Dray": "? E"}),
        ("Ostra is a large state. It borders Dray to the east.", {"Dray": "? E"}),
        ("Ostra lies to the north, Wend to the east and Dray to the south.", {"Dray": "S"}),
        ("It borders Ostra to the north, with Wend lying to the east and Dray to the south.", {"Dray": "S"}),
        ("It borders Ostra, bordered by Dray to the east.", {"Dray": "? E"}),
    ],
)
def test_only_the_names_of_one_pair_are_known(text, expected):
    assert read(f"Kelmar is a state. {text}", place("Kelmar"), place("Dray")) == expected


@pytest.mark.parametrize(("site", "variant"), [("enwiki", "en-gb"), ("ptwiki", "pt-br"), ("dewiki", "de-ch")])
def test_a_label_in_a_regional_form_of_the_language_is_a_name(site, variant):
    assert Item("Q7", labels={variant: "Dray"}).names(site[:2]) == ("Dray",)


@pytest.mark.parametrize(
    "line",
    [
        "es: Limita al norte con [[Dray de Arriba]] y al este con [[Sill]]. => Dray -; Sill E",
        "es: Limita al norte con Dray de Arriba y al este con Sill. => Dray -; Sill E",
        "de: Sie grenzt im Norden an Dray am See und im Osten an Sill. => Dray -; Sill E",
        "de: Sie grenzt im Norden an Dray am See. => Dray im Walde -",
        "de: Sie grenzt im Norden an Dray im Landkreis Aland. => Dray N",
        "de: Sie grenzt im Norden an den Landkreis Dray. => Dray -",
        "de: Sie grenzt im Norden an Drüben. => Druben -",
        "It borders Dray on Wend to the north. => Dray -",
        "It borders Dray Township to the north. => Dray County -",
        "pl: Graniczy od północy z Drajówkiem, a od wschodu z Silnem. => Drajów -; Silno E",
        "pl: Graniczy od północy z Drajówkiem, a od wschodu z Drajowem. => Drajówek N; Drajów E",
        "pl: Graniczy od północy z gm. Drajów, a od wschodu z gm. Silno. => gmina Drajów N; gmina Silno E",
        "ru: Граничит на севере с Драйской областью. => Драйский район -",
        "ru: Граничит на севере с Драйцом, на юге с деревней Драево. => Драец N; Драев -",
        "ru: На севере граничит с г. Драйск, на востоке — с с. Силлов. => Драйск N; Силлов E",
        "ru: На севере граничит с клх. Драйск, на востоке — с клх. Силлов. => Драйск -; Силлов -",
    ],
)
def test_a_name_is_a_whole_name(line):
    assert is_exact(example(line), *readings([example(line)]))


def test_a_link_that_resolves_to_another_item_is_no_neighbour():
    assert named("It borders [[Dray of the Hills]].", PLACES, {"Dray of the Hills": "Q9"}) == []


def test_an_items_description_tells_its_kind():
    text = "Kelmar is a town. It borders the province of Dray to the north."
    for description, expected in (("province of Wend", "N"), ("town in Dray province", "? N")):
        dray = Item("Dray", {"en": "Dray"}, descriptions={"en": description})
        assert read(text, place("Kelmar"), dray) == {"Dray": expected}


@pytest.mark.parametrize(
    "line",
    [
        "fr: Elle est limitrophe de [[Dray]] ([[Nord (département)|Nord]]). => Dray -",
        "fr: Elle est limitrophe de Dray (Nord) et de Sill (Sud). => Dray N; Sill S",
        "fr: Elle est limitrophe de Dray (Nord) et de Sill au sud. => Dray -; Sill S",
        "It borders [[Dray]] ([[East Region|East]]). => Dray -",
        "pt: Limita-se ao [[Norte]] com Dray. => Dray N",
        "pl: Graniczy od płn.-wschodu z Dray, a od południowego zach. z Sill. => Dray NE; Sill SW",
        "pl: Graniczy od pół.-wschodu z Dray. => Dray -",
        "fr: == Communes limitrophes ==\\n* S.-O. : Dray => Dray SW",
        "ru: Граничит на сев.-западе с Dray, на юго-вост. с Sill. => Dray NW; Sill SE",
        "ru: Граничит на юго-вст. с Dray. => Dray -",
        "es: Limita al NW con Dray. => Dray NW",
        "It borders Dray to the N.-west. => Dray NW",
    ],
)
def test_a_compass_word_counts_only_whole_and_outside_names(line):
    assert is_exact(example(line), *readings([example(line)]))
