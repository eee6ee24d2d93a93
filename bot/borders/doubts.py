"""Why a direction needs a person, in plain words."""

from collections.abc import Mapping

from bot.domain.proposals import ARTICLE_CONTRADICTS as ARTICLE_CONTRADICTS
from bot.domain.proposals import MAP_CONTRADICTS as MAP_CONTRADICTS
from bot.domain.proposals import STATEMENT_CONTRADICTS as STATEMENT_CONTRADICTS
from bot.domain.proposals import Reason


def first(doubted: Mapping[Reason, object]) -> Reason | None:
    """The first reason that holds."""
    return next((reason for reason, holds in doubted.items() if holds), None)


# Something speaks against it.
LANGUAGE_CONTRADICTS = Reason("the article in another language contradicts it")
SELF_CONTRADICTORY = Reason("the article gives opposite directions")
SENTENCE_SUSPECT = Reason("the map contradicts other directions in the same passage")
MIRRORED = Reason("the passage fits the map better with east and west, or north and south, swapped")

# The reading is unsure.
NOT_ENTAILED = Reason("the model does not confirm the reading")
NAMESAKES = Reason("the name fits more than one neighbour")
LINKS_ELSEWHERE = Reason("the name links to another article")
ABOUT_A_PART = Reason("the sentence may be about a part of the place, or another place")
UNCLEAR_LIST = Reason("it is unclear which direction goes with which place")
LOOSE_WORDING = Reason("the sentence does not clearly speak of a border")
MAY_BE_NEAR = Reason("the box may give places that are only nearby")
SIMILAR_NAME = Reason("the name may be that of another place")
HEDGED = Reason("the sentence only reports or supposes it")
UNKNOWN_REMARK = Reason("the row or box holds a remark that was not understood")
UNKNOWN_SURROUNDINGS = Reason("a heading, lead-in or caption above it was not understood")
DATED = Reason("it may describe another time")
QUOTED = Reason("it stands in a quotation")

# Too little speaks for it.
NEIGHBOUR_ONLY = Reason("known only from the neighbour's side")
OWN_SENTENCE_UNREAD = Reason("the place's own article may give a direction that could not be read")
UNSUPPORTED = Reason("no independent evidence agrees")

# The map cannot be trusted.
NO_LOCATION = Reason("a place has no known location")
BLURRED = Reason("a place's coordinates are too coarse, or disagree with each other")
TOO_FAR_APART = Reason("the places lie too far apart on the map to be neighbours")
SAME_POSITION = Reason("both places have the same position")
ENCLAVE = Reason("one place lies within the other")
SHAPE_AGAINST_POINTS = Reason("the places' shapes and their coordinates give different directions")
OF_THE_MAP = (NO_LOCATION, BLURRED, TOO_FAR_APART, SAME_POSITION, ENCLAVE, SHAPE_AGAINST_POINTS)

# It cannot be written as it is.
UNKNOWN_POINT = Reason("no item is known for this compass point")
PARTIAL_STATEMENT = Reason("the statement applies to a part of the place only")

# The map task: the shapes share no stretch of border.
APART = Reason("the shapes do not touch")
CORNER = Reason("the shapes meet only at a corner")
OVERLAP = Reason("the shapes overlap")

# They do, but no one direction describes it.
EXCLAVE = Reason("an exclave or island makes the border")
WRAPPED = Reason("one place wraps round the other")
ASKEW = Reason("the common border lies off the line between the two middles")
SCATTERED = Reason("a place has separate parts that lie in another direction")
SAME_MIDDLE = Reason("both shapes have the same middle")

# The map is not good enough to write from.
POINTS_ONLY = Reason("it rests on coordinates alone, which are too rough to write from")
NO_SOURCE = Reason("the boundary file has no source to cite")

# Something else may give the direction.
SENTENCE_UNREAD = Reason("an article may give a direction that could not be read")
UNKNOWN_BACK = Reason("the neighbour's statement has a value that is not a known compass point")
