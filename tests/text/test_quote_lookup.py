"""Whether a quoted sentence is still in its article."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.quote_lookup import still_stands
from tests.text.articles import FLAG, page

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
    assert still_stands(SENTENCE, page(now))


def test_a_sentence_stands_without_its_pronunciation():
    quoted = "Kelmar (/ˈkɛlmɑːr/ (listen); Alandic: Kelmá) is a state north of Dray."
    assert still_stands(quoted, page("'''Kelmar''' ({{IPAc-en|k}}; {{lang-al|Kelmá}}) is a state north of Dray."))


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
    assert not still_stands(SENTENCE, page(SENTENCE.replace(old, new)))


@given(st.data())
def test_no_changed_letter_stands(data):
    at = data.draw(st.sampled_from([at for at, letter in enumerate(SENTENCE) if letter.isalpha()]))
    assert not still_stands(SENTENCE, page(f"{SENTENCE[:at]}Q{SENTENCE[at + 1 :]}"))


def test_a_sentence_that_was_read_with_an_expansion_needs_the_same_one():
    quoted, text = "It borders Dray to the north.", "It borders {{DRA}} to the north."
    assert still_stands(quoted, page(text, DRA=FLAG))
    assert not still_stands(quoted, page(text, DRA="[[Sill]]"))
    assert not still_stands(quoted, page(text))


@pytest.mark.parametrize(
    ("stored", "wikitext"),
    [
        ("It borders Dray to the north.", "It borders [[Dray]]{{unknown}} to the north."),
        ("It has 5 km and borders Dray (north).", "It has 5 km<sup>2</sup> and borders Dray (north)."),
        (
            "Kelmar (), or Kel ( Kelmá), borders Dray (N).",
            "Kelmar ({{lang-al|K}}), or Kel ({{lang-al|L}} Kelmá), borders Dray (N).",
        ),
        ("It is on Orvik Ave. Dray lies to the north.", "It is on Orvik Ave. [[Dray]] lies to the north."),
        ("Orvik lies to the north.", "Brgy. Orvik lies to the north."),
        ("Dray (north)", "* [[Dray]] (north)"),
    ],
)
def test_a_sentence_that_the_first_release_quoted_stands(stored, wikitext):
    assert still_stands(stored, page(wikitext, unknown="[[Sill]]"))
