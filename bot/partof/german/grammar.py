"""The rules that rewrite an opening into plain clauses, and the patterns that the reader looks for in those.

bot/text/token_patterns.py explains the notation, and kinds.toml the kinds. Each rule is named by an example, and some
line of tests/partof/sentences.txt is read wrongly without it.
"""

from collections.abc import Sequence
from functools import cache

from bot.partof.german.tokens import Word
from bot.partof.german.words import KINDS, plainest
from bot.text import token_patterns

_SHORTHANDS = {
    "rest": "!STOP|JOINT*",
    "nominal": "MARK* OWNER? NOUN",
    "subject": "(ART? <nominal> / A|DER)? SUBJECT",
    "adjectives": "ADJ|FORMERLY|COMPASS|WORD|NUMBER|NOW|DENIAL*",
    "phrase": "(?= PREP|ART|NAME / FORMERLY|NOW PREP / NUMBER NOUN) !VERB|STOP|COMMA*? (NOUN NUMBER? / NAME)",
    "today": "NOW? (?! FORMERLY)",
    "is": "IS (NOW / WITH NUMBER? PEOPLE)*",
    "several": "(NUMBER ADJ* / ADJ* (?= PLURAL)) PLACE",
    "no_prep": "^ / !PREP",
}


class Pattern(token_patterns.Pattern):
    def __init__(self, source: str) -> None:
        super().__init__(source, KINDS, _SHORTHANDS)


class Rule(token_patterns.Rule[Word]):
    """A kind in the result stands for the plainest word of that kind, so an OF is a PREP too."""

    def __init__(self, name: str, source: str, repeated: bool = False) -> None:
        super().__init__(name, source, KINDS, _SHORTHANDS, repeated)

    def new_token(self, kinds: frozenset[str], old: Sequence[Word]) -> Word:
        return _plain_word(kinds)


@cache
def _plain_word(kinds: frozenset[str]) -> Word:
    return Word(plainest(kinds))


# Asides and fillers go, and a date becomes NOW or FORMERLY.
_WORDS = [
    Rule("Aubach (Gemeinde Erlau) ist", "STOP SUBJECT [OPEN [COUNTY|MUNICIPALITY NAME] CLOSE] -> IN, 1"),
    Rule("(Landkreis Roth)", "[OPEN (IN ART)? [COUNTY|MUNICIPALITY NAME|THING] (COMMA !CLOSE*)? CLOSE] -> OF, 1"),
    Rule("(bis 1936 Aubitz)", "[OPEN !OPEN|CLOSE|STOP* (STOP !OPEN|CLOSE*)? CLOSE] ->", repeated=True),
    Rule("(never closed", "[OPEN ANY*] STOP ->"),
    Rule("nicht nur", "[NOT ONLY] ->"),
    Rule("nicht weit von, 3 km von", "[(NOT FAR / DISTANCE) FILLER? OF] -> PREP"),
    Rule("am weitesten", "[AT OBLIQUE FAR] ->"),
    Rule("auch, etwa", "[FILLER|DISTANCE|CLOSE] ->"),
    Rule("fast 400, bis zu 400, 300 bis 400", "[(ALMOST / UNTIL TO / NUMBER UNTIL) [NUMBER]] -> 1"),
    Rule("bis heute", "[UNTIL TODAY] ->"),
    Rule("dem 1. Januar 1974", "PREP [ART? (NUMBER? MONTH YEAR? / YEAR)] -> YEAR"),
    Rule("von 1952 bis 1994", "[(PREP YEAR)? UNTIL (YEAR / TO? ART? ADJ* THING YEAR?)] -> FORMERLY"),
    Rule("seit der Reform am 1. Juli", "[SINCE (YEAR / ART? ADJ* THING+ YEAR?) (PREP YEAR)*] -> NOW"),
    Rule("im Jahr 2009", "[(?! SINCE) PREP YEAR] ->"),
    Rule("1250 erwähnt", "[YEAR|MONTH] ->"),
    Rule("größte und älteste", "ADJ [JOINT] (WORD|FORMERLY|COMPASS* ADJ / NOUN) ->"),
    Rule("neben Aach und Bach", "BESIDE ART? NOUN? NAME|THING [(JOINT NAME|THING)+] ->"),
    Rule("der Stadt und Landgemeinde", "DER|DIE ADJ* MUNICIPALITY [AND MUNICIPALITY] NAME ->"),
]

