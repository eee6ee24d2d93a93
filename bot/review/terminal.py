"""The same decisions in a terminal, one line at a time, so that they can be typed or piped in."""

import secrets
from collections.abc import Callable

from rich.console import Console
from rich.text import Text

from bot.domain.compass import in_words, on_opposite_sides
from bot.domain.proposals import State
from bot.review.cards import Card, card_of, percent
from bot.review.typed import parse_directions
from bot.settings import Settings
from bot.store.borders import Record
from bot.store.database import Engine, writing
from bot.store.decisions import Barred, Overtaken, Refusal, Reviewer, Seen
from bot.store.policy import Policy
from bot.store.queue import Filter, Queue, hand_out, release

HELP = "a approve · c NE E correct · r [reason] reject · s skip · u take back · q quit"
STYLES = {"place": "bold cyan", "direction": "bold yellow", "agrees": "green", "contradicts": "red"}


class TerminalReview:
    def __init__(self, engine: Engine, settings: Settings, printable: Callable[[str], str]) -> None:
        self._engine, self._settings, self._printable = engine, settings, printable
        self._console = Console(highlight=False, soft_wrap=True)
        self._made: list[Record] = []
        self._after = 0

    def run(self, wanted: Filter) -> None:
        policy, holder = Policy.of(self._settings), secrets.token_hex()
        try:
            while True:
                with self._engine.connect() as connection:
                    queue = Queue(connection, policy)
                    found, waiting = queue.page(wanted, self._after, size=1), queue.count(wanted)
                if found := hand_out(self._engine, policy, wanted, holder, found, size=1):
                    self._show(card_of(found[0], self._settings), waiting)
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
            self._decide("Taken back", lambda reviewer: reviewer.take_back(Seen.of(last)))
            self._after = last.id - 1
            return True
        if not record:
            return False
        if command in ("a", "approve") and not rest:
            self._made.append(self._decide("Approved", lambda reviewer: reviewer.approve(Seen.of(record))))
        elif command in ("c", "correct"):
            directions = parse_directions(rest.removesuffix("!"))
            if on_opposite_sides(directions) and not rest.endswith("!"):
                raise ValueError("These point opposite ways. If the border really runs round, end the line with “!”.")
            seen = Seen.of(record)
            self._made.append(
                self._decide("Approved", lambda reviewer: reviewer.approve(seen, directions, surrounds=True))
            )
        elif command in ("r", "reject"):
            self._made.append(self._decide("Rejected", lambda reviewer: reviewer.reject(Seen.of(record), rest)))
        elif command not in ("s", "skip"):
            return False
        self._after = record.id
        return True

    def _decide(self, verb: str, decision: Callable[[Reviewer], Record]) -> Record:
        refused = None
        with writing(self._engine) as connection:
            try:
                record = decision(Reviewer(connection, self._settings.review.name, self._settings.ids.points))
            except Refusal as refusal:  # an objection that came too late is still noted
                refused = refusal
        if refused:
            raise refused
        disputed = f"Objected to the approval by {record.reviewer}"
        self._say(f"{disputed if record.state is State.DISPUTED else verb}: {record.claim}", "green")
        return record

    def _show(self, card: Card, waiting: int) -> None:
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
            self._say(f"  {finding.evidence.stance}: {finding.summary}", STYLES.get(finding.evidence.stance, ""))
            if finding.quote:
                pieces = ((self._printable(text), STYLES.get(kind or "", "")) for text, kind in finding.quote.fragments)
                self._console.print(Text.assemble("  “", *pieces, "”"))
                self._say(f"  {finding.url or finding.quote.title}", "dim")
        for reason in card.reasons:
            self._say(f"  held back: {reason}", "yellow")
        if card.unknown_points:
            self._say(f"  No item is known for {in_words(card.unknown_points)}: correct it or reject it.", "red")
        self._say(f"  {card.subject_url or card.subject.id}  {card.target_url or card.target.id}", "dim")

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(Text(self._printable(text), style))
