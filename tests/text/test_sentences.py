"""From wikitext and plain text to sentences."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.borders.english import ENGLISH
from bot.borders.reading import claims_in
from bot.domain.places import Article
from bot.text import sentences, still_stands
from bot.text.sentences import MAX_SENTENCE
from tests.borders.test_wordings import directions_of, place


def article(text, wikitext=True, site="enwiki"):
    return Article(site, "Kelmar", "Q1", 1, text, wikitext)


def texts(*arguments, **options):
    return [sentence.text for sentence in sentences(article(*arguments, **options))]


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("'''Kelmar''' is ''small''.", "Kelmar is small."),
        ('It is<ref name="a">A. Book, p. 3.</ref> small.<ref name=a/><REF>{{cite|x}}</REF>', "It is small."),
        ('It is<ref name="a/b" /> small.<ref>Note</ref>', "It is small."),
        ("It is <!-- not [[Dray]]. Really. -->small.<!-- unclosed", "It is small."),
        (
            "{{Infobox\n|a={{nested|{{deep|[[Dray|x]]}}}}\n|b={{{1|}}}\n}}\nIt is{{efn|It is big.}} small.",
            "It is small.",
        ),
        (
            "[[File:Map.png|thumb|[[Dray]] lies north of [[Sill|it]].]]It is small.[[Category:A]][[de:B]]",
            "It is small.",
        ),
        ("[[File:Map.png|thumb|By [https://example.org Ann]]]It is small.", "It is small."),
        ("{| class=x\n|-\n| Dray\n{|\n|a\n|}\nNorth\n|}\nIt is small.", "It is small."),
        ("<gallery>\nA.png|Dray lies north.\n</gallery>It is small.", "It is small."),
        ("It is {{convert|12|km|mi|abbr=on}} long.", "It is 12 km long."),
        ("It is {{convert|12|to|15|km|mi}} long.", "It is 12 to 15 km long."),
        ("It&nbsp;is north&ndash;east&#32;of A &amp; B.", "It is north–east of A & B."),
        ("It is {{nowrap|[[Dray]]n}} or {{lang|fr|Dré}}.", "It is Drayn or Dré."),
        ("It borders {{nowrap|1=Dray}}.", "It borders Dray."),
        ("It is [https://example.org small]\nand <s>old</s> <span class=a>new</span>.", "It is small and new."),
        ("It is sm\u00adall\u200b.", "It is small."),
    ],
)
def test_markup(wikitext, expected):
    assert texts(wikitext) == [expected]


def test_links_keep_their_place_and_target():
    (sentence,) = sentences(article("It has [[lake]]s by [[dray_County#Hills|the ''Dray'']] and [[St. Wendel]]."))
    links = [(sentence.text[link.start : link.end], link.target) for link in sentence.links]
    assert links == [("lakes", "Lake"), ("the Dray", "Dray County"), ("St. Wendel", "St. Wendel")]


def test_headings_and_lists():
    found = sentences(article("Lead.\n== A ==\n=== [[B]] ===\n* One\n** Two\n==C== <!-- x -->\nLast."))
    assert [(sentence.text, sentence.headings, sentence.listed) for sentence in found] == [
        ("Lead.", (), False),
        ("One", ("A", "B"), True),
        ("Two", ("A", "B"), True),
        ("Last.", ("C",), False),
    ]


@pytest.mark.parametrize("wikitext", [True, False])
@pytest.mark.parametrize(
    ("site", "first"),
    [
        ("enwiki", "It borders St. Wendel to the north and Mt. Vernon to the east."),
        ("enwiki", "It borders Sault Ste. Marie and the U.S. state of Dray to the north."),
        ("enwiki", "It borders Washington, D.C. to the south (approx. 3.5 km) and Ft. Dray."),
        ("enwiki", "It borders the John F. Dray district to the north."),
        ("dewiki", "Seit dem 1. Januar 1974 gehört der Ort zum Landkreis St. Wendel."),
    ],
)
def test_pitfall_14_abbreviations_and_ordinals_end_no_sentence(site, first, wikitext):
    assert texts(f"{first} Aarby is near.", wikitext, site) == [first, "Aarby is near."]


@pytest.mark.parametrize("joint", ["", "[1]", "[1][2] ", "[a]", "[note 3]", "[citation needed]", "[4]: 12 "])
def test_pitfall_15_footnote_marks_do_not_fuse_sentences(joint):
    text = f"Kelmar borders Dray.{joint}Sill lies to the north."
    assert texts(text, False) == ["Kelmar borders Dray.", "Sill lies to the north."]
    found = claims_in([*sentences(article(text, False))], place("Kelmar"), [place("Dray"), place("Sill")], ENGLISH, {})
    assert directions_of(found) == {"Sill": {"N"}}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It borders [[Dray]].<ref>x</ref>[[Sill]] is far.", ["It borders Dray.", "Sill is far."]),
        ("It borders the USA.[1]Sill is far.", ["It borders the USA.", "Sill is far."]),
        ("It borders Bracé.[1]Évry is far.", ["It borders Bracé.", "Évry is far."]),
        ("It borders Washington, D.C. It is small.", ["It borders Washington, D.C.", "It is small."]),
        ("It borders the U.S. To the north is Dray.", ["It borders the U.S.", "To the north is Dray."]),
    ],
)
def test_sentence_ends(text, expected):
    assert texts(text) == expected


def test_what_is_too_long_for_prose_is_left_out():
    assert texts(f"It is small. It is {'very ' * MAX_SENTENCE}small. It is old.") == ["It is small.", "It is old."]


SENTENCE = "It borders Aland (Dray and Sill) to the north, Ostra (NE) and Wend (south) for 5 km."


@pytest.mark.parametrize(
    "now",
    [
        f"New. {SENTENCE}\n== More ==",
        SENTENCE.replace("Ostra", "[[Ostra (state)|Ostra]]<ref>Atlas</ref>\n"),
        SENTENCE.replace("5 km", "{{convert|5|km}}"),
        SENTENCE.replace("5 km", "5&nbsp;km (3.1 mi)"),
    ],
)
def test_a_sentence_stands_through_changes_of_form(now):
    assert still_stands(SENTENCE, article(now))


def test_a_sentence_stands_without_its_pronunciation():
    quoted = "Kelmar (/ˈkɛlmɑːr/ (listen); Alandic: Kelmá) is a state north of Dray."
    assert still_stands(quoted, article("'''Kelmar''' ({{IPAc-en|k}}; {{lang-al|Kelmá}}) is a state north of Dray."))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("north", "south"),
        ("north", "north-east"),
        ("(NE)", "(SW)"),
        ("(south)", "(WEST)"),
        (" (south)", ""),
        ("Dray", "Lisk"),
        (" (Dray and Sill)", ""),
        ("Ostra", "South Ostra"),
        ("borders", "bordered"),
        ("borders", "borders (wrongly)"),
        ("It borders", "Some say It borders"),
        ("5 km", "5 km (up to 1990)"),
        (SENTENCE, f"<!-- {SENTENCE} -->"),
        (SENTENCE, f"<s>{SENTENCE}</s>"),
        (SENTENCE, f"<ref>{SENTENCE}</ref>"),
    ],
)
def test_a_changed_sentence_does_not_stand(old, new):
    assert not still_stands(SENTENCE, article(SENTENCE.replace(old, new)))


@given(st.data())
def test_no_changed_letter_stands(data):
    at = data.draw(st.sampled_from([at for at, letter in enumerate(SENTENCE) if letter.isalpha()]))
    assert not still_stands(SENTENCE, article(f"{SENTENCE[:at]}Q{SENTENCE[at + 1 :]}"))


PIECES = [
    *[
        "[[",
        "]]",
        "{{",
        "}}",
        "|",
        "<ref>",
        "</ref>",
        "<!--",
        "-->",
        "==",
        "*",
        "''",
        "{|",
        "|}",
        ".",
        "(",
        ")",
        "Dray",
        "it",
        "nowrap",
        "&#xe000;",
        "[1]",
        "\ue001",
        "é",
        "𝔸",
    ],
    " ",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.booleans())
def test_any_markup_gives_sentences_that_stand(text, wikitext):
    for sentence in sentences(page := article(text, wikitext)):
        assert all(0 <= link.start <= link.end <= len(sentence.text) for link in sentence.links)
        assert still_stands(sentence.text, page)