# A phrase is cut down to its preposition, article, noun and name, and those adjectives that change the claim.
_PHRASES = [
    Rule(
        "ein dem Tagebau zum Opfer gefallener",
        "ART [!STOP|JOINT|VERB*? ENDING !STOP|JOINT|VERB*? ADJ] ADJ* PLACE -> GONE",
    ),
    Rule("zu den größten Städten", "[BELONGS [NOW?] TO DEN ADJ* [PLACE&PLURAL]] (?! NAME) -> IS, 1, A, 2"),
    Rule("der kleinste der", "[A|DER <phrase>? <adjectives> RANKED] OF|DER <several> -> A"),
    Rule("einer der zehn Ortsteile", "[A|EINER (OF DEN? / DER)] <several> (?! (?! GENITIVE) NAME) -> A"),
    Rule(
        "ist ein zu Hof gehörender Weiler",
        "[[<is> A|DER RANKED*] <today> [<phrase>] BELONGING] -> BELONGS, 2, AND, 1",
    ),
    Rule("ist ein in Hof gelegener Weiler", "[[<is> A|DER RANKED*] <today> [<phrase>] PLACING] -> LIES, 2, AND, 1"),
    Rule(
        "Der zu Hof gehörende Weiler",
        "STOP [[A|DER] <today> [<phrase>] BELONGING] ADJ* NOUN SUBJECT -> SUBJECT, BELONGS, 2, STOP, 1",
    ),
    Rule(
        "Der in Hof gelegene Weiler",
        "STOP [[A|DER] <today> [<phrase>] PLACING] ADJ* NOUN SUBJECT -> SUBJECT, LIES, 2, STOP, 1",
    ),
    Rule(
        "ein [von Wald] umgebener Ortsteil",
        "ART <adjectives> [(?! NAME NOUN|NAME / OWNER) <phrase>] WORD|COMPASS* ADJ <adjectives> NOUN|NAME ->",
    ),
    Rule("an der Lahn", "DER [] (?! SUBJECT) NAME (?! NOUN) -> LANDSCAPE"),
    Rule("im Harz", "OBLIQUE [] (?! SUBJECT) NAME (?! NOUN) -> RANGE"),
    Rule("der kleinsten Stadt Hessens", "DER RANKED MUNICIPALITY [GENITIVE] ->"),
    Rule("ehemals bewohnt", "[FORMERLY|DENIAL EXISTS&ADJ] -> GONE"),
    Rule("ehemals kreisfrei", "[FORMERLY FREE] ->"),
    Rule("ehemals selbständige Gemeinde", "[FORMERLY ADJ+] MUNICIPALITY -> FORMER"),
    Rule("eingemeindete Stadt", "[MERGED / HISTORIC (?= (?! TOWN) MUNICIPALITY)] ADJ* MUNICIPALITY -> FORMER"),
    Rule("ein [ehemals] selbständiger Ortsteil", "ART [FORMERLY|NOW|WORD|COMPASS|NUMBER+] ADJ ->"),
    Rule("staatlich anerkannter", "ADJ|ART|JOINT [WORD|COMPASS] ADJ+ NOUN ->"),
    Rule("umgeben, leben", "[(?! GONE|EXISTS) ADJ] (?! ADJ|NUMBER* NOUN|NAME) -> WORD"),
    Rule("kleine, 300", "[(?! MARK|EXISTS) ADJ / EXISTS&ADJ (?= ADJ* NOUN) / NUMBER] ->"),
    Rule("Einheitsgemeinde Stadt Hof", "UNIT [UNIT+] NAME ->"),
    Rule("im Oberpfälzer Landkreis Cham", "ART [THING] UNIT NAME ->"),
    Rule("der Gemeinde Unlinked", "UNIT [((?! SUBURB) THING|PLACE)+] (?! NAME|OF|DER|OBLIQUE) -> NAME"),
    Rule("Stadtbezirk Mitte", "UNIT [THING|PART] -> NAME"),
    Rule("von Unlinked", "OF|TO [THING] (?! NAME) -> NAME"),
]

