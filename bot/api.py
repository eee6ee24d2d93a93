"""Reading directions from a text in Python, with no wiki and no database.

>>> from bot.api import read_directions
>>> found = read_directions("It lies north of Spain and borders Italy to the south-east.", "France", ["Spain", "Italy"])
>>> {name: reading.directions for name, reading in found.items()}
{'Spain': (<Direction.S: 'south'>,), 'Italy': (<Direction.SE: 'southeast'>,)}
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from bot.borders.dossier import Account
from bot.borders.reading import claims_in, lead_of, location_sections_of
from bot.borders.task import LANGUAGES
from bot.borders.weighing import believed, directions_of, doubts_of
from bot.domain.compass import Direction
from bot.domain.places import Article, Item
from bot.settings import Model
from bot.text.nli import Entailment

__all__ = ["Direction", "Reading", "read_directions"]


class Reading(NamedTuple):
    directions: tuple[Direction, ...]
    """Where the neighbour lies as seen from the subject."""
    entailment: float
    """How surely the model finds that the text says so. No map has been consulted."""
    sentence: str
    doubts: tuple[str, ...]


def read_directions(
    text: str,
    subject: str,
    neighbours: Iterable[str] | Mapping[str, Iterable[str]],
    *,
    wikitext: bool = False,
    model: str = Model().name,
) -> dict[str, Reading]:
    """The neighbours to which an English text about the subject gives a direction.

    `neighbours` holds their names, or maps each name to its other names. The model loads once, on first need.
    """
    if isinstance(neighbours, str):
        raise TypeError("neighbours must be a list of names, not one string")
    aliases = neighbours if isinstance(neighbours, Mapping) else dict.fromkeys(neighbours, ())
    language = LANGUAGES["en"]
    places = [
        Item(name, {language.code: name}, {language.code: (others,) if isinstance(others, str) else tuple(others)})
        for name, others in aliases.items()
    ]
    article = Article(language.site, subject, None, 0, text, wikitext)
    found: dict[str, Reading] = {}
    for part in (lead_of, location_sections_of):
        claims = claims_in(part(article, language), Item("", {language.code: subject}), places, language, {})
        scores = _entailment(model).of(claim.question for claim in claims if claim.neighbour not in found)
        for name in dict.fromkeys(claim.neighbour for claim in claims if claim.neighbour not in found):
            own = believed(Account(article.site, subject, 0, tuple(c for c in claims if c.neighbour == name)), scores)
            doubts = tuple(dict.fromkeys(str(doubt) for claim in own for doubt in doubts_of(claim, scores)))
            found[name] = Reading(directions_of(own), min(scores[c.question] for c in own), own[0].sentence, doubts)
    return found


@cache
def _entailment(model: str) -> Entailment:
    return Entailment(Model(name=model))
