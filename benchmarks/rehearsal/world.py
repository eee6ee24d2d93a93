"""Places in a grid, with countries as stripes across it. Each is made from its number when it is asked for."""

import json
import math
import random
from dataclasses import dataclass
from functools import cache, cached_property

from benchmarks.rehearsal.wordings import WORDINGS
from benchmarks.scale import SYLLABLES, name_of
from bot.domain.wikidata_ids import LANGUAGES
from tests.sources.world import COUNTRY, TOWN, entity, snak

# Kilobytes. The large ones are those of real countries, states and cities; for small places the medians are assumed.
LARGE_ENTITIES = (62, 138, 162, 392, 442, 1075)
LARGE_ARTICLES = (41, 114, 117, 133, 153, 164, 167, 168, 187, 208, 256, 323)
SMALL_ENTITY, LOCAL_ARTICLE, ARTICLE_ABROAD, SHAPE = 25, 12, 3.5, 30

COUNTRIES = {"fr": 20, "de": 8, "es": 8, "it": 6, "pt": 4, "nl": 2, "pl": 3, "ru": 3, "en": 13, "cs": 33}
"""Per cent of the places, by the country's language. Czech stands for all those that the bot cannot read."""
STEPS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
BORDERS_A_PLACE = 4.6
FIRST_PLACE, FIRST_UNIT, FIRST_COUNTRY, FIRST_LANGUAGE = 1_000_000, 100_000, 2000, 1000
PLACES_A_UNIT = 50


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


