"""The English words that the reader knows."""

import re
from functools import lru_cache

from bot.domain.compass import Direction
from bot.text.names import Naming


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _with_plurals(words: str) -> frozenset[str]:
    singular = words.split()
    return frozenset(singular + [re.sub(r"y$", "ie", re.sub(r"(sh|ss|ch)$", r"\1e", w)) + "s" for w in singular])


# The compass

COMPASS_WORD = re.compile(r"orth|outh|[Ee]ast|[Ww]est|ORTH|OUTH|EAST|WEST|\b[NS]?[NSEW][EW]\b|[( ][NSEW]\b")
SIDE = re.compile(
    r"(?:orth|outh|\b[Ee]ast|\b[Ww]est|theast|thwest)"
    r"(?:wards?|ern[- \w]{0,20} (?:[Bb]o|front|neigh|side|corner))?\b(?! [A-Z])|ern (?:bo|ne)|\([NSEW]{1,3}\)"
)
"""A compass word that may give a side, as against those in "South Asia" and "western music"."""
POINTS = {point.replace("-", ""): point for point in Direction}
ABBREVIATIONS = {point.name: point for point in Direction}
COMPASS_ENDING = re.compile(r"(ern|erly|wards?)$")
SIDE_PREPOSITIONS = _set("to in on at along towards toward from")
SIDE_MODIFIERS = _set("far extreme immediate very due direct both immediately directly briefly partly slightly also")
SIDE_NOUNS = _with_plurals("side corner end tip edge flank direction fringe")

# Kinds of place

NATIONS = _with_plurals("country nation republic kingdom state sultanate emirate principality monarchy federation")
SETTLEMENTS = _with_plurals(
    "city town village hamlet suburb settlement neighbourhood neighborhood municipality borough commune comune "
    "township parish community capital locality metropolis"
)
DIVISIONS = _with_plurals(
    "state province county district department oblast voblast krai okrug raion prefecture governorate canton "
    "voivodeship municipality borough commune comune township parish community emirate republic division zone "
    "subdivision regency shire authority wilaya arrondissement ward council unit"
)
AREAS = _with_plurals("region territory area island archipelago peninsula land enclave entity duchy commonwealth")
KINDS = NATIONS | SETTLEMENTS | DIVISIONS | AREAS
PARTS = _with_plurals(
    "part portion half section mainland exclave coast coastline corner bank shore panhandle tip end edge side"
)
FEATURES = _with_plurals(
    "river sea ocean gulf bay strait channel lake mountain desert delta basin plateau valley creek canal estuary "
    "lagoon sound reservoir highway road street avenue railway"
)
WHOLE = _set(
    "landlocked autonomous unitary sovereign federal ceremonial modern modern-day present-day present current small "
    "tiny large vast mountainous coastal rural urban island contiguous conterminous metropolitan non-metropolitan "
    "whole entire union local government administrative independent constituent civil regional lower federated "
    "continental"
)
"""Adjectives that leave "the ... county" standing for all of the subject."""

# Borders

BORDER_NOUNS = _with_plurals("border boundary frontier borderline")
NEIGHBOUR_NOUNS = _with_plurals("neighbour neighbor")
EDGE_NOUNS = BORDER_NOUNS | NEIGHBOUR_NOUNS
RELATIONS = _set("capital seat partner ally rival")
"""The capital of Dray is not Dray, as the state of Dray is."""
NEIGHBOURING = _set("neighbouring neighboring bordering adjacent adjoining surrounding contiguous nearby")
BORDER_ADJECTIVES = _set(
    "land maritime sea water international state national county provincial river land-based shared common "
    "overland terrestrial nearest closest immediate only sole long short small narrow"
)

