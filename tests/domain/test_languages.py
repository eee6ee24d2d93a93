"""The places that list languages must agree, or a new language would be half added."""

from bot.borders.readers.language import language_of
from bot.domain.evidence import LANGUAGE_NAMES
from bot.domain.places import site_language
from bot.domain.wikidata_ids import LANGUAGES, Vocabulary
from bot.languages import CODES


def test_every_language_file_has_a_name_and_an_item_for_its_wikipedia():
    assert {*CODES} == {*LANGUAGE_NAMES} == {*map(site_language, Vocabulary().wikipedias)}


def test_the_languages_read_by_default_are_those_whose_prose_can_be_read():
    assert {*LANGUAGES} == {code for code in CODES if language_of(code).has_prose}
