"""More samples from the given ones: the same borders in other words, and the same words made to state no border."""

import random
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from bot.borders.readers import Excerpt
from bot.borders.readers.patterns import Name, Point
from bot.domain.compass import Direction
from training.phrases import Phrases, Pieces, drawn, invented_name, noun_of, phrases_of
from training.samples import Pair, Sample, possible

SUBJECT = "\ue000"
_MARK = re.compile("[\ue100-\uf8ff]")
_NAME_OR_POINT = tuple[str, ...] | Direction


@dataclass
class Draft:
    """A sample that can be edited as text, since one private-use character stands for each name and compass word."""

    language: str
    around: list[str] = field(default_factory=list)
    passage: str = ""
    marks: dict[str, tuple[str, _NAME_OR_POINT]] = field(default_factory=dict)
    """What each of those characters says, and the neighbours or the direction that it means."""
    stated: frozenset[Pair] = frozenset()
    unknown: frozenset[Pair] = frozenset()
    kind: str = ""

    @classmethod
    def of(cls, sample: Sample) -> "Draft":
        excerpt = sample.excerpt
        draft = cls(sample.language, stated=sample.stated, unknown=sample.unknown, kind=excerpt.kind)
        spans = dict.fromkeys(excerpt.subject, SUBJECT)
        for start, end, meaning, *_ in (*excerpt.names, *excerpt.points):
            spans[start, end] = draft.mark(excerpt.text[start:end], meaning)
        text = excerpt.text
        for (start, end), character in sorted(spans.items(), reverse=True):
            text = text[:start] + character + text[end:]
        *draft.around, draft.passage = text.split("\n")
        return draft

    @property
    def phrases(self) -> Phrases:
        return phrases_of(self.language)

    def mark(self, written: str, meaning: _NAME_OR_POINT) -> str:
        self.marks[character := chr(0xE100 + len(self.marks))] = written, meaning
        return character

    def sample(self) -> Sample:
        text, subject, names, points = "", [], [], []
        for piece in re.split("([\ue000-\uf8ff])", "\n".join([*self.around, self.passage]).replace("<S>", SUBJECT)):
            written, meaning = self.marks.get(piece, (piece, None))
            span, text = (len(text), len(text) + len(written)), text + written
            if piece == SUBJECT:
                subject.append(span)
            elif isinstance(meaning, Direction):
                points.append(Point(*span, meaning))
            elif meaning:
                names.append(Name(*span, meaning))
        excerpt = Excerpt(text, tuple(subject), tuple(names), tuple(points), self.kind)
        return Sample(self.language, excerpt, self.stated & possible(excerpt) - self.unknown, self.unknown)

    def spoil(self) -> None:
        self.stated = self.unknown = frozenset()

    def verb(self) -> tuple[re.Match[str], str] | None:
        """The one verb that all its pairs depend on, if it surely has one, and the forms that would spoil it."""
        stand_ins = rf"^(?:{self.phrases.pronouns}|(?:The|L[ae]) \w+)(?= )"
        text = re.sub(stand_ins, lambda words: SUBJECT * len(words[0]), self.passage)
        found = [
            (match, forms)
            for pattern, forms in self.phrases.verbs.items()
            for match in re.finditer(rf"(?i)(?<![\w'-])(?:{pattern})(?![\w'])", text)
        ]
        is_early = found and len(_MARK.findall(text, 0, found[0][0].start())) < 2
        return found[0] if len(found) == 1 and is_early and self.is_one_clause else None

    def predicate(self) -> str:
        """The sentence from its verb on, if no more than the subject stands before that. Otherwise nothing."""
        if not (verb := self.verb()):
            return ""
        before, rest = self.passage[: verb[0].start()], self.passage[verb[0].start() :]
        nouns = {SUBJECT, *re.findall(r"\w+", " ".join([self.kind, *self.phrases.kinds]).lower())}
        is_subject = self.is_pronoun(before) or (before.count(" ") <= 2 and noun_of(before.strip()) in nouns)
        return _lowered(rest) if is_subject and not _MARK.search(before) and SUBJECT not in rest else ""

    def form_of(self, character: str, chance: random.Random) -> dict[Direction, str] | None:
        """All the points in the form that this compass word has, if the language's table has it."""
        written, meaning = self.marks[character]
        fitting = [form for form in self.phrases.forms if form.get(meaning, "").lower() == written.lower()]
        return chance.choice(fitting) if fitting else None

    def is_pronoun(self, words: str) -> bool:
        """Or nothing at all, as in the languages that leave it out."""
        return bool(re.fullmatch(f"(?:{self.phrases.pronouns})?", words.strip()))

    @property
    def is_one_clause(self) -> bool:
        """Or at least it shows no sign of a second."""
        return not re.search(r";|\d{4}|\b(but|now|today|mais|aber|pero|ma|mas|maar|ale|но)\b", self.passage)


Edit = Callable[[Draft, Pieces, random.Random], bool]
"""Puts one of the pieces in. False if the draft has no room for it."""


