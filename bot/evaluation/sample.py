"""The labelled set that comes with the program, made into a snapshot."""

import itertools
import math
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

import msgspec

from bot.domain.compass import Direction
from bot.domain.statement_json import Json, item_snak, snak
from bot.domain.wikidata_ids import Vocabulary

NOTICE = (
    "The built-in set: invented places, written and labelled by a language model. "
    "It shows how evaluation works, and does not measure accuracy on Wikipedia."
)
APART = 0.1
"""Degrees from a place to each neighbour."""


class _Place(msgspec.Struct):
    language: str
    name: str
    text: str
    stated: dict[str, Direction]
    unstated: dict[str, Direction] = {}


def write_sample(folder: Path, ids: Vocabulary) -> Path:
    text = files(__package__).joinpath("sample.toml").read_bytes()
    lines: dict[str, list[Json]] = defaultdict(list)
    numbers = itertools.count(1)

    def add_item(name: str, language: str, longitude: float, latitude: float) -> Json:
        item = f"Q{next(numbers)}"
        point = snak(ids.coordinates, "globecoordinate", {"longitude": longitude, "latitude": latitude})
        lines["entities"].append(
            {
                "id": item,
                "labels": {language: {"value": name}},
                "sitelinks": {f"{language}wiki": {"title": name}},
                "claims": {ids.coordinates: [{"id": f"{item}$point", "mainsnak": point}], ids.shares_border: []},
            }
        )
        return lines["entities"][-1]

    for longitude, place in enumerate(msgspec.toml.decode(text, type=dict[str, list[_Place]])["places"], 10):
        subject = add_item(place.name, place.language, longitude, 1)
        page = {"site": f"{place.language}wiki", "title": place.name, "revid": 1, "wikitext": place.text}
        lines["pages"].append(page | {"wikibase_item": subject["id"]})
        for name, side in (place.stated | place.unstated).items():
            angle = math.radians(side.degrees)
            other = add_item(name, place.language, longitude + APART * math.sin(angle), 1 + APART * math.cos(angle))[
                "id"
            ]
            border = {"id": f"{subject['id']}${other}", "mainsnak": item_snak(ids.shares_border, other)}
            subject["claims"][ids.shares_border].append(border)
            directions = [side] if name in place.stated else []
            lines["gold"].append({"subject": subject["id"], "neighbour": other, "directions": directions})
    folder.mkdir()
    for name, values in lines.items():
        (folder / f"{name}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(values))
    return folder
