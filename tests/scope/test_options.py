from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.scope.name_parsing import ItemName
from bot.scope.options import Scope
from bot.util.errors import UsageError

ENTITY = "http://www.wikidata.org/entity/"


def named(**scope):
    return [name.item or f"{name.site}:{name.title}" for name in Scope(**scope).names()]


def listed(content, column=None):
    Path("items.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return named(items_files=(Path("items.csv"),), column=column)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("q142", "Q142"),
        (" wd:Q142,", "Q142"),
        ("{{Q|142}}", "Q142"),
        ("<http://www.wikidata.org/entity/Q142>", "Q142"),
        ("https://m.wikidata.org/wiki/Q142#P47", "Q142"),
        ("www.wikidata.org/w/index.php?title=Q142&oldid=5", "Q142"),
        ("http://localhost:8181/wiki/Item:Q142", "Q142"),
        ("Paris, Texas", ":Paris, Texas"),
        ("[[St._Wendel|the town]]", ":St. Wendel"),
        ("de:Köln", "dewiki:Köln"),
        ("https://en.wikipedia.org/wiki/Paris,_Texas#History", "enwiki:Paris, Texas"),
        ("https://en.wikipedia.org/wiki/Q1", "enwiki:Q1"),
        ("https://de.m.wikipedia.org/wiki/K%C3%B6ln/Bonn", "dewiki:Köln/Bonn"),
        ("en.wikipedia.org/w/index.php?title=Chad&oldid=1", "enwiki:Chad"),
    ],
)
def test_ways_to_name_an_item(typed, expected):
    assert named(items=(typed,)) == listed(typed) == [expected]


@pytest.mark.parametrize("typed", ["Q0", "Q012", "Q99999999999", "P47", "142", "", "https://example.org/", "http://["])
def test_what_names_no_item(typed):
    with pytest.raises(UsageError, match=r"^ITEM: "):
        named(items=(typed,))


@pytest.mark.parametrize(
    "content",
    [
        "Q142\nQ31",
        "\ufeffq142\r\n\r\n Q31 \r\n",
        "Q142\rQ31\r",
        "Q142, Q31",
        "Q142;Q31;",
        "# neighbours\nQ142 # France\nQ31 Belgium",
        "* {{Q|142}}\n* [[Q31]]",
        'item,itemLabel\nhttp://www.wikidata.org/entity/Q142,France\nhttp://www.wikidata.org/entity/Q31,"Belgium, K."',
        "?item\t?neighbour\n<http://www.wikidata.org/entity/Q142>\tQ1\n<http://www.wikidata.org/entity/Q31>\tQ2",
        "sep=;\nMy list;;\n;;\nName;Near;QID\nFrance;Q1;Q142\n;;\nBelgium, Kingdom;Q2;Q31\n",
        "name,code\nFrance,Q142\nBelgium,Q31",
        '"QID"\n"Q142"\n"Q31"',
        'n, item, note\n#N/A, Q142, "two\nlines"\n2, Q31,',
        f"country,countryLabel\n{ENTITY}Q142,France\n{ENTITY}Q31,Belgium",
        f"c,cLabel\n{ENTITY}Q142,France; the republic\n{ENTITY}Q31,Belgium",
        f"country\n{ENTITY}Q142\n{ENTITY}Q31",
        f'[{{"c":"{ENTITY}Q142","cLabel":"France"}},{{"c":"{ENTITY}Q31"}}]',
        f'{{"results":{{"bindings":[{{"c":{{"value":"{ENTITY}Q142"}}}},{{"c":{{"value":"{ENTITY}Q31"}}}}]}}}}',
        '{"subject":"Q142","done":1}\n{"subject":"Q31","done":0}\n',
        '["Q142", "Q31"]',
        "Q142 Q31 # later",
        "== West ==\n# {{Q|142}}\n# [[Q31]]",
        "1. Q142\n2. Q31",
        "France\tQ142\nBelgium\tQ31",
        "France (Q142)\nBelgium, Kingdom of (state) (Q31)",
        f'?c\t?cLabel\t?n\n<{ENTITY}Q142>\t"La \\"France\\""@fr\t"5"^^<x:int>\n<{ENTITY}Q31>\t"Belgium"@en-gb\t7',
        f'<{ENTITY}Q142>\t"France"@en\n<{ENTITY}Q31>\t"Belgium"@en',
        f"c,motto\n{ENTITY}Q142,Liberté\n{ENTITY}Q31,Unity",
        "Land;Einwohner\nQ142;68.000.000\nQ31;11.700.000",
        "Ort;Wikidata-ID\nFrankreich;Q142\nBelgien;Q31",
    ],
)
def test_lists_as_people_save_them(content):
    assert listed(content) == ["Q142", "Q31"]


