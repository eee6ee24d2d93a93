"""The nouns that say what kind of place something is."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple


class Kind(Enum):
    SUBURB = auto()
    """Part of a municipality by definition."""
    SETTLEMENT = auto()
    """A place that may or may not be a municipality."""
    RESORT = auto()
    """A title that municipalities and suburbs both carry."""
    MUNICIPALITY = auto()
    ASSOCIATION = auto()
    COUNTY = auto()
    PART = auto()
    """A piece of whatever follows in the genitive: "im Süden des Kreises"."""
    EDGE = auto()
    """Inside or just outside of what follows."""
    BORDER = auto()
    """What follows lies on the other side."""
    SEAT = auto()
    OTHER = auto()


class Noun(NamedTuple):
    kind: Kind
    gender: str = ""
    plural: bool = False


# A leading hyphen also stands for the compounds that end so; the longest entry wins.
_NOUNS = {
    (Kind.SUBURB, "m"): """-ortsteil -stadtteil -gemeindeteil -stadtbezirk -ortsbezirk gemeindebezirk teilort -wohnplatz
        ot marktteil wohnbezirk""",
    (Kind.SUBURB, "f"): "-teilgemeinde kernstadt -ortschaft katastralgemeinde titularstadt dorfschaft",
    (Kind.SUBURB, "n"): "stadtviertel stadtquartier",
    (Kind.SETTLEMENT, "m"): """ort -weiler bezirk einzelhof einödhof hof wohnort weinort weinbauort wallfahrtsort
        hauptort kernort grenzort küstenort fischerort rundling sielort hafenort kirchort pfarrort winzerort bergort
        ausflugsort industrieort bergbauort""",
    (Kind.SETTLEMENT, "f"): """-siedlung einöde bauerschaft bauernschaft hofschaft honschaft ortslage gemarkung kolonie
        häusergruppe rotte ansiedelung gartenstadt trabantenstadt satellitenstadt""",
    (Kind.SETTLEMENT, "n"): "-dorf dörfchen örtchen -gehöft -viertel -quartier wohngebiet gut hofgut vorwerk",
    (Kind.RESORT, "m"): "-kurort -erholungsort -badeort ferienort urlaubsort fremdenverkehrsort wintersportort",
    (Kind.RESORT, "n"): "-seebad -heilbad kurbad staatsbad",
    (Kind.MUNICIPALITY, "f"): "-gemeinde -stadt gesamtgemeinde kommune",
    (Kind.MUNICIPALITY, "m"): "markt -flecken",
    (Kind.MUNICIPALITY, "n"): "-städtchen",
    (Kind.ASSOCIATION, "f"): "verbandsgemeinde samtgemeinde verwaltungsgemeinschaft",
    (Kind.ASSOCIATION, "m"): "-verwaltungsverband gemeindeverband",
    (Kind.ASSOCIATION, "n"): "amt",
    (Kind.COUNTY, "m"): "-kreis landkreis lkr lk kr krs",
    (Kind.PART, "m"): """norden süden osten westen nordosten nordwesten südosten südwesten teil bestandteil nordteil
        südteil ostteil westteil bereich -zipfel""",
    (Kind.PART, "f"): "mitte hälfte",
    (Kind.PART, "n"): "gebiet stadtgebiet gemeindegebiet kreisgebiet territorium zentrum herzen",
    (
        Kind.EDGE,
        "m",
    ): "rand nordrand südrand ostrand westrand nordostrand nordwestrand südostrand südwestrand stadtrand",
    (Kind.EDGE, "f"): "nordgrenze südgrenze ostgrenze westgrenze peripherie",
    (Kind.BORDER, "f"): "-grenze nachbarschaft richtung",
    (Kind.SEAT, "m"): "-sitz namensgeber",
    (Kind.SEAT, "f"): "gemeindeverwaltung stadtverwaltung",
    (Kind.OTHER, ""): """-kirchengemeinde -kirchgemeinde pfarrgemeinde kultusgemeinde glaubensgemeinde filialgemeinde
        -nachbargemeinde -nachbarstadt partnergemeinde partnerstadt altgemeinde altstadt innenstadt vorstadt
        -wahlkreis -kirchenkreis altkreis altlandkreis umkreis stadtkreis reichskreis ritterkreis kulturkreis
        sportkreis fußballkreis -nachbarkreis nachbarlandkreis partnerkreis dunstkreis nachbardorf nachbarortschaft
        nachbarstadtteil nachbarortsteil -besitz""",
}
_EXACT = {word.lstrip("-"): Noun(*key) for key, entries in _NOUNS.items() for word in entries.split()}
_ENDINGS = {word[1:]: Noun(*key) for key, entries in _NOUNS.items() for word in entries.split() if word[0] == "-"}
_LONGEST = max(map(len, _ENDINGS))
_UMLAUT_PLURAL = re.compile(r"(städte|dörfer)n?$")
_SINGULAR = {"städte": "stadt", "dörfer": "dorf"}

PLACES = frozenset({Kind.SUBURB, Kind.SETTLEMENT, Kind.RESORT, Kind.MUNICIPALITY})
UNITS = PLACES | {Kind.ASSOCIATION, Kind.COUNTY}
MEMBER_NOUNS = frozenset({"Teil", "Bestandteil"})
"""As predicates these make the subject a part of what follows."""
OF_A_TOWN = frozenset({"Stadtteil", "Stadtbezirk", "Stadtviertel"})
"""What these lie "in" is their town."""
URBAN = re.compile(r".*(siedlung|viertel|quartier|wohngebiet|ortslage)", re.IGNORECASE)
"""One of these "im Westen von Köln" lies in Köln; a village there may lie outside."""
VICINITY = re.compile(r"Nachbar.*|Vorort|Vorstadt|Partner.*|Exklave|Enklave")


@lru_cache(maxsize=20_000)
def noun_of(word: str, compounds: bool = True) -> Noun | None:
    """What a noun in any case and number stands for, if it is one of ours."""
    lower = word.lower()
    if compounds and lower.endswith(("-kreis", "-kreises")):
        return _EXACT["kreis"]
    if plural := _UMLAUT_PLURAL.search(lower):
        found = _look_up(lower[: plural.start()] + _SINGULAR[plural[1]], compounds)
        return found and found._replace(plural=True)
    for ending in ("", "s", "es", "n", "e", "en"):
        if lower.endswith(ending) and (found := _look_up(lower.removesuffix(ending), compounds)):
            # "im Kreise" is an old dative, not a plural
            is_plural = ending in ("n", "en") or (ending == "e" and found.kind is not Kind.COUNTY)
            return found._replace(plural=is_plural)
    return None


def _look_up(word: str, compounds: bool) -> Noun | None:
    if word in _EXACT or not compounds:
        return _EXACT.get(word)
    endings = (word[-length:] for length in range(min(len(word), _LONGEST), 2, -1))
    return next((_ENDINGS[ending] for ending in endings if ending in _ENDINGS), None)
