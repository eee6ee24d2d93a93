"""A border proposal as a change to the direction qualifiers of an existing statement."""

from collections.abc import Collection, Mapping

from bot.borders.proposal_from_evidence import reweighed
from bot.domain.compass import in_words, opposites
from bot.domain.edit_outcomes import AlreadyDone, Awaiting, Differs, Invalid, Outcome, Stale
from bot.domain.entity_json import parse_item, parse_statement
from bot.domain.evidence import ApprovedBack, Quote, StatementBack
from bot.domain.places import Item, Statement, Unavailable
from bot.domain.proposals import Proposal
from bot.domain.references import citing_inferences
from bot.domain.statement_json import (
    Json,
    entity_in,
    extended,
    find_statement,
    item_snak,
    of_kind,
    parts,
    qualifier_parts,
    qualifiers_of,
    reference,
    statements_of,
    without,
)
from bot.domain.wikidata_ids import Vocabulary


class AddDirections:
    def __init__(self, proposal: Proposal, ids: Vocabulary) -> None:
        assert proposal.target
        self._proposal, self._statement, self._ids = proposal, proposal.statement, ids
        self._directions = tuple(dict.fromkeys(proposal.directions))
        self._values = {ids.points[each] for each in self._directions if each in ids.points}
        self.target, self.adds = proposal.target.id, ids.direction
        self.related: tuple[str, ...] = (self.target,)
        what = f"[[Property:{ids.direction}]] to [[Property:{ids.shares_border}]]"
        self.heading, self.undo_heading = f"Add {what}", f"Take back the addition of {what}"
        self.entry = f"[[{self.target}]] {in_words(self._directions)}"

    def obstacle(self, entity: Json) -> Outcome | None:
        statement = find_statement(entity, self._statement)
        if statement is None:
            return Stale("the statement was removed")
        border = parse_statement(statement, self._ids)
        if border.target != self.target:
            return Stale(f"the statement now names {border.target or 'no item'}")
        if not border.current:
            why = "has ended" if border.ended else "has not begun" if border.future else "is deprecated"
            return Stale(f"the border {why}")
        if dissolved := _dissolved(parse_item(entity, self._ids)):
            return dissolved
        if obstacle := self._against_directions(statement):
            return obstacle
        if not self._directions or len(self._values) < len(self._directions):
            return Invalid(f"the setting ids.points has no item for {in_words(self._directions)}")
        return None

    def obstacle_among(self, related: Mapping[str, Item | Unavailable]) -> Outcome | None:
        return _dissolved(related[self.target])

    def without(self, quotes: Collection[Quote]) -> Proposal | None:
        return reweighed(self._proposal, quotes, self._ids)

    def statement(self, entity: Json) -> Json:
        statement = find_statement(entity, self._statement)
        assert statement
        outdated = qualifier_parts(statement, self.adds)
        wanted = [item_snak(self.adds, self._ids.points[each]) for each in self._directions]
        return extended(without(statement, outdated), wanted)

    def traces(self, entity: Json) -> set[str]:
        """The statements that have a direction for this border.

        They are found by their neighbour as well as by their id, since a person may have removed a statement and made
        it anew.
        """
        borders = (parse_statement(each, self._ids) for each in statements_of(entity, self._ids.shares_border))
        return {
            border.id
            for border in borders
            if self._is_trace(border) and (border.target == self.target or border.id == self._statement)
        }

    def _is_trace(self, border: Statement) -> bool:
        return bool(border.directions)

    def _against_directions(self, statement: Json) -> Outcome | None:
        if not (present := self._present(statement)):
            return None
        if set(present) == self._values:
            return AlreadyDone("the statement has that direction")
        points = self._ids.points_of(present)
        theirs = in_words(points) if len(points) == len(present) else ", ".join(each or "no value" for each in present)
        return Differs(f"it says {theirs}, not {in_words(self._directions)}; the bot leaves that as it is")

    def _present(self, statement: Json) -> list[str | None]:
        """The items that give the statement a direction."""
        properties = self.adds, self._ids.plain_direction
        return [entity_in(each) for each in qualifiers_of(statement) if each["property"] in properties]


class AddInferredDirections(AddDirections):
    """Adds directions that no article gives, with a reference that says how they were found."""

    def __init__(self, proposal: Proposal, ids: Vocabulary) -> None:
        super().__init__(proposal, ids)
        self._inference = citing_inferences(proposal, self._directions, ids)
        self.heading += ", inferred from the map or from the neighbour's statement" if self._inference else ""

    def obstacle_among(self, related: Mapping[str, Item | Unavailable]) -> Outcome | None:
        """The two sides must be opposite, and a statement that is cited must say so."""
        neighbour, subject = related[self.target], self._proposal.subject.id
        if (dissolved := _dissolved(neighbour)) or not (self._inference and isinstance(neighbour, Item)):
            return dissolved
        backs = (each for each in neighbour.borders if each.target == subject and each.current and not each.partial)
        theirs = {point for each in backs for point in self._ids.points_of(each.directions)}
        source = self._proposal.evidence[0]
        if theirs == set(opposites(self._directions)) or not (theirs or isinstance(source, StatementBack)):
            return None
        if not theirs and isinstance(source, ApprovedBack):
            return Awaiting(f"it follows the direction for {self.target}, which is not written yet")
        said = in_words(sorted(theirs))
        return Stale(f"the statement on {self.target} now has {said}; run again")

    def statement(self, entity: Json) -> Json:
        return extended(super().statement(entity), references=map(reference, self._inference))


class ReplaceDirections(AddDirections):
    """Replaces a statement's directions, but only while it has those that the reviewer saw, and no reference.

    Where the directions are the bot's own, its reference goes with them, and those that were there before stay.
    """

    def __init__(self, proposal: Proposal, ids: Vocabulary) -> None:
        super().__init__(proposal, ids)
        self._replaced = {ids.points.get(each) for each in proposal.replaces}
        what = f"[[Property:{ids.direction}]] on [[Property:{ids.shares_border}]]"
        self.heading, self.undo_heading = f"Correct {what}", f"Take back the correction of {what}"
        self.entry += f" in place of {in_words(proposal.replaces)}"

    def _is_trace(self, border: Statement) -> bool:
        return set(border.directions) == self._values

    def _against_directions(self, statement: Json) -> Outcome | None:
        present = set(self._present(statement))
        if present == self._values or present != self._replaced:
            return super()._against_directions(statement) or Stale("the direction was removed")
        references = of_kind("reference", parts(statement))
        known = parts(own.after) if (own := self._proposal.retracts) else set()
        return Stale("the statement has a reference now") if references - known else None

    def statement(self, entity: Json) -> Json:
        own = self._proposal.retracts
        return without(super().statement(entity), of_kind("reference", own.added) if own else ())


def _dissolved(place: Item | Unavailable) -> Outcome | None:
    return Stale(f"{place.id} has been dissolved") if isinstance(place, Item) and place.dissolved else None
