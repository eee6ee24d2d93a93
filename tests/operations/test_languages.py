"""Live against Wikipedias in three languages, from reading to the references on the wiki."""

import json

import pytest

from bot.domain.statement_json import entity_in
from bot.domain.wikidata_ids import Vocabulary
from tests.sources.world import entity

IDS = Vocabulary()
ARTICLES = {
    "enwiki": "'''Arden''' is a town.\n\n== Adjacent municipalities ==\n* [[Brill]] (north)",
    "frwiki": "'''Arden''' est une commune.\n{{Communes limitrophes|commune=Arden|nord=[[Brill]]|est=[[Corvia]]}}",
    "eswiki": "'''Arden''' es un municipio.\n\n== Límites ==\n* Sur: [[Dray]]",
}
PLACES = {
    "Q1": ("Arden", (10, 50)),
    "Q2": ("Brill", (10, 50.1)),
    "Q3": ("Corvia", (10.1, 50)),
    "Q4": ("Dray", (10, 49.9)),
}


@pytest.fixture
def wikipedias(editable, wiki_farm, monkeypatch):
    wikis = {site: wiki_farm.new_wiki() for site in ARTICLES}
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIPEDIAS", json.dumps({site: wiki.api_url for site, wiki in wikis.items()}))
    for id_, (name, point) in PLACES.items():
        borders = {"P47": ["Q2", "Q3", "Q4"]} if id_ == "Q1" else {}
        links = {site: {"site": site, "title": name, "badges": []} for site in wikis}
        editable.add(entity(id_, name, P625=point, **borders) | {"sitelinks": links})
        for site, wiki in wikis.items():
            wiki.put(name, ARTICLES[site] if id_ == "Q1" else f"'''{name}'''", id_)
    return wikis


@pytest.mark.parametrize(("rewritten", "cited_for_brill"), [(None, "enwiki"), ("enwiki", "frwiki")])
def test_each_reference_names_the_wikipedia_that_was_followed(
    editable, wikipedias, borderbot, rewritten, cited_for_brill
):
    borderbot("run", "Q1")
    if rewritten:
        wikipedias[rewritten].put("Arden", "'''Arden''' is a town.", "Q1")

    borderbot("apply", "--write")

    expected = [("north", cited_for_brill), ("east", "frwiki"), ("south", "eswiki")]
    for statement, (direction, site) in zip(editable.wikidata.entity("Q1")["claims"]["P47"], expected, strict=True):
        (value,), (reference,) = statement["qualifiers"]["P654"], statement["references"]
        assert (entity_in(value), entity_in(reference["snaks"]["P143"][0])) == (
            IDS.points[direction],
            IDS.wikipedias[site],
        )
        address = wikipedias[site].api_url.replace("api.php", "index.php?title=Arden&oldid=")
        assert reference["snaks"]["P4656"][0]["datavalue"]["value"].startswith(address)
