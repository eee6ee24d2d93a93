"""A part-of proposal as a change: one new statement."""

from collections.abc import Collection, Mapping

from bot.domain.edit_outcomes import AlreadyDone, Outcome, Stale
from bot.domain.entity_json import parse_statement
from bot.domain.evidence import Hierarchy, Quote, Stance
from bot.domain.places import Item, Statement, Unavailable, readable
from bot.domain.proposals import Proposal
from bot.domain.statement_json import Json, find_statement, new_statement, statements_of
from bot.domain.wikidata_ids import Vocabulary
from bot.sources.parent_units import above


class AddParent:
    def __init__(self, proposal: Proposal, ids: Vocabulary) -> None:
        assert proposal.target
        bare = Hierarchy(chain=(), stance=Stance.SILENT)
        hierarchy = next((each for each in proposal.evidence if isinstance(each, Hierarchy)), bare)
        self._subject, self._existing, self._ids = proposal.subject.id, hierarchy.existing, ids
        self.target, self.adds = proposal.target.id, ids.located_in
        self.related = tuple(dict.fromkeys([self.target, *(place.id for place in hierarchy.chain), *self._existing]))
        self.heading = f"Add [[Property:{self.adds}]]"
        self.undo_heading, self.entry = f"Take back the addition of [[Property:{self.adds}]]", f"[[{self.target}]]"
        self._statement = new_statement(self._subject, self.adds, self.target)

    def obstacle(self, entity: Json) -> Outcome | None:
        parents = self._parents(entity)
        if same := [each for each in parents if each.target == self.target]:
            if any(each.current for each in same):
                return AlreadyDone("the item has that statement")
            return Stale(f"a deprecated or ended statement names {self.target}")
        current = {each.target for each in parents if each.current and each.target}
        if current != set(self._existing) or find_statement(entity, self._statement["id"]):
            return Stale(f"the item's {self.adds} statements have changed")
        return None

    def obstacle_among(self, related: Mapping[str, Item | Unavailable]) -> Outcome | None:
        units = readable(related)
        if self._subject in above(self.target, units):
            return Stale(f"{self.target} now lies in {self._subject}, which would make a cycle")
        if any(self.target in above(each, units) for each in self._existing):
            return AlreadyDone(f"an existing statement leads to {self.target}")
        return None

    def without(self, quotes: Collection[Quote]) -> Proposal | None:
        """It rests on one article."""
        return None

    def statement(self, entity: Json) -> Json:
        return self._statement

    def traces(self, entity: Json) -> set[str]:
        return {each.id for each in self._parents(entity) if each.target == self.target}

    def _parents(self, entity: Json) -> list[Statement]:
        return [parse_statement(each, self._ids) for each in statements_of(entity, self.adds)]