def _opening(draft: Draft, pieces: Pieces, chance: random.Random) -> bool:
    opening, text = drawn(pieces.openings, chance), draft.passage
    if draft.phrases.verb_second and opening[-1] not in ",:":
        if not (verb := draft.verb()) or _MARK.search(before := text[: verb[0].start()]) or "," in before:
            return False
        first, _, rest = text[len(before) :].partition(" ")
        text = f"{first} {_lowered(before)}{rest}"
    draft.passage = f"{opening} {_lowered(text)}"
    return draft.is_one_clause or Draft(draft.language, passage=text).is_one_clause


def _ending(draft: Draft, pieces: Pieces, chance: random.Random) -> bool:
    """After several pairs, a date might belong to the last alone."""
    ending, has_room = drawn(pieces.endings, chance), draft.is_one_clause and draft.passage.endswith(".")
    draft.passage = f"{draft.passage[:-1]}{ending}."
    return has_room and (pieces is draft.phrases.keeps or ending[0] == "," or len(draft.stated) < 3)


def _heading(draft: Draft, pieces: Pieces, chance: random.Random) -> bool:
    """Under another place's heading, a passage that names the subject or its kind is still about the subject."""
    below = [drawn(draft.phrases.keeps.headings, chance)] if chance.random() < 0.3 else []
    draft.around = [drawn(pieces.headings, chance), *below, *draft.around]
    names = filter(None, [SUBJECT, "<s>", *draft.kind.split(", ")])
    under_it = "".join([*draft.around[1:], draft.passage]).lower()
    return pieces is draft.phrases.keeps or not any(name in under_it for name in names)


def _verb(draft: Draft, pieces: Pieces, chance: random.Random) -> bool:
    if not (verb := draft.verb()) or pieces is draft.phrases.keeps:
        return False
    (match, forms), text = verb, draft.passage
    text = text[: match.start()] + match.expand(drawn(forms, chance).replace(r"\1", r"\g<1>")) + text[match.end() :]
    draft.passage = text[0].upper() + text[1:]
    return True


def _subject(draft: Draft, pieces: Pieces, chance: random.Random) -> bool:
    """What stands before the verb becomes the subject's name, or another place. That may be a neighbour."""
    predicate, other = draft.predicate(), drawn(pieces.subjects, chance)
    if pieces is draft.phrases.spoils and chance.random() < 0.2:
        other = draft.mark(name := invented_name(chance), (name,))
    draft.passage = f"{other} {predicate}"
    return bool(predicate)


def _relative(draft: Draft, pieces: Pieces, chance: random.Random) -> bool:
    """The borders go into a relative clause, which is about the subject or about another place."""
    predicate = draft.predicate()
    verb, _, rest = predicate.removesuffix(".").partition(" ")
    clause = f"{rest} {verb}." if draft.phrases.verb_second else predicate
    draft.passage = f"{drawn(pieces.relatives, chance)} {clause}"
    return bool(predicate)


def _kind(draft: Draft, pieces: Pieces, chance: random.Random) -> bool:
    """ "The province" is the subject if the article is about one, whatever the sentence before is about."""
    predicate = draft.predicate()
    own, other = (drawn(kinds, chance) for kinds in chance.sample(draft.phrases.kinds, 2))
    draft.kind = noun_of(own)
    draft.passage = f"{own if pieces is draft.phrases.keeps else other} {predicate}"
    if chance.random() < 0.25 and not "".join(draft.around).endswith((".", ":")):
        draft.around.append(drawn(draft.phrases.spoils.earlier, chance))
    return bool(predicate)


def _earlier(draft: Draft, pieces: Pieces, chance: random.Random) -> bool:
    """The sentence before tells whom a pronoun means. One that names the subject comes without it."""
    has_room = SUBJECT not in draft.passage and not "".join(draft.around).endswith((".", ":"))
    draft.around.append(drawn(pieces.earlier, chance))
    refers_to_it = (verb := draft.verb()) and draft.is_pronoun(draft.passage[: verb[0].start()])
    return has_room and bool(pieces is draft.phrases.keeps or refers_to_it)


def _quotation(draft: Draft, pieces: Pieces, chance: random.Random) -> bool:
    """The readers mark a block quotation so."""
    draft.passage = f"❝{draft.passage}❞"
    return pieces is draft.phrases.spoils


