"""A sentence as a row of phrases: names, compass phrases, verbs, words for the subject, and the words between."""

from itertools import pairwise

from bot.borders.english import lexicon as lex
from bot.borders.english.rows import Kind, Merge, Phrase, Row
from bot.borders.english.sides import with_sides
from bot.borders.english.verbs import with_verbs
from bot.text import Sentence
from bot.text.mentions import Gazetteer
from bot.text.names import words

_OPENS_A_SELF = lex.PRONOUNS | lex.POSSESSIVES | lex.WHOLE | lex.KINDS | {"the", "this", ""}  # a name has no word
_OPENS_NEIGHBOURS = lex.NEIGHBOURING | lex.RELATIVES


def phrases(sentence: Sentence, gazetteer: Gazetteer, subject: str) -> Row:
    found = words(sentence.text)
    row = Row(Phrase(Kind.WORD, [word], word.text.lower().replace("’", "'")) for word in found)
    for mention in reversed(gazetteer.mentions(sentence, found)):
        neighbours = tuple(item for item in mention.items if item != subject)
        kind = Kind.SELF if subject in mention.items else Kind.NAME
        row[mention.first : mention.stop] = [
            Phrase(kind, found[mention.first : mention.stop], items=neighbours, link=mention.link)
        ]
    for word, following in pairwise(row):
        if word.word == "not" and following.word == "only":
            word.word = "both"
    _forget_features(row)
    row = with_sides(row.merged(_self, _OPENS_A_SELF.__contains__))
    return with_verbs(row.merged(_neighbours, _OPENS_NEIGHBOURS.__contains__))


def _forget_features(row: Row) -> None:
    """The river Jordan is not Jordan, and "the Niger and Senegal rivers" are no countries."""
    for at, phrase in enumerate(row):
        if phrase.word not in lex.FEATURES:
            continue
        named = [row.at(at + 1 + (row.word(at + 1) == "of"))]
        if row.word(at + 1) not in lex.BORDER_NOUNS:
            named.append(row.at(at - 1))
        for step, first in ((-1, at - 1), (1, at + 1)) if phrase.word.endswith("s") else ():
            while row.at(first).kind in (Kind.NAME, Kind.SELF) and row.word(first + step) in lex.SEPARATORS:
                first += 2 * step
                named.append(row.at(first))
        for name in named:
            if name.kind in (Kind.NAME, Kind.SELF):
                name.kind, name.items = Kind.NAME, ()


def _self(row: Row, at: int, _done: Row) -> Merge:
    """A pronoun, "the county", "the state of Penang" or "Penang state"."""
    if row.word(at) in lex.PRONOUNS:
        return Phrase(Kind.SELF, word=row.word(at)), at + 1
    opens = row.word(at) in ("the", "this")
    style = row.at(at + opens)
    if style.kind is Kind.NAME and not style.items and style.words[-1].text.lower() in lex.KINDS:
        named = row.word(at + opens + 1) == "of" and row.at(at + opens + 2).kind is Kind.SELF
        return (Phrase(Kind.SELF), at + opens + 3) if named and not row[at + opens + 2].items else None
    stop = at + opens
    while (opens or at == 0) and (row.word(stop) in lex.WHOLE or row.word(stop).isdigit()):
        stop += 1
    if row.at(stop).kind is Kind.SELF and not row[stop].items:
        return Phrase(Kind.SELF), stop + 1 + (row.word(stop + 1) in lex.KINDS)
    stop -= row.word(stop) not in lex.KINDS and row.word(stop - 1) in lex.KINDS  # "island" is both
    noun = row.word(stop)
    if not (opens or (row.word(at) in lex.POSSESSIVES and row.word(at + 1) == "territory")):
        return None
    if not opens:
        return Phrase(Kind.SELF, word="it"), at + 2
    if noun not in lex.KINDS or noun == "capital" or (noun.endswith("s") and row.word(stop + 1) in lex.RELATIVES):
        return None
    stop = row.skip(stop, lex.KINDS)
    if row.word(stop) == "of":
        name = stop + 1 + (row.word(stop + 1) == "the")
        return (Phrase(Kind.SELF), name + 1) if row.at(name).kind is Kind.SELF and not row[name].items else None
    if row.at(stop).kind is Kind.NAME or row.word(stop) in ("capital", "seat"):
        return None
    return Phrase(Kind.SELF, word=noun), stop


def _neighbours(row: Row, at: int, _done: Row) -> Merge:
    """Both "bordering it are ..." and "the states that border it are ..." say "its neighbours are ..."."""
    verb = at + (row.word(at) in lex.RELATIVES)
    borders = row.word(verb) in lex.BORDER_VERBS or row.word(verb) == "surrounding"
    following = row.word(verb + 2 + (row.at(verb + 2).kind is Kind.SIDE))
    if borders and row.at(verb + 1).kind is Kind.SELF and following in ("is", "are", "include"):
        return Phrase(Kind.WORD, word="neighbours"), verb + 2
    return None
