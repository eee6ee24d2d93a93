"""A removal as a change: it takes back what one of the bot's edits added."""

from collections.abc import Collection, Mapping
from typing import NoReturn

from bot.domain.edit_outcomes import AlreadyDone, Outcome, Stale
from bot.domain.evidence import Quote
from bot.domain.places import Item, Unavailable
from bot.domain.proposals import Proposal
from bot.domain.statement_json import Json, find_statement, merge, of_kind, parts, qualifier_parts
from bot.domain.wikidata_ids import Vocabulary
from bot.edits.edit_summary import REMOVING
from bot.util.errors import UsageError


class Remove:
    def __init__(self, proposal: Proposal, ids: Vocabulary) -> None:
        assert proposal.target
        assert proposal.retracts
        assert proposal.retracts.after
        self._step, self._direction = proposal.retracts, ids.direction
        statement_property = proposal.retracts.after["mainsnak"]["property"]
        self.target, self.adds = proposal.target.id, ids.direction if self._step.before else statement_property
        self.related: tuple[str, ...] = ()
        self.heading = f"{REMOVING} [[Property:{statement_property}]]"
        self.undo_heading = f"Put back this bot's addition to [[Property:{statement_property}]]"
        self.entry = f"[[{self.target}]]{'' if self._step.adds_a_claim else ' (the reference)'}"

    def obstacle(self, entity: Json) -> Outcome | None:
        """Only while the statement says what the reviewer saw."""
        step, current = self._step, find_statement(entity, self._step.statement)
        if current is None or not step.added & parts(current):
            return AlreadyDone("somebody has removed it")
        if self._claim(current) != self._claim(step.after):
            return Stale("the statement's value or directions have changed")
        theirs = {part.kind for part in parts(current) - parts(step.after)}
        if (step.before is None and theirs) or (step.adds_a_claim and "reference" in theirs):
            return Stale("somebody has added to the statement, so it is left to a person")
        return None

    def obstacle_among(self, related: Mapping[str, Item | Unavailable]) -> Outcome | None:
        return None

    def without(self, quotes: Collection[Quote]) -> Proposal | None:
        return None

    def statement(self, entity: Json) -> Json | None:
        return merge(self._step.after, self._step.before, find_statement(entity, self._step.statement))

    def traces(self, entity: Json) -> set[str]:
        return set()

    def _claim(self, statement: Json | None) -> object:
        value = of_kind("mainsnak", parts(statement))
        return value | qualifier_parts(statement, self._direction)


def no_run(*_: object) -> NoReturn:
    """Stands for the class that reads a scope, which this task lacks."""
    raise UsageError("removals are proposed by `borderbot watch` and by the spot check, not by a run")
