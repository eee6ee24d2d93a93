"""Constraints are read from the wiki's properties."""

import json

import pytest

from bot.domain.statements import item_snak, snak
from bot.settings.editing import ConstraintIds
from tests.edits.site import claim


@pytest.fixture(scope="module")
def constraint_ids(wiki):
    def new(name, default):
        if default.startswith("Q"):
            return wiki.new_item()
        return wiki.new_property("wikibase-property" if name == "listed_property" else "wikibase-item")

    return {name: new(name, default) for name, default in ConstraintIds()}


@pytest.fixture
def constrain(site, constraint_ids, monkeypatch):
    """Gives the test properties of its own, and a way to state a constraint on one."""
    site.ids |= {name: site.wiki.new_property("wikibase-item") for name in ("shares_border", "direction", "located_in")}
    monkeypatch.setenv("BORDERBOT_IDS", json.dumps(site.ids))
    monkeypatch.setenv("BORDERBOT_EDITING__CONSTRAINTS", json.dumps(constraint_ids))

    def parameter(name, value):
        id_ = site.ids.get(value) or site.ids["points"].get(value) or constraint_ids.get(value, value)
        if name != "listed_property":
            return item_snak(constraint_ids[name], id_)
        return snak(constraint_ids[name], "wikibase-entityid", {"entity-type": "property", "id": id_})

    def state(name, kind, rank="normal", **parameters):
        qualifiers = {
            constraint_ids[key]: [parameter(key, each) for each in text.split()] for key, text in parameters.items()
        }
        extra = {"qualifiers": qualifiers} if qualifiers else {}
        site.add_claim(site.ids[name], claim(constraint_ids["constraint"], constraint_ids[kind], rank=rank, **extra))

    return state


@pytest.mark.parametrize(
    ("name", "kind", "parameters", "allowed"),
    [
        ("shares_border", "allowed_qualifiers", {"listed_property": "end_time"}, False),
        ("shares_border", "allowed_qualifiers", {"listed_property": "end_time direction"}, True),
        ("shares_border", "allowed_qualifiers", {"listed_property": "end_time", "rank": "deprecated"}, True),
        ("shares_border", "allowed_qualifiers", {"listed_property": "end_time", "status": "suggestion"}, True),
        ("shares_border", "required_qualifier", {"listed_property": "end_time"}, True),
        ("direction", "one_of", {"listed_item": "north south"}, False),
        ("direction", "one_of", {"listed_item": "north northeast"}, True),
        ("direction", "none_of", {"listed_item": "northeast"}, False),
        ("direction", "none_of", {"listed_item": "west"}, True),
        ("direction", "single_value", {}, False),
        ("direction", "scope", {"listed_scope": "as_main_value"}, False),
        ("direction", "scope", {"listed_scope": "as_qualifier"}, True),
    ],
)
def test_directions(site, operator, constrain, name, kind, parameters, allowed):
    constrain(name, kind, **parameters)
    operator.store(*site.borders("north northeast"))

    assert operator.apply().outcomes == {"saved" if allowed else "forbidden by a constraint": 1}


def test_an_exception_lifts_a_constraint_for_its_item(site, operator, constrain):
    excepted, bound = operator.store(*site.borders("north"), *site.borders("north"))
    constrain("direction", "none_of", listed_item="north", exception=excepted.subject.id)

    operator.apply()

    assert (site.directions(excepted), site.directions(bound)) == (["north"], [])


@pytest.mark.parametrize(
    ("kind", "parameters", "allowed"),
    [
        ("single_value", {}, False),
        ("required_qualifier", {"listed_property": "end_time"}, False),
        ("conflicts_with", {"listed_property": "located_in"}, False),
        ("conflicts_with", {"listed_property": "located_in", "listed_item": "north"}, True),
        ("conflicts_with", {"listed_property": "shares_border"}, True),
        ("allowed_qualifiers", {"listed_property": "end_time"}, True),
    ],
)
def test_new_statements(site, operator, constrain, kind, parameters, allowed):
    constrain("located_in", kind, **parameters)
    operator.review(*operator.store(site.part_of(site.wiki.new_item())))

    assert operator.apply().outcomes == {"saved" if allowed else "forbidden by a constraint": 1}
