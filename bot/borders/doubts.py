"""Why a direction needs a person, in plain words."""

from bot.domain.proposals import Reason

MAP_CONTRADICTS = Reason("the map contradicts it")
ARTICLE_CONTRADICTS = Reason("the neighbour's article contradicts it")
STATEMENT_CONTRADICTS = Reason("the neighbour's statement contradicts it")
SELF_CONTRADICTORY = Reason("the article gives opposite directions")
SENTENCE_SUSPECT = Reason("the map contradicts other directions in the same sentence")
NOT_ENTAILED = Reason("the model does not confirm the reading")
NEIGHBOUR_ONLY = Reason("known only from the neighbour's side")
UNKNOWN_POINT = Reason("no item is known for this compass point")
NAMESAKES = Reason("the name fits more than one neighbour")
LINKS_ELSEWHERE = Reason("the name links to another article")
ABOUT_A_PART = Reason("the sentence may be about a part of the place, or another place")
UNCLEAR_LIST = Reason("it is unclear which direction goes with which place")
LOOSE_WORDING = Reason("the sentence does not clearly speak of a border")
NO_LOCATION = Reason("a place has no known location")
UNSUPPORTED = Reason("no independent evidence agrees")
