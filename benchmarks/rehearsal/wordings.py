"""How the generated articles speak, and how often they give directions in each form."""

from typing import NamedTuple


class Wordings(NamedTuple):
    points: str
    """North, northeast and so on, clockwise."""
    opening: str
    heading: str
    conjunction: str
    prose: tuple[tuple[str, str], ...]
    """A frame, and the phrase for each neighbour in it."""
    asides: str
    """What may follow a neighbour's name."""
    undirected: str
    stray: str
    """A neighbour and a compass word, but no border."""
    elsewhere: str
    """A compass word and no neighbour."""
    small_words: str
    box: str
    fields: str
    shares: tuple[float, float, float]
    """Of the articles that give directions in prose, in a list and in a box."""


WORDINGS = {
    "en": Wordings(
        "north northeast east southeast south southwest west northwest",
        "'''{name}''' is a municipality in the district of {unit}.",
        "Geography",
        "and",
        (
            ("It borders {}.", "{place} to the {side}"),
            ("{name} is bordered by {}.", "{place} to the {side}"),
            ("The municipality is bounded {}.", "on the {side} by {place}"),
            ("With {number} inhabitants, {name} shares borders with {}.", "{place} in the {side}"),
            ("Its neighbours are {}.", "{place} ({side})"),
        ),
        "(across the {river})|(a former market town)",
        "Neighbouring municipalities are {}.",
        "The old road to {place} passes {side} of the church.",
        "A wood lies {side} of the centre.",
        "the of and in was a to by with",
        "Geographic location",
        "North Northeast East Southeast South Southwest West Northwest",
        (0.032, 0.024, 0.019),
    ),
    "fr": Wordings(
        "au_nord au_nord-est à_l'est au_sud-est au_sud au_sud-ouest à_l'ouest au_nord-ouest",
        "'''{name}''' est une commune du département de {unit}.",
        "Géographie",
        "et",
        (
            ("Elle est limitrophe de {}.", "{place} {side}"),
            ("{name} est bordée {}.", "{side} par {place}"),
            ("La commune, qui compte {number} habitants, est entourée par {}.", "{place} {side}"),
        ),
        "(au-delà de la {river})|(ancien bourg)",
        "Les communes limitrophes sont {}.",
        "La route de {place} passe {side} de l'église.",
        "Un bois se trouve {side} du bourg.",
        "le la de et est en des une par",
        "Communes limitrophes",
        "nord nord-est est sud-est sud sud-ouest ouest nord-ouest",
        (0.05, 0.0, 0.6),
    ),
    "de": Wordings(
        "Norden Nordosten Osten Südosten Süden Südwesten Westen Nordwesten",
        "'''{name}''' ist eine Gemeinde im Landkreis {unit}.",
        "Geographie",
        "und",
        (
            ("{name} grenzt {}.", "im {side} an {place}"),
            ("Nachbargemeinden sind {}.", "{place} im {side}"),
            ("Die Gemeinde mit {number} Einwohnern wird {} begrenzt.", "im {side} von {place}"),
        ),
        "(jenseits der {river})|(ein früherer Marktort)",
        "Nachbargemeinden sind {}.",
        "Die alte Straße nach {place} verläuft im {side} des Dorfes.",
        "Im {side} liegt ein Wald.",
        "der die und in von wurde das mit",
        "Nachbargemeinden",
        "NORD NORDOST OST SUEDOST SUED SUEDWEST WEST NORDWEST",
        (0.16, 0.02, 0.08),
    ),
    "es": Wordings(
        "norte noreste este sureste sur suroeste oeste noroeste",
        "'''{name}''' es un municipio de la provincia de {unit}.",
        "Geografía",
        "y",
        (
            ("Limita {}.", "al {side} con {place}"),
            ("{name} linda {}.", "por el {side} con {place}"),
            ("El municipio, de {number} habitantes, limita con {}.", "{place} al {side}"),
        ),
        "(al otro lado del {river})|(antigua villa)",
        "Limita con {}.",
        "El camino de {place} pasa al {side} de la iglesia.",
        "Al {side} hay un bosque.",
        "el la de y en este los por con",
        "Ubicación geográfica",
        "Norte Noreste Este Sureste Sur Suroeste Oeste Noroeste",
        (0.25, 0.03, 0.05),
    ),
    "it": Wordings(
        "nord nord-est est sud-est sud sud-ovest ovest nord-ovest",
        "'''{name}''' è un comune della provincia di {unit}.",
        "Geografia",
        "e",
        (
            ("Confina {}.", "a {side} con {place}"),
            ("Il comune, di {number} abitanti, confina con {}.", "{place} a {side}"),
        ),
        "(oltre il {river})|(antico borgo)",
        "Confina con {}.",
        "La strada per {place} passa a {side} della chiesa.",
        "A {side} si trova un bosco.",
        "il la di e in del che per",
        "Comuni limitrofi",
        "Nord Nord-est Est Sud-est Sud Sud-ovest Ovest Nord-ovest",
        (0.1, 0.0, 0.0),
    ),
    "pt": Wordings(
        "norte nordeste leste sudeste sul sudoeste oeste noroeste",
        "'''{name}''' é um município do distrito de {unit}.",
        "Geografia",
        "e",
        (
            ("É limitado {}.", "a {side} por {place}"),
            ("Com {number} habitantes, {name} limita-se {}.", "ao {side} com {place}"),
        ),
        "(além do {river})|(antiga vila)",
        "Os municípios limítrofes são {}.",
        "A estrada para {place} passa a {side} da igreja.",
        "A {side} há uma floresta.",
        "o a de e em do que por",
        "Tab-rosa-dos-ventos",
        "n ne e se s so o no",
        (0.1, 0.15, 0.01),
    ),
    "nl": Wordings(
        "noorden noordoosten oosten zuidoosten zuiden zuidwesten westen noordwesten",
        "'''{name}''' is een gemeente in de provincie {unit}.",
        "Geografie",
        "en",
        (("{name} grenst {}.", "in het {side} aan {place}"), ("De gemeente grenst aan {}.", "{place} in het {side}")),
        "(over de {river})|(een oude marktplaats)",
        "De gemeente grenst aan {}.",
        "De weg naar {place} loopt door het {side} van het dorp.",
        "In het {side} ligt een bos.",
        "de het van en in een werd",
        "Tabel windroos",
        "N NO O ZO Z ZW W NW",
        (0.1, 0.0, 0.3),
    ),
    "pl": Wordings(
        "północy północnego_wschodu wschodu południowego_wschodu południa "
        "południowego_zachodu zachodu północnego_zachodu",
        "'''{name}''' – gmina w powiecie {unit}.",
        "Położenie",
        "i",
        (("Graniczy {}.", "od {side} z {place}"), ("Gmina sąsiaduje {}.", "z {place} od {side}")),
        "(za rzeką {river})|(dawne miasto)",
        "Sąsiednie gminy to {}.",
        "Droga do {place} wchodzi do wsi od {side}.",
        "Od {side} wieje wiatr.",
        "w i na z się do roku",
        "",
        "",
        (0.08, 0.0, 0.0),
    ),
    "ru": Wordings(
        "севере северо-востоке востоке юго-востоке юге юго-западе западе северо-западе",
        "'''{name}''' — район в области {unit}.",
        "География",
        "и",
        (("Граничит {}.", "на {side} с {place}"), ("Район граничит {}.", "с {place} на {side}")),
        "(за рекой {river})|(бывший уезд)",
        "Район граничит с {}.",
        "Дорога на {place} проходит на {side} села.",
        "На {side} растёт лес.",
        "в и на с по года был",
        "Географическое соседство",
        "север северо-восток восток юго-восток юг юго-запад запад северо-запад",
        (0.25, 0.0, 0.01),
    ),
    "ca": Wordings(
        "nord nord-est llevant sud-est sud sud-oest ponent nord-oest",
        "'''{name}''' és un municipi de la comarca de {unit}.",
        "Geografia",
        "i",
        (("Limita {}.", "al {side} amb {place}"), ("El terme limita amb {}.", "{place} al {side}")),
        "(més enllà del {river})|(antiga vila)",
        "Limita amb {}.",
        "La carretera de {place} passa al {side} de la vila.",
        "Al {side} hi ha un bosc.",
        "el la de i en del que per",
        "Ubicació geogràfica",
        "Nord Nord-est Est Sud-est Sud Sud-oest Oest Nord-oest",
        (0.1, 0.0, 0.0),
    ),
}
