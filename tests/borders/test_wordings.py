"""Properties of the reader of prose, and hedges against the real model."""

from hypothesis import given
from hypothesis import strategies as st

from bot.borders.readers import Wording
from bot.domain.compass import POINTS, Direction
from tests.borders.corpus import FILES, Example, examples, is_misread, readings

NAMES = next(examples(FILES["en-wordings.txt"])).neighbours


def example(text):
    return Example("en", "Kelmar", f"Kelmar is a place. {text}", NAMES, {})


def claims(text):
    return example(text).claims()


def read(text):
    return readings([example(text)])[0]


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
        assert claim.directions or claim.wording is Wording.UNREAD
        assert {claim.sentence[span.start : span.end] for span in claim.spans if span.kind == "place"} == {"Dray"}


@given(borders(), st.sampled_from([*TEMPLATES]), st.data())
def test_an_unknown_template_in_place_of_a_name_gives_its_direction_to_no_other(groups, template, data):
    hidden = data.draw(st.sampled_from([name for names, _ in groups for name in names]))
    masked = [(["{{XYZ}}" if name == hidden else name for name in names], side) for names, side in groups]
    expected = {name: {side.name} for names, side in groups for name in names if name != hidden}
    assert read(sentence(template, masked, ", ")) == expected
