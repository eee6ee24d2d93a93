"""Why a direction from the map needs a person, in plain words."""

from bot.domain.proposals import Reason

# The shapes share no stretch of border.
APART = Reason("the shapes do not touch")
CORNER = Reason("the shapes meet only at a corner")
OVERLAP = Reason("the shapes overlap")

# They do, but no one direction describes it. For an enclave, see `borders.doubts`.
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
