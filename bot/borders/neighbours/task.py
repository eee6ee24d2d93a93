"""The neighbours task. It reads a border from both ends at once, and proposes a statement for each that lacks one."""

from collections.abc import Iterator, Sequence

from msgspec import json
from msgspec.structs import replace

from bot.borders import doubts, possible_neighbours
from bot.borders.claims_to_check import Answers, answers_to, quotes_of
from bot.borders.dossier import OwnDirections, Side
from bot.borders.map.task import Chart, chart
from bot.borders.map_evidence import BorderMaps
from bot.borders.model_check import Checker
from bot.borders.neighbours import reasons
from bot.borders.neighbours.gathering import End, Gatherer, Pair, StoredPairs
from bot.borders.neighbours.proposal_from_evidence import reweighed, weighed
from bot.domain.age_rule import is_too_new
from bot.domain.compass import opposites
from bot.domain.evidence import Evidence, Quote, Stance, StatementBack
from bot.domain.places import Item, Statement
from bot.domain.proposals import READER, Proposal, Reason, TaskName
from bot.settings import Settings
from bot.sources.base import Source, Wanted
from bot.util.stopping import Stop

NO_STRETCH = {doubt.kind for doubt in (doubts.APART, doubts.CORNER, doubts.OVERLAP, doubts.EXCLAVE)}
"""The map's doubts that bear on the border itself, unless the main parts share a stretch."""
MISPLACED = {doubt.kind for doubt in (doubts.TOO_FAR_APART, doubts.ENCLAVE, doubts.SAME_POSITION)}
"""Those that do where a place has only its point."""


class Neighbours:
    name = TaskName.NEIGHBOURS
    wanted = Wanted.PLACES

    def __init__(
        self,
        settings: Settings,
        written: OwnDirections = lambda _: (),
        stop: Stop | None = None,
        stored: StoredPairs = lambda _: (),
    ) -> None:
        """`written` is not needed: a statement's references tell where it came from."""
        self._settings, self._ids, self._stored = settings, settings.ids, stored
        self._checker = Checker(settings.model, stop)

    def gather(self, source: Source, subjects: Sequence[Item]) -> dict[str, list[Pair]]:
        return Gatherer(source, self._settings, self._stored).gather(subjects)

    def propose(self, dossiers: Sequence[Sequence[Pair]]) -> list[list[Proposal]]:
        articles = (each for pairs in dossiers for pair in pairs for end in pair.ends for each in end.articles)
        answers = answers_to(((article, claim) for article in articles for claim in article.claims), self._checker)
        return [
            [
                self._proposal(pair, here, there, answers)
                for pair in pairs
                for here, there in (pair.ends, pair.ends[::-1])
                if here.is_reported
            ]
            for pairs in dossiers
        ]

    def _proposal(self, pair: Pair, here: End, there: End, answers: Answers) -> Proposal:
        bare = Proposal(self.name, here.position.place, there.position.place, reader=READER, regions=here.regions)
        if skipped := reasons.HAS_STATEMENT if here.statement else pair.skipped:
            return replace(bare, skipped=skipped)
        mapped = chart(here.position, there.position)
        quotes = [*_quotes(here, "subject", answers), *_quotes(there, "neighbour", answers)]
        back = [self._back(there.statement)] if there.statement else []
        claims = ((it.language, claim) for end in pair.ends for it in end.articles for claim in it.claims)
        draft = replace(
            bare,
            subject=mapped.subject,
            target=mapped.neighbour,
            evidence=(*quotes, *back, *_shapes(mapped)),
            doubts=(*pair.doubts, *_against_the_border(mapped, here, there), *self._not_understood(there.statement)),
            models=tuple(sorted({answers[each].model for each in claims} - {""})),
            survey=mapped.survey,
        )
        feature = next(
            (each for each in pair.doubts if each.kind == possible_neighbours.NAMED_LIKE_A_FEATURE.kind), None
        )
        if feature and not (back or (mapped.shared and mapped.shared.touch)):
            return replace(bare, skipped=feature)
        proposal = weighed(draft, self._ids)
        if not proposal:
            return replace(bare, skipped=pair.unread or reasons.NO_EVIDENCE)
        if proposal.doubts:
            return proposal
        if self._settings.neighbours.always_review:
            return replace(proposal, doubts=(reasons.NEEDS_REVIEW,))
        return self._on_what_has_stood(proposal)

    def _on_what_has_stood(self, proposal: Proposal) -> Proposal:
        """A young passage is left out if the rest gives the same. Else the proposal is held for a later run."""
        days = self._settings.gate.min_age_days
        young = [it for it in proposal.evidence if isinstance(it, Quote) and is_too_new(it.stood_days, days)]
        left = reweighed(proposal, young, self._ids)
        return left if left and not left.doubts and set(left.directions) == set(proposal.directions) else proposal

    def _back(self, statement: Statement) -> StatementBack:
        return StatementBack(
            statement.id,
            opposites(self._ids.points_of(statement.directions)),
            statement.from_wikipedia,
            statement.inferred,
            tuple(each for each in statement.qualifiers if self._is_copied(each)),
            tuple(each for each in statement.qualifiers if not self._is_copied(each)),
            stance=Stance.SILENT,
        )

    def _is_copied(self, qualifier: str) -> bool:
        copied = self._ids.start_time, self._ids.end_time, *self._settings.neighbours.copied_qualifiers
        return json.decode(qualifier)["property"] in copied

    def _not_understood(self, statement: Statement | None) -> Iterator[Reason]:
        if statement:
            if unknown := {json.decode(each)["property"] for each in statement.qualifiers if not self._is_copied(each)}:
                yield reasons.UNKNOWN_QUALIFIER._replace(detail=", ".join(sorted(unknown)))
            if not all(map(self._ids.point_of, statement.directions)):
                yield doubts.UNKNOWN_BACK


def _quotes(end: End, side: Side, answers: Answers) -> Iterator[Quote]:
    for article in end.articles:
        yield from quotes_of(replace(article, side=side), answers)


def _shapes(mapped: Chart) -> Iterator[Evidence]:
    """What the two shapes say of the border, and their line if it gives a clear direction."""
    if mapped.shared:
        yield mapped.shared
        if mapped.line and mapped.line.basis == "shapes" and not mapped.doubts:
            yield replace(mapped.line, km=0)


def _against_the_border(mapped: Chart, here: End, there: End) -> Iterator[Reason]:
    if shared := mapped.shared:
        is_stretch = shared.km and doubts.OVERLAP not in mapped.doubts
        yield from (doubt for doubt in mapped.doubts if doubt.kind in NO_STRETCH and not is_stretch)
        yield from (doubt for doubt in mapped.doubts if doubt.kind == doubts.SHAPE_AGAINST_POINTS.kind)
    elif (flaw := BorderMaps().of(here.position, there.position).flaw) and flaw.kind in MISPLACED:
        yield flaw
