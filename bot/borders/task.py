"""The borders task: a direction for each "shares border with" statement."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.borders import doubts
from bot.borders.age_rule import on_what_has_stood
from bot.borders.claims_to_check import Answers, check_claims, quotes_of
from bot.borders.dossier import Border, Dossier, OwnDirections
from bot.borders.gather.gatherer import Gatherer
from bot.borders.map_evidence import BorderMaps
from bot.borders.model_check import Checker
from bot.borders.proposal_from_evidence import weighed
from bot.borders.suspect_passages import with_suspicions
from bot.domain.compass import opposites
from bot.domain.evidence import Evidence, Quote, Stance, StatementBack
from bot.domain.places import Item
from bot.domain.proposals import NOT_STATED, READER, Proposal, Reason, TaskName
from bot.settings import Settings
from bot.sources.base import Source, Wanted
from bot.util.stopping import Stop


class Borders:
    """With `audit` it weighs the statements that have a direction, in place of those that have none."""

    name = TaskName.BORDERS
    wanted = Wanted.BORDERS_WITHOUT_DIRECTION

    def __init__(
        self,
        settings: Settings,
        written: OwnDirections = lambda _: (),
        stop: Stop | None = None,
        *,
        checker: Checker | None = None,
        audit: bool = False,
    ) -> None:
        self._settings, self._written, self._audit = settings, written, audit
        self._checker = checker or Checker(settings.model, stop)

    def gather(self, source: Source, subjects: Sequence[Item]) -> dict[str, Dossier]:
        return Gatherer(source, self._settings, self._written, audit=self._audit).gather(subjects)

    def propose(self, dossiers: Sequence[Dossier]) -> list[list[Proposal]]:
        answers = iter(check_claims([border for dossier in dossiers for border in dossier.borders], self._checker))
        maps = BorderMaps()
        drafts = ([self._draft(each, border, next(answers), maps) for border in each.borders] for each in dossiers)
        return [[*self._proposals(dossier, own)] for dossier, own in zip(dossiers, drafts, strict=True)]

    def _proposals(self, dossier: Dossier, drafts: Sequence[Proposal]) -> Iterator[Proposal]:
        drafts = with_suspicions(drafts)
        for border, draft in zip(dossier.borders, drafts, strict=True):
            proposal = weighed(draft, self._settings.ids) or replace(
                draft, doubts=(), skipped=border.skipped or border.unread or NOT_STATED, searched=border.searched
            )
            proposal = proposal if self._audit or proposal.skipped else self._on_what_has_stood(proposal)
            yield replace(proposal, gaps=(dossier.gaps if draft is drafts[0] else ()) + border.gaps)

    def _on_what_has_stood(self, proposal: Proposal) -> Proposal:
        return on_what_has_stood(proposal, self._settings.gate.min_age_days, self._settings.ids)

    def _draft(self, dossier: Dossier, border: Border, answers: Answers, maps: BorderMaps) -> Proposal:
        """The places, the map and the evidence, not yet weighed."""
        subject, neighbour, statement = dossier.subject, border.neighbour, border.statement
        if border.skipped or not neighbour:
            places = subject.place, border.target
            present = self._settings.ids.points_of(statement.directions)
            return Proposal(self.name, *places, statement.id, reader=READER, regions=dossier.regions, present=present)
        quotes = [quote for article in border.articles for quote in quotes_of(article, answers)]
        evidence: tuple[Evidence, ...] = (*quotes, *self._back(border))
        chart = maps.of(subject if border.with_shapes else replace(subject, shape=None), neighbour)
        partial = doubts.PARTIAL_STATEMENT if statement.partial else None
        return Proposal(
            self.name,
            chart.subject,
            chart.neighbour,
            statement.id,
            evidence=evidence,
            doubts=tuple(filter(None, (partial, _unread_sentence(border, evidence), chart.flaw))),
            models=tuple(sorted({checked.model for checked in answers.values() if checked.model})),
            reader=READER,
            regions=dossier.regions,
            survey=chart.survey,
        )

    def _back(self, border: Border) -> Iterator[StatementBack]:
        if statement := border.statement_back:
            points = self._settings.ids.points_of(statement.directions)
            if directions := opposites(points):
                yield StatementBack(statement.id, directions, statement.imported, stance=Stance.SILENT)


def _unread_sentence(border: Border, evidence: Sequence[Evidence]) -> Reason | None:
    """A doubt if the subject's own article names the neighbour in a sentence that no reader understood.

    That sentence may disagree with the neighbour's article, so a person must look.
    """
    has_own = any(article.side == "subject" for article in border.articles)
    quoted = any(isinstance(piece, Quote) and piece.side == "subject" for piece in evidence)
    return doubts.OWN_SENTENCE_UNREAD if has_own and not quoted else None
