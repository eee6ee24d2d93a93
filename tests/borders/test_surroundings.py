"""A right passage, in any form and language, is no longer sure in past, foreign or unknown surroundings."""

from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.borders.readers.language import language_of
from bot.languages import CODES
from tests.borders.corpus import FILES, OPENINGS, Example, examples, readings


class Words(NamedTuple):
    heading: str
    lead_in: str
    north: str
    sentence: str
    box: str
    """With places for its other fields. Empty if the language has none."""
    past: list[str]
    foreign: list[str]


LANGUAGES = {
    "en": Words(
        "Geography", "It borders", "North", "It borders [[Dray]] to the north.", "Geographic location|North",
        ["The town bordered", "It was bordered by", "Until 1974", "Former neighbours", "In the 18th century"],
        ["Aarby borders", "Neighbours of Aarby", "The airport borders"],
    ),
    "de": Words(
        "Geographie", "Die Gemeinde grenzt an", "Norden", "Sie grenzt im Norden an [[Dray]].", "Nachbargemeinden|NORD",
        ["Die Gemeinde grenzte an", "Bis 1974", "Ehemalige Nachbarn", "Vor der Reform", "Im 18. Jahrhundert"],
        ["Aarby grenzt an", "Nachbarn von Aarby", "Der Flughafen grenzt an"],
    ),
    "fr": Words(
        "Géographie", "Elle est limitrophe de", "Nord", "Elle est bordée au nord par [[Dray]].",
        "Communes limitrophes|nord",
        ["Elle était limitrophe de", "Jusqu'en 1974", "Anciennes communes limitrophes", "Au XVIIIe siècle"],
        ["Aarby est limitrophe de", "Communes voisines d'Aarby", "L'aéroport est bordé par"],
    ),
    "es": Words(
        "Geografía", "Limita con", "Norte", "Limita al norte con [[Dray]].", "Ubicación geográfica|Norte",
        ["Limitaba con", "Hasta 1974", "Antiguos límites", "En el siglo XVIII"],
        ["Aarby limita con", "Límites de Aarby", "El aeropuerto limita con"],
    ),
    "it": Words(
        "Geografia", "Confina con", "Nord", "Confina a nord con [[Dray]].", "Comuni limitrofi|Nord",
        ["Confinava con", "Fino al 1974", "Nel XVIII secolo"],
        ["Aarby confina con", "Confini di Aarby", "L'aeroporto confina con"],
    ),
    "pt": Words(
        "Geografia", "Limita-se com", "Norte", "Limita-se a norte com [[Dray]].", "Tab-rosa-dos-ventos|n",
        ["Limitava com", "Até 1974", "Antigos limites", "No século XVIII"],
        ["Aarby limita com", "Limites de Aarby", "O aeroporto limita com"],
    ),
    "nl": Words(
        "Geografie", "De gemeente grenst aan", "Noorden", "Ze grenst in het noorden aan [[Dray]].", "Tabel windroos|N",
        ["De gemeente grensde aan", "Tot 1974", "Voormalige buurgemeenten", "In de 18e eeuw"],
        ["Aarby grenst aan", "Buren van Aarby", "Het vliegveld grenst aan"],
    ),
    "pl": Words(
        "Położenie", "Gmina graniczy z", "Północ", "Graniczy od północy z [[Dray]].", "",
        ["Gmina graniczyła z", "Do 1974", "Dawne granice", "W XVIII wieku"],
        ["Aarby graniczy z", "Sąsiedzi Aarby", "Lotnisko graniczy z"],
    ),
    "ru": Words(
        "География", "Район граничит с", "Север", "Граничит на севере с [[Dray]].", "Географическое соседство|север",
        ["Район граничил", "До 1974 года", "Бывшие соседи", "В XVIII веке"],
        ["Аарби граничит с", "Соседи Аарби", "Аэропорт граничит с"],
    ),
    "ca": Words(
        "Geografia", "Limita amb", "Nord", "Limita al nord amb [[Dray]].", "Ubicació geogràfica|Nord",
        ["Limitava amb", "Va limitar amb", "Fins al 1974", "Antics límits", "Al segle XVIII"],
        ["Aarby limita amb", "Límits d'Aarby", "L'aeroport limita amb"],
    ),
}  # fmt: skip

