"""The closed word classes, and the adjectives that change what a sentence claims."""

import re
from enum import Enum, auto


class Tag(Enum):
    PREPOSITION = auto()
    ARTICLE = auto()
    PRONOUN = auto()
    CONJUNCTION = auto()
    SUBORDINATOR = auto()
    IS = auto()
    LIES = auto()
    BELONGS = auto()
    WAS = auto()
    OTHER_VERB = auto()
    NOW = auto()
    FORMERLY = auto()
    DENIAL = auto()
    """Negates or hedges the clause, or moves it to another sphere than administration."""
    FILLER = auto()
    NUMBER = auto()
    YEAR = auto()
    LOWER = auto()
    """Any other small word: an adjective, or a verb that we do not know."""
    NOUN = auto()
    NAME = auto()
    COMMA = auto()
    STOP = auto()


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CONTRACTIONS = {"im": "in", "am": "an", "zum": "zu", "zur": "zu", "vom": "von", "beim": "bei"}

_CLASSES = {
    Tag.PREPOSITION: """in im ins an am ans auf aus bei beim bis durch für gegen gegenüber hinter mit nach neben ohne
        seit ab über um unter von vom vor zu zum zur zwischen als wie nahe unweit innerhalb außerhalb inmitten entlang
        oberhalb unterhalb jenseits diesseits abseits während wegen trotz laut gemäß samt infolge aufgrund""",
    Tag.ARTICLE: "der die das den dem des ein eine einer eines einem einen eins",
    Tag.PRONOUN: "er sie es",
    Tag.CONJUNCTION: "und sowie aber sondern oder bzw beziehungsweise",
    Tag.SUBORDINATOR: "dass weil da wo wobei obwohl bevor nachdem wenn ob dessen deren denen darunter",
    Tag.IS: "ist bildet stellt",
    Tag.LIES: "liegt befindet gelegen liegend",
    Tag.BELONGS: "gehört zählt angehört zugehörig gehörig gehörend",
    Tag.WAS: """war waren wurde wurden gehörte gehörten angehörte zählte lag lagen befand bildete bildeten bestand
        hatte blieb kam galt hieß ging entstand gewesen""",
    Tag.OTHER_VERB: """sind liegen gehören hat haben wird werden soll sollte sollen könnte kann wäre würde sei grenzt
        umfasst umschließt umgibt besteht besitzt gilt heißt bezeichnet erstreckt steht""",
    Tag.NOW: "heute jetzt nun nunmehr seitdem seither inzwischen mittlerweile derzeit aktuell gegenwärtig heutzutage",
    Tag.FORMERLY: """ehemals früher einst vormals damals ursprünglich zuvor vorher zeitweise zeitweilig kurzzeitig
        vorübergehend historisch einstmals ehedem zunächst""",
    Tag.DENIAL: """nicht nie niemals weder kein keine keiner keinem keinen keineswegs teils teilweise angeblich
        vermutlich möglicherweise wahrscheinlich vielleicht irrtümlich fälschlich fälschlicherweise fast beinahe
        künftig zukünftig demnächst kirchlich postalisch""",
    Tag.FILLER: """auch zugleich gleichzeitig zudem außerdem ebenfalls noch schon bereits wieder sich etwa rund circa ca
        knapp gut nur ganz sehr weit direkt unmittelbar mitten zentral genau genauer gesagt zusammen gemeinsam somit
        damit daher also jedoch dennoch doch allerdings etwas mehr weniger entfernt administrativ offiziell formal
        immer weiterhin insgesamt km m ha""",
}
TAGS = {word: tag for tag, members in _CLASSES.items() for word in members.split()}
VERBS = frozenset({Tag.IS, Tag.LIES, Tag.BELONGS, Tag.WAS, Tag.OTHER_VERB})

# Two words that are read as one other word; "0" stands for any number.
IDIOMS = {
    ("nicht", "weit"): "unweit",
    ("nicht", "nur"): "auch",
    ("am", "weitesten"): "ganz",
    ("und", "deren"): "und",
    ("und", "dessen"): "und",
    ("fast", "0"): "etwa",
    ("beinahe", "0"): "etwa",
}
PARTICIPLES = words("gelegen liegend zugehörig gehörig gehörend")

