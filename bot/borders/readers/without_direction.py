"""The reader of neighbours that have no side: "It borders Dray and Sill", or a list under "Neighbours".

Without a side, nothing but the word for a border shows that a name is a neighbour. So it reads only what is sure.
"""

from collections.abc import Iterator

from bot.borders import doubts
from bot.borders.readers.claims import Placing, Wording
from bot.borders.readers.dates import is_not_today
from bot.borders.readers.pairing import Pair
from bot.borders.readers.passages import Form, Passage
from bot.borders.readers.patterns import Name, Pattern, Tokens
from bot.borders.readers.prose import (
    AFTER_THE_UNKNOWN,
    THESE_ARE,
    Clause,
    is_hedged,
    is_past_or_denied,
)
from bot.borders.readers.rows_and_boxes import ONLY_PLACES, has_an_unknown_word
from bot.borders.readers.subject import Owner, Subject
from bot.borders.readers.surroundings import Judgement
from bot.domain.proposals import Reason
from bot.text.page import Link

LEADS_A_LIST = Pattern(
    "(BORDERS|BORDERED SIDE|ROUND|ASIDE|NOW|COMMA* (BY? SELF)? BY|OF? (SELF|THING? COLON)?"
    " / BORDERS BY SELF COMMA (?= ANY* ROUND) !PLACE|STOP|COLON* COLON"
    " / NEIGHBOUR SELF|SIDE|ROUND|ASIDE|COMMA|NOW* (LINK|COLON+ / LINK SELF|THING COLON)) ROUND|ASIDE|NOW|COLON|COMMA*"
)
"""From the word for a border up to the first name."""
LABELS_A_LIST = Pattern("NEIGHBOUR")
"""The whole of what stands before the names in "Neighbouring towns: Dray", once a rule has joined "towns" to Dray."""
BETWEEN_MEMBERS = Pattern("QUIET|SIDE* COMMA|AND|AS_WELL|STOP+ QUIET* (SIDE COMMA?)? BY|OF?")
ENDS_A_MEMBER = Pattern("^ (BREAK|QUIET|SIDE|ROUND / $)")
FOLLOWS_ITS_LIST = Pattern("^ (BORDERS BY? SELF / BE (?! THEIRS|UNSURE) NEIGHBOUR) ($ / BREAK)")
"""As in "Dray and Sill border the county", or "are its neighbours"."""
AN_ADJECTIVE = Pattern("(^ / !COMMA|AND|SELF) BORDERS&NEIGHBOUR $")
"""As in "pupils from neighbouring Dray"."""


def read_sideless(passage: Passage, subject: Subject, judgement: Judgement) -> Iterator[Placing]:
    words, tokens = subject.words(passage.content), subject.tokens(passage.content)
    is_only_a_list = tokens.fit(ONLY_PLACES, 2 if tokens.hold(THESE_ARE) else 0)
    names: Iterator[Name] = iter(())
    if judgement.is_announced and is_only_a_list:
        if not (is_not_today(words) or has_an_unknown_word(words, passage.content, subject)):
            names = (name for token in tokens if token.is_("PLACE") for name in token.names)
    elif passage.form is Form.SENTENCE:
        names = (name for at in _governed(tokens, judgement.topic) for name in tokens[at].names)
    return (Placing(name, (), Wording.SIDELESS) for name in dict.fromkeys(names))


def is_only_near(passage: Passage, subject: Subject) -> bool:
    """Whether it has a word such as "nearby", or a length that no verb of bordering makes that of the border."""
    if passage.form is not Form.BOX and _says_nearby(passage, subject):
        return True
    has_a_verb = passage.form is Form.SENTENCE and subject.tokens(passage.text).where("BORDERS", "BORDER", "SEPARATES")
    texts = passage.content, *passage.around.notes
    return not has_a_verb and any(subject.words(text).where("UNIT") for text in texts)


def doubt_of_nearness(passage: Passage, subject: Subject) -> Reason | None:
    """A box under "Nearest places" often does hold the neighbours."""
    return doubts.MAY_BE_NEAR if passage.form is Form.BOX and _says_nearby(passage, subject) else None


def named_like_features(passage: Passage, subject: Subject) -> list[Link]:
    """The rules take "Mount Eliza" and "Lake County" for no places. Only their items can tell."""
    features = [word for word in subject.words(passage.content) if word.is_("FEATURE")]
    return [link for link in passage.text.links if any(link.start <= word.start < link.end for word in features)]


def _says_nearby(passage: Passage, subject: Subject) -> bool:
    return any(subject.words(text).where("NEAR") for text in (passage.content, *passage.around.lines))


def _governed(tokens: Tokens, topic: Owner) -> Iterator[int]:
    """The places in each list that a word for the subject's present borders governs."""
    for verb, members in _lists(tokens):
        owner = Owner.of_verb(tokens[verb]) or topic
        pair, clause = Pair(members, (verb,), ()), Clause(verb, Wording.SIDELESS, owner)
        is_asserted = not tokens.hold(AFTER_THE_UNKNOWN, 0, verb)
        is_ours = owner in (Owner.SUBJECT, Owner.LIKELY)
        if is_ours and is_asserted and not (is_hedged(tokens, pair) or is_past_or_denied(tokens, pair, clause)):
            yield from (at for at in members if tokens[at].is_("PLACE"))


def _lists(tokens: Tokens) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each word for a border that has a list, with the members of that."""
    nouns = tokens.where("PLACE", "THING")
    for verb in tokens.where("BORDERS", "BORDERED", "NEIGHBOUR"):
        after = [at for at in nouns if at > verb]
        leads = [at for at in after[:2] if tokens.fit(LEADS_A_LIST, verb, at) or _is_labelled(tokens, at)]
        if leads and not (tokens.hold(AN_ADJECTIVE, 0, verb + 1) and leads[-1] == verb + 1):
            members = _run(tokens, [at for at in after if at >= leads[-1]])
            is_whole = tokens.hold(ENDS_A_MEMBER, members[-1] + 1) and not tokens[members[-1]].is_("SUBJECT")
            if members := members if is_whole else members[:-1]:
                yield verb, members
    if nouns[:1] == [0] and tokens.hold(FOLLOWS_ITS_LIST, (members := _run(tokens, nouns))[-1] + 1):
        yield members[-1] + 1 + tokens[members[-1] + 1].is_("BE"), members


def _is_labelled(tokens: Tokens, at: int) -> bool:
    return tokens.fit(LABELS_A_LIST, 0, at) and tokens[at].is_("TYPED") and tokens.fit(ONLY_PLACES, at)


def _run(tokens: Tokens, nouns: list[int]) -> tuple[int, ...]:
    """The first of these nouns, and those that follow it in one list."""
    members = nouns[:1]
    for at in nouns[1:]:
        if not tokens.fit(BETWEEN_MEMBERS, members[-1] + 1, at):
            break
        members.append(at)
    return tuple(members)
