"""The readers and the real models against sentences written for the purpose."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.borders import doubts
from bot.borders.readers import Wording
from bot.borders.readers.language import language_of
from bot.borders.readers.patterns import shared_rules
from bot.borders.readers.tokens import KINDS
from bot.domain.compass import POINTS, Direction
from bot.languages import CODES, table
from tests.borders.corpus import FILES, Example, examples, is_exact, is_misread, readings

NAMES = next(examples(FILES["wordings.txt"])).neighbours


def example(text):
    return Example("en", "Kelmar", f"Kelmar is a place. {text}", NAMES, {})


def claims(text):
    return example(text).claims()


def read(text):
    return readings([example(text)])[0]


@pytest.mark.parametrize("name", sorted(FILES))
def test_no_example_is_misread_and_each_that_is_marked_so_is_read_exactly(name, checker):
    some = [*examples(FILES[name])]
    found = list(zip(some, readings(some, checker), strict=True))
    assert not [(each.text, got) for each, got in found if is_misread(each, got)]
    assert not [(each.text, got) for each, got in found if not each.may_be_missed and not is_exact(each, got)]
    assert sum(not each.may_be_missed for each in some) > len(some) * 0.8


def test_every_language_with_prose_has_examples():
    assert {f"{code}.txt" for code in CODES if language_of(code).hypotheses.wordings} <= FILES.keys()


def test_every_kind_in_a_rule_is_one_that_a_token_can_have():
    """A misspelt kind would silently never match."""
    rules = [rule for code in CODES for rule in language_of(code).rules]
    known = {*KINDS, *(kind for code in CODES for kind in table(code, "words", dict[str, str]))}
    known |= {kind for rule in rules for kind in rule.becomes}
    assert shared_rules()
    assert not {(rule.name, kind) for rule in rules for kind in rule.pattern.kinds - known}


@pytest.mark.parametrize("code", [code for code in CODES if language_of(code).hypotheses.wordings])
def test_a_language_reads_its_own_words_for_all_sixteen_points(code):
    language = language_of(code)
    for point in POINTS:
        text = language.hypotheses.wordings["borders"].format(
            subject="Kelmar", names="Dray", side=language.word_for(point)
        )
        assert readings([Example(code, "Kelmar", text, ("Dray",), {})]) == [{"Dray": {point.name}}], text


def test_the_model_reads_alone_where_no_reader_finds_anything(checker):
    [claim] = claims("Travellers who leave it towards the north soon find themselves in Dray.")
    [checked] = checker.check({"en": [claim]})["en"]
    assert (claim.wording, claim.doubt, checked.directions) == (Wording.UNREAD, doubts.MODEL_ALONE, (Direction.N,))


HEDGED = [
    "It is a myth that Kelmar borders Dray to the north.",
    "It is often wrongly said to border Dray to the north.",
    "It is believed to border Dray to the north.",
    "It supposedly borders Dray to the north.",
    "It is allegedly bordered to the north by Dray.",
    "It hardly borders Dray to the north.",
    "It lies supposedly north of Dray.",
    "It borders Dray to the north only on paper.",
    "According to legend, it borders Dray to the north.",
    "On old maps it borders Dray to the north.",
    "In the novel, Kelmar borders Dray to the north.",
    "If the treaty passes, it borders Dray to the north.",
    "Some claim that it shares a border with Dray to the north.",
    "Some claim that its northern border is with Dray.",
    "It is untrue that Dray lies to the north.",
    "It is false that it has a long border with Dray to the north.",
    "It is planned to share its northern border with Dray.",
    "It possibly borders Dray to the north.",
    "It is a myth that to the north lies Dray.",
    "Many visitors wrongly assume that its northern neighbour is Dray.",
    "It is wrongly believed to border Dray to the north.",
]


def test_no_hedged_wording_is_read_as_sure(checker):
    some = [*map(example, HEDGED)]
    assert not [each.text for each, got in zip(some, readings(some, checker), strict=True) if is_misread(each, got)]


TEMPLATES = {
    "It is bordered by {}.": "{names} to the {side}",
    "It is bounded {}.": "on the {side} by {names}",
    "It shares borders with {}.": "{names} in the {side}",
    "It borders {}.": "{names} (to the {side})",
    "It lies {}.": "{opposite} of {names}",
}


@st.composite
def borders(draw):
    """Groups of neighbours with their direction."""
    names = draw(st.lists(st.sampled_from(NAMES[:12]), min_size=1, max_size=8, unique=True))
    groups = []
    while names:
        size = draw(st.integers(1, 3))
        groups.append((names[:size], draw(st.sampled_from(POINTS))))
        names = names[size:]
    return groups


def sentence(template, groups, separator):
    def joined(names):
        return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

    parts = (TEMPLATES[template].format(names=joined(n), side=side, opposite=side.opposite) for n, side in groups)
    return template.format(separator.join(parts))


@given(borders(), st.sampled_from([*TEMPLATES]), st.sampled_from([", ", "; ", ", and "]), st.randoms())
def test_the_order_of_a_list_does_not_matter(groups, template, separator, random):
    expected = {name: {side.name} for names, side in groups for name in names}
    shuffled = [(random.sample(names, len(names)), side) for names, side in random.sample(groups, len(groups))]
    assert read(sentence(template, groups, separator)) == read(sentence(template, shuffled, separator)) == expected


@given(borders(), st.sampled_from([*TEMPLATES]))
def test_a_reversed_text_gives_reversed_directions(groups, template):
    forwards = read(sentence(template, groups, ", "))
    backwards = read(sentence(template, [(names, side.opposite) for names, side in groups], ", "))
    assert backwards == {name: {Direction[side].opposite.name for side in sides} for name, sides in forwards.items()}


WORDS = "Dray Kelmar it its the borders bordered by is lies to north southern of and , ; ( ) which with not 's : ."


@given(st.lists(st.sampled_from([*WORDS.split(), "respectively", "neighbour", "between", "shares"]), max_size=30))
def test_any_row_of_words_is_read_without_error(words):
    for claim in claims(" ".join(words)):
        assert claim.directions or claim.candidates
        assert {claim.sentence[span.start : span.end] for span in claim.spans if span.kind == "place"} == {"Dray"}


@given(borders(), st.sampled_from([*TEMPLATES]), st.data())
def test_an_unknown_template_in_place_of_a_name_gives_its_direction_to_no_other(groups, template, data):
    hidden = data.draw(st.sampled_from([name for names, _ in groups for name in names]))
    masked = [(["{{XYZ}}" if name == hidden else name for name in names], side) for names, side in groups]
    expected = {name: {side.name} for names, side in groups for name in names if name != hidden}
    assert read(sentence(template, masked, ", ")) == expected
