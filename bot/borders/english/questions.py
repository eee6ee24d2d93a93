"""The question that a finding puts to the inference model.

The premise is the article's own clause, word for word, with letters for the names: X for the subject, Y for the
places in question, Z for any other. The model then judges the wording and not what it remembers of the places, and
the many articles that use the same wording cost one inference between them.
"""

import re

from bot.borders.english import lexicon as lex
from bot.borders.english.findings import Finding
from bot.borders.english.rows import Kind, Phrase
from bot.domain.compass import in_words


def hypothesis(finding: Finding) -> str:
    sides = finding.directions
    forms = {"side": sides, "opposite": [side.opposite for side in sides], "sidern": [f"{side}ern" for side in sides]}
    return finding.wording.value.format_map({name: in_words(points) for name, points in forms.items()}) + "."


def premise(finding: Finding) -> str:
    asked = {id(name) for member in finding.members for name in member}
    text = " ".join(_shown(phrase, id(phrase) in asked) for phrase in finding.clause)
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    text = _RUN_OF_NAMES.sub("Y", text)
    return f"{text[0].upper()}{text[1:]}."


def _shown(phrase: Phrase, asked: bool) -> str:
    if phrase.kind is Kind.SELF and not (asked and phrase.items):
        return "X"
    if phrase.kind in (Kind.NAME, Kind.SELF):
        return "Y" if asked else "Z"
    if phrase.word in lex.POSSESSIVES and phrase.kind is Kind.WORD:
        return "X's"
    if phrase.kind is Kind.WORD and phrase.word and len(phrase.words) > 1:
        return phrase.word
    spelled = {word: "" for words in phrase.points.values() for word in words}
    for point, words in phrase.points.items():
        spelled[words[0]] = f"{point}ern" if words[-1].text.lower().endswith("ern") else point
    text = " ".join(filter(None, (spelled.get(word, word.text.lower()) for word in phrase.words))) or phrase.word
    if phrase.kind is Kind.EDGE and text.endswith("ern"):
        return f"{text} {phrase.word}"
    return _SUBJECT_IN_A_SIDE.sub(" X", text) if phrase.anchored or phrase.inside else text


_KINDS, _WHOLE = "|".join(sorted(lex.KINDS)), "|".join(sorted(lex.WHOLE | lex.NEIGHBOURING))
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r" \( (?![^()]*(?:north|south|east|west|until|till))[^()]*\d[^()]*\)", ""),  # lengths and areas
        (r"\( ((?:to the |in the )?(?:north|south|east|west)[a-z ,/-]*)[^()]*\)", r"( \1 )"),
        (r" ,? +\)", " )"),
        (r"\ba (?=(?:[a-z-]+ |, )*(?:borders|boundaries|neighbou?rs)\b)(?=north|south|east|west)", ""),
        (r"\b(to|on|in|along|at|towards?) (?:its|their) (?=north|south|east|west)(?!\w+ern)", r"\1 the "),
        (
            rf"\b(?:(?:[YZ]|{_KINDS}|{_WHOLE}) )*(?:{_KINDS}) of (?:the )?Y\b|\bY (?:{_KINDS})\b",
            "Y",
        ),  # the Canadian province of Quebec
        (r"^X (?=is [a-z ]{1,30} that )", "it "),  # "It is untrue that"
        (r"Y , X (?=to )", "Y "),  # "Dray, the state to its north"
        (r"\bthe (?=[a-z-]+ern\b[a-z, -]* (?:border|boundar|frontier|neighbo))", "X's "),
        (r"\bthe ([YZ])\b", r"\1"),
        (r" ([,;:)]|['’]s)", r"\1"),
        (r"\( ", "("),
    )
]
_RUN_OF_NAMES = re.compile(r"\bY(?:(?:,? and|,|) Y\b)+")
_SUBJECT_IN_A_SIDE = re.compile(r"(?<= of) .*| .*(?= ['’]s)")
