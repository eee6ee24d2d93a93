"""Constraints are read from the wiki's properties."""

import json

import pytest

from bot.domain.statement_json import item_snak, snak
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
    site.ids |= {name: site.wiki.new_property("wikibase-item") for name in ("instance_of", "subclass_of")}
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
        ("direction", "single_value", {"constraint_scope": "checked_on_main_value"}, True),
        ("direction", "single_value", {"constraint_scope": "checked_on_qualifiers checked_on_references"}, False),
        ("direction", "single_value", {"constraint_scope": "checked_on_items"}, False),
        ("direction", "single_value", {"constraint_scope": "checked_on_qualifiers north"}, True),  # not on items
        ("direction", "conflicts_with", {"listed_property": "shares_border"}, True),
        (
            "direction",
            "conflicts_with",
            {"listed_property": "shares_border", "constraint_scope": "checked_on_qualifiers"},
            False,
        ),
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


@pytest.mark.parametrize(
    ("relation", "link", "reaches", "allowed"),
    [
        ("as_instance", "instance_of", True, True),
        ("as_instance", "instance_of", False, False),
        ("as_instance", "subclass_of", True, False),
        ("as_subclass", "subclass_of", True, True),
        ("as_instance_or_subclass", "subclass_of", True, True),
    ],
)
def test_a_value_must_be_of_the_listed_class_or_a_subclass(site, operator, constrain, relation, link, reaches, allowed):
    unit, other = site.wiki.new_item(), site.wiki.new_item()
    middle = site.wiki.new_item(claim(site.ids["subclass_of"], unit if reaches else other))
    municipality = site.wiki.new_item(claim(site.ids["subclass_of"], middle))
    site.add_claim(middle, claim(site.ids["subclass_of"], municipality))  # a cycle must do no harm
    (village,) = operator.store(site.part_of())
    site.add_claim(village.target.id, claim(site.ids[link], municipality))
    constrain("located_in", "value_type", listed_class=unit, relation=relation)
    operator.review(village)

    assert operator.apply().outcomes == {"saved" if allowed else "forbidden by a constraint": 1}
