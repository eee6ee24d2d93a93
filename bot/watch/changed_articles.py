"""Whether the article that an edit cites still says so, and what to propose if it does not."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from bot.borders.gather.articles import ArticleRequest, ReadArticle, articles_by_place
from bot.borders.readers import Claim
from bot.domain.age_rule import AgeRule
from bot.domain.compass import Direction, in_words, opposites
from bot.domain.edits import Step
from bot.domain.evidence import Quote, Stance, article_name
from bot.domain.places import Absence, Article, Item, Unavailable, readable
from bot.domain.proposals import Proposal, Reason
from bot.domain.references import quotes_for
from bot.domain.statement_json import snaks_of
from bot.edits.checks.cited_articles import Passages, owner_of
from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources.live.cache import Cache
from bot.sources.live.source import LiveSource
from bot.util.stopping import Stop
from bot.wiki.api import Wiki
from bot.wiki.older_revisions import was_reverted
from bot.wiki.pages import read_revision_ids

REVERTED = Reason("the revision that the bot cited was reverted")
SAYS_OTHERWISE = Reason("the article now gives another direction")
NO_LONGER_SAID = Reason("the article no longer says what the bot cited")


class LostSource(NamedTuple):
    reason: Reason
    revision: int
    """The article's latest; 0 if it is gone."""
    instead: tuple[Quote, ...] = ()
    """Where it now gives other directions."""


def cited_quotes(proposal: Proposal, directions: Collection[Direction], step: Step) -> list[Quote]:
    """The quotes of the revision that the edit's reference names. It need not be the one that was followed at first."""
    values = [each.get("datavalue", {}).get("value") for each in snaks_of(step.after)] if step.after else []
    urls = [value for value in values if isinstance(value, str)]
    quotes = [*quotes_for(proposal, directions), *(each for each in proposal.evidence if isinstance(each, Quote))]
    cited = [quote for quote in dict.fromkeys(quotes) if any(url.endswith(quote.url("/")) for url in urls)]
    return [quote for quote in cited if (quote.site, quote.section) == (cited[0].site, cited[0].section)]


class Sources:
    """The Wikipedias as they are now. Each article is downloaded once, when it is first asked for."""

    def __init__(self, settings: Settings, stop: Stop) -> None:
        self._wikis = {site: Wiki(url, settings, stop) for site, url in settings.wikis.wikipedias.items()}
        self._source = LiveSource(settings, Scope(), stop, Cache())
        self._age_rule = AgeRule(settings.gate.min_age_days, self._source.read_at)
        self._was_reverted = cache(lambda site, title, revision: was_reverted(self._wikis[site], title, revision))
        self.sites: Collection[str] = self._wikis.keys()

    def latest_revisions(self, site: str, titles: Collection[str]) -> dict[str, int]:
        return read_revision_ids(self._wikis[site], titles)

    def fetch(self, site: str, titles: Collection[str]) -> None:
        """Download these articles together."""
        self._source.articles(site, titles)

    def lost(self, proposal: Proposal, quotes: Sequence[Quote]) -> LostSource | None:
        """None if the article says the same, in whatever words, or is too large to tell."""
        quote, written, passages = quotes[0], proposal.directions, Passages(self._wikis)
        article = self._source.articles(quote.site, [quote.title])[quote.title]
        if isinstance(article, Unavailable) and article.why is Absence.REFUSED:
            return None
        if not (why := next(filter(None, (passages.why_gone(each, proposal, article) for each in quotes)), "")):
            return None
        if isinstance(article, Unavailable):
            return LostSource(NO_LONGER_SAID._replace(detail=why), 0)
        instead = self._reread(proposal, quote) if written else ()
        said = [*dict.fromkeys(direction for each in instead for direction in each.directions)]
        if written and set(written) <= set(said):
            return None
        if self._was_reverted(quote.site, article.title, quote.revision):
            where = f"revision {quote.revision} of the {article_name(quote.site, quote.title)}"
            return LostSource(REVERTED._replace(detail=where), article.revision, instead)
        if not written and _still_names(article, proposal):
            return None
        reason = SAYS_OTHERWISE._replace(detail=in_words(said)) if said else NO_LONGER_SAID._replace(detail=why)
        return LostSource(reason, article.revision, instead)

    def _reread(self, proposal: Proposal, old: Quote) -> tuple[Quote, ...]:
        """What the readers are now sure of, in the first section that speaks of the border. No model checks it."""
        owner = owner_of(old, proposal)
        other = proposal.subject if owner is proposal.target else proposal.target
        if not (owner and other and isinstance(place := self._source.items([owner.id])[owner.id], Item)):
            return ()
        near = readable(self._source.items({each.target for each in place.borders if each.target and each.current}))
        request = ArticleRequest(place, [*near.values()], [old.site])
        for article in articles_by_place(self._source, [request])[owner.id]:
            if isinstance(article, ReadArticle):
                claims = [each for each in article.found.claims if each.neighbour == other.id and _is_sure(each)]
                return tuple(self._quote(each, article, old) for each in claims if each.section == claims[0].section)
        return ()

    def _quote(self, claim: Claim, article: ReadArticle, old: Quote) -> Quote:
        return replace(
            Quote(article.site, article.title, article.revision, claim.sentence, claim.spans, stance=Stance.SOURCE),
            side=old.side,
            section=claim.section,
            wording=claim.wording,
            directions=opposites(claim.directions) if old.side == "neighbour" else claim.directions,
            stood_days=self._age_rule.stood(article.timestamp),
        )


def _is_sure(claim: Claim) -> bool:
    return bool(claim.directions) and not (claim.doubt or claim.link)


def _still_names(article: Article, proposal: Proposal) -> bool:
    """All that can be asked of a reworded article where the edit has no direction."""
    return bool(proposal.target and proposal.target.label in article.text)