@pytest.mark.parametrize(
    "content",
    [
        "Paris, Texas\nChad",
        'Title\n"Paris, Texas"\nChad',
        'n,title\n1,"Paris, Texas"\n2,Chad',
        "Ort;Einwohner\nParis, Texas;24.476\nChad;18 000 000",
        "Paris, Texas;24476\nChad;18000000",
    ],
)
def test_lists_of_titles(content):
    assert listed(content) == [":Paris, Texas", ":Chad"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Q1\n\nQ0\n", "items.csv, line 3: 'Q0' is not a valid QID"),
        ("item\n\n", "items.csv: names no item"),
        (b"PK\3\4\0\0", "items.csv: not a text file; save it as text"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(content, message):
    with pytest.raises(UsageError, match=message):
        listed(content)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('"number","title","Wikidata"\n"1","France","Q142"\n"2","Belgium",""', "Q142|:Belgium"),
        ("# [[France]]\n# a note\n* [[Spain]], [[Italy]]", ":France|:Spain|:Italy"),
        ("Paris, Texas\nPlace, New Hampshire\nAustin, Texas", ":Paris, Texas|:Place, New Hampshire|:Austin, Texas"),
        ("title\nPlace, New Hampshire", ":Place, New Hampshire"),
        ("France\nQ31", ":France|Q31"),
    ],
)
def test_no_entry_is_dropped(content, expected):
    assert listed(content) == expected.split("|")


@pytest.mark.parametrize(
    ("content", "column", "expected"),
    [
        (f"state,stateLabel,place,placeLabel\n{ENTITY}Q1198,NRW,{ENTITY}Q365,Köln", "?Place", "Q365"),
        ("title,country\nParis,Q142", "title", ":Paris"),
        ("city,country\nLuxembourg,Q142", "city", ":Luxembourg"),
        (f"city,country\nLuxembourg,{ENTITY}Q142", "country", "Q142"),
        ("country,capital\nQ142,Paris", "2", ":Paris"),
        ("Land;Hauptstadt\nFrankreich;Paris", "Land", ":Frankreich"),
        ("Q1198,NRW,Q365,Köln", "3", "Q365"),
        ("Place, Country\nParis, France", "place", ":Paris"),
    ],
)
def test_where_two_columns_could_be_meant_the_user_chooses(content, column, expected):
    with pytest.raises(UsageError, match="--column"):
        listed(content)
    assert listed(content, column) == [expected]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Q142,Germany", "line 1: left out 'Germany'"),
        ("Q142\n# Q31", "line 2: left out '# Q31'"),
        ("item,note\nQ142,\n,Belgium", "line 3: left out 'Belgium'"),
        ("Spain\nitem\nQ142", "line 1: left out 'Spain'"),
    ],
)
def test_what_is_left_out_is_named(content, said, caplog):
    assert listed(content) == ["Q142"]
    assert said in caplog.text


def test_a_line_that_is_taken_for_a_header_by_its_looks_is_named(caplog):
    assert listed("Chad;n/a\nPeru;1.2E+07") == [":Peru"]
    assert "line 1: left out 'Chad;n/a' as the header" in caplog.text


def test_an_argument_names_all_that_is_in_it():
    assert named(items=("Q142,Germany", "Q1 Q2", "Q3, Q4")) == ["Q142", ":Germany", "Q1", "Q2", "Q3", "Q4"]


def test_scopes_do_not_mix():
    with pytest.raises(UsageError, match="named items and --all"):
        Scope(items=("Q1",), everything=True)


@given(st.text() | st.text('Qq1:/[]{}|",;\t\n #htps.'))
def test_any_text_is_a_name_or_a_message(text):
    try:
        names = Scope(items=(text,)).names()
    except UsageError as error:
        assert str(error).startswith("ITEM: ")
    else:
        assert names
        assert all(isinstance(name, ItemName) for name in names)
