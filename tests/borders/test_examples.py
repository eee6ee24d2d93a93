"""Each line of the files in examples/ is a test of the readers and the real model."""

from functools import cache

import pytest

from bot.borders.readers import still_stands
from bot.borders.readers.language import language_of
from bot.domain.evidence import Quote, Stance
from bot.languages import CODES
from tests.borders.corpus import FILES, examples, is_exact, is_misread, readings

EXAMPLES = {name: {each.line: each for each in examples(path)} for name, path in FILES.items()}


@pytest.fixture(scope="module")
def found(checker):
    """The model reads a whole file at once, which is much quicker."""
    return cache(lambda name: dict(zip(EXAMPLES[name], readings([*EXAMPLES[name].values()], checker), strict=True)))


@pytest.mark.parametrize(
    ("name", "line"), [pytest.param(name, line, id=f"{name}:{line}") for name in EXAMPLES for line in EXAMPLES[name]]
)
def test_example(name, line, found):
    example, reading = EXAMPLES[name][line], found(name)[line]
    assert not is_misread(example, reading), example.text
    assert example.may_be_missed or is_exact(example, reading), (example.text, reading)
    for sentence in {claim.sentence for claim in example.claims()}:
        assert still_stands(Quote(example.article.site, "", 1, sentence, stance=Stance.SOURCE), example.article)


@pytest.mark.parametrize("name", EXAMPLES)
def test_most_examples_of_a_file_must_be_read_exactly(name):
    assert sum(each.may_be_missed for each in EXAMPLES[name].values()) < len(EXAMPLES[name]) / 5


def test_every_language_with_prose_has_examples():
    assert {f"{code}.txt" for code in CODES if language_of(code).has_prose} <= FILES.keys()
