"""Which direction goes with which name."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from bot.borders import doubts
from bot.borders.english import lexicon as lex
from bot.borders.english.clauses import Clause, Clauses
from bot.borders.english.findings import Finding, Wording, pair_up
from bot.borders.english.frames import AROUND, State
from bot.borders.english.lists import (
    Member,
    last_split,
    members,
    opens_a_list,
    placed_apart,
    split_points,
    tail,
    trimmed,
)
from bot.borders.english.rows import NOTHING, Kind, Phrase, Row, Sense, X, say
from bot.borders.english.topics import About, Context, Topic
from bot.domain.proposals import Reason

_FILLERS = lex.SEPARATORS | lex.ADVERBS


class Pairing:
    """Gives each compass phrase its list, within the frame that the reader has opened."""

    def __init__(self, row: Row, context: Context) -> None:
        self.findings: list[Finding] = []
        self._row, self._context, self._clauses = row, context, Clauses(row, context)
        self._state = State(self._clauses.first())

    def _side(self, at: int) -> None:
        row, state, side = self._row, self._state, self._row[at]
        bare = state.item and all(phrase.among(_FILLERS) for phrase in state.item)
        if bare and state.ahead and state.ahead[0].kind is Kind.SIDE:  # "to the north and to the east by"
            state.ahead, state.item = [*state.ahead, side], []
            return
        attached = bool(state.item) and not state.item[-1].among(lex.SEPARATORS)
        opens = row.at(at + 1).says("by", "with", ":") and not side.bracketed
        if state.ahead and members(state.item) and attached and not opens:  # "to the north by A, and B to the south"
            cut, sure = last_split(state.item)
            state.item, rest = state.item[:cut], state.item[cut:]
            self._close(None if sure else doubts.UNCLEAR_LIST)
            state.item = rest
        elif state.ahead:
            self._close()

        if members(state.item) and (attached or not opens_a_list(row, at)):
            self._follow_list(at)
        elif not self._place_topic(at) and not any(side in finding.sides for finding in self.findings):
            opening = trimmed(state.item)  # "Across the river to the east is Dray"
            introduced = opening and opening[0].says("across", "beyond", "directly", "immediately", "just", "further")
            leads = opens or (not attached and row.at(at - 1).sense not in (Sense.LIES, Sense.OTHER))
            leads |= bool(introduced) and row.at(at + 1).finite
            within = side.inside and not (at == 0 and side.owner in self._context.kinds)
            state.item, state.ahead = [], [side] if leads and not within and not side.bracketed else []

    def _follow_list(self, at: int) -> None:
        """A side that follows its list."""
        row, state, side = self._row, self._state, self._row[at]
        stop = at + 1
        while row.at(more := row.skip(stop, lex.BETWEEN_SIDES)).kind is Kind.SIDE and more > stop:
            if opens_a_list(row, more):
                break
            stop = more + 1  # "Dray to the north and to the east"
        sides, ending = [phrase for phrase in row[at:stop] if phrase.points], [*row[at:stop], *tail(row, stop)]
        item, state.item = self._former_or_latter(at) or state.item, []
        if not self._context.listed and not any(phrase.says("respectively") for phrase in ending):
            item = item[(split_points(item) or [0])[-1] :]
        item = trimmed(item)
        found, frame, clause = members(item), state.frame, state.clause
        if not found or clause.denied:
            return
        if clause.topic.about is About.NEIGHBOUR and _is_subject(found[-1]):
            if clause.verb.sense is Sense.BORDERS and len(found) == 1:
                self._find(members(clause.topic.phrases), sides, Wording.BORDERS_IT, [*clause.head, X, *ending])
                if found[0][0].word:
                    self._turn_to_subject()
            else:
                self._seen_from_neighbour(sides, ending)
        elif frame and not (frame.loose and (side.word == "in" or side.inside)):
            if side.inside and clause.verb.sense is Sense.LIES and clause.is_ours:
                return  # what lies "in the north of the country" is not the country
            said = [*frame.head, *item, *ending]
            unsure = self._unsure_members(item, found, side)
            self._find(found[:unsure], sides, frame.wording, said, doubts.UNCLEAR_LIST)
            self._find(found[unsure:], sides, frame.wording, said, frame.doubt)
            state.frame = frame._replace(begun=True)
        elif clause.topic.about is About.SUBJECT and side.word == "to" and row.at(at - 1).items:
            self._find(found[-1:], sides, Wording.BESIDE, [*clause.head, *item, *ending], doubts.LOOSE_WORDING)

    def _former_or_latter(self, side: int) -> list[Phrase]:
        """The name meant in "Dray and Sill, the former to the north and the latter to the south"."""
        if (word := self._row.word(side - 1)) not in ("former", "latter") or self._row.word(side - 2) != "the":
            return []
        names = [phrase for phrase in self._row[:side] if phrase.kind is Kind.NAME][-2:]
        return names[-1:] if word == "latter" else names[:-1]

    def _unsure_members(self, item: list[Phrase], found: list[Member], side: Phrase) -> int:
        """How many at the start of a list its side may not reach: "A, B (north)", "A, and B to the north"."""
        if self._context.listed or len(side.points) == len(found) > 1:
            return 0
        joints = [phrase.word for phrase in item[item.index(found[0][0]) :] if phrase.among(lex.SEPARATORS)]
        needless_comma = len(joints) == 2 and any(a.says(",") and b.says("and") for a, b in pairwise(item))
        last_only = "and" not in joints if side.bracketed else needless_comma and not self.findings
        return len(found) - 1 if last_only else placed_apart(item)

    def _seen_from_neighbour(self, sides: Sequence[Phrase], ending: Sequence[Phrase]) -> None:
        """As in "Dray is bordered by Kelmar to the east"."""
        clause = self._state.clause
        neighbours = members(clause.topic.phrases)
        if clause.verb.sense is Sense.BORDERED:
            self._find(neighbours, sides, Wording.BORDERED_BY_IT, [*clause.head, say("by"), X, *ending])
        elif clause.verb.word == "shares" and any(phrase.among(lex.BORDER_NOUNS) for phrase in self._row):
            self._find(neighbours, sides, Wording.SHARES_WITH_IT, [*clause.head, say("a border with"), X, *ending])

    def _place_topic(self, at: int) -> bool:
        """Another place as the grammatical subject: "Dray lies to the north"."""
        state, side, clause = self._state, self._row[at], self._state.clause
        border = clause.topic.about is About.SURROUNDINGS and any(p.says("with") for p in clause.topic.phrases)
        another = clause.topic.about in (About.NEIGHBOUR, About.OTHER) or border  # "The border with Dray lies ..."
        if not another or clause.denied or not clause.topic.phrases:
            return False
        if clause.verb.sense not in (Sense.LIES, Sense.BORDERS) or not clause.verb.finite or side.word == "in":
            return False
        unanchored = self._clauses.elsewhere and not side.anchored
        if side.inside or unanchored or any(phrase.says(",", ";", "and") for phrase in state.item):
            return False
        said, ending = [*clause.head, *state.item, side], tail(self._row, at + 1)
        if border:
            self._find(members(clause.topic.phrases), [side], Wording.AROUND, [*said, *ending])
        else:
            self._beside(clause.topic.phrases, [side], said, ending)
        self._turn_to_subject()
        return True

    def _beside(
        self, places: Sequence[Phrase], sides: list[Phrase], said: list[Phrase], ending: Sequence[Phrase] = ()
    ) -> None:
        seen_from = [] if sides[-1].anchored else [say("of"), X]
        self._find(members(places), sides, Wording.BESIDE, [*said, *seen_from, *ending])

    def _turn_to_subject(self) -> None:
        """After "Dray lies to the north", a list goes on about the subject: "and Sill to the south"."""
        clause = Clause(Topic(About.SUBJECT), [X], replace(self._state.clause.verb, sense=Sense.OTHER))
        self._state.clause, self._state.frame, self._state.item = clause, AROUND, []

    def _beyond(self, at: int) -> None:
        """The subject as seen from outside: lying north of Dray puts Dray to the south."""
        state, clause = self._state, self._state.clause
        passed = [] if state.ahead else state.item
        self._close()
        placed = clause.verb.sense in (Sense.LIES, None) and not state.frame
        if placed and clause.is_ours and not any(phrase.says("for", "to", "home", "site", "seat") for phrase in passed):
            # Keep a word such as "supposedly", and leave out "a town in Kent, 5 km".
            hedges = [phrase for phrase in passed[-2:] if phrase.word.endswith("ly")]
            state.clause = clause._replace(head=[*(clause.head if clause.verb.sense else [X, say("is")]), *hedges])
            state.clause = state.clause._replace(verb=clause.verb if clause.verb.sense else say("is", Sense.LIES))
            state.ahead = [self._row[at]]

    def _edge(self, at: int) -> None:
        """As in "its northern border with Dray", "Dray forms its northern border", "Dray, its northern neighbour"."""
        row, state, edge, clause = self._row, self._state, self._row[at], self._state.clause
        item = [] if state.ahead else state.item
        self._close()
        wording = _edge_wording(edge)
        if self._edge_of_neighbour(at) or not self._clauses.owns(clause, at):
            return
        owner = next(
            (n for n in reversed(range(len(item))) if item[n].word in lex.DETERMINERS or item[n].kind is Kind.SELF),
            len(item),
        )
        listed, joint = members(item[:owner]), item[owner - 1] if owner else NOTHING
        named = wording is Wording.NEIGHBOUR and (row.at(at + 1).items or row.word(at + 1) in (",", "of", "the"))
        named = named and not (row.word(at + 1) == "of" and row.at(at + 2).kind is Kind.SELF)
        if wording is Wording.NEIGHBOUR and joint.says(",") and owner > 1 and item[owner - 2].items:
            self._find(listed[-1:], [edge], wording, [item[owner - 2], say("is"), *item[owner:], edge], clause.doubt)
        elif row.word(at + 1) == "with" or named or self._clauses.verb_of(at):
            state.ahead = [edge]
        elif clause.topic.about is About.NEIGHBOUR and not listed:
            self._find(members(clause.topic.phrases), [edge], wording, [*clause.head, *item, edge, *tail(row, at + 1)])
        elif clause.topic.about is About.NEIGHBOUR and clause.verb.sense is Sense.FORMS and joint.items:
            said = [*trimmed(item[:owner]), clause.verb, *item[owner:], edge]  # "..., Sill the eastern"
            self._find(listed, [edge], wording, said)
        elif state.frame and joint.says("on", "along", "at", "to"):
            said = [*state.frame.head, *item, edge]
            self._find(listed, [edge], Wording.BORDERS, said, state.frame.doubt)

    def _edge_of_neighbour(self, at: int) -> bool:
        """As in "It is Dray's southern neighbour" and "Dray shares its southern border with Kelmar"."""
        row, edge, clause = self._row, self._row[at], self._state.clause
        if clause.topic.about is About.NEIGHBOUR and clause.verb.sense is Sense.SHARES and not clause.denied:
            if row.word(at + 1) == "with" and row.at(at + 2).kind is Kind.SELF:
                said = [*clause.head, say("a"), *row[at : at + 3]]
                self._find(members(clause.topic.phrases), [edge], Wording.SHARES_WITH_IT, said)
            return True
        name = row.at(at - 2) if row.word(at - 1) == "'s" else row.at(at + 2) if row.word(at + 1) == "of" else NOTHING
        is_one = edge.word in lex.NEIGHBOUR_NOUNS and clause.verb.word == "is" and at - clause.at <= 3
        if is_one and name.items and clause.is_ours:
            said = [*clause.head, *row[clause.at + 1 : max(at, row.index(name)) + 1]]
            self._find([[name]], [edge], Wording.NEIGHBOUR_OF, said, clause.doubt)
        return bool(is_one and name.items)

    def _close(self, doubt: Reason | None = None) -> None:
        """End the current item, and give the sides that came ahead their list."""
        state, clause, frame = self._state, self._state.clause, self._state.frame
        sides, item, state.ahead, state.item = state.ahead, state.item, [], []
        if not sides or clause.denied:
            return
        if not self._context.listed and not any(phrase.says("respectively") for phrase in item):
            item = item[: (split_points(item) or [len(item)])[0]]
        before = self._row.at(self._row.index(sides[0]) - 1)
        item = [*trimmed(item), *([before] if before.says("respectively") else [])]
        if sides[0].kind is Kind.BEYOND:
            self._find(
                members(item, containers=False), sides, Wording.LIES_BEYOND, [*clause.head, *sides, *item], clause.doubt
            )
        elif sides[0].kind is Kind.EDGE:
            head = [*(clause.head if clause.verb.sense is Sense.SHARES else [X, say("has")]), say("a")]
            head = [X, say("'s")] if any(phrase.kind is Kind.VERB for phrase in item) else head
            doubt = doubt or (None if clause.verb.sense is Sense.FORMS else clause.doubt)
            wording = _edge_wording(sides[0])
            wording = Wording.EDGE_WITH if wording is Wording.EDGE and item and item[0].says("with") else wording
            self._find(members(item), sides, wording, [*head, *sides, *item], doubt)
        elif clause.topic.about is About.NEIGHBOUR and any(map(_is_subject, members(item))):
            self._seen_from_neighbour(sides, sides)
        elif frame and not (frame.loose and sides[0].word == "in"):
            head, wording = frame.head, frame.wording
            said = [*head, *item, *sides]
            if frame.loose:
                said = [*head, *(phrase for phrase in item if not phrase.says("with")), *sides]
            elif item and item[0].says("by", "with"):
                said = [*(head[:-1] if head[-1].says("by", "with") else head), *sides, *item]
                wording = Wording.BORDERED_TO if wording is Wording.BORDERED_BY else wording
            self._find(members(item), sides, wording, said, doubt or frame.doubt)
            state.frame = frame._replace(begun=True)

    def _find(
        self,
        found: list[Member],
        sides: Sequence[Phrase],
        wording: Wording,
        said: list[Phrase],
        doubt: Reason | None = None,
    ) -> None:
        strangers = [side for side in sides if not self._context.fits(side.owner)]  # a county's "north of the state"
        if not any(phrase.says("until", "till") for phrase in said) and not any(side.inside for side in strangers):
            doubt = doubt or (doubts.ABOUT_A_PART if strangers else None)
            doubt = doubt or (doubts.LOOSE_WORDING if self._is_hedged(said) else None)
            self.findings += pair_up(found, sides, wording, said, doubt)

    def _is_hedged(self, said: list[Phrase]) -> bool:
        """By a word in the clause, or ahead of the sentence's first neighbour or side."""
        opening = takewhile(lambda phrase: not phrase.items and not phrase.points, self._row)
        spoken = {
            word.text.lower() for phrase in (*opening, *said) if phrase.kind is not Kind.NAME for word in phrase.words
        }
        return bool(spoken & lex.HEDGES) and not spoken & lex.REFUTING


def _is_subject(member: Member) -> bool:
    return [name.kind for name in member] == [Kind.SELF]


def _edge_wording(edge: Phrase) -> Wording:
    return Wording.EDGE if edge.word in lex.BORDER_NOUNS else Wording.NEIGHBOUR
