"""Which direction goes with which name: one pass over the phrases of a sentence.

A verb or noun of bordering opens a *frame*. Within it a side either follows its list ("Dray to the north") or comes
*ahead* of it ("to the north by Dray") and waits until something ends the list.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.borders import doubts
from bot.borders.english import lexicon as lex
from bot.borders.english.clauses import Clause, Clauses
from bot.borders.english.findings import Finding, Wording, pair_up
from bot.borders.english.lists import Member, last_split, members, opens_a_list, split_points, tail, trimmed
from bot.borders.english.phrases import NOTHING, Kind, Phrase, Row, Sense, X, say
from bot.borders.english.topics import About, Context, Topic
from bot.domain.proposals import Reason


class Frame(NamedTuple):
    wording: Wording
    head: list[Phrase]
    doubt: Reason | None = None
    loose: bool = False
    """It does not speak of a border, so "in the north" may well mean inside the subject."""
    begun: bool = False
    """Its head is complete, and its list has begun."""


@dataclass
class State:
    clause: Clause
    frame: Frame | None = None
    item: list[Phrase] = field(default_factory=list)
    """What was read since the last side or the opening of the frame."""
    ahead: list[Phrase] = field(default_factory=list)

    @property
    def waiting(self) -> bool:
        return bool(self.ahead) and not members(self.item)


FRAMES = {Sense.BORDERS: Wording.BORDERS, Sense.BORDERED: Wording.BORDERED_BY, Sense.NEXT_TO: Wording.BESIDE}
AROUND = Frame(Wording.BESIDE, [X, say("has")], loose=True, begun=True)


class Reader:
    def __init__(self, row: Row, context: Context) -> None:
        self.findings: list[Finding] = []
        self._row, self._clauses = row, Clauses(row, context)
        self._state = State(
            self._clauses.first(), Frame(Wording.BORDERS, [X, say("borders")]) if context.listed else None
        )
        self._outside_brackets: list[State] = []
        self._interrupted: State | None = None
        readers = {Kind.VERB: self._verb, Kind.SIDE: self._side, Kind.BEYOND: self._beyond, Kind.EDGE: self._edge}
        for at, phrase in enumerate(row):
            if self._clauses.opens_a_subject(at) and not self._state.waiting:
                self._close()
            readers.get(phrase.kind, self._word)(at)
        self.leaves_list_open = bool(self._state.frame and not self._state.frame.loose and row[-1].says(":"))
        self._close()

    def _verb(self, at: int) -> None:
        row, state, verb = self._row, self._state, self._row[at]
        subject = self._clauses.subject_of(at)
        state.item = [phrase for phrase in state.item if phrase not in subject]
        placing = verb.sense in (Sense.LIES, Sense.BORDERS)
        if state.waiting and state.ahead[0].kind is Kind.EDGE and verb.sense is not Sense.OTHER and not verb.denied:
            state.item.append(verb)  # "Its northern border is formed by ..."
            return
        if placing and not verb.finite and state.frame and row.at(at - 1).items and row.at(at + 1).kind is Kind.SIDE:
            return  # "..., with Dray lying to the east"
        if not verb.finite and verb.sense in (Sense.OTHER, Sense.LIES, Sense.FORMS):
            self._interrupt()
        fronted = state.ahead if state.waiting and not any(p.says("and", "by") for p in state.item) else []
        listing = bool(state.frame or state.ahead or self.findings)
        self._close()
        state.clause = clause = self._clauses.after(state.clause, at, listing)
        state.frame = None
        if clause.topic.about is About.SURROUNDINGS and verb.sense is not Sense.OTHER and not clause.denied:
            state.frame = Frame(Wording.BESIDE, clause.head)
        elif verb.sense in FRAMES and clause.is_ours:
            state.frame = Frame(FRAMES[verb.sense], clause.head, clause.doubt)
        elif verb.word in ("has", "have") and clause.is_ours and row.at(at + 1).items:
            state.frame = AROUND._replace(doubt=clause.doubt)

        if not fronted or fronted[0].kind is not Kind.SIDE or clause.denied:
            return
        outside = placing and fronted[0].word != "in" and (fronted[0].anchored or not self._clauses.elsewhere)
        if outside and verb.finite and not subject:  # "To the north lies Dray"
            state.clause = Clause(Topic(About.SUBJECT), [X], replace(verb, sense=Sense.OTHER))
            state.frame, state.ahead = AROUND, fronted
        elif state.frame or verb.sense is Sense.SHARES:  # "To the north it borders Dray"
            state.ahead = fronted
        elif outside and clause.topic.about is About.NEIGHBOUR:  # "To the north, Dray lies across the river"
            self._find(members(subject), fronted, Wording.BESIDE, [*clause.head, *fronted, *_of_subject(fronted[-1])])

    def _interrupt(self) -> None:
        """Remember a list that a relative clause or a participle breaks into."""
        state = self._state
        if state.frame and not self._interrupted:
            item = [] if state.ahead else [phrase for phrase in state.item if not phrase.says("with")]
            self._interrupted = replace(state, item=item, ahead=[])

    def _resumes(self, at: int, interrupted: State) -> bool:
        row, state = self._row, self._state
        if row[at].says(";") or (row[at].says("and", ",") and row.at(at + 1).points and row.word(at + 2) == "by"):
            return True
        has_own_list = state.frame not in (None, interrupted.frame) or (
            state.clause.at != interrupted.clause.at and state.clause.verb.sense in (*FRAMES, Sense.SHARES)
        )
        ends = row[at].says(",") or (row[at].says("and") and bool(row.at(at + 1).items and row.at(at + 2).points))
        return ends and not has_own_list and not state.ahead

    def _word(self, at: int) -> None:
        row, phrase = self._row, self._row[at]
        if self._interrupted and not self._outside_brackets and self._resumes(at, self._interrupted):
            self._close()
            self._state, self._interrupted = self._interrupted, None
        state = self._state
        if phrase.says("("):
            self._outside_brackets.append(state)
            about_a_member = state.item and state.item[-1].kind is Kind.NAME and state.frame
            clause = state.clause._replace(topic=Topic(About.OTHER)) if about_a_member else state.clause
            self._state = replace(state, clause=clause, item=[phrase], ahead=[])
        elif phrase.says(")") and self._outside_brackets:
            plain = [*state.item, phrase] if state.item and state.item[0].says("(") else []
            self._close()
            self._state = self._outside_brackets.pop()
            self._state.item += plain
        elif phrase.among(lex.BORDER_NOUNS, lex.NEIGHBOUR_NOUNS):
            self._border_noun(at)
        elif phrase.among(lex.NEGATIONS, lex.FORMERLY) and not self._outside_brackets:
            if phrase.says("except", "excluding"):
                self._interrupt()
            self._close()
            state.clause, state.frame = state.clause._replace(denied=True), None
        elif phrase.says(*lex.RELATIVES, "whose") or (phrase.among(lex.SUBORDINATORS) and not state.waiting):
            if phrase.says(*lex.RELATIVES, "whose", "where"):
                self._interrupt()
            self._close()
            if phrase.says("whose", "where"):
                state.clause, state.frame = state.clause._replace(topic=Topic(About.OTHER)), None
        elif phrase.says(";") or (phrase.says("as") and row.word(at + 1) == "well" and row.word(at - 1) == ","):
            self._close()
        elif phrase.says(":") and not state.ahead and row.at(at + 1).kind is not Kind.SIDE:
            state.item = []  # "is bordered by five countries:"
        elif self._is_a_joint(at) and not (state.waiting and phrase.says("by", "with")):
            self._joint(at)
        else:
            state.item.append(phrase)

    def _is_a_joint(self, at: int) -> bool:
        row, frame = self._row, self._state.frame
        if row[at].says("by", "with", "between"):
            return row.word(at - 1) not in ("along", "together") and row.word(at + 1) != "which"
        if not frame or not row[at].says("on", "from", "to"):
            return False
        follows_verb = row.at(at - 1 - row.word(at - 1).endswith("ly")).kind is Kind.VERB
        return follows_verb or (frame.head[-1].word == row[at].word and row.word(at - 1) in ("and", ","))

    def _joint(self, at: int) -> None:
        """A preposition that completes the head of a frame, repeats it, or opens a frame of its own."""
        state, frame, word = self._state, self._state.frame, self._row[at]
        passed, fresh = state.item, not state.ahead or state.waiting
        if frame and not frame.begun and fresh and not any(phrase.kind is Kind.NAME for phrase in passed):
            state.frame, state.item = frame._replace(head=[*frame.head, word], begun=True), []
            return
        if not fresh and word.says("by") and passed[-1].says("and", ","):  # "to the north by Dray and by Sill"
            return
        self._close()
        if frame and word.says("by") and frame.head[-1].says("from", "to"):
            state.item = [*passed, say("via")] if fresh else []  # "is separated from Dray by a strait to the north"
        repeats = frame and (frame.head[-1].says("with") or frame.wording is Wording.SHARES)
        repeats = repeats or (
            frame and fresh and not any(phrase.kind is Kind.NAME for phrase in passed) and not self.findings
        )
        if state.clause.is_ours and word.says("with", "between") and not repeats:
            self._interrupt()
            between = word.says("between")
            located = frame or state.clause.verb.sense in (None, Sense.LIES, Sense.SHARES)
            vague = not located or (between and sum(bool(phrase.points) for phrase in self._row[at:]) < 2)
            doubt = state.clause.doubt or (doubts.LOOSE_WORDING if vague else None)
            state.frame = AROUND._replace(doubt=doubt, loose=not between)

    def _border_noun(self, at: int) -> None:
        """In "shares a border with" and "its neighbour", a noun opens the frame."""
        row, state, clause = self._row, self._state, self._state.clause
        goes_on = row.word(at + 1) in ("with", ":")
        if not goes_on and (self._clauses.verb_of(at) or (state.frame and any(p.items for p in state.item))):
            state.item.append(row[at])  # "Dray along a short boundary to the north"
            return
        fronted = [] if any(phrase.items for phrase in state.item) else state.ahead
        self._close()
        state.frame = None
        if self._clauses.owns(clause, at):
            head = clause.head if clause.verb.sense is Sense.SHARES else [X, say("has")]
            wording = Wording.SHARES if row[at].word in lex.BORDER_NOUNS else Wording.BESIDE
            noun = [say("a border")] if wording is Wording.SHARES else [say("the"), row[at]]
            state.frame, state.ahead = Frame(wording, [*head, *noun], clause.doubt), fronted

    def _side(self, at: int) -> None:
        row, state, side = self._row, self._state, self._row[at]
        bare = all(phrase.among(lex.SEPARATORS, lex.ADVERBS) for phrase in state.item)
        if (
            state.ahead and state.item and bare and state.ahead[0].kind is Kind.SIDE
        ):  # "to the north and to the east by"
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
            leads = opens or (not attached and row.at(at - 1).sense not in (Sense.LIES, Sense.OTHER))
            state.item, state.ahead = [], [side] if leads and not side.inside and not side.bracketed else []

    def _follow_list(self, at: int) -> None:
        """A side that follows its list."""
        row, state, side = self._row, self._state, self._row[at]
        stop = at + 1
        while row.at(more := row.skip(stop, lex.SEPARATORS)).kind is Kind.SIDE and more > stop:
            if opens_a_list(row, more):
                break
            stop = more + 1  # "Dray to the north and to the east"
        sides, ending = [phrase for phrase in row[at:stop] if phrase.points], [*row[at:stop], *tail(row, stop)]
        item, state.item = state.item, []
        if not any(phrase.says("respectively") for phrase in ending):
            item = item[(split_points(item) or [0])[-1] :]
        item = trimmed(item)
        found, frame, clause = members(item), state.frame, state.clause
        if not found or clause.denied:
            return
        if clause.topic.about is About.NEIGHBOUR and [[name.kind for name in each] for each in found] == [[Kind.SELF]]:
            if clause.verb.sense is Sense.BORDERED:
                self._find(
                    members(clause.topic.phrases), sides, Wording.BORDERED_BY_IT, [*clause.head, say("by"), X, *ending]
                )
            elif clause.verb.sense is Sense.BORDERS:
                self._find(members(clause.topic.phrases), sides, Wording.BORDERS_IT, [*clause.head, X, *ending])
                self._turn_to_subject() if found[0][0].word else None
        elif frame and not (frame.loose and (side.word == "in" or side.inside)):
            said = [*frame.head, *item, *ending]
            if side.bracketed and not any(phrase.says("and") for phrase in item[item.index(found[0][0]) :]):
                self._find(found[:-1], sides, frame.wording, said, doubts.UNCLEAR_LIST)  # "A, B (north)"
                found = found[-1:]
            self._find(found, sides, frame.wording, said, frame.doubt)
            state.frame = frame._replace(begun=True)
        elif clause.topic.about is About.SUBJECT and side.word == "to" and row.at(at - 1).items:
            self._find(found[-1:], sides, Wording.BESIDE, [*clause.head, *item, *ending], doubts.LOOSE_WORDING)

    def _place_topic(self, at: int) -> bool:
        """Another place as the grammatical subject: "Dray lies to the north"."""
        state, side, clause = self._state, self._row[at], self._state.clause
        if clause.topic.about not in (About.NEIGHBOUR, About.OTHER) or clause.denied or not clause.topic.phrases:
            return False
        if clause.verb.sense not in (Sense.LIES, Sense.BORDERS) or not clause.verb.finite or side.word == "in":
            return False
        if (
            side.inside
            or any(p.says(",", ";", "and") for p in state.item)
            or (self._clauses.elsewhere and not side.anchored)
        ):
            return False
        said = [*clause.head, *state.item, side, *_of_subject(side), *tail(self._row, at + 1)]
        self._find(members(clause.topic.phrases), [side], Wording.BESIDE, said)
        self._turn_to_subject()
        return True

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
        """As in "its northern border with Dray", "Dray forms its northern border" and "Dray, its northern neighbour"."""
        row, state, edge, clause = self._row, self._state, self._row[at], self._state.clause
        item = [] if state.ahead else state.item
        self._close()
        if not self._clauses.owns(clause, at):
            return
        wording = _edge_wording(edge)
        owner = next(
            (n for n in reversed(range(len(item))) if item[n].word in lex.DETERMINERS or item[n].kind is Kind.SELF),
            len(item),
        )
        listed, joint = members(item[:owner]), item[owner - 1] if owner else NOTHING
        named = wording is Wording.NEIGHBOUR and (row.at(at + 1).items or row.word(at + 1) in (",", "of", "the"))
        if wording is Wording.NEIGHBOUR and joint.says(",") and owner > 1 and item[owner - 2].items:
            self._find(listed[-1:], [edge], wording, [item[owner - 2], say("is"), *item[owner:], edge], clause.doubt)
        elif row.word(at + 1) == "with" or named or self._clauses.verb_of(at):
            state.ahead = [edge]
        elif clause.topic.about is About.NEIGHBOUR and not listed:
            self._find(members(clause.topic.phrases), [edge], wording, [*clause.head, *item, edge])
        elif state.frame and joint.says("on", "along", "at", "to"):
            self._find(listed, [edge], wording, [*state.frame.head, *item, edge], state.frame.doubt)

    def _close(self, doubt: Reason | None = None) -> None:
        """End the current item, and give the sides that came ahead their list."""
        state, clause, frame = self._state, self._state.clause, self._state.frame
        sides, item, state.ahead, state.item = state.ahead, state.item, [], []
        if not sides or clause.denied:
            return
        if not any(phrase.says("respectively") for phrase in item):
            item = item[: (split_points(item) or [len(item)])[0]]
        item = trimmed(item)
        if sides[0].kind is Kind.BEYOND:
            self._find(
                members(item, containers=False), sides, Wording.LIES_BEYOND, [*clause.head, *sides, *item], clause.doubt
            )
        elif sides[0].kind is Kind.EDGE:
            head = [*(clause.head if clause.verb.sense is Sense.SHARES else [X, say("has")]), say("a")]
            head = [X, say("'s")] if any(phrase.kind is Kind.VERB for phrase in item) else head
            doubt = doubt or (None if clause.verb.sense is Sense.FORMS else clause.doubt)
            self._find(members(item), sides, _edge_wording(sides[0]), [*head, *sides, *item], doubt)
        elif frame and not (frame.loose and sides[0].word == "in"):
            head, wording = frame.head, frame.wording
            said = [*head, *item, *sides]
            if item and item[0].says("by", "with"):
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
        if not any(phrase.says("until", "till") for phrase in said):
            self.findings += pair_up(found, sides, wording, said, doubt)


def _edge_wording(edge: Phrase) -> Wording:
    return Wording.EDGE if edge.word in lex.BORDER_NOUNS else Wording.NEIGHBOUR


def _of_subject(side: Phrase) -> list[Phrase]:
    return [] if side.anchored else [say("of"), X]
