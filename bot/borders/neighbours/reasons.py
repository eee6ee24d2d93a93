"""Why a new statement is skipped or needs a person. `possible_neighbours` has those about the kind of place."""

from bot.domain.proposals import Reason

# There is nothing to propose.
HAS_STATEMENT = Reason("the item has that statement")
DENIED = Reason("a statement between the two has ended, has not begun or is deprecated")
NO_EVIDENCE = Reason("no article, statement or shape says that the two share a border")

# A person must look.
UNKNOWN_QUALIFIER = Reason("the neighbour's statement has a qualifier that may not hold from this side")
SEVERAL_STATEMENTS = Reason("the neighbour has several statements for this border")
NO_VALUE = Reason("one of the two has a border statement with no value or an unknown one")
"""Its detail is that item's id."""
ONE_SOURCE = Reason("no second, independent source gives the border")
DIRECTION_UNCHECKED = Reason("the map does not confirm the direction")
NEEDS_REVIEW = Reason("two sources give the border, but neighbours.always_review is on")
