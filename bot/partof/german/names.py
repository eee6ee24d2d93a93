"""Place names: the forms that they take in a sentence, and which of them are municipalities."""

import re
from collections import Counter
from functools import cache, lru_cache
from importlib.resources import files

from bot.partof.german.words import NO_NOUN, UNITS, noun_of

# Counties that are not called one.
_SPECIAL_COUNTY = re.compile(r"Region Hannover|Städte[rR]egion Aachen|Regionalverband(e?s)? Saarbrücken")
_REGION_NAMES = """deutschland österreich schweiz polen frankreich tschechien dänemark belgien luxemburg europa
    baden-württemberg baden württemberg bayern brandenburg hessen mecklenburg-vorpommern mecklenburg vorpommern
    pommern sachsen nordrhein-westfalen nrw westfalen westfalen-lippe lippe rheinland rheinland-pfalz pfalz saarland
    sachsen-anhalt anhalt schleswig-holstein holstein thüringen thüring franken schwaben friesland preußen schlesien
    lausitz allgäu harz eifel tirol dithmarschen angeln rügen hohenlohe hohenzollern"""
_REGIONS = frozenset(_REGION_NAMES.split())
_REGION_PREFIX = re.compile(r"^(nord|süd|ost|west|ober|unter|mittel|nieder|rhein|alt|bayerisch|-)+")
_ADDITION = re.compile(r"\s*[(/,].*| (?:am|an|auf|bei|im|in|ob|unter|vor|vorm|[abiv]\.)(?:\s|(?<=\.)).*")
_BEFORE_COUNTY = re.compile(r"(?<=isch)e[nr]?(?= Kreis)")
_COUNTY_WORD = re.compile(r"([kK]reis)\b")
_DESIGNATION = re.compile(r"^(Landkreis|Kreis|Stadt|Gemeinde|Region|Städteregion|Regionalverband)(es)? (?=\w)")
_CAPITALISED = re.compile(r"[A-ZÄÖÜ][^\W\d]+")


def short_form(name: str) -> str:
    """The name without what tells it from its namesakes: "Kirchheim" for "Kirchheim unter Teck"."""
    return _ADDITION.sub("", name) or name


def without_designation(name: str) -> str:
    return _DESIGNATION.sub("", name)


def inflected(name: str) -> list[str]:
    """The genitive and dative of a name: "Heinsbergs", "Märkischen Kreises"."""
    oblique = _BEFORE_COUNTY.sub("en", name)
    return [f"{name}s", f"{name}es", oblique, _COUNTY_WORD.sub(r"\1es", oblique)]


def nominative(name: str) -> str:
    """The nominative of a county's name: "Märkischer Kreis" for "Märkischen Kreises"."""
    return _BEFORE_COUNTY.sub("er", name.replace("reises", "reis"))


def adjectives(name: str) -> list[str]:
    """The adjectives that a place's name may form, as in "Kölner", "Münchner", "Bremer", "Solinger"."""
    stem = name.removesuffix("en").removesuffix("e")
    return [f"{name}er", f"{stem}er", f"{stem}ner"]


def base_forms(written: str) -> list[str]:
    """The names that a word in a sentence may be a form of, itself first."""
    bases = [written, written.removesuffix("s")]
    if written.endswith("er"):
        stem = written.removesuffix("er")
        bases += [stem, f"{stem}en", f"{stem}e", f"{stem.removesuffix('n')}en"]
    return list(dict.fromkeys(bases))


def is_region(name: str) -> bool:
    """Whether it is a country, a state or a well-known landscape."""
    bases = base_forms(name.lower())
    is_piece = any(_REGION_PREFIX.sub("", base) in _REGIONS for base in bases)
    return any(base in _REGIONS for base in bases) or (is_piece and name not in _municipalities())  # not "Südharz"


@lru_cache(maxsize=20_000)
def is_municipality(name: str) -> bool:
    return not is_region(name) and any(base in _municipalities() for base in base_forms(short_form(name)))


def is_listed(name: str) -> bool:
    """Whether it is the whole or short name of a municipality or county, as it stands or in the genitive."""
    return name in listed() or name.removesuffix("s") in listed()


def namesakes(name: str) -> int:
    """How many municipalities go by this name."""
    return _municipalities()[name] if name == short_form(name) else 1


def same_place(one: str, other: str) -> bool:
    """Whether two spellings agree: "Landkreises Pfaffenhofen an der Ilm" and "Pfaffenhofen a.d.Ilm"."""
    return bool(_spellings(one) & _spellings(other))


def _spellings(name: str) -> set[tuple[str, ...]]:
    name = without_designation(nominative(name.replace("OPf.", "Oberpfalz")))
    forms = (base for form in (name, name.partition(" (")[0]) for base in base_forms(form))
    return {tuple(word for word in _CAPITALISED.findall(form) if word != "Kreis") for form in forms} - {()}


def is_special_county(name: str) -> bool:
    return _SPECIAL_COUNTY.fullmatch(name) is not None


@lru_cache(maxsize=20_000)
def noun_within(name: str) -> frozenset[str]:
    """What a name says of itself: "Landkreis Roth", "Enzkreis", "Amt Eiderstedt"."""
    parts = name.partition(" (")[0].split()  # "Hof (Landkreis Roth)" is no county
    if is_special_county(name):
        return noun_of("Kreis")
    if len(parts) > 1 and parts[1].istitle() and (noun := noun_of(parts[0])) & UNITS:
        return noun
    nouns = (noun_of(part) for part in parts if part.lower().endswith(("kreis", "kreises")))
    return next(nouns, NO_NOUN)


@cache
def _municipalities() -> Counter[str]:
    return Counter(short_form(name) for members in official_list().values() for name in members)


@cache
def listed() -> frozenset[str]:
    whole = [name for county, members in official_list().items() for name in (county, *members) if name]
    return frozenset([*whole, *map(short_form, whole)])


@cache
def official_list() -> dict[str, list[str]]:
    """The municipalities of each county; those in no county stand under ""."""
    _, *lines = files(__package__).joinpath("municipalities.tsv").read_text(encoding="utf-8").splitlines()
    return {county: members for county, *members in (line.split("\t") for line in lines)}


def is_in_county(name: str, county: str) -> bool:
    """Whether the official list has a municipality of this very name in this county."""
    return any(same_place(county, each) for each, members in official_list().items() if name in members)
