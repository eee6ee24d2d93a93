import time
from itertools import islice

import pytest

from bot.sources.base import Wanted
from bot.util.errors import Failure, UsageError
from tests.servers.wikibase import faults
from tests.sources.world import COUNTRY, TOWN, claim, entity, square

BORDERS, AUDIT, PART_OF = Wanted.BORDERS_WITHOUT_DIRECTION, Wanted.BORDERS_WITH_DIRECTION, Wanted.PLACES_WITHOUT_PARENT
ENDED = "+1990-01-01T00:00:00Z"
SUBURB, MUNICIPALITY, CITY, COUNTY = "Q253019", "Q262166", "Q22865", "Q106658"
MANY = [f"Q{number}" for number in [*range(1, 60), 105, 1005, 10005]]


@pytest.fixture
def subjects(live, open_source):
    live.query_service.indexed_only = True
    return lambda wanted=BORDERS, **scope: list(open_source(**scope).subjects(wanted))


@pytest.fixture
def places(live):
    live.add(
        *[
            entity("Q1", P31=COUNTRY, P47="Q2", P17="Q1", P30="Q46"),
            entity("Q2", P31="Q3624078", P47=[claim("Q1", P654="Q659"), "Q3"]),
            entity("Q3", P31=COUNTRY, P47=claim("Q2", P654="somevalue")),
            entity("Q4", P31=COUNTRY, P47="Q1", P576=ENDED),
            entity("Q5", P31=claim(COUNTRY, P582=ENDED), P47="Q1"),
            entity("Q6", P31=[COUNTRY, "Q3024240"], P47="Q1"),
            entity("Q7", P31=claim(COUNTRY, "deprecated"), P47="Q1"),
            entity("Q10", P31="Q99", P47="Q11", P131="Q1"),
            entity("Q11", P31=TOWN, P47="Q10", P131="Q10"),
            entity("Q12", P31=TOWN, P47="Q10", P17="Q1"),
            entity("Q13", P31=TOWN, P47="Q10", P17="Q2"),
            entity("Q14", P31=TOWN, P47=claim("Q10", P560="Q659"), P17="Q1"),
            entity("Q15", P31=claim(TOWN, P47="Q10"), P17="Q1"),
            entity(TOWN, P279="Q486972"),
        ]
    )


@pytest.fixture
def many(live):
    live.add(*(entity(id_, P47="Q1", P31=TOWN, P131="Q99") for id_ in MANY))


@pytest.mark.parametrize(
    ("wanted", "scope", "expected"),
    [
        (BORDERS, {}, "Q1 Q2"),
        (AUDIT, {}, "Q2 Q3"),
        (BORDERS, {"everything": True}, "Q1 Q2 Q4 Q5 Q6 Q7 Q10 Q11 Q12 Q13"),
        (BORDERS, {"within": ("q1",)}, "Q10 Q11 Q12"),
        (BORDERS, {"within": ("Q46",)}, "Q1"),
        (BORDERS, {"of_class": ("Q486972",)}, "Q11 Q12 Q13"),
        (BORDERS, {"of_class": (TOWN,), "within": ("Q1",)}, "Q11 Q12"),
        (BORDERS, {"items": ("Q3", "Q999", "q3")}, "Q3 Q999"),
    ],
)
def test_scopes(places, subjects, wanted, scope, expected):
    assert subjects(wanted, **scope) == expected.split()


def place(id_, kind, *parents, name="Ort", country="Q183", **claims):
    return entity(id_, name and f"{name} {id_}", "dewiki", P31=kind, P17=country, P131=list(parents), **claims)