RELATIVE_PRONOUNS = {"der": "m", "die": "f", "das": "n", "welcher": "m", "welche": "f", "welches": "n"}
PRONOUNS = {"er": "m", "sie": "f", "es": "n"}
WITHIN = words("in innerhalb auf inmitten")
ELSEWHERE = words("gegenüber jenseits außerhalb gegen")
BEFORE_NAME = words("von zu in bei nahe gegenüber")
BESIDES = words("neben mit nach")
OF_TIME = words("bis seit ab von in an um zwischen nach vor zu")
PARTITIVES = words("einer eine eines eins der die das")
NUMERALS = words("beiden zwei drei vier fünf sechs sieben acht neun zehn elf zwölf")
ANAPHORS = words("Ort Dorf Weiler Siedlung Ortschaft Ortsteil Stadtteil Gemeinde Ortsgemeinde Stadt Markt")

# Without their full stops. A single letter and a number of one or two digits take a full stop too.
ABBREVIATIONS = words("""St Sankt ca bzw Nr Dr Hl hl Kr Krs Lkr Ldkr Gem Bez Reg Opf OPf Ofr OFr Ufr UFr Mfr MFr Obb OB
    Ndb NB Thür Sachs Westf Württ Oldb Holst Erzgeb Vogtl Meckl Jh Jhd Jan Feb Aug Sept Okt Nov Dez Einw Ew amtl ehem
    sog lat ndt nds plattdt dän sorb ugs mundartl bair hist gem ggf inkl vgl usw etc Mio südl nördl östl westl""")

# A place name may be capitalised like a noun and yet begin with one of these.
CAPITAL_ADJECTIVES = re.compile(r"(Frei|Groß|Kreisfrei|Ehemalig|Selb(st)?ständig|Mittler|Amtsfrei)e[nr]?")
INFLECTED = re.compile(r".{2,}e[mnrs]?")
ADVERB = re.compile(r".+(lich|isch|ig|mäßig|teils|wärts)")
COMPASS = re.compile(r"(nord|süd|ost|west|-)*(nördlich|südlich|östlich|westlich)")
PLACING = re.compile(r"(gelegen|liegend|befindlich)e[mnrs]?")
BELONGING = re.compile(r"(zu|an)?gehör(end|ig)e[mnrs]?")
NAMESAKE = re.compile(r"gleich(namig|lautend)e[mnrs]?")
MERGED = re.compile(r"(eingemeindet|eingegliedert)e[mnrs]?")
HISTORIC = re.compile(r"historische[mnrs]?")
NO_COUNTY = re.compile(r"(land)?kreisfrei(e[mnrs]?)?|stadtkreis|stadtstaat")
NOT_CURRENT = re.compile(
    r"ehem|(ehemalig|früher|einstig|vormalig|damalig|ursprünglich|aufgelöst|aufgehoben|gestrichen|gewesen"
    r"|(zu)?künftig|geplant|fiktiv|vermeintlich|angeblich)e[mnrs]?"
)
NOT_OURS = re.compile(
    r"(benachbart|angrenzend|umliegend|umgebend|ander|gegenüberliegend|nahegelegen"
    r"|.*(evangelisch|katholisch|lutherisch|reformiert|jüdisch|kirchlich))e[mnrs]?"
)
DISSOLVED = words("aufgelöst aufgehoben eingemeindet eingegliedert aufging aufgegangen")
ABANDONED = re.compile(
    r"(aufgegeben|aufgelassen|(ab|unter|ein|aus)gegangen|devastiert|.+baggert|verlassen|wüst(gefallen)?"
    r"|unbewohnt|entsiedelt|abgesiedelt|geschleift|verschwunden|versunken|überflutet|erloschen|abgerissen"
    r"|abgebrochen|weichen|zerstört|geräumt|umgesiedelt|ausgesiedelt|leergezogen|entvölkert|ausgestorben|geflutet"
    r"|überstaut|überbaut|abgetragen|eingeebnet|verödet|verfallen|wüstliegend|niedergelegt|abgebrannt|vernichtet)(e[mnrs]?)?"
    r"|.*wüstung|geister(dorf|stadt)|dorfstelle"
)
# Too many verbs end a village to list them, so a participle with a prefix of removal counts unless it is known not to.
TAKEN_AWAY = re.compile(
    r"(?!.*(gelegen|geschieden|gedehnt|gewiesen|gezeichnet|gebaut|gegliedert|gegrenzt|geführt|genommen|geprägt|geteilt"
    r"|getrennt|gelockert|aufgelöst|standen|streut|wickelt|fernt))"
    r"((ab|auf|aus|weg|unter|nieder|gleich)ge|zer|ent).{2,}(t|en)e[mnrs]?"
)
ABANDONMENT = words("Abbaggerung Devastierung Umsiedlung Absiedlung Räumung Flutung Zerstörung Abriss Abbruch Opfer")
INHABITED = re.compile(r"(bewohnt|besiedelt|vorhanden|besteh(t|end)|exist(iert|ierend|ent))(e[mnrs]?)?")
