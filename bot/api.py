"""The Python API. `read_places` does what a dry run does; `read_directions` reads one text. Neither stores anything.

>>> from bot.api import read_directions
>>> found = read_directions("It lies north of Spain and borders Italy to the south-east.", "France", ["Spain", "Italy"])
>>> {name: reading.directions for name, reading in found.items()}
{'Spain': (<Direction.S: 'south'>,), 'Italy': (<Direction.SE: 'southeast'>,)}
"""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bot.borders.claims_to_check import check_claims, quotes_of
from bot.borders.dossier import ArticleClaims, Border
from bot.borders.model_check import Checker
from bot.borders.proposal_from_evidence import passage_of
from bot.borders.readers import read
from bot.domain.compass import Direction
from bot.domain.places import Article, Item, Statement
from bot.domain.tasks import DEFAULT_TASK, TaskName
from bot.languages import CODES
from bot.pipeline.explain import read_unstored
from bot.pipeline.log import LogRecord
from bot.pipeline.shards_and_chunks import in_chunks
from bot.pipeline.tasks import make_task
from bot.scope.options import Scope
from bot.settings import Model
from bot.settings.loading import load_settings
from bot.sources.live_or_snapshot import open_source
from bot.util.stopping import Stop

__all__ = ["Direction", "LogRecord", "Reading", "read_directions", "read_places"]


def read_places(
    places: str | Iterable[str] = (),
    *,
    snapshot: str | Path | None = None,
    task: str = DEFAULT_TASK,
    config: str | Path | None = None,
) -> list[LogRecord]:
    """The records that `borderbot run` would log for these places, or for the whole snapshot.

    Places are named as on the command line. The settings are the command's too. No database or log is opened, so
    `run` is None and earlier decisions do not count; what is downloaded goes into the usual cache.
    """
    scope = Scope((places,) if isinstance(places, str) else tuple(places))
    if not (scope or snapshot):
        raise ValueError("give some places, or a snapshot")
    settings = load_settings(Path(config) if config else None)
    reader = make_task(TaskName(task), settings)
    source = open_source(scope, reader.wanted, Path(snapshot) if snapshot else None, settings, Stop())
    batches = in_chunks(source.subjects(reader.wanted))
    return [LogRecord.of(*result) for result in read_unstored(reader, source, batches, settings)]


class Reading(NamedTuple):
    directions: tuple[Direction, ...]
    """Where the neighbour lies as seen from the subject."""
    entailment: float
    """1 where the model confirms that the text says so, and less the more it doubts. No map has been consulted."""
    sentence: str
    doubts: tuple[str, ...]


def read_directions(
    text: str,
    subject: str,
    neighbours: Iterable[str] | Mapping[str, Iterable[str]],
    *,
    language: str = "en",
    wikitext: bool = False,
    model: str | None = None,
) -> dict[str, Reading]:
    """The neighbours to which a text about the subject gives a direction.

    `neighbours` holds their names, or maps each name to its other names. `model` replaces the language's default
    model, which loads once, on first need.
    """
    if isinstance(neighbours, str):
        raise TypeError("neighbours must be a list of names, not one string")
    if language not in CODES:
        raise ValueError(f"language must be one of {', '.join(CODES)}, not {language!r}")
    aliases = neighbours if isinstance(neighbours, Mapping) else dict.fromkeys(neighbours, ())
    places = [
        Item(name, {language: name}, {language: (others,) if isinstance(others, str) else tuple(others)})
        for name, others in aliases.items()
    ]
    article = Article(f"{language}wiki", subject, None, 0, text, wikitext)
    claims = read(article, Item("", {language: subject}), places, {}).claims
    said = {
        name: ArticleClaims(
            article.site, subject, 0, "subject", tuple(claim for claim in claims if claim.neighbour == name)
        )
        for name in dict.fromkeys(claim.neighbour for claim in claims)
    }
    borders = [Border(Statement("", name), articles=(each,)) for name, each in said.items()]
    answers = check_claims(borders, _checker(model))
    passages = {name: passage_of([*quotes_of(said[name], own)]) for name, own in zip(said, answers, strict=True)}
    return {
        name: Reading(
            tuple(dict.fromkeys(direction for quote in quotes for direction in quote.directions)),
            min(quote.entailment for quote in quotes),
            quotes[0].sentence,
            quotes[0].doubts,
        )
        for name, quotes in passages.items()
        if quotes
    }


@cache
def _checker(model: str | None) -> Checker:
    return Checker(Model(name=model, multilingual=model) if model else Model())
