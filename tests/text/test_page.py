"""From wikitext and plain text to blocks."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import languages
from bot.domain.places import Article
from bot.text.language_markup import conventions
from bot.text.page import MAX_SENTENCE, OPAQUE, Entry, Paragraph, Table, Template, blocks
from bot.text.quote_lookup import still_stands
from tests.text.articles import FLAG, page


def of_kind(kind, *arguments, **options):
    return [block for block in blocks(page(*arguments, **options)) if isinstance(block, kind)]


def sentences(*arguments, **options):
    return [each for block in of_kind(Paragraph, *arguments, **options) for each in block.sentences]


def texts(*arguments, **options):
    return [each.text.replace(OPAQUE, "□") for each in sentences(*arguments, **options)]


def links(text):
    return [(text.text[link.start : link.end], link.target) for link in text.links]


def rows(text):
    return [(";" if row.term else "*") * row.depth + row.text.text for row in of_kind(Entry, text)]


def grid(text):
    return [[[cell.text.text for cell in row] for row in table.rows] for table in of_kind(Table, text)]


@pytest.mark.parametrize(
    "unseen",
    [
        '<ref name="a">A. Book, p. 3.</ref><ref name=a/><REF>{{cite|x}}</REF>',
        '<ref name="a/b" />',
        "<!-- not [[Dray]]. Really. -->",
        "\n<!-- do not change -->\n",
        "\n<ref>Roe</ref>\n",
        "{{efn|It is big.}}{{sfn|Roe|2001}}{{citation needed|date=May 2020}}{{Template:Clarify}}",
        "[[File:Map.png|thumb|[[Dray]] lies north of [[Sill|it]].]][[Category:A]][[de:B]]",
        "[[File:Map.png|thumb|By [https://example.org Ann]]]",
        "<gallery>\nA.png|Dray lies north.\n</gallery>",
        '<span style="display: none">not <span>at all</span></span>',
        "[1][citation needed]",
        "\u200b&shy;&#8288;\u202a__NOTOC__",
    ],
)
def test_what_no_reader_sees_in_the_text_leaves_nothing(unseen):
    assert texts(f"It is{unseen} small.") == ["It is small."]


@pytest.mark.parametrize(
    "unreadable",
    [
        "{{ORV}}",
        "{{BR}}",
        "{{jct|state=XX|I|9}}",
        "{{jct\n|state=XX}}",
        "\n{{ORV}}\n",
        "\n{{jct\n|state=XX}}",
        "{{flag|ORV}}",
        "{{ill|de|Orvik}}",
        "{{nowrap|<span lang=fr>Orvik</span>}}",
        "{{#if:x|Orvik}}",
        "<s>[[Orvik]]</s>",
        '<span style="text-decoration:line-through">Orvik</span>',
        "<math>x</math>",
        "[[de:Orvik|Orvik]]",
        "\ue000",
    ],
)
def test_what_cannot_be_rendered_keeps_its_place(unreadable):
    assert texts(f"It borders [[Dray]] (north), {unreadable} (east).") == ["It borders Dray (north), □ (east)."]


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("'''Kelmar''''s hill is ''small''.", "Kelmar's hill is small."),
        ("It is {{convert|12|km|mi|abbr=on}} or {{cvt|12|to|15|km|mi}} long.", "It is 12 km or 12 to 15 km long."),
        ("It&nbsp;is north&ndash;east&#32;of A &amp; B.", "It is north–east of A & B."),
        ("It is north&shy;east, or south-&zwj;east.", "It is northeast, or south-east."),
        ("It is {{nowrap|1=<span lang=fr>Dray</span>}} or {{lang|fr|Dré}}.", "It is Dray or Dré."),
        ("{{citation needed span|text=It is small.|date=May 2020}}", "It is small."),
        ("It is [https://example.org small]\nand <span class=a>new</span>.", "It is small and new."),
        ("It is <nowiki>[[not]] {{a}} ''link''</nowiki>.", "It is [[not]] {{a}} ''link''."),
        ("It has {{formatnum:1200}} people on 3 km<sup>2</sup>.", "It has 1200 people on 3 km2."),
        ("It borders {{hlist|Dray|Sill}}.", "It borders Dray, Sill."),
        ("North: Dray<br />\nSouth: Sill", "North: Dray, South: Sill"),
        ("<div>North: Dray</div><div>South: Sill</div>", "North: Dray, South: Sill"),
        ("North:\n{{ORV}}\nSouth:\n[[Sill]]", "North: □ South: Sill"),
        ("{{ORV}}\nlies to the north.", "□ lies to the north."),
        ("{{ORV}} Hill lies to the north.", "□ Hill lies to the north."),
        ("{{Hatnote x}}\n{{Infobox\n|a={{b|[[Dray|x]]}}\n}}'''It''' is small.<!-- unclosed", "It is small."),
        ("It borders [[Dray and {{nowrap|Sill.", "It borders [[Dray and {{nowrap|Sill."),
        ("It borders Dray, <s>Sill.\n\nIt is small.", "It borders Dray, □"),
    ],
)
def test_what_a_reader_sees(wikitext, expected):
    assert texts(wikitext) == [expected]


@pytest.mark.parametrize(
    ("site", "wikitext", "expected"),
    [
        ("en", "[[lake]]s by [[dray_County#Hills|the ''Dray'']]", [("lakes", "Lake"), ("the Dray", "Dray County")]),
        ("en", "[[Upper&nbsp;Dray]], [[Dr&#257;y]]", [("Upper Dray", "Upper Dray"), ("Drāy", "Drāy")]),
        ("en", "{{flag|Dray}}, {{ill|Sill, Vorland|lt=Sill|de}}", [("Dray", "Dray"), ("Sill", "Sill, Vorland")]),
        ("en", "[[:de:Orvik|Orvik]], [[wikt:north|north]], [[#Hills|hills]], [[Dray]]<ref/>s", [("Dray", "Dray")]),
        ("de", "[[Datei:A.png|mini|[[Sill]]]][[Kategorie:B]]{{Vorlage:Anker|x}}[[Erlau]]er", [("Erlauer", "Erlau")]),
        ("fr", "[[Fichier:A.png|[[Sill]]]]{{Lien|fr=Dray|lang=en|texte=la Dray}}", [("la Dray", "Dray")]),
        (
            "pl",
            "[[Plik:A.png|[[Sill]]]]z [[Kraków|Krakow]]em i [[Nysa|Nys]]ą",
            [("Krakowem", "Kraków"), ("Nysą", "Nysa")],
        ),
        ("ru", "[[Файл:A.png|[[Sill]]]]с [[Китай|Кита]]ем", [("Китаем", "Китай")]),
        ("ja", "[[ファイル:A.png|[[Sill]]]][[土来]]と", [("土来", "土来")]),
    ],
)
def test_links(site, wikitext, expected):
    (sentence,) = sentences(wikitext, f"{site}wiki")
    assert links(sentence) == expected
    assert OPAQUE not in sentence.text


def test_a_link_keeps_its_section():
    assert sentences("[[Dray#Villages|Fenn]]")[0].links[0].section == "Villages"


def test_an_unknown_template_is_named_and_its_expansion_is_rendered():
    text = "It borders {{DRA}}, {{ORV}} and {{SIL}}.{{tag}}"
    assert sentences(text)[0].templates == ("{{DRA}}", "{{ORV}}", "{{SIL}}")
    tag = '<sup class="noprint Inline-Template">&#91;<i>[[Wikipedia:Vague|vague]]</i>&#93;</sup>[[Category:Vague]]'
    (sentence,) = sentences(text, DRA=FLAG, ORV="[[:Template:ORV]]", SIL="{{SIL}}", tag=tag)
    assert sentence.text == f"It borders Dray, {OPAQUE} and {OPAQUE}."
    assert links(sentence) == [("Dray", "Dray (state)")]


@pytest.mark.parametrize("wikitext", [True, False])
def test_headings_and_lists(wikitext):
    found = list(blocks(page("Lead.\r\n== A ==\r\n=== B ===\r\n* One\r\n** Two\r\n==C== \r\nLast.", wikitext=wikitext)))
    assert [(type(block), block.headings) for block in found] == [
        (Paragraph, ()),
        (Entry, ("A", "B")),
        (Entry, ("A", "B")),
        (Paragraph, ("C",)),
    ]
    assert [(row.depth, row.text.text) for row in found[1:3]] == [(1, "One"), (2, "Two")]


def test_a_section_that_is_not_wanted_still_heads_its_subsections():
    text = "Lead.<ref>north</ref>\n== [[A]] == <!-- x -->\nOne.\n=== B ===\nTo the north.\n<!--\n== C ==\n-->"
    assert [block.headings for block in blocks(page(text), re.compile("north").search)] == [("A", "B")]


@pytest.mark.parametrize(
    "wikitext",
    [
        "* [[Dray]] (north)\n* Sill",
        "{{unbulleted list|[[Dray]] (north)|Sill}}",
        "{{collapsible list|[[Dray]] (north)|Sill}}",
        "{{cmn|colwidth=20em|\n* [[Dray]] (north)\n* Sill\n}}",
        "{{div col|colwidth=20em}}\n* [[Dray]] (north)\n* Sill\n{{div col end}}",
        "{{div col|content=\n* [[Dray]] (north)\n* Sill\n}}",
        "<ul><li>[[Dray]] (north)</li>\n<li>\nSill</li></ul>",
        "{|\n|-\n| valign=top |\n* [[Dray]] (north)\n|\n* Sill\n|}",
    ],
)
def test_every_form_of_list_gives_rows(wikitext):
    assert rows(wikitext) == ["*Dray (north)", "*Sill"]


def test_terms_and_lists_within_rows():
    assert rows("; [[A:B|North: up]] : Dray\n* South: {{ubl|Sill|Fenn}}") == [
        *(";North: up", "*Dray"),
        *("*South:", "**Sill", "**Fenn"),
    ]
    assert rows("{{collapsible list|title=Former neighbours|Dray}}") == [";Former neighbours", "*Dray"]


@pytest.mark.parametrize(
    "wikitext",
    [
        '{| class=x\n|+ Near\n! colspan="2" | Top !! C\n|-\n| rowspan=2 | [[D|A]] || {{ubl|B|b}} || E\n'
        "|-\n|F\n|G<br>g\n|}",
        '<table><caption>Near</caption><tr><th colspan="2">Top</th><th>C</th></tr>\n<tr><td rowspan=2>[[D|A]]</td>'
        "<td><ul><li>B<li>b</ul></td><td>E</td></tr><tr><td>F</td><td>G<br/>g</td></tr></table>",
    ],
)
def test_a_table_has_its_spans_filled_in(wikitext):
    assert grid(wikitext) == [[["Top", "Top", "C"], ["A", "B\nb", "E"], ["A", "F", "G\ng"]]]
    (table,) = of_kind(Table, wikitext)
    assert (table.caption.text, [row[0].header for row in table.rows]) == ("Near", [True, False, False])
    assert links(table.rows[2][0].text) == [("A", "D")]


@pytest.mark.parametrize("table", ["{|\n|A||B\n{{end}}", "{{start box}}\n|A||B\n|}", "{{start box}}\n|A||B"])
def test_a_template_may_open_or_close_a_table(table):
    assert (grid(f"{table}\nIt is small."), texts(f"{table}\nIt is small.")) == ([[["A", "B"]]], ["It is small."])


def test_a_table_in_a_table_is_one_of_its_own():
    assert grid("{|\n|A\n{|\n|B\n|}\n|C\n|}") == [[["B"]], [[f"A\n{OPAQUE}", "C"]]]


@pytest.mark.parametrize("around", ["%s", "{{Navboxes|list=\n%s\n}}", "{|\n|-\n|%s\n|}", "{{center|%s}}"])
def test_a_box_is_found_wherever_it_stands(around):
    box = "{{Geographic_Location\n| North = [[Dray]]<br>{{SIL}}<ref>x</ref>\n| South_East = <!-- none -->\n|Kelmar}}"
    (found,) = [each for each in of_kind(Template, "== A ==\n" + around % box) if each.name == "geographic location"]
    assert {key: value.text for key, value in found.fields.items()} == {
        "north": f"Dray\n{OPAQUE}",
        "south east": "",
        "1": "Kelmar",
    }
    assert (found.headings, found.fields["north"].templates) == (("A",), ("{{SIL}}",))


@pytest.mark.parametrize("around", ["<!--%s-->", "<nowiki>%s</nowiki>", "<s>%s</s>", "{{efn|%s}}", "<ref>%s</ref>"])
def test_a_box_that_is_not_shown_is_not_found(around):
    assert not of_kind(Template, around % "{{Geographic location|North=[[Dray]]}}")


@pytest.mark.parametrize("wikitext", [True, False])
@pytest.mark.parametrize(
    ("site", "first"),
    [
        ("en", "It borders St. Wendel to the north and Mt. Vernon to the east."),
        ("en", "It borders Sault Ste. Marie and the U.S. state of Dray on U.S. Route 9."),
        ("en", "It borders Washington, D.C. to the south (approx. 3.5 km. See below) and Ft. Dray."),
        ("en", "It borders the John F. Dray district along Hwy. 9, Brgy. Orvik and Ward No. 5."),
        ("en", "It is bounded on the north by Orvik Ave."),
        ("en", "It lies in Grand Est."),
        ("en", "It lies at 2413 ft."),
        ("en", "Its capital is St. George's."),
        ("de", "Seit dem 1. Januar 1974 gehört der Ort zum Lkr. St. Wendel bzw. zu Neumarkt i.d.OPf. in Bayern."),
        ("fr", "Elle est bordée par St. Égide à env. 5 km."),
        ("es", "Limita con Sta. Cruz y Gral. Paz."),
        ("it", "Confina con S. Marino e la fraz. Dray."),
        ("pt", "Limita-se com Sto. Amaro e Pres. Dray."),
        ("nl", "Het grenst aan o.a. Dray en St. Anna."),
        ("pl", "Graniczy m.in. z gm. Dray i ul. Św. Anny."),
        ("ru", "Граничит с г. Драй и пос. Силь с 1990 г."),
    ],
)
def test_abbreviations_and_ordinals_end_no_sentence(site, first, wikitext):
    assert texts(f"{first} Aarby is near.", f"{site}wiki", wikitext) == [first, "Aarby is near."]


@pytest.mark.parametrize(
    "text",
    [
        *(f"It borders Dray.{joint}¶Sill is far." for joint in ("", "[1]", "[a] ", "[note 3]", "[4]: 12 ", "<ref/>")),
        "It borders [[Dray]].<ref>x</ref>¶[[Sill]] is far.",
        'It borders "Long Moor."<ref>x</ref>¶Łill is far.',
        "It borders the USA.[1]¶Sill is far.",
        "It borders the U.S. ¶[[Sill]] is far.",
        "It borders Washington, D.C. ¶It is small.",
        "It was built by the Orvik Mining Co. ¶[[Sill]] is far.",
        "It is bounded by Main St. ¶The town is small.",
        "It borders Dray. ¶{{ORV}} is far.",
        "It borders Orvik. ¶the town is small.",
    ],
)
def test_sentences_are_not_fused(text):
    assert texts(text.replace("¶", "")) == [each for part in text.split("¶") for each in texts(part)]
    assert len(texts(text.replace("¶", ""))) == 2


def test_no_sentence_ends_inside_a_link():
    assert texts("It is in Co. [[Cork]] by [[Dray|Dray Bros. Mill]].") == ["It is in Co. Cork by Dray Bros. Mill."]


def test_what_is_too_long_for_prose_is_opaque():
    assert texts(f"It is small. It is {'very ' * MAX_SENTENCE}small. It is old.") == ["It is small.", "□", "It is old."]


@pytest.mark.parametrize("code", languages.CODES)
def test_the_names_in_a_language_s_markup_are_written_as_they_are_looked_up(code):
    markup = conventions(code)
    names = [name for names in markup.templates.values() for name in names]
    assert len(names) == len(set(names))
    assert all(name == name.casefold() for name in (*names, *markup.unseen_namespaces, *markup.abbreviations))


@pytest.mark.parametrize(
    "piece", ["{{a|", "[[a|", "{{a|[[b", "<ref>", "<b ", "{|\n", "[//a ", "{{{", "(", "=", "{{a\nb}}"]
)
def test_a_page_of_unclosed_markup_is_read_to_its_end(piece):
    """With a step that backtracks, this would not finish."""
    assert texts(piece * 10_000 + "\n== A ==\nIt is small.")[-1] == "It is small."


PIECES = """[[ ]] {{ }} | = <ref> </ref> <!-- --> == * ; : '' {| |} |- ! . ( ) [ ] { } <li> <td> <br> <nowiki> </nowiki>
    Dray It nowrap ubl flag File: &#xe000; &#983040; [1] \ue000 \U000f0000 \U00100000 \0 é 𝔸 colspan=3 //a"""
