"""The kinds of edit, each described once. Other code reads `task.about` and never asks which task it has."""

from collections.abc import Callable, Sized
from enum import StrEnum
from operator import attrgetter
from typing import Any, NamedTuple


class TaskDescription(NamedTuple):
    claim: str
    """How a proposal is worded, with places for {subject}, {target} and {directions}."""
    relation: str
    """What stands between subject and target in the lists of `apply` and `undo`. It may use {directions}."""
    answer: str
    """What stands beside the target in the table of a run. It may use {directions}."""
    purpose: str
    """What the edits do, for the request for approval. {name} stands for a property among the `ids` settings."""
    method: str
    """How a proposal comes about, for the same request. {model} stands for the inference model."""
    statement_property: str
    """The name, among the `ids` settings, of the property of the statement that is added or changed."""
    proposer: str
    """The class that says which places to look at, and reads them. Named, so that it is imported only if needed."""
    change: str
    """The class that turns a proposal into a change of an entity."""
    always_reviewed: Callable[[Any], bool]
    """Whether, under these settings, nothing may be written without a person's approval."""
    has_directions: bool = False
    """Whether a proposal gives directions, which a reviewer may correct."""
    replaces: bool = False
    """Whether it changes another editor's work. Such a proposal is approved on its own card, never in a group."""
    grounds: str = "stated in the article and confirmed"
    """Why a proposal needs no review, for the log."""
    reference: str = "The reference ({imported_from}, {import_url}, {retrieved}) cites the revision that was read."
    """What the edits cite, for the request for approval."""
    fills_in_for: str = ""
    """The task that makes the same edit from better evidence. The two then share each border's row and decisions."""
    bare_claim: str = ""
    """How a proposal without directions is worded, if it may go without them."""
    cites_inferences: bool = False
    """Whether its edits cite the map and the neighbour's statement, where they rest on those."""
    is_paired: bool = False
    """Whether the statements on both ends of a border are found by reading either end, and decided together."""
    settings: str = ""
    """The name of its section in the settings. When that changes, its places are read again."""
    recalls: tuple[str, ...] = ()
    """What its proposer is told of earlier runs, as further keyword arguments. See `cli.perform_run.recollections`."""

    @property
    def needs_directions(self) -> bool:
        return self.has_directions and not self.bare_claim

    def wording(self, directions: Sized) -> str:
        return self.claim if directions or not self.bare_claim else self.bare_claim


class TaskName(StrEnum):
    BORDERS = "borders"
    MAP = "map"
    NEIGHBOURS = "neighbours"
    PART_OF = "part-of"
    CORRECTIONS = "corrections"
    REMOVALS = "removals"

    @property
    def about(self) -> TaskDescription:
        return _DESCRIPTIONS[self]

    @property
    def kind(self) -> "TaskName":
        """The task under which its proposals are stored."""
        return TaskName(self.about.fills_in_for or self)


DEFAULT_TASK = TaskName.BORDERS
COVERED_TASK = TaskName.BORDERS
"""The task whose progress `coverage` counts, and whose silent borders a person can fill in."""

