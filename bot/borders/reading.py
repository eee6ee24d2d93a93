"""Reading an article for what it says of some neighbours."""

from collections.abc import Mapping, Sequence
from itertools import islice

from bot.borders.language import Claim, Language
from bot.domain.places import Article, Item
from bot.text import Sentence, sentences
from bot.text.mentions import Gazetteer


def lead_of(article: Article, language: Language) -> list[Sentence]:
    """The sentences of the lead, or none if it cannot hold a direction."""
    if not language.has_compass_word(article.text):
        return []
    return list(sentences(article, lambda headings: not headings))


def location_sections_of(article: Article, language: Language) -> list[Sentence]:
    if ("==" not in article.text and not article.is_wikitext) or not language.has_compass_word(article.text):
        return []
    found = list(sentences(article, language.is_about_location))
    # The opening sentence tells what kind of place it is, and so whether "the state" can be the subject.
    return [*islice(sentences(article, lambda headings: not headings), 1), *found] if found else []


def claims_in(
    text: Sequence[Sentence], subject: Item, neighbours: Sequence[Item], language: Language, linked: Mapping[str, str]
) -> list[Claim]:
    """`linked` gives the items that link targets lead to, as far as they are known."""
    if not any(language.has_compass_word(sentence.text) for sentence in text):
        return []
    return list(language.claims(text, Gazetteer([subject, *neighbours], language.naming, linked), subject.id))