# Each clause gets stops around it and its verb in second place. It begins with what it is about: the subject, a
# pronoun, SAME, ALSO, or SUB and a relative pronoun.
CLAUSES = [
    *_WORDS,
    *_PHRASES,
    Rule(
        "Seit 1974 ist Aubach",
        "STOP [[PREP|NOW|FORMERLY !VERB|STOP*] [VERB] [<subject> / PRONOUN / A|DER ANAPHOR (?! NAME)]] -> 3, 2, 1",
    ),
    Rule(
        "Der Stadtteil Aubach der Stadt Hof liegt",
        "STOP [ART? [<nominal>] SUBJECT [!VERB|STOP|COMMA*]] -> SUBJECT, IS, A, 1, 2, STOP, SUBJECT",
    ),
    Rule("Die Südstadt", "STOP [ART SUBJECT] -> SUBJECT"),
    Rule(
        "Aubach, das früher Aubich hieß, ist",
        "STOP [SUBJECT [COMMA !STOP*?] COMMA] VERB -> SUBJECT, IS, 1, STOP, SUBJECT",
    ),
    Rule("Aubach im Kreis Hof ist", "STOP [SUBJECT [!VERB|STOP+]] -> SUBJECT, IS, 1, STOP, SUBJECT"),
    Rule("ist seit der Reform, die …, ein", "PRESENT NOW? [COMMA !STOP|COMMA* COMMA] ->"),
    Rule("ist mit seiner Kirche, die …, ein", "IS [PREP ART? THING COMMA REL !STOP|COMMA* COMMA] ->"),
    Rule(
        ", dessen Kirche …",
        """COMMA [(SUB / PREP DER|DIE|DAS|DEN|OBLIQUE !STOP|COMMA* (?! PARTICIPLE) VERB|WORD (?= STOP|COMMA))
        !STOP|COMMA*] ->""",
    ),
    Rule(
        ", der zu Hof gehört",
        "[COMMA [REL] [!STOP|COMMA*?] [VERB|WORD|GONE|EXISTS]] STOP|JOINT -> STOP, SUB, 1, 3, 2",
    ),
    Rule(", die aus Aach, Bach und Dach besteht", "[COMMA REL] PREP|NOW|FORMERLY|ART -> STOP, SUB, DOES"),
    Rule("und zu Hof gehört", "[JOINT+ [PREP|ART|NOW !VERB|STOP|JOINT*] [PRESENT]] STOP|JOINT -> STOP, ALSO, 2, 1"),
    Rule("und liegt", "[JOINT+ [NOW?] [VERB]] (?! NAME / DIE|DAS NOUN NAME) -> STOP, SAME, 2, 1"),
    Rule(", und Tessow ist", "[JOINT+] <rest> VERB -> STOP"),
    Rule("heute zur Stadt", "[JOINT+ TODAY / JOINT* BUT] TO -> STOP, SAME, BELONGS"),
    Rule("war Gemeinde, heute Ortsteil", "[JOINT+ TODAY / JOINT* BUT] -> STOP, SAME, IS"),
    Rule("ist Gemeinde und seit 1974", "PRESENT !STOP*? [JOINT+ NOW] -> STOP, SAME, IS", repeated=True),
    Rule(", früher Kreis Hof", "[JOINT+] <rest> FORMERLY|DENIAL -> STOP, ALSO, DOES"),
    Rule(
        "der Gemeinde, des Kreises",
        "!PREP|STOP [(DER (?= MARK* OWNER? (NOUN&F / PLURAL / COUNTY NAME)) / OBLIQUE)+] -> OF",
    ),
]