MARKUP = st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n", "\n"]), max_size=40).map("".join)


def texts_in(block):
    match block:
        case Paragraph():
            return block.sentences
        case Entry():
            return [block.text]
        case Table():
            return [block.caption, *(cell.text for row in block.rows for cell in row)]
    return block.fields.values()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(MARKUP, st.booleans())
def test_any_markup_gives_clean_texts_and_sentences_that_stand(text, wikitext):
    article = page(text, wikitext=wikitext)
    for block in blocks(article):
        for each in texts_in(block):
            assert all(0 <= link.start < link.end <= len(each.text) for link in each.links)
            assert not re.search("[\ue000-\ue003\U000f0000-\U0010ffff\u200b]", each.text)
            assert len(each.templates) <= each.text.count(OPAQUE)
            assert isinstance(block, Table | Template) or still_stands(each.text, article)


def test_an_overlong_cell_or_field_is_one_opaque_token():
    long = "very " * MAX_SENTENCE
    article = Article("enwiki", "Kelmar", "Q1", 1, f"{{{{Box|north={long}}}}}\n{{|\n| {long} || Dray\n|}}")
    found = {type(block): block for block in blocks(article)}
    assert found[Template].fields["north"].text == OPAQUE
    assert [cell.text.text for cell in found[Table].rows[0]] == [OPAQUE, "Dray"]