FORMS = {
    "sentence": "{sentence}",
    "list": "{lead_in}:\n* {north}: [[Dray]]",
    "nested list": "{lead_in}:\n* {north}\n** [[Dray]]",
    "table": "{lead_in}:\n{{|\n| {north} || [[Dray]]\n|}}",
    "columns": "{lead_in}:\n{{|\n! {north}\n|-\n| [[Dray]]\n|}}",
    "rose": "{lead_in}:\n{{|\n| || [[Dray]] ||\n|-\n| || Kelmar ||\n|-\n| || ||\n|}}",
    "box": "{{{{{box}=[[Dray]]\n}}}}",
}

ROWS = ("list", "nested list")
TABLES = ("table", "columns", "rose")
WRAPPERS = {
    # What stands in a right text, what it becomes, and the forms that it applies to.
    "heading": ("== {heading} ==", "== {words} ==", FORMS),
    "heading above": ("== {heading} ==", "== {words} ==\n=== {heading} ===", FORMS),
    "heading below": ("== {heading} ==", "== {heading} ==\n=== {words} ===", FORMS),
    "bold line": ("== {heading} ==", "== {heading} ==\n'''{words}'''\n", FORMS),
    "lead-in": ("== {heading} ==", "== {heading} ==\n{words}:\n", ("sentence", "box")),
    "other lead-in": ("{lead_in}:", "{words}:", ROWS + TABLES),
    "second lead-in": ("{lead_in}:", "{lead_in}:\n* [[Sill]]\n{words}:", ROWS + TABLES),
    "parent row": ("{lead_in}:\n*", "{lead_in}:\n; {words}\n*", ROWS),
    "caption": ("{{|", "{{|\n|+ {words}\n|-", TABLES),
    "divider": ("{{|", "{{|\n! colspan=2 | {words}\n|-", ("table", "columns")),
    "note": ("|| [[Dray]]\n", "|| [[Dray]] || {words}\n", ("table",)),
    "quotation": ("== {heading} ==\n", "== {heading} ==\n<blockquote>{words}.\n\n", FORMS),
}
CASES = [(code, form) for code, words in LANGUAGES.items() for form in FORMS if words.box or form != "box"]
UNKNOWN = st.from_regex("[BGKZ][aou]rz[aou][mv] [bgkz][aou]lv[aou]k", fullmatch=True)


def sure(code, wikitext, neighbours=("Dray",)):
    [found] = readings([Example(code, "Kelmar", wikitext, neighbours, {})])
    return {name: marks for name, marks in found.items() if "?" not in marks}


def test_every_language_with_prose_is_tried():
    assert {code for code in CODES if language_of(code).has_prose} == LANGUAGES.keys()


@pytest.mark.parametrize(("code", "form"), CASES)
@settings(max_examples=40)
@given(data=st.data())
def test_no_form_stays_sure_in_other_surroundings(code, form, data):
    words, right = LANGUAGES[code], OPENINGS[code] + "\n== {heading} ==\n" + FORMS[form]
    assert sure(code, right.format(**words._asdict())) == {"Dray": {"N"}}

    old, new, _ = WRAPPERS[data.draw(st.sampled_from([name for name, each in WRAPPERS.items() if form in each[2]]))]
    other = data.draw(st.sampled_from(words.past) | st.sampled_from(words.foreign) | UNKNOWN)
    assert not sure(code, right.replace(old, new, 1).format(words=other, **words._asdict()))


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=40)
@given(data=st.data())
def test_no_written_example_stays_sure_under_another_heading(name, data):
    example = data.draw(st.sampled_from([each for each in examples(FILES[name]) if "==" not in each.text]))
    words = LANGUAGES[example.language]
    heading = data.draw(st.sampled_from([*words.past, *words.foreign]) | UNKNOWN)
    [found] = readings([example._replace(text=f"== {heading} ==\n{example.text}")])
    assert all("?" in marks for marks in found.values())
