"""Each line of the files in examples/ is a test of the readers. The real model must confirm nearly all of them."""

import pytest

from bot.borders.readers import still_stands
from bot.borders.readers.language import language_of
from bot.domain.evidence import Quote, Stance
from bot.languages import CODES
from tests.borders.corpus import FILES, examples, is_exact, is_misread, readings

EXAMPLES = {name: {each.line: each for each in examples(path)} for name, path in FILES.items()}
MOST_UNCONFIRMED = 0.025


@pytest.fixture
def home():
    """These tests need none, and thousands of folders take long to make."""


@pytest.mark.parametrize(
    ("name", "line"), [pytest.param(name, line, id=f"{name}:{line}") for name in EXAMPLES for line in EXAMPLES[name]]
)
def test_example(name, line):
    example = EXAMPLES[name][line]
    [reading] = readings([example])
    assert not is_misread(example, reading), example.text
    assert example.may_be_missed or is_exact(example, reading), (example.text, reading)
    for sentence in {claim.sentence for claim in example.claims()}:
        assert still_stands(Quote(example.article.site, "", 1, sentence, stance=Stance.SOURCE), example.article)


@pytest.mark.parametrize("name", EXAMPLES)
def test_most_examples_of_a_file_must_be_read_exactly(name):
    assert sum(each.may_be_missed for each in EXAMPLES[name].values()) < len(EXAMPLES[name]) / 5


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_model_confirms_what_is_read_rightly(name, checker):
    some = [each for each in EXAMPLES[name].values() if each.expected and not each.may_be_missed]
    unconfirmed = [
        each.text for each, got in zip(some, readings(some, checker), strict=True) if not is_exact(each, got)
    ]
    assert len(unconfirmed) <= len(some) * MOST_UNCONFIRMED, unconfirmed


def test_every_language_with_prose_has_examples():
    assert {f"{code}.txt" for code in CODES if language_of(code).has_prose} <= FILES.keys()
