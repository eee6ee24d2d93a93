from pathlib import Path

import pytest

from bot.scope.options import Scope
from bot.settings import Settings
from bot.settings.loading import load_settings
from bot.sources.base import Wanted
from bot.sources.live_or_snapshot import open_source
from bot.util.errors import UsageError
from bot.util.stopping import Stop
from bot.wiki.sparql import QueryService
from tests.snapshots import save
from tests.sources.world import entity


def chosen(snapshot=None, **scope):
    wanted = Wanted.BORDERS_WITHOUT_DIRECTION
    return [*open_source(Scope(**scope), wanted, snapshot, Settings(), Stop()).subjects(wanted)]


def places():
    """Two of them are labelled Brill, and something that is no place is labelled Dray."""
    names = {"Q1": "Arden", "Q2": "Brill", "Q3": "Brill", "Q4": "Dray"}
    made = [entity(id_, name, P47="Q9", P131=f"Q1{id_[1]}") for id_, name in names.items()] + [entity("Q5", "Dray")]
    return [each | {"sitelinks": {}} for each in made]


@pytest.fixture(params=["live", "snapshot"])
def snapshot(request, tmp_path):
    if request.param == "snapshot":
        return save(tmp_path / "saved", places())
    request.getfixturevalue("live").add(*places())
    return None


def test_a_label_names_a_place_and_an_ambiguous_one_is_asked_about(snapshot):
    assert chosen(snapshot, items=("dray", "Q3", "Arden", "Q1")) == ["Q4", "Q3", "Q1"]
    with pytest.raises(UsageError, match=r"which 'Brill' is meant\? Give its QID: Q2 .*, Q3 "):
        chosen(snapshot, items=("Brill",))
    with pytest.raises(UsageError, match="called 'Ard'"):
        chosen(snapshot, items=("Ard",))


def test_two_units_give_the_places_of_both(live):
    live.add(*places(), entity("Q11"), entity("Q14"))
    assert sorted(chosen(within=("Q11", "Q14"))) == ["Q1", "Q4"]


def query(text, **scope):
    Path("my.rq").write_text(text)
    return chosen(queries=(Path("my.rq"),), **scope)


def test_the_user_s_own_query(live):
    live.add(*places())
    assert query("# Counties of Nebraska; no PREFIX wd:\nSELECT ?town WHERE { ?town wdt:P131 wd:Q12 }") == ["Q2"]
    declaring = "PREFIX wdt: <http://www.wikidata.org/prop/direct/> SELECT * { ?town wdt:P131 ?unit } ORDER BY ?town"
    assert query(declaring, column="town") == ["Q1", "Q2", "Q3", "Q4"]
    for text, message in {
        declaring: "give --column",
        "SELECT ?item WHERE { ?item wdt:P131 wd:Q999 }": "has no results",
        "SELECT ?item WHERE { ?item": "refused the query",
        "# select none\nPREFIX a: <x:#> ASK { ?item ?p ?o }": "SELECT queries only, not ASK",
        "DELETE WHERE { ?item ?p ?o }": "SELECT queries only",
    }.items():
        with pytest.raises(UsageError, match=message):
            query(text)


@pytest.mark.parametrize(("text", "variable"), [("", ""), ("wikis:\n  sparql:", None), ('wikis: {sparql: ""}', None)])
def test_an_empty_query_service_means_none(monkeypatch, text, variable):
    monkeypatch.setenv("BORDERBOT_WIKIS__CONTACT", "me@example.org")
    if variable is not None:
        monkeypatch.setenv("BORDERBOT_WIKIS__SPARQL", variable)
    Path("my.yaml").write_text(text)
    wikis = load_settings(Path("my.yaml")).wikis
    assert wikis.sparql == ""
    with pytest.raises(UsageError, match=r"wikis\.sparql is empty.*--all"):
        QueryService(wikis, Stop()).knows("P47")


def test_a_category_to_the_depth_that_is_asked_for(live):
    live.wikipedia.put("Arden", "[[Category:Towns]]", "Q1")
    live.wikipedia.put("Brill", "[[Category:Small towns]]", "Q2")
    live.wikipedia.put("Category:Small towns", "[[Category:Towns]]")
    live.wikipedia.put("Category:Towns", "[[Category:Small towns]]")
    assert chosen(categories=("Towns",)) == ["Q1"]
    assert chosen(categories=("https://en.wikipedia.org/wiki/Category:Towns",), depth=5) == ["Q1", "Q2"]
    with pytest.raises(UsageError, match="no such category"):
        chosen(categories=("Twons",))


def test_another_wikibase_needs_its_wikipedias_named(live, monkeypatch):
    monkeypatch.delenv("BORDERBOT_WIKIS__WIKIPEDIAS")
    with pytest.raises(UsageError, match=r"wikis\.wikipedias: name the Wikipedias"):
        chosen(items=("Q1",))
