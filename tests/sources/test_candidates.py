import time

import pytest

from bot.domain.errors import Failure, UsageError
from bot.sources.base import Wanted
from tests.sources.world import COUNTRY, TOWN, claim, entity

BORDERS, AUDIT, PART_OF = Wanted.BORDERS_WITHOUT_DIRECTION, Wanted.BORDERS_WITH_DIRECTION, Wanted.PLACES_WITHOUT_PARENT
ENDED = "+1990-01-01T00:00:00Z"
MANY = [f"Q{number}" for number in [*range(1, 60), 105, 1005, 10005]]


@pytest.fixture
def subjects(open_source):
    return lambda wanted=BORDERS, **scope: list(open_source(**scope).subjects(wanted))


@pytest.fixture
def places(live):
    live.query_service.load(
        [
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
            entity(TOWN, P279="Q486972"),
        ]
    )


@pytest.fixture
def many(live):
    live.query_service.load(entity(id_, P47="Q1") for id_ in MANY)


@pytest.mark.parametrize(
    ("wanted", "scope", "expected"),
    [
        (BORDERS, {}, "Q1 Q2"),
        (AUDIT, {}, "Q2 Q3"),
        (BORDERS, {"everything": True}, "Q1 Q2 Q4 Q5 Q6 Q7 Q10 Q11 Q12 Q13"),
        (BORDERS, {"within": "q1"}, "Q10 Q11 Q12"),
        (BORDERS, {"within": "Q46"}, "Q1"),
        (BORDERS, {"of_class": "Q486972"}, "Q11 Q12 Q13"),
        (BORDERS, {"of_class": TOWN, "within": "Q1"}, "Q11 Q12"),
        (BORDERS, {"items": ("Q3", "Q999", "q3")}, "Q3 Q999"),
    ],
)
def test_scopes(places, subjects, wanted, scope, expected):
    assert subjects(wanted, **scope) == expected.split()


def test_places_without_a_parent(live, subjects):
    suburb, municipality, city, county = "Q253019", "Q262166", "Q22865", "Q106658"

    def place(id_, kind, *parents, name="Ort", country="Q183"):
        return entity(id_, name and f"{name} {id_}", "dewiki", P31=kind, P17=country, P131=list(parents))

    live.query_service.load(
        [
            place("Q1", county),
            place("Q2", "Q23006", "Q1"),
            place("Q3", municipality, "Q2"),
            place("Q4", municipality),
            place("Q5", [municipality, city]),
            place("Q6", suburb, "Q3"),
            place("Q7", suburb, "Q1"),
            place("Q8", suburb),
            place("Q9", suburb, "Q5"),
            place("Q10", suburb, name=None),
            place("Q11", suburb, country="Q40"),
        ]
    )
    assert subjects(PART_OF) == ["Q4", "Q7", "Q8"]
    assert subjects(PART_OF, within="Q1") == ["Q7"]


def test_items_by_title_and_address(live, places, subjects):
    live.wikipedia.put("Arden, Upper", "text", "Q1")
    live.wikipedia.redirect("Old Arden", "Arden, Upper")
    live.wikidata.add_entity(entity("Q2", "Côte Brill", "frwiki"))
    assert subjects(items=("old_Arden", "https://fr.m.wikipedia.org/wiki/C%C3%B4te_Brill#Top")) == ["Q1", "Q2"]
    assert subjects(within="Arden, Upper") == ["Q10", "Q11", "Q12"]
    with pytest.raises(UsageError, match="'Q12x' is no QID"):
        subjects(items=("Q1", "Q12x"))


@pytest.mark.parametrize("fault", ["cut", "hang", "500", "504", "429-timeout"])
def test_pitfall_11_a_query_that_timed_out_is_split(live, many, subjects, monkeypatch, fault):
    monkeypatch.setenv("BORDERBOT_WIKIS__TIMEOUT", "1")
    live.query_service.fail(fault)
    assert subjects(everything=True) == MANY
    assert len(live.query_service.requests) == 11


@pytest.mark.parametrize("fault", ["cut", "html", "empty", "500", "503", "504", "403"])
def test_pitfall_11_a_failing_service_never_passes_for_no_work(live, many, subjects, fault):
    live.query_service.fail(fault, times=100)
    with pytest.raises(Failure, match=live.query_service.url):
        subjects(everything=True)
    assert len(live.query_service.requests) <= 5


def test_a_large_scope_is_split_until_each_part_fits(live, many, subjects, monkeypatch):
    live.query_service.max_rows = 2
    assert subjects(everything=True) == MANY
    live.query_service.max_rows = None
    monkeypatch.setenv("BORDERBOT_WIKIS__QUERY_ROWS", "7")
    assert subjects(everything=True) == MANY


def test_a_busy_service_is_asked_the_same_again_when_it_says(live, many, subjects):
    live.query_service.fail("429")
    live.query_service.fail("html")
    start = time.monotonic()
    assert subjects(everything=True) == MANY
    assert time.monotonic() - start >= 1
    assert len({request["query"] for request in live.query_service.requests}) == 1
