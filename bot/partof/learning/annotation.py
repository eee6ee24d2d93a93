"""Self-annotation: an article's infobox labels its first sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum

from bot.domain.places import Article
from bot.partof.german import names
from bot.partof.german.infoboxes import Infobox, infobox_in
from bot.partof.german.mentions import Mention, mentions_in
from bot.partof.german.tokens import find_names
from bot.partof.relations import Level, Opening
from bot.partof.sentence_files import Example, StatedRelation
from bot.text.page import lead_sentences


class Labelling(StrEnum):
    SUBURB = "labelled: suburb of a municipality"
    MUNICIPALITY = "labelled: municipality in a county"
    INDEPENDENT = "labelled: city in no county"
    NO_INFOBOX = "left out: no such infobox"
    INCOMPLETE = "left out: the infobox is incomplete"
    UNNAMED = "left out: the first sentence does not name the places"
    TOO_LARGE = "left out: over the size limit"


def annotate(articles: Iterable[Article], counts: Counter[Labelling], limit: int) -> Iterator[tuple[Example, Infobox]]:
    """The labelled sentences. Every article is counted."""
    for article in articles:
        if len(article.text) > limit:
            counts[Labelling.TOO_LARGE] += 1
        elif not (infobox := infobox_in(article)):
            counts[Labelling.NO_INFOBOX] += 1
        elif not (infobox.parent or infobox.is_independent):
            counts[Labelling.INCOMPLETE] += 1
        elif not (example := _example(article, infobox)):
            counts[Labelling.UNNAMED] += 1
        else:
            labelled = Labelling.SUBURB if infobox.level is Level.SUBURB_OF else Labelling.MUNICIPALITY
            counts[Labelling.INDEPENDENT if infobox.is_independent else labelled] += 1
            yield example, infobox


def _example(article: Article, infobox: Infobox) -> Example | None:
    if not (sentence := next(lead_sentences(article), None)):
        return None
    subject = next(iter(find_names(Opening(article.title, sentence.text, ()))), None)
    if not subject:
        return None
    mentions = [each for each in mentions_in(sentence) if each.start >= subject.end or each.end <= subject.start]
    parent = next((each for each in mentions if _is_parent(each, infobox)), None)
    if not (parent or infobox.is_independent):
        return None
    labels = [StatedRelation(infobox.level, parent.text)] if parent else []
    return Example(
        subject.word, sentence.text, list(dict.fromkeys(each.text for each in mentions)), labels, article.title
    )


def _is_parent(mention: Mention, infobox: Infobox) -> bool:
    """A town and its county often share a name, so the kind must fit as well."""
    if mention.is_county != (infobox.level is Level.MUNICIPALITY_IN):
        return False
    spellings = (infobox.parent, names.short_form(infobox.parent))
    return names.same_place(mention.target, infobox.parent) or any(names.same_place(mention.text, s) for s in spellings)
