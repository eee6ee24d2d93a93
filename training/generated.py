"""Samples made from phrases alone: long sentences, and rows of lists and tables as the readers lay them out."""

import random
import re
from itertools import count

from bot.domain.compass import PRINCIPAL_POINTS, Direction
from training.phrases import drawn, invented_name, noun_of
from training.samples import Sample
from training.variants import Draft

LAYOUTS = "{side}: {places}", "{side}: {places}", "{side} – {places}", "{places} ({side})", "{places} – {side}"
PARTS = "headings", "lead_ins", "lead_ins", "groups", "remarks", "notes", "kinds"


def row(language: str, chance: random.Random, *, spoiled: bool) -> Sample:
    """One part of a spoiled row says that it is not of the subject or of today; the others are harmless."""
    draft = Draft(language)
    phrases, bad = draft.phrases, chance.choice(PARTS) if spoiled else ""
    own_kind, other_kind = (drawn(kinds, chance) for kinds in chance.sample(phrases.kinds, 2))
    draft.kind = noun_of(own_kind) if bad == "kinds" or chance.random() < 0.85 else ""

    def part(name: str, share: float, table: str = "") -> list[str]:
        pieces = phrases.spoils if name == bad else phrases.keeps
        return [drawn(getattr(pieces, table or name), chance)] if name == bad or chance.random() < share else []

    sides = chance.sample(PRINCIPAL_POINTS, chance.choice([1, 1, 1, 1, 2]))
    names = [invented_name(chance) for _ in range(1 if bad == "remarks" else chance.choice([1, 1, 1, 2, 3]))]
    case = chance.choice([str.lower, str.capitalize])
    side = ", ".join(draft.mark(case(phrases.forms[0][each]), each) for each in sides)
    places = [draft.mark(name, (name,)) for name in names]
    if chance.random() < 0.15 and bad != "remarks":
        places.insert(chance.randint(0, len(places)), drawn(phrases.things, chance))
    remarked = "".join([", ".join(places), *(f" ({remark})" for remark in part("remarks", 0.25))])
    draft.passage = chance.choice(LAYOUTS).format(side=side, places=remarked)
    notes = part("notes", 0.12, "remarks")
    columns = phrases.columns[: 2 + len(notes)] if notes or chance.random() < 0.1 else ()
    # Under another place's heading, a lead-in that names the subject is still about the subject.
    lead_in = [each for each in part("lead_ins", 0.65) if bad != "headings" or "<S>" not in each]
    if bad == "kinds" or (draft.kind and bad not in ("headings", "lead_ins") and chance.random() < 0.2):
        naming = next(each for _ in count() if "<S>" in (each := drawn(phrases.keeps.lead_ins, chance)))
        kind = other_kind if bad == "kinds" else own_kind
        lead_in = [re.sub("^<S>", kind, naming).replace("<S>", kind.lower())]
    draft.around = [*part("headings", 0.7), *lead_in, *part("groups", 0.12), *columns, *notes]
    draft.stated = frozenset() if spoiled else frozenset((name, each) for name in names for each in sides)
    return draft.sample()


def sentence(language: str, chance: random.Random, *, spoiled: bool) -> Sample:
    """Several sides, each with its neighbours, or with a sea or the like. A spoiled one is not about its borders."""
    draft = Draft(language)
    phrases = draft.phrases
    text = drawn(phrases.other_sentences if spoiled else phrases.sentences, chance)
    if text.startswith(("<S>", "{", *phrases.pronouns.split("|"))):  # and so with no kind of its own
        draft.kind = noun_of(drawn(chance.choice(phrases.kinds), chance))

    def new_names(count: int) -> list[str]:
        return [invented_name(chance) + str(len(draft.marks) + number) for number in range(count)]

    def filled(text: str, names: list[str], sides: list[Direction]) -> str:
        def points(slot: re.Match[str]) -> str:
            said = [side.opposite if slot[2] == "O" else side for side in sides]
            words = [phrases.forms[int(slot[3] or 0)][side] for side in said]
            before = "à l'" if slot[1] and phrases.elides and words[0][0] in "eo" else slot[1] or ""
            return before + phrases.listed([*map(draft.mark, words, said)])

        places = [draft.mark(name, (name,)) for name in names] or [drawn(phrases.things, chance)]
        return re.sub("<N[SC]?>", phrases.listed(places), re.sub(r"(au )?<([PO])S?(\d?)>", points, text))

    if repeated := re.search("{(.*)}", text):
        parts = []
        for number in range(chance.choice([1, 1, 2, 2, 3] if spoiled else [1, 2, 2, 3, 3, 4, 4, 5, 6])):
            names, first = new_names(chance.choice([1, 1, 1, 1, 1, 2, 2, 3, *[0][:number]])), chance.randrange(8)
            sides = [
                PRINCIPAL_POINTS[(first + step) % 8] for step in (0, *chance.choice([(), (), (), (), [1], [2], [1, 2]]))
            ]
            parts.append(filled(repeated[1], names, sides))
            pairs = {(name, side) for name in names for side in sides}
            draft.stated |= pairs
            draft.unknown |= pairs if names[1:] and sides[1:] else set()  # it may mean "respectively"
        commas = chance.choice([(", ", " "), (", ", " "), (", ", ", "), ("; ", "; ")])
        text = text.replace(repeated[0], phrases.listed(parts, *commas))
    else:
        names = new_names(chance.randint(2, 4))
        sides = chance.sample(PRINCIPAL_POINTS, 1 if "<NC>" in text else len(names))
        text, draft.stated = filled(text, names, sides), frozenset(zip(names, sides, strict=False))
    draft.passage = text[0].upper() + text[1:] if text[0] != "<" else text
    if spoiled:
        draft.spoil()
    return draft.sample()
