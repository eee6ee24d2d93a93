"""Finding passages that fit the map so badly that they must be vandalised, misread or mirrored.

The few directions in such a passage that do fit the map fit by luck, and so are doubted too.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from bot.borders import doubts
from bot.domain.bearings import Survey
from bot.domain.compass import Direction
from bot.domain.evidence import Bearing, Quote, Stance
from bot.domain.proposals import Proposal, Reason

MIRRORS: tuple[Callable[[Direction], Direction], ...] = (
    lambda direction: Direction.nearest(-direction.degrees),  # east for west
    lambda direction: Direction.nearest(180 - direction.degrees),  # north for south
)

Said = tuple[int, Quote, Survey]
"""The number of a border, a quote on it, and its map."""


def with_suspicions(drafts: Sequence[Proposal]) -> list[Proposal]:
    """The drafts of one subject, with a suspicion on each quote whose passage does not fit the map as a whole."""
    sentences: defaultdict[object, list[Said]] = defaultdict(list)
    sections: defaultdict[object, list[Said]] = defaultdict(list)
    for number, draft in enumerate(drafts):
        for quote in draft.evidence:
            if isinstance(quote, Quote) and draft.survey and not quote.doubts:
                sentences[quote.site, quote.title, quote.sentence].append((number, quote, draft.survey))
                sections[quote.site, quote.title, quote.section].append((number, quote, draft.survey))
    passages = [*sentences.values(), *sections.values()]
    suspect = dict(each for passage in sections.values() for each in _mirrored(passage))
    suspect |= (each for passage in passages for each in _mostly_wrong(passage))
    return [
        replace(
            draft,
            evidence=tuple(
                replace(piece, suspicion=suspect[number, piece].kind) if (number, piece) in suspect else piece
                for piece in draft.evidence
            ),
        )
        for number, draft in enumerate(drafts)
    ]


def _mostly_wrong(passage: Sequence[Said]) -> Iterator[tuple[tuple[int, object], Reason]]:
    stances = [Bearing.of(survey, quote.directions).stance for _, quote, survey in passage]
    tally = Counter(stances)
    if tally[Stance.CONTRADICTS] >= max(tally[Stance.AGREES], 1):
        for (number, quote, _), stance in zip(passage, stances, strict=True):
            if stance is not Stance.CONTRADICTS:
                yield (number, quote), doubts.SENTENCE_SUSPECT


def _mirrored(passage: Sequence[Said]) -> Iterator[tuple[tuple[int, object], Reason]]:
    """Northeast for northwest can pass the map by itself, but not along with the rest of a mirrored passage."""
    for mirror in MIRRORS:
        gains = (
            survey.sight(direction).misfit - survey.sight(mirror(direction)).misfit
            for _, quote, survey in passage
            for direction in quote.directions
        )
        if sum(gains) > 0:
            for number, quote, _ in passage:
                if set(map(mirror, quote.directions)) != set(quote.directions):
                    yield (number, quote), doubts.MIRRORED
