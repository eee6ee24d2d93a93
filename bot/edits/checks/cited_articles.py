"""The articles behind a proposal: whether they still say so, and the reference to the one that is followed."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from bot.borders.readers import still_stands
from bot.domain.age_rule import AgeRule
from bot.domain.edit_outcomes import Invalid, Outcome, Stale, TooNew
from bot.domain.evidence import Quote
from bot.domain.places import Article, Place, Unavailable
from bot.domain.proposals import Proposal
from bot.domain.references import citing_article, quotes_for
from bot.domain.statement_json import Json, extended, snaks_of
from bot.domain.write_thresholds import Decision, decide
from bot.edits.change_interface import Change, only_removes
from bot.settings import Settings
from bot.store.borders import Record
from bot.text.page import blocks
from bot.text.page_blocks import Entry, Paragraph, Table
from bot.wiki.api import Wiki
from bot.wiki.older_revisions import read_settled, was_reverted
from bot.wiki.pages import read_articles, read_unredirected
from bot.wiki.templates import read_expansions

CALLED = re.compile(r"\{\{([^|{}]+)")
"""The name of each template in a piece of wikitext."""


class Articles:
    """The current articles, each read once and only if it matters. Make a new one for every attempt."""

    def __init__(self, wikipedias: Mapping[str, Wiki], settings: Settings) -> None:
        self._wikipedias, self._settings = wikipedias, settings
        self._read: dict[tuple[str, str], Article | Unavailable] = {}
        self._age_rule = AgeRule(settings.gate.min_age_days, datetime.now(UTC))
        self._settled: dict[tuple[str, str], Article | None] = {}
        self._passages = Passages(wikipedias)
        self.cited: dict[int, list[Json]] = {}
        """For each proposal that met no obstacle, the snaks of its reference."""

    def obstacle(self, record: Record, change: Change) -> Outcome | None:
        """Why the articles no longer support the proposal, if so.

        Quotes that are gone or too new are dropped, and the rest must suffice.
        """
        proposal, self.cited[record.id] = record.proposal, []
        if only_removes(proposal):
            return None
        followed = quotes_for(proposal, record.directions)
        others = [piece for piece in proposal.evidence if isinstance(piece, Quote) and piece not in followed]
        lost = self._lost(followed, record)
        if lost or (others and not record.reviewer and not self._carries(change.without(others), record)):
            lost |= self._lost(others, record)
        if lost:
            left = change.without(lost)
            if not (left and self._carries(left, record)):
                return next(iter(lost.values()))
            followed = quotes_for(left, record.directions)
        self.cited[record.id] = self._citing(proposal, followed[0]) if followed else []
        return None

    def _citing(self, proposal: Proposal, quote: Quote) -> list[Json]:
        url = quote.url(self._settings.wikis.wikipedias[quote.site])
        return citing_article(proposal, quote, url, self._age_rule.at, self._settings.ids)

    def _carries(self, left: Proposal | None, record: Record) -> bool:
        if left is None or set(left.directions) not in (set(record.directions), set(record.proposal.directions)):
            return False
        return bool(record.reviewer) or decide(left, self._settings.gate).decision is Decision.WRITE

    def _lost(self, quotes: Iterable[Quote], record: Record) -> dict[Quote, Outcome]:
        return {quote: why for quote in quotes if (why := self._why_lost(quote, record))}

    def _why_lost(self, quote: Quote, record: Record) -> Outcome | None:
        site, title = key = quote.site, quote.title
        if site not in self._wikipedias or site not in self._settings.ids.wikipedias:
            return Invalid(f"the settings wikis.wikipedias and ids.wikipedias must both name {site}")
        if key not in self._read:
            self._read[key] = read_articles(self._wikipedias[site], site, [title], self._settings.limits.page)[title]
        article = self._read[key]
        if why := self._passages.why_gone(quote, record.proposal, article):
            return Stale(why)
        if record.is_reviewed or isinstance(article, Unavailable) or not self._age_rule.days:
            return None
        older = self._as_it_stood(article) if self._age_rule.is_young(article.timestamp) else article
        wait = f"for {self._age_rule.days:g} days"
        if not older or self._passages.why_gone(quote, record.proposal, older):
            return TooNew(f"the quoted text has not stood in “{title}” on {site} {wait}")
        if self._passages.needs_a_young_template(quote, older, self._age_rule, self._settings.limits.page):
            return TooNew(f"a template that supplies the quoted text in “{title}” on {site} has not stood {wait}")
        return None

    def _as_it_stood(self, article: Article) -> Article | None:
        if (key := (article.site, article.title)) not in self._settled:
            wiki, limit = self._wikipedias[article.site], self._settings.limits.page
            [(_, older)] = read_settled(wiki, [(article.title, article)], self._age_rule, limit)
            self._settled[key] = (
                older if isinstance(older, Article) and not was_reverted(wiki, article.title, older.revision) else None
            )
        return self._settled[key]


class Passages:
    """Looks for quoted passages in revisions of their articles."""

    def __init__(self, wikipedias: Mapping[str, Wiki]) -> None:
        self._wikipedias = wikipedias
        self._expanded: dict[tuple[str, int], Article] = {}
        self._is_written_out: dict[tuple[Quote, int], bool] = {}

    def why_gone(self, quote: Quote, proposal: Proposal, article: Article | Unavailable) -> str:
        """Empty if the article is still that of its place, and has the passage."""
        where, owner = f"“{quote.title}” on {quote.site}", owner_of(quote, proposal)
        if isinstance(article, Unavailable):
            return f"the article {where} is {article.why}"
        if not owner or article.item != owner.id:
            return f"the article {where} now belongs to {article.item or 'no item'}"
        if self._needs_no_template(quote, article) or still_stands(quote, self._with_templates(article)):
            return ""
        return f"the quoted text is no longer in {where}"

    def needs_a_young_template(self, quote: Quote, article: Article, rule: AgeRule, limit: int) -> bool:
        """Whether the passage is lost without the young templates. Those that only a template calls are not seen."""
        if self._needs_no_template(quote, article):
            return False
        expansions = self._with_templates(article).expansions
        called = {call: {*map(_title_of, CALLED.findall(call))} for call in expansions}
        titles = sorted({title for some in called.values() for title in some})
        wiki = self._wikipedias[article.site]
        pages = [*read_articles(wiki, "", titles, limit).items(), *read_unredirected(wiki, titles, limit).items()]
        young = {title for title, page in pages if isinstance(page, Article) and rule.is_young(page.timestamp)}
        old = {call: text for call, text in expansions.items() if young.isdisjoint(called[call])}
        return bool(young) and not still_stands(quote, replace(article, expansions=old))

    def _needs_no_template(self, quote: Quote, article: Article) -> bool:
        if (key := (quote, article.revision)) not in self._is_written_out:
            self._is_written_out[key] = still_stands(quote, article)
        return self._is_written_out[key]

    def _with_templates(self, article: Article) -> Article:
        """The article with its unknown templates expanded, as it may have been when the quote was read."""
        if (key := (article.site, article.revision)) not in self._expanded:
            expansions = read_expansions(self._wikipedias[article.site], [*_unknown_templates(article)])
            self._expanded[key] = replace(article, expansions=expansions)
        return self._expanded[key]


def owner_of(quote: Quote, proposal: Proposal) -> Place | None:
    """The place whose article is quoted."""
    return proposal.target if quote.side == "neighbour" else proposal.subject


def _title_of(name: str) -> str:
    """A name with a colon has its own namespace, or is a parser function, which no page is found for."""
    return name.strip().removeprefix(":") if ":" in name else f"Template:{name.strip()}"


def _unknown_templates(article: Article) -> Iterator[str]:
    for block in blocks(article):
        if isinstance(block, Paragraph):
            texts = list(block.sentences)
        elif isinstance(block, Table):
            texts = [cell.text for row in block.rows for cell in row]
        else:
            texts = [block.text] if isinstance(block, Entry) else list(block.fields.values())
        yield from (template for text in texts for template in text.templates)


def with_reference(statement: Json, snaks: Sequence[Json], settings: Settings) -> Json:
    """The statement with a reference of these snaks, unless it cites the same address already."""
    urls = [each["datavalue"] for each in snaks if each["property"] == settings.ids.import_url]
    if not snaks or any(each.get("datavalue") in urls for each in snaks_of(statement)):
        return statement
    grouped = {each["property"]: [each] for each in snaks}
    return extended(statement, references=[{"snaks": grouped, "snaks-order": list(grouped)}])
