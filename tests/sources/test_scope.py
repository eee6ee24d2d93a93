from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import UsageError
from bot.sources.scope import Name, Scope


def named(**scope):
    return [name.item or f"{name.site}:{name.title}" for name in Scope(**scope).names()]


def listed(content):
    Path("items.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return named(items_file=Path("items.csv"))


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
        "France\tQ142\nBelgium\tQ31",
    ],
)
def test_lists_as_people_save_them(content):
    assert listed(content) == ["Q142", "Q31"]


@pytest.mark.parametrize(
    "content", ["Paris, Texas\nChad", 'Title\n"Paris, Texas"\nChad', 'n,title\n1,"Paris, Texas"\n2,Chad']
)
def test_lists_of_titles(content):
    assert listed(content) == [":Paris, Texas", ":Chad"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Q1\n\nQ0\n", "items.csv, line 3: 'Q0' is no QID"),
        ("item\n\n", "items.csv: names no item"),
        ("Q1".encode("utf-16"), "items.csv: not UTF-8"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(content, message):
    with pytest.raises(UsageError, match=message):
        listed(content)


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
        assert all(isinstance(name, Name) for name in names)
