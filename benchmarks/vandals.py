"""Snapshots as a vandal or a careless editor might leave them. The words are not taken from the readers' own data."""

import json
import random
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from bot.domain.places import site_language


class Compass(NamedTuple):
    """Pairs of stems that swap. A stem that stands in two pairs goes by the first."""

    north_south: str
    east_west: str
    endings: str = ""
    ordinary: str = "(?!)"
    """Where a compass word is another word."""


COMPASSES = {
    "en": Compass("north south", "east west", "ern|erly|wards?"),
    "de": Compass("nördlich südlich, nord süd", "östlich westlich, ost west", "e[mnrs]?"),
    "fr": Compass("nord sud", "est ouest", ordinary=r"(?<=[^|] )est\b(?!-)|\b[cnsCS]['’]est"),
    "es": Compass(
        "norte sur, noreste sureste, noroeste suroeste, nordeste sudeste, noroeste sudoeste, nor sur",
        "noreste noroeste, nordeste noroeste, sudeste sudoeste, este oeste, oriente occidente, oriente poniente",
        ordinary=r"(?<![aAeE]l )(?<!-)\beste (?!con\b|y\b)",
    ),
    "it": Compass("nord sud", "est ovest"),
    "pt": Compass(
        "norte sul, nordeste sudeste, noroeste sudoeste, nordeste sueste",
        "nordeste noroeste, sudeste sudoeste, sueste sudoeste, leste oeste, este oeste, nascente poente",
        ordinary=r"(?<!\b[ae] )(?<!\b[an]o )(?<!-)\beste ",
    ),
    "nl": Compass("noord zuid", "oost west", "en|elijke?"),
    "pl": Compass(
        "północn południow, północy południa, północy południu, północ południe", "wsch zach", r"[oóeiy]\w*|a"
    ),
    "ru": Compass("северн южн, север юг", "восточн западн, восток запад", "о|е|а|у|ы[йем]|о[йм]|ая"),
}


def swapped(text: str, language: str, names: list[str], *, north_south: bool) -> str:
    """The text with east and west swapped, and north and south too if asked. Names stay as they are."""
    compass = COMPASSES[language]
    axes = [_swaps(compass.east_west), _swaps(compass.north_south)]
    stems = _any_of([stem for axis in axes for stem in axis])
    kept = "|".join([compass.ordinary, *(rf"\b{re.escape(name)}\b" for name in sorted(names, key=len, reverse=True))])

    def swap(match: re.Match[str]) -> str:
        if match["kept"]:
            return match[0]
        word = match[0].lower()
        for axis in axes[: 1 + north_south]:
            word = re.sub(_any_of([*axis]), lambda stem, axis=axis: axis[stem[0]], word)  # type: ignore[misc]
        return word.capitalize() if match[0][0].isupper() else word

    return re.sub(rf"(?P<kept>{kept})|(?i:\b(?:{stems})+(?:{compass.endings})?\b)", swap, text)


def vandalise(folder: Path, copy: Path, seed: int, *, north_south: bool) -> set[str]:
    """Copy a snapshot with the compass words of half its articles swapped, and return the items of those."""
    shutil.copytree(folder, copy, copy_function=shutil.copyfile, dirs_exist_ok=True)
    copy.chmod(0o700)
    entities, pages = (
        [json.loads(line) for line in (folder / name).read_bytes().splitlines()]
        for name in ("entities.jsonl", "pages.jsonl")
    )
    names = {label["value"] for entity in entities for label in (entity.get("labels") or {}).values()}
    chosen = random.Random(seed).sample(pages, len(pages) // 2)
    for page in chosen:
        key = "wikitext" if "wikitext" in page else "text"
        present = [name for name in names if name in page[key]]
        page[key] = swapped(page[key], site_language(page["site"]), present, north_south=north_south)
    (copy / "pages.jsonl").write_text("".join(json.dumps(page) + "\n" for page in pages))
    return {page["wikibase_item"] for page in chosen}


def _swaps(pairs: str) -> dict[str, str]:
    both_ways = [(one, other) for pair in pairs.split(", ") for one, other in (pair.split(), pair.split()[::-1])]
    return dict(reversed(both_ways))


def _any_of(stems: list[str]) -> str:
    return "|".join(sorted(stems, key=len, reverse=True))