@dataclass(frozen=True)
class World:
    places: int
    large: float = 0.03
    """The share of places whose entity and articles are as large as a country's."""
    shapes: float = 0.1
    shape_size: int = 0
    """Bytes of every shape; without it they vary."""
    talkative: bool = False
    """Whether every article gives directions in prose."""
    edited: float = 0.03
    """The share of the small places' pages that were edited in the last week. Those of large places all were."""

    @cached_property
    def width(self) -> int:
        return math.isqrt(self.places - 1) + 1

    @cached_property
    def cells(self) -> list[int]:
        """By the order of their ids. As on Wikidata, a country's places come in runs, but neighbours do not."""
        chance, runs = random.Random(1), []
        for language in COUNTRIES:
            own = [cell for cell in range(self.places) if self.language(cell) == language]
            chance.shuffle(own)
            runs += [own[start : start + 50] for start in range(0, len(own), 50)]
        chance.shuffle(runs)
        return [cell for run in runs for cell in run]

    @cached_property
    def ids(self) -> dict[int, str]:
        return {cell: f"Q{FIRST_PLACE + number}" for number, cell in enumerate(self.cells)}

    @cached_property
    def by_title(self) -> dict[str, int]:
        return {name_of(cell): cell for cell in range(self.places)}

    def language(self, cell: int) -> str:
        return _LANGUAGE_BY_PERCENT[cell * 100 // self.places]

    def languages(self, cell: int) -> list[str]:
        """Those that have an article on it."""
        chance = random.Random(f"sites {cell}")
        shares = {"en": 0.85, self.language(cell): 1}
        return [code for code in LANGUAGES if self.is_large(cell) or chance.random() < shares.get(code, 0.3)]

    def is_large(self, cell: int) -> bool:
        return random.Random(f"large {cell}").random() < self.large

    def recent_edits(self, cell: int, wiki: str) -> int:
        """How many revisions of a page are from the last week. None of them changed a direction."""
        chance = random.Random(f"edits {wiki} {cell}")
        if self.is_large(cell) and wiki != "commons":
            return chance.randint(1, 20)
        return chance.choices([1, 2, 3, 6], [60, 25, 10, 5])[0] * (chance.random() < self.edited)

    def neighbours(self, cell: int) -> dict[int, int]:
        """By the number of the compass point. Enough corners touch to make up the average, at any size."""
        corners = (BORDERS_A_PLACE - 4 + 4 / self.width) / 4 / (1 - 2 / self.width)
        y, x = divmod(cell, self.width)
        found = {}
        for point, (dx, dy) in enumerate(STEPS):
            other = cell + dx + dy * self.width
            touches = not (dx and dy) or random.Random(f"{min(cell, other)} {max(cell, other)}").random() < corners
            if touches and 0 <= x + dx < self.width and y + dy >= 0 and other < self.places:
                found[point] = other
        return found

    def entity(self, id_: str, *, info_only: bool) -> bytes:
        info = {"type": "item", "id": id_, "title": id_, "ns": 0, "pageid": int(id_[1:]), "lastrevid": 2_000_000_000}
        info["modified"] = "2026-12-01T00:00:00Z"
        if info_only:
            return compact(info)
        made, kilobytes = self._entity(id_)
        claims = compact(made.pop("claims"))
        head = compact(info | made)[:-1] + b',"claims":' + claims[:-1]
        return b",".join([head, *_other_claims()[: max(0, int(kilobytes * 1000 - len(head)) // 1000)]]) + b"}}"

    def _entity(self, id_: str) -> tuple[dict, float]:
        number, codes, chance = int(id_[1:]), [*COUNTRIES], random.Random(id_)
        if number < FIRST_COUNTRY:
            return entity(id_, P424=codes[number - FIRST_LANGUAGE]), LARGE_ENTITIES[0]
        if number < FIRST_UNIT:
            spoken = f"Q{number - FIRST_COUNTRY + FIRST_LANGUAGE}"
            return entity(id_, f"Country {number}", P31=COUNTRY, P37=spoken), LARGE_ENTITIES[-1]
        if number < FIRST_PLACE:
            return entity(id_, f"Unit {number}", P31=TOWN), LARGE_ENTITIES[0]
        cell = self.cells[number - FIRST_PLACE]
        (y, x), name = divmod(cell, self.width), name_of(cell)
        made = entity(
            id_,
            P31=TOWN,
            P17=f"Q{FIRST_COUNTRY + codes.index(self.language(cell))}",
            P131=f"Q{FIRST_UNIT + cell // PLACES_A_UNIT}",
            P625=(x / 10 + 0.05, y / 10 + 0.05),
            P47=[self.ids[other] for other in self.neighbours(cell).values()],
            P3896=[f"Data:{name}.map"] * (chance.random() < self.shapes),
        )
        for statement in (statement for statements in made["claims"].values() for statement in statements):
            statement |= _REFERENCED
        made["labels"] = {code: {"language": code, "value": name} for code in LANGUAGES}
        made["descriptions"] = {code: {"language": code, "value": f"municipality in unit {cell}"} for code in LANGUAGES}
        made["sitelinks"] = {
            f"{c}wiki": {"site": f"{c}wiki", "title": name, "badges": []} for c in self.languages(cell)
        }
        return made, chance.choice(LARGE_ENTITIES) if self.is_large(cell) else SMALL_ENTITY * chance.lognormvariate(
            0, 0.7
        )

    def article(self, cell: int, language: str) -> bytes:
        """As a JSON string."""
        words, chance = WORDINGS[language], random.Random(f"{language} {cell}")
        median = LOCAL_ARTICLE if language == self.language(cell) else ARTICLE_ABROAD
        size = 1000 * (chance.choice(LARGE_ARTICLES) if self.is_large(cell) else median * chance.lognormvariate(0, 0.9))
        infobox = "".join(f"\n| field {number} = {chance.random()}" for number in range(25))
        opening = words.opening.format(name=name_of(cell), unit=f"[[{name_of(cell // PLACES_A_UNIT + 9**7)}]]")
        borders = self._borders(cell, language, chance)
        text = f"{{{{Infobox{infobox}\n}}}}\n{opening}\n\n== {words.heading} ==\n{borders}\n\n"
        parts = [compact(text)[:-1]]
        size -= len(parts[0])
        while size > 0:
            heading = b"== %s ==\\n" % name_of(chance.randrange(60**4)).encode() if len(parts) % 3 == 2 else b""
            paragraph = chance.choice(_paragraphs(language))
            if chance.random() < 0.1:  # an article also speaks of the neighbours' history, churches and clubs
                neighbour = name_of(chance.choice([*self.neighbours(cell).values()]))
                paragraph = paragraph.replace(b"[[", b"[[%s]] [[" % neighbour.encode(), 1)
            parts.append(heading + paragraph)
            size -= len(paragraph)
        return b"".join(parts) + b'"'

    def _borders(self, cell: int, language: str, chance: random.Random) -> str:
        words, name = WORDINGS[language], name_of(cell)
        sides = [point.replace("_", " ") for point in words.points.split()]
        around = [(point, _mention(name_of(other), chance)) for point, other in self.neighbours(cell).items()]
        chance.shuffle(around)

        def listed(phrases: list[str]) -> str:
            return f" {words.conjunction} ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))

        def aside() -> str:
            river = chance.choice(["[[{} River]]", "{{{{river|{}}}}}"]).format(name_of(chance.randrange(60**4)))
            return f" {chance.choice(words.asides.split('|')).format(river=river)}" if chance.random() < 0.1 else ""

        shares = (1, 0, 0) if self.talkative else words.shares
        match chance.choices(["prose", "list", "box", "none"], [*shares, 1 - sum(shares)]):
            case ["prose"]:
                frame, phrase = chance.choice(words.prose)
                phrases = [phrase.format(place=place + aside(), side=sides[point]) for point, place in around]
                return frame.format(listed(phrases), name=name, number=chance.randrange(100, 9000))
            case ["list"]:
                rows = (f"* {sides[point].capitalize()}: {place}" for point, place in around)
                return "\n".join([words.undirected.partition(" {}")[0] + ":", *rows])
            case ["box"]:
                fields = "".join(f"\n| {words.fields.split()[point]} = {place}" for point, place in around)
                return f"{{{{{words.box}{fields}\n}}}}"
        silent = [
            words.undirected.format(listed([place for _, place in around])),
            words.stray.format(place=around[0][1], side=chance.choice(sides)),
            "",
        ]
        return chance.choices(silent, [20, 5, 75])[0]

    def shape(self, cell: int) -> bytes:
        """A map page, as a JSON string."""
        y, x = divmod(cell, self.width)
        size = self.shape_size or 1000 * 2 ** round(math.log2(SHAPE * random.Random(cell).lognormvariate(0, 1)))
        return _map_page(int(size) // 20).replace(b"<", b"%.1f" % (x / 10)).replace(b">", b"%.1f" % (y / 10))


_LANGUAGE_BY_PERCENT = [code for code, share in COUNTRIES.items() for _ in range(share)]
_REFERENCED = {"references": [{"hash": "0" * 40, "snaks": {"P143": [snak("P143", "Q328")]}, "snaks-order": ["P143"]}]}


def _mention(name: str, chance: random.Random) -> str:
    """Mostly a link, sometimes by a redirect or under another name."""
    return chance.choices([f"[[{name}]]", name, f"[[{name} (town)|{name}]]", f"[[Old {name}]]"], [70, 20, 7, 3])[0]


@cache
def _other_claims() -> list[bytes]:
    """Statements that the bot has no use for, about a kilobyte each."""
    props = [f"P{number}" for number in range(5000, 6100)]
    made = entity("Q1", **{prop: ["+2001-01-01T00:00:00Z", f"{prop} " * 58] for prop in props})["claims"]
    return [compact({prop: [made[prop][0] | _REFERENCED, made[prop][1]]})[1:-1] for prop in props]


@cache
def _paragraphs(language: str) -> list[bytes]:
    """JSON text with as many links, footnotes, templates and compass words to the kilobyte as real articles have."""
    words, chance = WORDINGS[language], random.Random(language)

    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=chance.randrange(2, 5)))

    def sentence() -> str:
        if chance.random() < 0.12:
            return words.elsewhere.format(side=chance.choice(words.points.split()).replace("_", " "))
        kinds = [chance.choice(words.small_words.split()) for _ in range(8)] + [word() for _ in range(9)]
        kinds += [f"[[{word().title()}]]", str(chance.randrange(2000))]
        chance.shuffle(kinds)
        note = f"<ref>{{{{cite web |url=https://example.org/{word()} |title={word()} {word()} |date=2020}}}}</ref>"
        measure = f" {{{{convert|{chance.randrange(99)}|km}}}}"
        return f"{word().title()} {' '.join(kinds)}{measure * (chance.random() < 0.1)}.{note * (chance.random() < 0.2)}"

    return [compact(" ".join(sentence() for _ in range(chance.randrange(2, 7))) + "\n\n")[1:-1] for _ in range(2000)]


@cache
def _map_page(points: int) -> bytes:
    """A wavy ring within a tenth of a degree, with `<` and `>` in place of the first digits."""
    ring = []
    for turn in (math.tau * number / points for number in range(max(points, 8))):
        radius = 44_000 + sum(3000 / 1.6**octave * math.sin(5 * 3**octave * turn) for octave in range(1, 8))
        ring.append(f"[<{50_000 + radius * math.cos(turn):05.0f},>{50_000 + radius * math.sin(turn):05.0f}]")
    return compact(f'{{"data":{{"type":"Polygon","coordinates":[[{",".join([*ring, ring[0]])}]]}}}}')
