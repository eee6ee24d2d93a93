"""Whether a text is of today. This is the "when" of surroundings.py."""

from itertools import pairwise

from bot.borders.readers.passages import Form, Passage
from bot.borders.readers.patterns import Pattern, Tokens
from bot.borders.readers.subject import Subject

NOT_TODAY = Pattern("WAS|FORMERLY|FORMER|NOT|HEDGE / ^ THE? KIND|OWN|IT (?! NEIGHBOUR) BORDERED")
DATED = Pattern("^ (?! ANY* (COUNT|WAS|NOW / NUMBER UNIT)) !SINCE* DATE")
"""A clause with a date that no "since", figure or past verb accounts for."""
ENDED = Pattern("YEAR DASH|AT|BY|FORMERLY? YEAR / FORMERLY ANY{0,4} DATE")
OPENS_WITH_A_TIME = Pattern("^ (FORMERLY (?! ANY* WAS|LIES|BORDER_WORD) / AT+ THE? UNSEEN)")
OPENS_WITH_THE_UNKNOWN = Pattern("^ AT|DURING (?= ANY* WORD|NAME) WORD|THE|A|OF|AT|NUMBER|NAME+ $")
"""A first clause such as "Under the plan", which has nothing of geography in it."""
HISTORIC_PRESENT = Pattern(
    "^ (?! ANY* COUNT|WAS|NOW) (AT|DURING !FINITE|SINCE* DATE ANY* BE|HAS|LIES|BORDERS / ANY* BE AT? YEAR $)"
    " / ^ !SINCE|COUNT* DATE !FINITE* COLON"
)
"""A sentence that sets the next in another time: "In 1790 it is a parish", "The year is 1648", "A guide of 1850:"."""
WAS_A_PLACE = Pattern(
    "^ !BE|WAS|LIES|BORDERS* (WAS (A / THE? WHOLE|FORMER* KIND) / BE A|THE FORMER KIND) (?! ANY* BE|NOW|LIES|BORDERS)"
)


def is_of_another_time(passage: Passage, subject: Subject) -> bool:
    """The present tense also tells of the past, after a date in the same sentence or at the start of the one before."""
    if subject.words(subject.opening).hold(WAS_A_PLACE):
        return True
    words = subject.words(passage.text) if passage.form is Form.SENTENCE else Tokens()
    follows_a_date = any(subject.words(text).hold(HISTORIC_PRESENT) for text in passage.around.earlier[-1:])
    return is_dated(words) or (follows_a_date and not words.where("NOW"))


def is_dated(words: Tokens) -> bool:
    """Brackets and later clauses have dates of their own. Those count only where they end a neighbour's time."""
    if not words:
        return False
    last = words[max(words.where("BORDER_WORD", "COMPASS", "KNOWN"), default=-1)]
    in_brackets = {second for first, second in pairwise(words) if first.is_("OPEN")}
    parts = [clause for clause in clauses(words) if clause[0].start <= last.start or not clause.where("FINITE")]
    first_name = min((word.start for word in words if word.is_("KNOWN")), default=last.end)
    is_fronted = len(parts) > 1 and words[len(parts[0])].is_("COMMA") and not parts[0].where("OWN", "KNOWN")
    opens_oddly = is_fronted and (parts[0].hold(OPENS_WITH_A_TIME) or parts[0].hold(OPENS_WITH_THE_UNKNOWN))
    has_a_date = any(part.hold(DATED) for part in parts if part[0] not in in_brackets)
    has_ended = any(part.hold(ENDED) for part in parts if part[0].start > first_name)
    return has_a_date or has_ended or (opens_oddly and not words.where("NOW"))


def is_not_today(words: Tokens) -> bool:
    """For a label or a row, which has no verb to tell whose date it is."""
    return words.hold(NOT_TODAY) or words.hold(ENDED) or any(clause.hold(DATED) for clause in clauses(words))


def clauses(words: Tokens) -> list[Tokens]:
    """The words between commas, semicolons, conjunctions and brackets. "Between 1850 and 1900" stays whole."""
    breaks = (at for at in words.where("COMMA", "STOP", "AND", "BUT", "OPEN", "CLOSE") if not _is_in_a_date(words, at))
    return [Tokens(words[first + 1 : stop]) for first, stop in pairwise([-1, *breaks, len(words)]) if stop > first + 1]


def _is_in_a_date(words: Tokens, at: int) -> bool:
    return 0 < at < len(words) - 1 and words[at - 1].is_("NUMBER") and words[at + 1].is_("YEAR")
