"""Labelled passages, from files of examples and from labelled snapshots."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from bot.borders.readers import Excerpt, excerpts
from bot.domain.compass import Direction
from bot.domain.places import Article, Item, readable, site_language
from bot.evaluation.gold_file import read_labels
from bot.settings import Settings
from bot.sources.snapshot import Snapshot
from tests.borders.corpus import Example

NON_COMMERCIAL = "Babelscape/wikineural"
"""Pages that name this source are not trained on."""

Pair = tuple[str, Direction]
"""A neighbour and a direction."""


class Sample(NamedTuple):
    language: str
    excerpt: Excerpt
    stated: frozenset[Pair]
    """What it says of the subject's borders of today."""
    unknown: frozenset[Pair] = frozenset()
    """What the labels leave open. Any other pair is not stated."""


def possible(excerpt: Excerpt) -> set[Pair]:
    """Each neighbour with each compass word, and with its opposite."""
    sides = {side for point in excerpt.points for side in (point.direction, point.direction.opposite)}
    return {(item, side) for name in excerpt.names for item in name.items for side in sides}


class Labelled(NamedTuple):
    """An article, and where it puts each neighbour."""

    article: Article
    subject: Item
    neighbours: Sequence[Item]
    directions: Mapping[str, Collection[Direction]]
    unsure: Collection[str] = ()
    """The neighbours for which a careful reader could go either way."""
    is_real: bool = False
    """Labels of real text follow an article's main account of a border, and another passage may add to that."""

    @property
    def language(self) -> str:
        return site_language(self.article.site)

    def samples(self) -> Iterator[Sample]:
        """Where several passages could have given a label, it is left open in each."""
        found = [*excerpts(self.article, self.subject, self.neighbours, {})]
        stated = {(item, side) for item, sides in self.directions.items() for side in sides}
        takers = Counter(pair for excerpt in found for pair in possible(excerpt) & stated)
        for excerpt in found:
            elsewhere = {item for item, _ in stated} - {item for item, _ in stated & possible(excerpt)}
            unsure = {*self.unsure, *(elsewhere if self.is_real else ())}
            unknown = frozenset(pair for pair in possible(excerpt) if takers[pair] > 1 or pair[0] in unsure)
            if known := possible(excerpt) - unknown:
                yield Sample(self.language, excerpt, frozenset(known & stated), unknown)


def of_example(example: Example) -> Labelled:
    """A "?" may be there for a reason that the passage does not show, so it leaves the neighbour open."""
    language = example.language
    article = Article(f"{language}wiki", example.subject, example.subject, 1, example.text)
    subject, *neighbours = (
        Item(name, labels={language: name}, sitelinks={article.site: name})
        for name in (example.subject, *example.neighbours)
    )
    directions = {name: [Direction[mark] for mark in marks - {"?"}] for name, marks in example.expected.items()}
    unsure = [name for name, marks in example.expected.items() if "?" in marks]
    return Labelled(article, subject, neighbours, directions, unsure)


def of_snapshot(folder: Path, *, for_training: bool) -> Iterator[Labelled]:
    """The articles that may be trained on, or else all the others."""
    source, labels = Snapshot(folder, Settings()), read_labels(folder)
    for page in map(json.loads, (folder / "pages.jsonl").read_bytes().splitlines()):
        id_, title = page["wikibase_item"], page["title"]
        own = {label.neighbour: label for label in labels if label.subject == id_}
        if own and for_training != (is_set_aside(id_) or NON_COMMERCIAL in page.get("source", "")):
            items = readable(source.items([id_, *own]))
            if isinstance(article := source.articles(page["site"], [title])[title], Article):
                directions = {neighbour: label.directions for neighbour, label in own.items()}
                unsure = [neighbour for neighbour, label in own.items() if label.unsure]
                yield Labelled(article, items.pop(id_), [*items.values()], directions, unsure, is_real=True)


def is_set_aside(subject: str) -> bool:
    """A third of the places is never trained on."""
    return int(hashlib.sha256(subject.encode()).hexdigest(), 16) % 3 == 0