# What the subject lies in gets INSIDE in place of its preposition, and any other place becomes ELSEWHERE.
PLACES = [
    Rule("den größten, der Sitz", "<no_prep> [DER|DEN] -> A", repeated=True),
    Rule("in die Stadt", "[IN|ON DIE|DAS|DEN] -> PREP"),
    Rule("in dem, von der", "PREP [OF+ ART? / ART] ->"),
    Rule("mit 300 Einwohnern", "[WITH|BESIDE PEOPLE] ->"),
    Rule("Stadtteil mit Ortsbeirat von", "SUBURB [WITH THING] OF ->"),
    Rule("ist neben Tessow ein", "IS NOW? [(BESIDE (NOUN NAME? / NAME))+] ->"),
    Rule("als Ortsteil", "[AS] PLACE|MEMBER -> A"),
    Rule("ist Ortsteil", "IS|WAS|NOW|FORMERLY|JOINT [] MARK* OWNER? PLACE|MEMBER (?! (?! GENITIVE) NAME) -> A"),
    Rule("an der Grenze zum Kreis Hof", "[ACROSS|BORDER !IN|STOP|JOINT*? (?! REGION) NAME <rest>] -> ELSEWHERE"),
    Rule("umgeben vom, Nachbarort von", "[(WORD|FOR / [VICINITY]) <rest>] -> 1"),
    Rule("ein ehemaliger Ortsteil in", "A FORMER SUBURB [<rest>] ->"),
    Rule("mit Sitz in Hof", "[WITH SEAT IN] -> WITH"),
    Rule("die ehemalige Reichsstadt Hof", "[OF|IN|TO FORMER TOWN] NAME -> IN"),
    Rule("des Ostseebades Binz", "[OF|IN|TO RESORT] NAME -> IN"),
    Rule("der ehemaligen Gemeinde Tessow", "PREP [FORMER MUNICIPALITY] -> LOCALITY"),
    Rule("im ehemaligen Kreis Hof", "PREP [MARK* FORMER|FOREIGN MARK* NOUN / UNIT&PLURAL (?= NAME)] -> THING"),
    Rule("des gleichnamigen Kreises", "PREP [NAMESAKE|FREE|REMOVED|GONE+] ->"),
    Rule("Ortsteil Heinsbergs", "A PLACE|MEMBER [] GENITIVE -> OF"),
    Rule("im Süden Kölns", "PART|EDGE [] NAME -> OF"),
    Rule("Kölner Stadtteil", "A [[OWNER] [SUBURB]] -> 2, OF, 1"),
    Rule("im Kölner Norden", "IN OWNER [PART] ->"),
    Rule("im Kölner Stadtteil Porz", "PREP [[OWNER] [SUBURB|SETTLEMENT NAME?]] -> 2, OF, 1"),
    Rule("im Thüringer Landkreis", "[OWNER] NOUN ->"),
    Rule("Tessow, einem Stadtteil", "PREP [[NAME] COMMA OF [UNIT]] (?! NAME) -> 2, 1"),
    Rule("Ortsteil und Sitz der", "SUBURB [AND A? FORMER? NOUN (OF THING|SEAT)?] OF ->"),
    Rule("Hauptort und Namensgeber der", "SETTLEMENT|RESORT|CAPITAL [AND A? SEAT (OF SEAT)?] OF ->"),
    Rule("Kreisstadt in Hessen und Sitz des", "CAPITAL !STOP* AND A? [SEAT] -> CAPITAL"),
    Rule("ein Stadtteil in Hof", "<no_prep> QUARTER [IN] NAME -> OF"),
    Rule("ein Stadtteil im Süden von Hof", "<no_prep> QUARTER [IN PART / AT EDGE] OF NAME ->"),
    Rule("eine Siedlung im Norden von Köln", "<no_prep> URBAN [(IN PART / AT EDGE) OF] NAME -> IN"),
    Rule("ein Stadtteil am Rand der Stadt", "<no_prep> SUBURB [AT EDGE] OF ->"),
    Rule("im Stadtgebiet Hofs", "[IN|ON AREA OF] NAME -> INSIDE"),
    Rule("Gemeinde Erlau im Norden der Stadt", "MUNICIPALITY NAME [IN PART OF] MUNICIPALITY -> AT"),
    Rule("am Rand des Kreises", "[AT EDGE OF] COUNTY -> INSIDE"),
    Rule("in der Gemeinde, auf der Gemarkung", "[IN|ON] UNIT|PART -> INSIDE"),
    Rule("ein Ortsteil der Stadt", "(^ / !PREP|FORMER|INSIDE) PLACE|MEMBER [OF] UNIT|NAME -> INSIDE"),
    Rule("eine Gemeinde, Landkreis Hof", "A PLACE [COMMA] UNIT NAME -> INSIDE"),
    Rule("gehört zur Stadt", "BELONGS (NOW / A PLACE / IN NAME / INSIDE UNIT NAME)* [TO|OF] UNIT|NAME -> INSIDE"),
    Rule("gehört zum Amt und zum Kreis", "BELONGS !STOP* INSIDE UNIT NAME JOINT [TO] UNIT -> INSIDE", repeated=True),
    Rule(
        "im Ortsteil Tessow der Stadt, Landkreis",
        "(INSIDE (UNIT NAME? / PART|NAME) / IN NAME) [JOINT? OF / COMMA / (?= UNIT)] UNIT|PART -> INSIDE",
        repeated=True,
    ),
    Rule("im Bezirk Pankow von Berlin", "INSIDE UNIT NAME? [OF] NAME -> INSIDE"),
    Rule("von Erlau und Tessow", "INSIDE PLACE? NAME [AND OF?] NAME -> INSIDE", repeated=True),
    Rule("von Rüdinghausen, Witten", "(INSIDE PLACE? / IN) NAME [COMMA] NAME -> IN"),
]

