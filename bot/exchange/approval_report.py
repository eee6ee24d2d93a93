"""The wikitext of a request for bot approval. Every figure in it comes from the database."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bot import __version__
from bot.domain.compass import Direction
from bot.domain.error_rates import RECENT, wilson_interval
from bot.domain.evidence import LANGUAGE_NAMES
from bot.domain.proposals import TaskName
from bot.domain.references import all_references
from bot.domain.statement_json import Json, entity_in, item_snak
from bot.exchange import wikitext
from bot.review.card_data import Card, card_of, percent, status_in_words
from bot.review.wiki_links import revision_url
from bot.settings import OWN_MODEL, Settings
from bot.store import spot_checks, statistics
from bot.store.borders import Record, ends_of, find_record
from bot.store.database import Connection, now
from bot.store.statistics import Trial, TrialEdit
from bot.store.watch import last_account
from bot.store.write_policy import WRITABLE, Policy, Status

LISTED_AT_MOST = 250
"""A trial on Wikidata has 50 to 250 edits."""
SCOPES_LISTED = 10
MISSING = "(to be filled in)"


class Applicant(NamedTuple):
    """Who asks for approval. The names are valid account names."""

    account: str | None
    operator: str | None
    code: str | None
    """The address of the code that is run."""


class ApprovalReport:
    """On one task and the wiki in the settings."""

    def __init__(self, connection: Connection, settings: Settings, task: TaskName) -> None:
        self._connection, self._settings, self._task = connection, settings, task
        self._store = Trial(connection, Policy.of(settings), task)
        self._edits, self.statuses = self._store.edits(), self._store.statuses()

    def lines(self, applicant: Applicant, sample_size: int, seed: int) -> Iterator[str]:
        sections = {
            "Error rate of unreviewed edits": self._error_rate(),
            "Task": self._purpose(),
            "Scope and size": self._size(),
            "Example": self._example(),
            "Modelling choices": self._modelling(),
            "Method": self._method(),
            "Test edits": self._trial(),
            "Figures by language": self._languages(),
            "Random sample": self._sample(sample_size, seed),
            "Precision as reviewers found it": self._precision(),
            "Reverts": self._reverts(),
        }
        yield from self._request(applicant)
        for heading, lines in sections.items():
            yield f"=== {heading} ===\n"
            yield from lines
            yield "\n"
        yield f"<small>Written by borderbot {__version__} from its database on {now():%Y-%m-%d}.</small>\n"

    def last_account(self) -> str | None:
        return last_account(self._connection, self._settings.wikis.wikibase)

    def _request(self, applicant: Applicant) -> Iterator[str]:
        """The fields that every page under Wikidata:Requests for permissions/Bot has."""
        account, operator, code = applicant
        editing = self._settings.editing
        stop_page = f" Any text on [[{editing.stop_page_of(account)}]] stops it." if account else ""
        fields = {
            "Account": _user(account),
            "Operator": _user(operator),
            "Task/s": self._task_in_words(),
            "Code": wikitext.link(code, f"borderbot {__version__}") if code else MISSING,
            "Rate": f"At most {editing.per_minute:g} edits a minute, one for each item, with maxlag={editing.maxlag}.",
            "Function details": f"See the sections below.{stop_page} --~~~~",
        }
        yield f"== {f'[[User:{account}|{wikitext.text(account)}]]' if account else MISSING} ==\n"
        yield from (f"'''{name}:''' {value}\n\n" for name, value in fields.items())

    def _task_in_words(self) -> str:
        return self._with_properties(self._task.about.purpose)

    def _with_properties(self, text: str) -> str:
        return text.format_map(
            {name: wikitext.property_(id_) for name, id_ in self._settings.ids if isinstance(id_, str)}
        )

    def _error_rate(self) -> Iterator[str]:
        settings, found = self._settings, spot_checks.rates(self._connection, self._settings.wikis.wikibase)
        if self._task.about.always_reviewed(settings):
            yield "A person approves every edit of this task.\n"
        elif self._task not in found:
            yield "No spot check has been judged yet, so there is no figure.\n"
        if self._task not in found:
            return
        yield (
            f"'''{found[self._task].total}.''' These statements were drawn at random from those that are written "
            "without review, and judged without the bot's confidence. The interval is Wilson's. Unreviewed edits stop "
            f"if more than {settings.editing.max_error_rate * 100:g}% of the last {RECENT} verdicts are “wrong”.\n"
        )
        rows = (
            (task, name, f"{it.judged:,}", f"{it.wrong:,}", f"{it.rate:.1%}", it.interval)
            for task, rates in sorted(found.items(), key=lambda each: each[0] is not self._task)
            for name, it in (("all", rates.total), *((_language(code), it) for code, it in rates.by_language.items()))
        )
        yield from wikitext.table(("Task", "Language", "Judged", "Wrong", "Error rate", "Interval"), rows)

    def _size(self) -> Iterator[str]:
        if not (scopes := self._store.scopes()) and not self.statuses:
            yield "No run has been made yet.\n"
            return
        if scopes:
            yield f"The runs have read: {'; '.join(map(wikitext.text, scopes[:SCOPES_LISTED]))}"
            yield f"; and {len(scopes) - SCOPES_LISTED:,} more.\n\n" if scopes[SCOPES_LISTED:] else ".\n\n"
        editing, due = self._settings.editing, self._store.places(*WRITABLE)
        most, a_day = self._store.places(*WRITABLE, Status.REVIEW), 24 * min(editing.max_edits, 60 * editing.per_minute)
        yield (
            f"Edits still to be made there, one for each item: {due:,}, or {most:,} if reviewers approve all that "
            f"waits. An hourly job makes up to {a_day:,.0f} edits a day. Days that it needs: "
            f"{math.ceil(due / a_day):,}, or {math.ceil(most / a_day):,}.\n"
        )

    def _example(self) -> Iterator[str]:
        ids = [edit.proposal for edit in self._edits if not (edit.reverted or edit.undone)] or self._store.writable()
        record = find_record(self._connection, ids[0]) if ids else None
        if not record or record.proposal.retracts:
            yield "There is none yet.\n"
            return
        yield f"{_claim(self._card(record.id))}.\n"
        yield from wikitext.table(("Before", "After"), [before_and_after(record, self._settings)])

    def _modelling(self) -> Iterator[str]:
        gate, found = self._settings.gate, self._store.modelling(spot_checks.unreviewed(Policy.of(self._settings)))
        if not (self._task.about.has_directions and found.statements):
            yield "No direction is written without review.\n"
            return

        def share(number: int) -> str:
            return f"{number:,} ({number / found.statements:.0%})"

        yield (
            f"Among the {found.statements:,} statements that are or would be written without review. Each limit is a "
            "setting, which the operator will change if asked. What passes a limit waits for review.\n"
        )
        rows = (
            ("Several directions on one statement", share(found.several_directions), f"{gate.max_directions}"),
            (
                "Not the exact opposite of the neighbour's side",
                share(found.not_opposite),
                f"{gate.max_off_opposite:g}°",
            ),
            ("The widest angle from the bearing on the map", f"{found.widest_angle:.0f}°", f"{gate.max_off_map:g}°"),
        )
        yield from wikitext.table(("Choice", "Found", "Limit"), rows)

    def _purpose(self) -> Iterator[str]:
        counts = ", ".join(f"{status_in_words(s)}: {self.statuses[s]:,}" for s in Status if self.statuses[s])
        yield f"{self._task_in_words()}\n"
        yield f"\nProposals so far: {self.statuses.total():,}" + (f" ({counts}).\n" if counts else ".\n")
        if reasons := self._store.waiting_reasons().most_common():
            yield "\nWhy proposals wait for a person:\n"
            yield from (f"* {wikitext.text(reason)}: {number:,}\n" for reason, number in reasons)

    def _method(self) -> Iterator[str]:
        settings, about = self._settings, self._task.about
        names = dict.fromkeys([settings.model.name, settings.model.multilingual])
        models = " for English, else ".join("the bot's own" if it == OWN_MODEL else wikitext.text(it) for it in names)
        unreviewed = (
            f"A proposal is written without review only at a confidence of {percent(settings.gate.write)} or more, "
            "and only if no check raised a doubt. Any other needs a person's approval."
        )
        points = (
            about.method.format(model=models),
            "A person approves every edit." if about.always_reviewed(settings) else unreviewed,
            f"{self._with_properties(about.reference)} What a reviewer corrected or filled in gets none.",
            "The item is read again just before each edit. What a person removed is never written again.",
            f"Without review, a passage or a shape must have stood for {settings.gate.min_age_days:g} days.",
            "A daily job checks every edit for reverts and changed sources, and queues corrections for review. "
            "A message on the bot's talk page stops unreviewed edits until the operator has acknowledged it.",
            "Each batch has an EditGroups link and can be undone.",
        )
        return (f"* {point}\n" for point in points)

    def _languages(self) -> Iterator[str]:
        def cells(code: str, statuses: Counter[Status], made: statistics.Agreement) -> Iterator[str]:
            ready, item = sum(statuses[status] for status in WRITABLE), self._settings.ids.wikipedias.get(f"{code}wiki")
            numbers = statuses.total(), statuses[Status.WRITTEN], ready, statuses[Status.REVIEW]
            yield _language(code)
            yield wikitext.item(item) if item else ""
            yield from (f"{number:,}" for number in (*numbers, statuses[Status.REVERTED], made.total, made.approved))

        if not (languages := self._store.by_language()):
            yield "There is no proposal yet.\n"
            return
        yield "By the article that a proposal was read from.\n"
        states = ("Written", "Ready", "Waiting", "Reverted", "Reviewed", "Approved unchanged")
        rows = (cells(code, *figures) for code, figures in languages.items())
        yield from wikitext.table(("Language", "Wikipedia", "Proposals", *states), rows)

    def _trial(self) -> Iterator[str]:
        if not self._edits:
            yield "No edit has been made yet.\n"
            return
        first, last = self._edits[0].sent, self._edits[-1].sent
        revisions = len({edit.revision for edit in self._edits})
        yield f"Edits from {first:%Y-%m-%d} to {last:%Y-%m-%d}: {revisions:,}. Statements: {len(self._edits):,}.\n"
        yield from self._edit_table(self._edits)

    def _sample(self, size: int, seed: int) -> Iterator[str]:
        diffs = {edit.proposal: _diff(edit) for edit in self._edits}
        population, among = sorted(diffs), "statements that were written"
        if not population:
            population, among = self._store.writable(), "proposals that are ready"
        if not population:
            yield "There is nothing to draw from yet.\n"
            return
        drawn = random.Random(seed).sample(population, min(size, len(population)))
        yield f"{len(drawn):,} of the {len(population):,} {among}, drawn with seed {seed}.\n"
        cards = map(self._card, drawn)
        rows = ((_claim(card), wikitext.source(card), diffs.get(card.id, "not written"), "") for card in cards)
        yield from wikitext.table(("Statement", "Sentence", "Edit", "Right?"), rows)

    def _precision(self) -> Iterator[str]:
        groups = {
            "Were ready without a review": self._store.agreement(passes_gate=True),
            "Waited for review": self._store.agreement(passes_gate=False),
        }
        if not any(made.total for made in groups.values()):
            yield "No proposal has been reviewed yet, so there is no figure.\n"
            return
        yield (
            "A proposal counts as right only if it was approved unchanged. Reviewers chose what to look at, so these "
            "are not random samples. The intervals are Wilson's, at 95%.\n"
        )
        headings = ("Proposals", "Reviewed", "Approved", "Corrected", "Rejected", "Precision", "Interval")
        yield from wikitext.table(headings, ((name, *_figures(made)) for name, made in groups.items()))

    def _reverts(self) -> Iterator[str]:
        if not self._edits:
            yield "No edit has been made yet.\n"
            return
        reverted = [edit for edit in self._edits if edit.reverted]
        yield (
            f"As far as the bot has noticed, people reverted {len(reverted):,} of the {len(self._edits):,} statements. "
            f"The operator undid {sum(edit.undone for edit in self._edits):,}.\n"
        )
        if reverted:
            yield from self._edit_table(reverted)

    def _edit_table(self, edits: Sequence[TrialEdit]) -> Iterator[str]:
        def cells(edit: TrialEdit) -> tuple[str, ...]:
            card = self._card(edit.proposal)
            batch = f"[[:toolforge:editgroups/b/CB/{edit.batch}|{edit.batch[:8]}]]"
            status = status_in_words(Status.UNDONE if edit.undone and not edit.reverted else card.status)
            return _diff(edit), _claim(card), wikitext.text(card.reviewer or ""), status, batch

        if len(edits) > LISTED_AT_MOST:
            yield f"These are the first {LISTED_AT_MOST}.\n"
        yield from wikitext.table(("Edit", "Statement", "Reviewer", "Now", "Batch"), map(cells, edits[:LISTED_AT_MOST]))

    def _card(self, proposal_id: int) -> Card:
        record = find_record(self._connection, proposal_id)
        assert record
        return card_of(record, self._settings)


def before_and_after(record: Record, settings: Settings) -> tuple[str, str]:
    proposal, ids = record.proposal, settings.ids
    subject, target = ends_of(proposal)
    value = item_snak(getattr(ids, proposal.task.about.statement_property), target)

    def lines(directions: Iterable[Direction]) -> Iterator[str]:
        yield f"{wikitext.item(subject)} {_snak(value)}"
        points = (ids.points[each] for each in directions if each in ids.points)
        yield from (f"qualifier: {_snak(item_snak(ids.direction, point))}" for point in points)

    url = revision_url(proposal.quotes[0], settings) if proposal.quotes else None
    cited = all_references(proposal, record.directions, url, record.updated, ids)
    references = (f"reference: {', '.join(map(_snak, snaks))}" for snaks in cited)
    before = "<br>".join(lines(proposal.replaces)) if proposal.statement else "no such statement"
    return before, "<br>".join([*lines(record.directions), *references])


def _figures(made: statistics.Agreement) -> tuple[str, ...]:
    counts = (f"{number:,}" for number in (made.total, made.approved, made.corrected, made.rejected))
    if not made.total:
        return (*counts, "none reviewed", "")
    low, high = wilson_interval(made.approved, made.total)
    return (*counts, f"{made.approved / made.total:.1%}", f"{low:.1%} to {high:.1%}")


def _language(code: str) -> str:
    return LANGUAGE_NAMES.get(code, wikitext.text(code)) if code else "no article"


def _user(name: str | None) -> str:
    if not name:
        return MISSING
    return f"[[User:{name}|{wikitext.text(name)}]] ([[User talk:{name}|talk]], [[Special:Contributions/{name}|edits]])"


def _claim(card: Card) -> str:
    return wikitext.claim(card, templates=True)


def _diff(edit: TrialEdit) -> str:
    return f"[[Special:Diff/{edit.revision}|{edit.revision}]]"


def _snak(snak: Json) -> str:
    value, item = snak["datavalue"]["value"], entity_in(snak)
    if item:
        shown = wikitext.item(item)
    else:
        shown = wikitext.link(value, "the revision") if isinstance(value, str) else value["time"][1:11]
    return f"{wikitext.property_(snak['property'])} {shown}"
