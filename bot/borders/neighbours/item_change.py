"""A neighbours proposal as a change: one new statement."""

from collections.abc import Collection, Mapping

from bot.borders.neighbours.proposal_from_evidence import reweighed
from bot.borders.neighbours.reasons import NO_VALUE
from bot.domain.compass import in_words, opposites
from bot.domain.edit_outcomes import AlreadyDone, Invalid, Outcome, Stale
from bot.domain.entity_json import parse_item, parse_statement
from bot.domain.evidence import Quote, Stance, StatementBack, stance_towards
from bot.domain.places import Item, Statement, Unavailable
from bot.domain.proposals import Proposal
from bot.domain.references import citing_inferences, copied_qualifiers
from bot.domain.statement_json import Json, extended, find_statement, item_snak, new_statement, reference, statements_of
from bot.domain.wikidata_ids import Vocabulary


class AddNeighbour:
    def __init__(self, proposal: Proposal, ids: Vocabulary) -> None:
        assert proposal.target
        self._proposal, self._subject, self._ids = proposal, proposal.subject.id, ids
        self._directions = tuple(dict.fromkeys(proposal.directions))
        self.target, self.adds = proposal.target.id, ids.shares_border
        self.related: tuple[str, ...] = (self.target,)
        self.heading = f"Add [[Property:{self.adds}]]"
        self.undo_heading = f"Take back the addition of [[Property:{self.adds}]]"
        self.entry = f"[[{self.target}]]" + (f" {in_words(self._directions)}" if self._directions else "")
        self._bare = new_statement(self._subject, self.adds, self.target)

    def obstacle(self, entity: Json) -> Outcome | None:
        if same := self._naming_the_neighbour(entity):
            if any(each.current for each in same):
                return AlreadyDone("the item has that statement")
            return Stale(f"a deprecated or ended statement names {self.target}")
        if find_statement(entity, self._bare["id"]):
            return Stale("the statement was written before, and now names another item")
        if isinstance(item := parse_item(entity, self._ids), Item) and (why := self._no_neighbour(item, self.target)):
            return why
        if unknown := [each for each in self._directions if each not in self._ids.points]:
            return Invalid(f"the setting ids.points has no item for {in_words(unknown)}")
        return None

    def obstacle_among(self, related: Mapping[str, Item | Unavailable]) -> Outcome | None:
        """The neighbour's side must not say no, and a statement that is cited must be as it was."""
        if not isinstance(neighbour := related[self.target], Item):
            return Stale(f"{self.target} cannot be read")
        named = [each for each in neighbour.borders if each.target == self._subject]
        present = [each for each in named if each.current]
        if named and not present:
            return Stale(f"the statement on {self.target} is deprecated or has ended")
        cited = next((piece for piece in self._proposal.evidence if isinstance(piece, StatementBack)), None)
        if cited and not any(self._is_as_read(each, cited) for each in present):
            return Stale(f"the statement on {self.target} has changed or is gone; run again")
        theirs = opposites(point for each in present for point in self._ids.points_of(each.directions))
        if theirs and self._directions and not cited and stance_towards(self._directions, theirs) is Stance.CONTRADICTS:
            return Stale(f"the statement on {self.target} now gives a direction that contradicts it; run again")
        return self._no_neighbour(neighbour, self._subject)

    def without(self, quotes: Collection[Quote]) -> Proposal | None:
        return reweighed(self._proposal, quotes, self._ids)

    def statement(self, entity: Json) -> Json:
        ids = self._ids
        directions = [item_snak(ids.direction, ids.points[each]) for each in self._directions]
        qualifiers = [*directions, *copied_qualifiers(self._proposal)]
        return extended(
            self._bare, qualifiers, map(reference, citing_inferences(self._proposal, self._directions, ids))
        )

    def traces(self, entity: Json) -> set[str]:
        return {each.id for each in self._naming_the_neighbour(entity)}

    def _naming_the_neighbour(self, entity: Json) -> list[Statement]:
        borders = (parse_statement(each, self._ids) for each in statements_of(entity, self.adds))
        return [each for each in borders if each.target == self.target]

    def _is_as_read(self, statement: Statement, cited: StatementBack) -> bool:
        directions = set(opposites(self._ids.points_of(statement.directions)))
        return directions == set(cited.directions) and {*statement.qualifiers} == {*cited.copied, *cited.left_out}

    def _no_neighbour(self, item: Item, other: str) -> Outcome | None:
        if item.dissolved:
            return Stale(f"{item.id} has been dissolved")
        if any(each.current and each.target == other for each in item.located_in):
            return Stale(f"{item.id} now lies in {other}")
        if item.has_a_border_without_value and NO_VALUE._replace(detail=item.id) not in self._proposal.doubts:
            return Stale(f"{item.id} now has a border statement with no value or an unknown one; run again")
        return None