def test_places_without_a_parent(live, subjects):
    live.add(
        place("Q1", COUNTY),
        place("Q2", "Q23006", "Q1"),
        place("Q3", MUNICIPALITY, "Q2"),
        place("Q4", MUNICIPALITY),
        place("Q5", [MUNICIPALITY, CITY]),
        place("Q6", SUBURB, "Q3"),
        place("Q7", SUBURB, "Q1"),
        place("Q8", SUBURB),
        place("Q9", SUBURB, "Q5"),
        place("Q10", SUBURB, name=None),
        place("Q11", SUBURB, country="Q40"),
    )
    assert subjects(PART_OF) == subjects(PART_OF, within=("Q183",)) == ["Q4", "Q7", "Q8"]
    assert subjects(PART_OF, within=("Q1",)) == ["Q7"]
    assert subjects(PART_OF, of_class=(SUBURB,)) == ["Q7", "Q8"]
    assert not any("wikipedia.org" in request["query"] for request in live.query_service.requests)


def test_a_county_s_categories_give_its_places_that_no_statement_puts_there(live, subjects):
    live.add(place("Q1", COUNTY, name="Kreis"), place("Q2", MUNICIPALITY, "Q1"), place("Q3", SUBURB, "Q1"))
    live.add(*(place(f"Q{number}", SUBURB) for number in (4, 5, 6, 7)), place("Q8", SUBURB, "Q2"), place("Q9", "Q4022"))
    categories = {
        "Ort Q4": "Ort im Kreis Q1",
        "Ort Q5": "Ortsteil von Aue",
        "Ort Q6": "Person (Kreis Q1)",
        "Ort Q8": "Ort im Kreis Q1",
        "Ort Q9": "Kreis Q1",
        "Category:Ortsteil von Aue": "Geographie (Kreis Q1)",
        "Category:Geographie (Kreis Q1)": "Kreis Q1]] [[Category:Ortsteil von Aue",
        "Category:Person (Kreis Q1)": "Kreis Q1",
    }
    for title, category in categories.items():
        live.wikipedia.put(title, f"[[Category:{category}]]", title.removeprefix("Ort "))
    assert subjects(PART_OF, within=("Q1",)) == ["Q3", "Q4", "Q5"]


@pytest.mark.parametrize(("shape", "expected"), [({"P3896": "Data:Kreis.map"}, "Q5 Q6"), ({}, "Q5")])
def test_without_a_category_they_are_found_in_its_shape_or_amid_its_places(live, subjects, shape, expected):
    live.commons.put_shape("Data:Kreis.map", square(10, 50))
    corners = {"Q2": (9.8, 49.8), "Q3": (10.2, 49.8), "Q4": (10, 50.2)}
    unplaced = {"Q5": (10, 50), "Q6": (10.4, 50.4), "Q7": (11, 50)}
    live.add(place("Q1", COUNTY, **shape), *(place(id_, MUNICIPALITY, "Q1", P625=at) for id_, at in corners.items()))
    live.add(*(place(id_, SUBURB, P625=at) for id_, at in unplaced.items()))
    assert subjects(PART_OF, within=("Q1",)) == expected.split()


def test_items_by_title_and_address(live, places, subjects):
    live.wikipedia.put("Arden, Upper", "text", "Q1")
    live.wikipedia.redirect("Old Arden", "Arden, Upper")
    live.wikidata.add_entity(entity("Q2", "Côte Brill", "frwiki"))
    assert subjects(items=("old_Arden", "https://fr.m.wikipedia.org/wiki/C%C3%B4te_Brill#Top")) == ["Q1", "Q2"]
    assert subjects(within=("Arden, Upper",)) == ["Q10", "Q11", "Q12"]
    with pytest.raises(UsageError, match="found nothing called 'Q12x'"):
        subjects(items=("Q1", "Q12x"))


@pytest.mark.parametrize("scope", [{"everything": True}, {"items": tuple(MANY)}])
def test_all_places_and_named_ones_need_no_query_service(live, many, subjects, scope):
    live.wikidata.rows_per_list = 25
    assert subjects(**scope) == MANY
    assert not live.query_service.requests


def test_a_listing_goes_only_as_far_as_it_is_read(live, many, open_source):
    assert [*islice(open_source(everything=True).subjects(BORDERS), 5)] == MANY[:5]
    assert [request.params.get("list", request.action) for request in live.wikidata.requests] == [
        "query",
        "backlinks",
        "wbgetentities",
    ]


