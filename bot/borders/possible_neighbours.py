"""Whether two items can be neighbours at all: both must be places of today, and on the same level."""

from collections.abc import Collection, Iterable

from bot.borders.readers.language import language_of
from bot.domain.entity_json import SITES
from bot.domain.places import Item, readable, site_language
from bot.domain.proposals import Reason
from bot.settings.neighbours import NeighboursSettings
from bot.sources.base import Source
from bot.sources.parent_units import above, with_units_above

# They are no neighbours.
FORMER = Reason("one of the two is no place of today")
FEATURE = Reason("one of the two is a sea, river, mountain, road or the like")
PART = Reason("one of the two is a part of the other")
OTHER_LEVEL = Reason("the two are on different levels")
NO_NEIGHBOURS = {reason.kind for reason in (FORMER, FEATURE, PART, OTHER_LEVEL)}

# A person must tell.
OTHER_LEVEL_ABROAD = Reason("the two lie in different countries, and may be on different levels")
LEVEL_UNKNOWN = Reason("the two are of different kinds, and may be on different levels")
NAMED_LIKE_A_FEATURE = Reason("one of the two is named like a sea, river, mountain or road")

HIGHEST_CLASS = 5
"""Steps from a class to its superclasses. Further up, Wikidata's classes are too general to tell anything."""
LOCAL = {"municipality", "settlement"}
"""An item for a town often stands for both, so these two levels do not rule each other out."""


class Levels:
    """Judges pairs of the items that it was made with, by their classes and by the units that they lie in."""

    def __init__(self, source: Source, items: Collection[Item], settings: NeighboursSettings) -> None:
        self._settings = settings
        self.units = with_units_above(source, items)
        self._superclasses: dict[str, tuple[str, ...]] = dict.fromkeys(
            (*settings.unit_classes, *settings.feature_classes, *settings.former_classes), ()
        )
        wanted = {id_ for item in items for id_ in _classes(item)}
        for _ in range(HIGHEST_CLASS):
            if asked := sorted(wanted - self._superclasses.keys()):
                found = readable(source.items(asked))
                self._superclasses |= {id_: found[id_].subclass_of if id_ in found else () for id_ in asked}
            wanted = self._up(wanted)

    def objection(self, one: Item, other: Item, *, are_in_one_file: bool = False) -> Reason | None:
        """What speaks against the two being neighbours. It is one of `NO_NEIGHBOURS`, or else a doubt."""
        both_ways = (one, other), (other, one)
        for item, beside in both_ways:
            if self._is_former(item, beside):
                return FORMER._replace(detail=item.id)
            if self._is_a_feature(item, beside):
                return FEATURE._replace(detail=item.id)
            if beside.id == item.country or beside.id in above(item.id, self.units):
                return PART._replace(detail=f"{item.id} lies in {beside.id}")
        if self._telling(_classes(one) & _classes(other)):
            return None

        ours, theirs = self._levels(one), self._levels(other)
        is_nested = any(self._lies_in_the_like_of(*pair) for pair in both_ways)
        if ours & theirs and not is_nested:
            return None
        differ = not ours & theirs and (is_nested or bool(ours and theirs and not (ours & LOCAL and theirs & LOCAL)))
        is_abroad = self._is_abroad(one, other)
        if differ:
            return OTHER_LEVEL_ABROAD if is_abroad else OTHER_LEVEL
        if not is_nested and (are_in_one_file or self._have_a_common_superclass(one, other)):
            return None
        if named := next((item for item in (one, other) if self._is_named_like_a_feature(item)), None):
            return NAMED_LIKE_A_FEATURE._replace(detail=named.id)
        if one.classes or other.classes or len(above(one.id, self.units)) != len(above(other.id, self.units)):
            return OTHER_LEVEL_ABROAD if is_abroad else LEVEL_UNKNOWN
        return None

    def _is_former(self, item: Item, beside: Item) -> bool:
        """A merged municipality often has no date of its end but on its class."""
        ended = {each.target for each in item.classes if each.ended} - _classes(item)
        has_ended = bool(ended) and (not _classes(item) or (bool(ended & _classes(beside)) and not self._levels(item)))
        return item.dissolved or has_ended or not self._reach(_classes(item)).isdisjoint(self._settings.former_classes)

    def _is_a_feature(self, item: Item, beside: Item) -> bool:
        """A valley may be a municipality too."""
        features = {id_ for id_ in _classes(item) if self._reach({id_}).intersection(self._settings.feature_classes)}
        return bool(features) and not (self._is_a_place(item) or (_classes(item) - features) & _classes(beside))

    def _is_a_place(self, item: Item) -> bool:
        return bool(self._levels(item) or self._reach(_classes(item)).intersection(self._settings.unit_classes))

    def _is_named_like_a_feature(self, item: Item) -> bool:
        """ "Arabian Sea" and "Lake Kelmar" are, but "Lake County" and "Dray on Sea" are not."""
        for code in () if self._is_a_place(item) else map(site_language, SITES):
            for name in item.names(code):
                words, kinds = name.partition(",")[0].split(), language_of(code).kinds
                ends = words[:1] + words[-1:] * words[-2].istitle() if words[1:] else []
                is_a_unit = any("KIND" in kinds(word.lower()) for word in words)
                if not is_a_unit and any("FEATURE" in kinds(word.lower()) for word in ends):
                    return True
        return False

    def _lies_in_the_like_of(self, item: Item, other: Item) -> bool:
        """A town lies in a state, and so is on a lower level than any state."""
        units = (self.units[id_] for id_ in above(item.id, self.units) if id_ in self.units)
        return any(self._telling(_classes(unit) & _classes(other)) for unit in units)

    def _have_a_common_superclass(self, one: Item, other: Item) -> bool:
        ours, theirs = (_classes(item) | self._up(_classes(item)) for item in (one, other))
        return bool(self._telling(ours & theirs))

    def _is_abroad(self, one: Item, other: Item) -> bool:
        ours, theirs = (item.id if "country" in self._levels(item) else item.country for item in (one, other))
        return ours != theirs and (bool(ours and theirs) or ours == one.id or theirs == other.id)

    def _levels(self, item: Item) -> set[str]:
        reached = self._reach(_classes(item))
        found = {level for level, classes in self._settings.levels if reached.intersection(classes)}
        return found | {"country"} if item.country == item.id else found

    def _telling(self, classes: set[str]) -> set[str]:
        return classes.difference(self._settings.unit_classes)

    def _reach(self, classes: set[str]) -> set[str]:
        for _ in range(HIGHEST_CLASS):
            classes = classes | self._up(classes)
        return classes

    def _up(self, classes: Iterable[str]) -> set[str]:
        return {parent for id_ in classes for parent in self._superclasses.get(id_, ())}


def _classes(item: Item) -> set[str]:
    return {each.target for each in item.classes if each.current and each.target}
