"""The same decisions in a terminal, one line at a time, so that they can be typed or piped in."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from rich.console import Console
from rich.text import Text

from bot.domain.compass import Direction, in_words, on_opposite_sides, parse_directions
from bot.domain.proposals import State
from bot.review.card_data import Card, card_of, percent
from bot.review.other_side import OtherSide, other_side
from bot.review.passage_in_english import glosses
from bot.settings import Settings
from bot.store.borders import Record
from bot.store.card_handouts import hand_out, release
from bot.store.database import Engine, writing
from bot.store.decisions import Barred, Overtaken, Refusal, Reviewer, Seen
from bot.store.queue import Filter, Queue
from bot.store.write_policy import Policy
from bot.util.terminal_text import printable

HELP = (
    "a approve · c NE E correct · b [NE E] both sides · r [reason] reject · x no border · s skip · u take back · q quit"
)
STYLES = {"place": "bold cyan", "direction": "bold yellow", "agrees": "green", "contradicts": "red"}


class TerminalReview:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self._engine, self._settings = engine, settings
        self._console = Console(highlight=False, soft_wrap=True)
        self._made: list[list[Record]] = []
        """The records of each decision: one, or the two sides of a border."""
        self._after = 0
        self._offered: OtherSide | None = None

    def run(self, wanted: Filter) -> None:
        policy, holder = Policy.of(self._settings), secrets.token_hex()
        try:
            while True:
                with self._engine.connect() as connection:
                    queue = Queue(connection, policy)
                    found, waiting = queue.page(wanted, self._after, size=1), queue.count(wanted)
                if found := hand_out(self._engine, policy, wanted, holder, found, size=1):
                    self._show(card_of(found[0], self._settings, policy=policy), waiting, self._offer(found[0]))
                else:
                    left = f"That was the last one; {waiting} skipped or with other reviewers."
                    self._say(left if waiting else "Nothing is waiting.")
                if not (found or self._made) or not self._ask(found[0] if found else None):
                    break
        finally:
            release(self._engine, holder)
        if self._made:
            self._say(f"Decisions recorded: {len(self._made)}. `borderbot apply --write` writes the approved ones.")

    def _ask(self, record: Record | None) -> bool:
        """Read lines until one leads to another card. False to quit."""
        while True:
            try:
                command, _, rest = input(f"{HELP if record else 'u take back · q quit'}\n> ").strip().partition(" ")
            except (EOFError, KeyboardInterrupt):
                return False
            if command.lower() in ("q", "quit"):
                return False
            try:
                if self._obey(command.lower(), rest, record):
                    return True
            except Barred:
                raise
            except (Refusal, ValueError) as refusal:
                self._say(str(refusal), "red")
                if isinstance(refusal, Overtaken):
                    return True

    def _obey(self, command: str, rest: str, record: Record | None) -> bool:
        if command in ("u", "undo") and self._made:
            last = self._made.pop()
            self._decide("Taken back", lambda reviewer: (reviewer.take_back(Seen.of(each)) for each in last), [])
            self._after = last[0].id - 1
            return True
        if not record:
            return False
        seen, made = Seen.of(record), self._made
        if command in ("a", "approve") and not rest:
            self._decide("Approved", lambda reviewer: [reviewer.approve(seen)], made)
        elif command in ("c", "correct"):
            directions = _typed(rest)
            self._decide("Approved", lambda reviewer: [reviewer.approve(seen, directions, surrounds=True)], made)
        elif command in ("b", "both"):
            self._decide("Approved", partial(self._approving_both, seen, _typed(rest) or None), made)
        elif command in ("r", "reject"):
            self._decide("Rejected", lambda reviewer: [reviewer.reject(seen, rest)], made)
        elif command == "x":
            self._decide("No border today", lambda reviewer: reviewer.deny_pair(seen, rest), made)
        elif command not in ("s", "skip"):
            return False
        self._after = record.id
        return True

    def _offer(self, record: Record) -> OtherSide | None:
        name, points = self._settings.review.name, self._settings.ids.points
        with self._engine.connect() as connection:
            self._offered = other_side(connection, record, record.offered.directions, name, points)
        return self._offered

    def _approving_both(self, seen: Seen, directions: tuple[Direction, ...] | None, by: Reviewer) -> Iterator[Record]:
        if not self._offered:
            raise Refusal("The other side is not there to be decided. Use a or c.")
        yield (record := by.approve(seen, directions, surrounds=True))
        yield by.approve_opposite(record, Seen.parse(self._offered.seen))

    def _decide(self, verb: str, decision: Callable[[Reviewer], Iterable[Record]], made: list[list[Record]]) -> None:
        """What it records is appended to `made`."""
        records, refused = [], None
        with writing(self._engine) as connection:
            try:
                for record in decision(Reviewer(connection, self._settings.review.name, self._settings.ids.points)):
                    records.append(record)
            except Refusal as refusal:  # an objection that came too late is still noted, and so is a first side
                refused = refusal
        made += [records] * bool(records)
        for record in records:
            disputed = f"Objected to the approval by {record.reviewer}"
            self._say(f"{disputed if record.state is State.DISPUTED else verb}: {record.claim}", "green")
        if refused:
            raise refused

    def _show(self, card: Card, waiting: int, offer: OtherSide | None) -> None:
        self._console.print()
        self._say(card.claim, "bold")
        self._say(f"{card.task} · confidence {percent(card.confidence)} · {waiting:,} waiting", "dim")
        for place in (card.target, card.subject):
            if place.description:
                self._say(f"  {place.label}: {place.description}", "dim")
        if card.replaces:
            now_says = f"The statement now says {in_words(card.replaces)}"
            self._say(f"  {now_says}. Approving replaces another editor’s work.", "bold red")
        for finding in card.sources + card.checks:
            self._say(f"  {finding.evidence.stance.word}: {finding.summary}", STYLES.get(finding.evidence.stance, ""))
            if finding.quote:
                pieces = ((printable(text), STYLES.get(kind or "", "")) for text, kind in finding.quote.fragments)
                self._console.print(Text.assemble("  “", *pieces, "”"))
                if finding.quote.language != "en":
                    named = card.subject if finding.quote.side == "neighbour" else card.target
                    self._say("  " + " · ".join(map(" = ".join, glosses(finding.quote, named.label))), "dim")
                self._say(f"  {finding.url or finding.quote.title}", "dim")
        for reason in card.reasons:
            self._say(f"  why it waits: {reason}", "yellow")
        if card.unknown_points:
            self._say(f"  No item is known for {in_words(card.unknown_points)}: correct it or reject it.", "red")
        if offer and offer.is_bound:
            self._say(f"  Your decision holds for the other side too: {offer.claim}", "cyan")
        elif offer:
            own = f" (its own article says {in_words(offer.stated)})" if offer.stated else ""
            own += f" ({offer.warning})" if offer.warning else ""
            self._say(f"  b approves the other side too: {offer.claim or 'the opposite'}{own}", "cyan")
        self._say(f"  {card.subject_url or card.subject.id}  {card.target_url or card.target.id}", "dim")

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(Text(printable(text), style))


def _typed(text: str) -> tuple[Direction, ...]:
    directions = parse_directions(text.removesuffix("!"))
    if on_opposite_sides(directions) and not text.endswith("!"):
        raise ValueError("These point opposite ways. If the border really runs round, end the line with “!”.")
    return directions