def test_a_listing_that_broke_off_is_resumed_and_a_new_one_sees_new_items(live, many, next_run):
    def listed(**options):
        ids = [*next_run(everything=True).subjects(BORDERS, **options)]
        return ids, sum("bltitle" in request.params for request in live.wikidata.requests)

    live.wikidata.rows_per_list = 10
    live.wikidata.inject(faults.http_error(404), when=lambda request: request.params.get("blcontinue") == "0|51")
    with pytest.raises(Failure):
        listed()
    assert listed(resume=True) == (MANY, 2)
    assert (
        sum(len(request.params["ids"].split("|")) for request in live.wikidata.requests if "ids" in request.params)
        == 12
    )
    live.add(entity("Q20000", P47="Q1"))
    assert listed() == ([*MANY, "Q20000"], 7)


@pytest.mark.parametrize("fault", ["cut", "hang", "500", "504", "429-timeout"])
def test_a_question_that_timed_out_is_put_about_the_wiki_s_backlinks(live, many, subjects, monkeypatch, fault):
    monkeypatch.setenv("BORDERBOT_WIKIS__TIMEOUT", "2")
    live.query_service.fail(fault)
    assert subjects(within=("Q99",)) == MANY
    assert "VALUES ?item" in live.query_service.requests[1]["query"]


@pytest.mark.parametrize("fault", ["cut", "html", "empty", "500", "503", "504", "403"])
def test_a_failing_service_never_passes_for_no_work(live, many, subjects, fault):
    live.query_service.fail(fault, times=100)
    with pytest.raises(Failure, match=live.query_service.url):
        subjects(within=("Q99",))
    assert len(live.query_service.requests) <= 7


@pytest.mark.parametrize("scope", [{"within": ("Q99",)}, {"of_class": (TOWN,)}])
def test_a_large_scope_is_split_until_each_part_fits(live, many, subjects, monkeypatch, scope):
    live.query_service.max_rows = 7
    assert subjects(**scope) == MANY
    live.query_service.max_rows = None
    monkeypatch.setenv("BORDERBOT_WIKIS__QUERY_ROWS", "7")
    assert subjects(**scope) == MANY


def test_a_unit_is_walked_level_by_level_past_units_without_borders_and_around_cycles(live, subjects):
    live.query_service.max_rows = 4
    live.add(entity("Q1", P131="Q2", P47="Q9"), *(entity(id_, P131="Q1") for id_ in ("Q2", "Q3")))
    live.add(*(entity(f"Q{number}", P131=f"Q{number // 10}", P47="Q1") for number in (20, 21, 22, 30, 31, 310)))
    assert subjects(within=("Q1",)) == ["Q20", "Q21", "Q22", "Q30", "Q31", "Q310"]
    assert not any("bltitle" in request.params for request in live.wikidata.requests)


def test_a_busy_service_is_asked_the_same_again_when_it_says(live, many, subjects):
    live.query_service.fail("429")
    live.query_service.fail("html")
    start = time.monotonic()
    assert subjects(of_class=(TOWN,)) == MANY
    assert time.monotonic() - start >= 1
    assert len({request["query"] for request in live.query_service.requests[:3]}) == 1


@pytest.mark.parametrize(
    ("wanted", "scope", "setting", "why"),
    [
        (AUDIT, {"within": ("Q10",)}, {}, "no border with a direction: 1"),
        (BORDERS, {"within": ("Q13",)}, {}, "knows no item with P47"),
        (BORDERS, {}, {"WIKIS__RDF_ROOT": "http://example.org/"}, "wikis.rdf_root"),
        (BORDERS, {"everything": True}, {"IDS__SHARES_BORDER": "P48"}, "ids.shares_border"),
        (PART_OF, {}, {}, "classes in the settings under part_of"),
    ],
)
def test_an_empty_scope_says_why(places, subjects, monkeypatch, caplog, wanted, scope, setting, why):
    for name, value in setting.items():
        monkeypatch.setenv(f"BORDERBOT_{name}", value)
    assert subjects(wanted, **scope) == []
    assert "The scope is empty" in caplog.text
    assert why in caplog.text