OURS, ELLIPTIC, CONTINUED, RELATIVE = map(Pattern, ("SUBJECT VERB", "SAME", "ALSO", "SUB"))
HOLDS = Pattern("!VERB+ PRESENT !UNASSERTED*")
"""Whether a clause is asserted, and for today."""
REMOTE = Pattern("(ELSEWHERE / ((?! IN) PREP NOUN? / IN THING) (?! REGION) NAME) (!A / A !PLACE)* $")
"""Whether another place has been named since the subject was last described."""

IS = {
    "place": Pattern("A FREE|NAMESAKE|REMOVED* PLACE"),
    "suburb": Pattern("A (?! LOCALITY) SUBURB"),
    "locality": Pattern("A (LOCALITY / NAMESAKE SUBURB)"),  # a municipality's main village is called so too
    "municipality": Pattern("A FREE|NAMESAKE|REMOVED* MUNICIPALITY"),
    "former unit": Pattern("A FORMER MARK* MUNICIPALITY|SUBURB"),
    "in no county": Pattern("<no_prep> FREE|CITY"),
    "something": Pattern("A MARK* (?! MEMBER) NOUN"),
}
"""What a clause that holds says of the subject."""
WAS = {
    "former unit": Pattern("WAS|FORMERLY ANY* A MARK* MUNICIPALITY|SUBURB"),
    "something": Pattern("WAS ANY* A MARK* NOUN"),
}
ENDINGS = {
    # Not "mit der Wüstung Rode" or "die Ruine einer verlassenen Burg".
    "gone": Pattern("""^ (?! ANY* MIGHT) ANY*? (ENDING / WITHOUT PEOPLE / DENIAL ANY* EXISTS / EXISTS ANY* DENIAL
        / (^ / !PREP|OBLIQUE|DER|DIE|DAS|DEN) (GONE|RUIN / REMOVED MARK* PLACE) (?! (MARK* NOUN)? NAME))"""),
    "in no county": Pattern("DISSOLVED / BELONGS (?= ANY* DENIAL) !NAME|ASSOCIATION* $"),
}
"""What rules a relation out, in whichever tense it is said."""


def _referring(gender: str) -> list[tuple[str, str]]:
    # A bare name is neuter. It may follow any word but a noun.
    noun, bare = f"NOUN&{gender} NAME", "/ (?! REGION|SUBJECT) NAME" if gender == "N" else ""
    other, after_no_noun = f"({noun} {bare})", bare and "/ (^ / !NOUN) (?! REGION|SUBJECT) NAME"
    called = f"ANY* A MARK* NOUN&{gender}"
    return [
        (f"PRONOUN&{gender}", f"{called} / (?! ANY* ({noun} {after_no_noun}))"),
        (f"ART&{gender} ANAPHOR&SETTLEMENT&{gender} VERB", ""),
        (f"ART&{gender} ANAPHOR&SUBURB&{gender} VERB", "ANY* A MARK* SUBURB"),
        (f"ART&{gender} ANAPHOR&MUNICIPALITY&{gender} VERB", "!WAS* A FREE? MUNICIPALITY"),
        (f"SUB REL&{gender}", f"{called} (?! ANY* ((?! IN) PREP {other} / ELSEWHERE))"),
        # What holds the subject's municipality or Ortschaft holds the subject too.
        (f"SUB REL&{gender} LIES|BELONGS", f"!UNASSERTED* INSIDE|IN ({other} / REGION) $"),
    ]


REFERRING = [(Pattern(start), Pattern(before)) for gender in "MFN" for start, before in _referring(gender)]
"""How a clause may begin that is still about the subject, and how the clauses before it must then begin."""