def _lengthen(draft: Draft, chance: random.Random) -> None:
    """A name or compass word that stands alone among the others becomes a list of several, which share its labels."""
    order = _MARK.findall(draft.passage)
    is_point = [isinstance(draft.marks[character][1], Direction) for character in order]
    at = chance.randrange(len(order))
    character, (_, meaning) = order[at], draft.marks[order[at]]
    meanings = [each for _, each in draft.marks.values()]
    if draft.unknown or is_point[max(0, at - 1) : at + 2].count(is_point[at]) > 1 or meanings.count(meaning) > 1:
        return
    if not isinstance(meaning, Direction):
        names = [invented_name(chance) for _ in range(chance.choice([1, 1, 2, 3]))]
        more = [draft.mark(name, (name,)) if chance.random() < 0.85 else name for name in names]
        draft.stated |= {(name, side) for name in names for item, side in draft.stated if item in meaning}
    elif (form := draft.form_of(character, chance)) and meaning.opposite not in meanings:
        turn = chance.choice([-90, -45, 45, 90])
        more = [draft.mark(form[side := Direction.nearest(meaning.degrees + turn)], side)]
        its_own = [(item, side) for item, side in draft.stated if side in (meaning, meaning.opposite)]
        draft.stated |= {(item, Direction.nearest(side.degrees + turn)) for item, side in its_own}
    else:
        return
    draft.passage = draft.passage.replace(character, draft.phrases.listed([character, *more]))


def _remark(draft: Draft, chance: random.Random) -> None:
    """A harmless one, after a name."""
    names = [each for each, (_, meaning) in draft.marks.items() if not isinstance(meaning, Direction)]
    name = chance.choice([SUBJECT, *names])
    draft.passage = draft.passage.replace(name, f"{name} ({drawn(draft.phrases.keeps.remarks, chance)})")


EDITS: Mapping[Edit, int] = {
    _opening: 20,
    _ending: 8,
    _heading: 5,
    _verb: 36,
    _subject: 24,
    _relative: 10,
    _kind: 10,
    _earlier: 20,
    _quotation: 1,
}
"""With how often each is tried."""


def varied(sample: Sample, chance: random.Random, *, spoiled: bool) -> Sample:
    """The sample after a few harmless edits, and first one that spoils it if that is wanted and can be done."""
    draft = Draft.of(sample)
    for change, share in ((_lengthen, 0.3), (_lengthen, 0.15), (_remark, 0.07)):
        if chance.random() < share:
            change(draft, chance)
    if draft.stated and chance.random() < 0.12:  # as where the opening sentence is not understood
        draft.kind = ""
    if spoiled:
        draft = next(filter(None, (_edited(draft, draft.phrases.spoils, chance) for _ in range(4))), draft)
    # To one that states nothing, another way to call the subject could give a border after all.
    renaming = chance.choices([_subject, _relative, _kind], [3, 1, 2]) if draft.stated else []
    for edit in (*renaming, _opening, _ending, _earlier, _heading):
        if chance.random() < (0.4 if edit in renaming else 0.22):
            draft = _edited(draft, draft.phrases.keeps, chance, edit) or draft
    _turn(draft, chance)
    return draft.sample()


def joined(first: Sample, second: Sample, chance: random.Random) -> Sample:
    """A sentence that states a border, and any other: as one sentence, or as the sentence before and the passage."""
    before, draft = Draft.of(first), Draft.of(second)
    as_one, renamed = chance.random() < 0.6, {}
    for character, (written, meaning) in before.marks.items():
        if not isinstance(meaning, Direction):
            written = draft.mark(written, (f"{meaning[0]}'",))
        elif as_one:
            written = draft.mark(written, meaning)
        renamed[ord(character)] = written
    if as_one:
        draft.passage = f"{before.passage.translate(renamed).removesuffix('.')}; {_lowered(draft.passage)}"
        draft.stated |= {(f"{item}'", side) for item, side in before.stated}
        draft.unknown |= {(f"{item}'", side) for item, side in before.unknown}
    else:
        draft.around.append(before.passage.translate(renamed))
    _turn(draft, chance)
    return draft.sample()


def _edited(draft: Draft, pieces: Pieces, chance: random.Random, edit: Edit | None = None) -> Draft | None:
    edit = edit or chance.choices([*EDITS], [*EDITS.values()])[0]
    copy = replace(draft, around=[*draft.around], marks={**draft.marks})
    if (draft.passage[-1] != "." and edit is not _heading) or not edit(copy, pieces, chance):
        return None
    if pieces is draft.phrases.spoils:
        copy.spoil()
    return copy


def _turn(draft: Draft, chance: random.Random) -> None:
    """Turn the compass, and perhaps mirror it, if the language's table has every compass word of the passage."""
    by, sense = chance.randrange(0, 360, 180 if draft.phrases.elides else 45), chance.choice([1, -1])

    def turned(direction: Direction) -> Direction:
        return Direction.nearest(by + sense * direction.degrees)

    marks = {**draft.marks}
    for character, (written, meaning) in draft.marks.items():
        if isinstance(meaning, Direction):
            if not (form := draft.form_of(character, chance)):
                return
            word = form[turned(meaning)]
            marks[character] = word[0].upper() + word[1:] if written[0].isupper() else word, turned(meaning)
    draft.marks = marks
    draft.stated, draft.unknown = (
        frozenset((item, turned(side)) for item, side in pairs) for pairs in (draft.stated, draft.unknown)
    )


def _lowered(text: str) -> str:
    return text[:1].lower() + text[1:]
