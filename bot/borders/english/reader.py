"""One pass over the phrases of a sentence, in which verbs, nouns and prepositions open and close frames."""

from dataclasses import replace

from bot.borders import doubts
from bot.borders.english import lexicon as lex
from bot.borders.english.clauses import Clause
from bot.borders.english.findings import Wording
from bot.borders.english.frames import AROUND, Frame, State
from bot.borders.english.lists import members
from bot.borders.english.pairing import Pairing
from bot.borders.english.rows import Kind, Row, Sense, X, say
from bot.borders.english.topics import About, Context, Topic

_WORDINGS = {Sense.BORDERS: Wording.BORDERS, Sense.BORDERED: Wording.BORDERED_BY, Sense.NEXT_TO: Wording.ADJACENT}
_OWN_WORDINGS = dict.fromkeys(("separated", "divided"), Wording.SEPARATED)
_OWN_WORDINGS |= dict.fromkeys(("connected", "linked", "joined"), Wording.LINKED)
_RELATIVES = lex.RELATIVES | {"whose"}


class Reader(Pairing):
    def __init__(self, row: Row, context: Context) -> None:
        super().__init__(row, context)
        self._state.frame = self._opening_frame()
        self._outside_brackets: list[State] = []
        self._interrupted: State | None = None
        readers = {Kind.VERB: self._verb, Kind.SIDE: self._side, Kind.BEYOND: self._beyond, Kind.EDGE: self._edge}
        for at, phrase in enumerate(row):
            if self._clauses.opens_a_subject(at) and not self._state.waiting:
                self._close()
            readers.get(phrase.kind, self._word)(at)
        self.leaves_list_open = bool(self._state.frame and not self._state.frame.loose and row[-1].says(":"))
        self._close()

    def _opening_frame(self) -> Frame | None:
        """For a list that no verb precedes: an entry, or "Dray to the north and Sill to the south border it"."""
        row = self._row
        if self._context.listed:
            return Frame(Wording.BORDERS, [X, say("borders")])
        at = next((at for at, phrase in enumerate(row) if phrase.kind is Kind.VERB), 0)
        if not row.at(at - 1 - (row.word(at - 1) == ",")).points or row[at].denied or self._context.elsewhere:
            return None
        if row[at].sense is Sense.BORDERS and row.at(at + 1).kind is Kind.SELF:
            return Frame(Wording.BORDERED_BY, [X, say("is bordered by")], begun=True)
        noun = row.skip(at + 2, lex.BORDER_ADJECTIVES)
        if row[at].word in lex.BE and row.word(at + 1) == "its" and row.word(noun) in lex.NEIGHBOUR_NOUNS:
            return Frame(Wording.AROUND, [*row[at + 1 : noun + 1], row[at]], begun=True)
        return None

    def _verb(self, at: int) -> None:
        row, state, verb = self._row, self._state, self._row[at]
        subject = self._clauses.subject_of(at)
        if state.ahead and state.ahead[0] in subject and members(state.item) and not verb.denied:
            self._close()  # "Its western border with Dray is ..."
        state.item = [phrase for phrase in state.item if phrase not in subject]
        placing = verb.sense in (Sense.LIES, Sense.BORDERS)
        if state.waiting and state.ahead[0].kind is Kind.EDGE and verb.sense is not Sense.OTHER and not verb.denied:
            state.item.append(verb)  # "Its northern border is formed by ..."
            return
        named = row.at(at - 1 - (row.word(at - 1) == "," and row.at(at + 1).word == "to")).items
        if placing and not verb.finite and state.frame and named and row.at(at + 1).kind is Kind.SIDE:
            return  # "..., with Dray lying to the east"
        if not verb.finite and verb.sense in (Sense.OTHER, Sense.LIES, Sense.FORMS):
            self._interrupt()
        fronted = state.ahead if state.waiting and not any(p.says("and", "by") for p in state.item) else []
        listing = bool(state.frame or state.ahead or self.findings)
        self._close()
        state.clause = clause = self._clauses.after(state.clause, at, listing)
        state.frame = self._frame_of(clause)

        if not fronted or fronted[0].kind is not Kind.SIDE or clause.denied:
            return
        outside = placing and fronted[0].word != "in" and (fronted[0].anchored or not self._clauses.elsewhere)
        if outside and verb.finite and not subject:  # "To the north lies Dray"
            state.clause = Clause(Topic(About.SUBJECT), [X], replace(verb, sense=Sense.OTHER))
            state.frame, state.ahead = AROUND, fronted
        elif state.frame or verb.sense in (Sense.SHARES, Sense.FORMS):  # "To the north it borders Dray"
            state.ahead = fronted
        elif outside and clause.topic.about is About.NEIGHBOUR:  # "To the north, Dray lies across the river"
            self._beside(subject, fronted, [*clause.head, *fronted])

    def _frame_of(self, clause: Clause) -> Frame | None:
        """The frame that a verb opens."""
        row, verb, following = self._row, clause.verb, self._row.at(clause.at + 1)
        if clause.denied:
            return None
        if clause.topic.about is About.SURROUNDINGS and verb.sense is not Sense.OTHER:
            neighbours = any(phrase.word in lex.NEIGHBOUR_NOUNS for phrase in clause.topic.phrases)
            theirs = neighbours and verb.sense in (*_WORDINGS, Sense.SHARES)  # "Its neighbour Dray borders ..."
            return None if theirs else Frame(Wording.AROUND, clause.head)
        if verb.word in ("separates", "divides", "separating") and row.word(clause.at - 1) not in _RELATIVES | {","}:
            ours = following.kind is Kind.SELF and row.word(clause.at + 2) == "from" and not self._clauses.elsewhere
            head = clause.head if verb.finite else [row.at(clause.at - 1), say("is"), verb]
            return Frame(Wording.SEPARATED, [*head, X, say("from")], begun=True) if ours else None
        if not clause.is_ours:
            return None
        if verb.sense in _WORDINGS:
            return Frame(_OWN_WORDINGS.get(verb.word, _WORDINGS[verb.sense]), clause.head, clause.doubt)
        return AROUND._replace(doubt=clause.doubt) if verb.word in ("has", "have") and following.items else None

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
            state.clause.at != interrupted.clause.at and state.clause.verb.sense in (*_WORDINGS, Sense.SHARES)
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
        elif phrase.among(lex.EDGE_NOUNS):
            self._border_noun(at)
        elif phrase.says("except") and any(each.among(lex.BORDER_NOUNS) for each in row[at : at + 6]):
            self._interrupt()  # "except for a short border with Dray to the north"
            self._close()
            state.frame = None
        elif phrase.among(lex.DENIALS) and not self._outside_brackets:
            if phrase.says("except", "excluding"):
                self._interrupt()
            self._close()
            state.clause, state.frame = state.clause._replace(denied=True), None
        elif self._clauses.is_about_a_side(at) and state.clause.topic.about is About.SUBJECT:
            self._close()
            state.ahead = [] if any(row[at - 2] in each.sides for each in self.findings) else [row[at - 2]]
        elif phrase.among(_RELATIVES) or (phrase.among(lex.SUBORDINATORS) and not state.waiting):
            if phrase.among(_RELATIVES) or phrase.says("where"):
                self._interrupt()
            self._close()
            if phrase.says("whose", "where"):
                state.clause, state.frame = state.clause._replace(topic=Topic(About.OTHER)), None
        elif phrase.says(";") or (phrase.says("as") and row.word(at + 1) == "well" and row.word(at - 1) == ","):
            self._close()
        elif phrase.says("from") and row.at(at - 1).kind is Kind.SELF and state.clause.at == at - 2:
            state.item = []  # "separates it from"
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
        unnamed = fresh and not self.findings and not any(phrase.kind is Kind.NAME for phrase in passed)
        repeats = frame and (frame.head[-1].says("with") or frame.wording is Wording.SHARES or unnamed)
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
        if self._is_apposed(at):
            if not self._clauses.elsewhere and not clause.denied:
                said = [row[at - 3], say("is"), *row[at - 1 : at + 2]]
                self._find([[row[at - 3]]], [row[at + 1]], Wording.AROUND, said)
            state.item = []
            return
        if not goes_on and (self._clauses.verb_of(at) or (state.frame and any(p.items for p in state.item))):
            state.item.append(row[at])  # "Dray along a short boundary to the north"
            return
        fronted = [] if any(phrase.items for phrase in state.item) else state.ahead
        self._close()
        state.frame = None
        if self._clauses.owns(clause, at):
            head = clause.head if clause.verb.sense is Sense.SHARES else [X, say("has")]
            wording = Wording.SHARES if row[at].word in lex.BORDER_NOUNS else Wording.AROUND
            noun = [say("a border")] if wording is Wording.SHARES else [say("the"), row[at]]
            state.frame, state.ahead = Frame(wording, [*head, *noun], clause.doubt), fronted

    def _is_apposed(self, noun: int) -> bool:
        """As in "Dray, its neighbour to the north"."""
        name, comma, owner, _, side, following = map(self._row.at, range(noun - 3, noun + 3))
        named = bool(name.items) and comma.says(",") and owner.among(lex.POSSESSIVES)
        ends = side.kind is Kind.SIDE and not following.items and not following.finite
        return named and ends and self._row[noun].word in lex.NEIGHBOUR_NOUNS