_DESCRIPTIONS = {
    TaskName.BORDERS: TaskDescription(
        claim="{target} lies {directions} of {subject}",
        relation="{directions}:",
        answer="{directions}",
        purpose="Add the qualifier {direction} to current {shares_border} statements that have none. "
        "It says where the neighbour lies as seen from the item.",
        method="The direction is read from a sentence, list, table or box on Wikipedia. The reading is checked by a "
        "natural-language inference model ({model}). The direction is then compared with the map, with other "
        "articles and with what the neighbour's side says.",
        statement_property="shares_border",
        proposer="bot.borders.task:Borders",
        change="bot.borders.item_change:AddDirections",
        always_reviewed=lambda _: False,
        has_directions=True,
    ),
    TaskName.MAP: TaskDescription(
        claim="{target} lies {directions} of {subject}",
        relation="{directions}:",
        answer="{directions}",
        purpose="Add the qualifier {direction} to current {shares_border} statements that have none, and for which "
        "no Wikipedia article gives one. It says where the neighbour lies as seen from the item.",
        method="The direction is the opposite of that on the neighbour's statement, or else the nearest of eight "
        "points to the line between the centroids of the two shapes. The shapes must share a stretch of border that "
        "lies within 45° of that line from both sides. A direction from coordinates alone always needs a person.",
        statement_property="shares_border",
        proposer="bot.borders.map.task:FromTheMap",
        change="bot.borders.item_change:AddInferredDirections",
        always_reviewed=attrgetter("map.always_review"),
        has_directions=True,
        fills_in_for="borders",
        cites_inferences=True,
        settings="map",
        recalls=("coming",),
        grounds="clear from the map",
        reference="The reference says how the direction was found: {heuristic} for the map, with {stated_in} for a "
        "data set of boundaries, or {inferred_from} for the neighbour's statement. It never cites Wikipedia.",
    ),
    TaskName.NEIGHBOURS: TaskDescription(
        claim="{subject} borders {target} to the {directions}",
        bare_claim="{subject} borders {target}",
        relation="new border ({directions}):",
        answer="{directions}",
        purpose="Add {shares_border} between two places of today on the same level, on each of the two items that "
        "lacks it, with {direction} where that is known. Existing statements are neither changed nor removed.",
        method="The border is given by a Wikipedia article that links to the neighbour, by the neighbour's own "
        "statement, or by two shapes that share a stretch of border. A sentence is checked by a natural-language "
        "inference model ({model}). Without a review, two of these three sources must agree. An ended, deprecated or "
        "removed statement on either item counts as a no.",
        statement_property="shares_border",
        proposer="bot.borders.neighbours.task:Neighbours",
        change="bot.borders.neighbours.item_change:AddNeighbour",
        always_reviewed=attrgetter("neighbours.always_review"),
        has_directions=True,
        cites_inferences=True,
        is_paired=True,
        settings="neighbours",
        recalls=("stored",),
        grounds="two independent sources give the border",
        reference="Each source has a reference: {imported_from}, {import_url} and {retrieved} for an article, "
        "{inferred_from} for the neighbour's statement, and {heuristic} with {stated_in} for shapes.",
    ),
    TaskName.PART_OF: TaskDescription(
        claim="{subject} belongs to {target}",
        relation="lies in",
        answer="contains it",
        purpose="Add {located_in} to German places that lack their municipality or county. "
        "Existing statements are neither changed nor removed.",
        method="The parent is read from the opening of the German Wikipedia's article. Its class is checked, "
        "and that no cycle results.",
        statement_property="located_in",
        proposer="bot.partof.task:PartOf",
        change="bot.partof.item_change:AddParent",
        always_reviewed=attrgetter("part_of.always_review"),
        settings="part_of",
    ),
    TaskName.CORRECTIONS: TaskDescription(
        claim="{target} lies {directions} of {subject}",
        relation="{directions}:",
        answer="{directions}",
        purpose="Replace values of the qualifier {direction} on {shares_border} statements that the evidence "
        "contradicts. A statement with a reference of its own is left alone.",
        method="The present direction is compared with the map, with Wikipedia and with the neighbour's statement. "
        "A person approves each replacement by itself, and the edit summary names the old value.",
        statement_property="shares_border",
        proposer="bot.borders.corrections:Corrections",
        change="bot.borders.item_change:ReplaceDirections",
        always_reviewed=lambda _: True,
        has_directions=True,
        replaces=True,
    ),
    TaskName.REMOVALS: TaskDescription(
        claim="Remove what the bot added to {subject} about {target}",
        relation="removal:",
        answer="remove",
        purpose="Take back this bot's own additions where their source is gone or a spot check found them wrong, and "
        "its own reference where a person has changed what that backed.",
        method="The cited article and the statement are checked for changes. Only the bot's own addition is removed.",
        statement_property="shares_border",
        proposer="bot.edits.removal_change:no_run",
        change="bot.edits.removal_change:Remove",
        always_reviewed=lambda _: True,
        reference="A removal adds no reference.",
    ),
}