BORDER_VERBS = _set(
    "border borders bordering adjoin adjoins adjoining abut abuts abutting touch touches touching bound bounds "
    "bounding neighbour neighbours neighbor neighbors neighbouring neighboring meet meets meeting face faces facing "
    "flanks surround surrounds"
)
BORDERED = _set(
    "bordered bounded bound surrounded flanked neighboured neighbored adjoined abutted delimited limited enclosed "
    "encircled framed hemmed edged ringed touched"
)
NEXT_TO = _set("adjacent contiguous next connected linked joined separated divided")
SHARE_VERBS = _set("share shares sharing has have having maintains")
LIE_VERBS = _set(
    "lie lies lying sit sits sitting stand stands located situated found positioned nestled wedged sandwiched "
    "straddled set"
)
FORM_VERBS = _set(
    "form forms forming mark marks define defines makes constitutes formed marked defined shared delineates "
    "demarcates follows"
)
INCLUDE_VERBS = _set("include includes consist consists comprise comprises")
OTHER_VERBS = _set(
    "overlooks contains covers occupies flows runs extends stretches spans serves remains becomes separates "
    "separating divides connects links rises goes leads hosts ranks features encompasses trades exports belongs"
)
PAST_VERBS = _set("was were had did lay became used stood met ran")
BE = _set("is are be been being was were")
AUXILIARIES = BE | _set("has have had does do did will would could might may should can cannot")
UNREAL = _set("would could might may should will cannot")
NEGATIONS = _set(
    "not no never neither nor without almost nearly lacks except excluding nowhere ceased stopped misses avoids fails"
)
FORMERLY = _set("formerly once historically previously originally traditionally initially until till claims claimed")
FORMER = _set("former ancient historic historical old proposed")
HEDGES = _set(
    "said believed thought claim claims claiming alleged allegedly supposed supposedly reportedly purportedly "
    "possibly probably perhaps apparently arguably hardly theoretically nominally planned expected according if unless "
    "whether legend novel fiction fictional map maps paper"
)
"""The inference model stops a denial, but takes what is "said" or "believed" for true."""
REFUTING = _set("wrongly falsely mistakenly erroneously")
DENIALS = NEGATIONS | FORMERLY
PAST = FORMERLY | FORMER
ADVERBS = _set("also now then today still thus just only all both each further too itself always even currently")

# The joints of a sentence

PRONOUNS = _set("it they")
POSSESSIVES = _set("its their her")
RELATIVES = _set("which that who")
SEPARATORS = _set(", and or & / plus")
BETWEEN_SIDES = SEPARATORS | SIDE_MODIFIERS | _set("as well but")
SUBORDINATORS = _set("while whilst whereas but although though because since where when if whether unless yet so")
REPORTING = _set("that if whether when unless")
DETERMINERS = _set("the a an this these its their some most much many several")
ASIDES = _set(
    "across via through near from at along off beyond opposite towards toward than like unlike for to into over "
    "after before around behind past against under within about"
)
"""In a list of neighbours, the names after one of these are not members."""
PREPOSITIONS = ASIDES | _set("in on of by with between as among during")
DASHES = _set(": - – — ,")

_ORDINARY = (
    PRONOUNS | RELATIVES | SUBORDINATORS | DETERMINERS | PREPOSITIONS | ADVERBS | FORMERLY | NEGATIONS | NEIGHBOURING
) | (LIE_VERBS | BORDERED | NEIGHBOUR_NOUNS | _set("and there here other elsewhere clockwise however apart directly"))

# Names

_ABOUT_LOCATION = re.compile(r"geograph|location|adjacen|neighbou?r(?!hood)|border|boundar|surrounding", re.IGNORECASE)
_ABOUT_THE_PAST = re.compile(r"histor|former|dispute|change", re.IGNORECASE)
ADJACENT_HEADING = re.compile(r"adjacen|adjoin|neighbou?r(?!hood)|bordering|borders|surrounding", re.IGNORECASE)


def is_about_location(headings: tuple[str, ...]) -> bool:
    return bool(headings and _ABOUT_LOCATION.search(headings[-1]) and not _ABOUT_THE_PAST.search(" ".join(headings)))


@lru_cache(50_000)
def point(word: str) -> Direction | None:
    """The point that one word names, however it is spelled."""
    letters = re.sub(r"ern(?=[-–]?[ewns])|[-–‐‑ ]", "", word.lower())
    return ABBREVIATIONS.get(word.replace(".", "")) or POINTS.get(COMPASS_ENDING.sub("", letters))


def _is_ordinary(word: str, opens_sentence: bool) -> bool:
    if opens_sentence and not word.isupper():
        if word.lower() in KINDS and word.endswith("s"):
            return True
        return word.lower() in _ORDINARY or (word.endswith(("ed", "ly", "ing")) and len(word) > 6)
    return word in ("The", "It", "A") or word in ABBREVIATIONS


NAMING = Naming(
    language="en",
    generic=(DIVISIONS - _set("ward wards shire shires unit units"))
    | _with_plurals("region territory kingdom principality city sultanate duchy emirate federation")
    | _set("autonomous federal metropolitan administrative special free peninsular mainland continental"),
    distinguishing=_set("city county township parish borough territory"),
    particles=_set("of the de del della di do da du la le upon am an der"),
    conjunctions=_set("and , or &"),
    spellings={"the": "", "saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft", "co": "county"}
    | {f"{side}ern": side for side in ("north", "east", "south", "west")},
    is_ordinary=_is_ordinary,
    is_bearing=lambda word: point(word) is not None,
    is_about_a_border=lambda title: bool(re.search(r"[-–].* (border|boundary|relations)", title, re.IGNORECASE)),
)
