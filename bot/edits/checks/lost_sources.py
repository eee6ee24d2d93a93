"""Whether the sources of a written edit still say so: its article, and the neighbour's statement.

`watch` asks here before it proposes a removal or a correction, and `apply` asks again before it writes one.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from bot.borders.gather.articles import ArticleRequest, ReadArticle, articles_by_place
from bot.borders.readers import Claim, Wording
from bot.domain.age_rule import AgeRule
from bot.domain.compass import Direction, in_words, opposites
from bot.domain.evidence import Quote, Stance, article_name
from bot.domain.places import Absence, Article, Item, Unavailable, readable
from bot.domain.proposals import Proposal, Reason, State
from bot.domain.references import followed_statement, quotes_for
from bot.domain.statement_json import snaks_of
from bot.edits.change_interface import only_removes
from bot.edits.checks.cited_articles import Passages, owner_of
from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources.live.cache import Cache
from bot.sources.live.source import LiveSource
from bot.store.borders import Record, mirror_of
from bot.store.database import Engine
from bot.store.edits import Addition
from bot.util.stopping import Stop
from bot.wiki.api import Wiki
from bot.wiki.older_revisions import was_reverted
from bot.wiki.pages import read_revision_ids

REVERTED = Reason("the revision that the bot cited was reverted")
SAYS_OTHERWISE = Reason("the article now gives another direction")
NO_LONGER_SAID = Reason("the article no longer says what the bot cited")
NEIGHBOUR_CHANGED = Reason("the neighbour's statement no longer supports the edit")

ONCE_THERE = (State.WRITTEN, State.REVERTED, State.UNDONE, State.DONE)
"""The states of a proposal whose statement has been on the wiki."""


class LostSource(NamedTuple):
    reason: Reason
    site: str
    """Empty for the neighbour's item."""
    page: str
    revision: int = 0
    """The article's latest, if it has one."""
    instead: tuple[Quote, ...] = ()
    """Where the article now gives other directions."""


def cited_quotes(addition: Addition) -> list[Quote]:
    """The quotes of the revision that the edit's reference names. It need not be the one that was followed at first."""
    (record, _, step), proposal = addition, addition.record.proposal
    if not (step.after and step.adds_a_claim) or only_removes(proposal):
        return []
    values = (each.get("datavalue", {}).get("value") for each in snaks_of(step.after))
    urls = [value for value in values if isinstance(value, str)]
    quotes = [*quotes_for(proposal, record.directions), *(it for it in proposal.evidence if isinstance(it, Quote))]
    cited = [quote for quote in dict.fromkeys(quotes) if any(url.endswith(quote.url("/")) for url in urls)]
    return [quote for quote in cited if (quote.site, quote.section) == (cited[0].site, cited[0].section)]


def neighbour_behind(written: Proposal) -> str:
    """The neighbour, if its statement bears on the edit: as the other of a pair, or as the source of the direction."""
    matters = written.task.about.is_paired or _turned_round(written)
    return written.target.id if written.target and matters else ""


class Sources:
    """The wikis as they are now. Each article and item is downloaded once, when it is first asked for."""

    def __init__(self, engine: Engine, settings: Settings, stop: Stop) -> None:
        self._engine, self._ids = engine, settings.ids
        self._wikis = {site: Wiki(url, settings, stop) for site, url in settings.wikis.wikipedias.items()}
        self._source = LiveSource(settings, Scope(), stop, Cache())
        self._passages = Passages(self._wikis)
        self._age_rule = AgeRule(settings.gate.min_age_days, self._source.read_at)
        self._was_reverted = cache(lambda site, title, revision: was_reverted(self._wikis[site], title, revision))
        self.sites: Collection[str] = self._wikis.keys()

    def latest_revisions(self, site: str, titles: Collection[str]) -> dict[str, int]:
        return read_revision_ids(self._wikis[site], titles)

    def fetch_articles(self, site: str, titles: Collection[str]) -> None:
        """Download these together, and let go of the templates of those before."""
        self._passages = Passages(self._wikis)
        self._source.articles(site, titles)

    def fetch_neighbours(self, additions: Iterable[Addition]) -> None:
        self._source.items({neighbour_behind(each.written) for each in additions} - {""})

    def lost(self, addition: Addition) -> LostSource | None:
        return self.lost_statement(addition) or self._lost_article(addition)

    def lost_statement(self, addition: Addition) -> LostSource | None:
        """None too if the neighbour is merged or deleted, or its side of a pair is still to be written."""
        written = addition.written
        if not (id_ := neighbour_behind(written)) or not isinstance(neighbour := self._source.items([id_])[id_], Item):
            return None
        followed = followed_statement(written)
        known = followed and followed.statement  # by its id, since it may name an item that was merged into the subject
        named = [each for each in neighbour.borders if each.target == written.subject.id or each.id == known]
        present = [each for each in named if each.current and self._means(each.target, written.subject.id)]
        theirs = opposites(point for each in present for point in self._ids.points_of(each.directions))
        if present:
            why = "no longer gives that direction" * (not set(_turned_round(written)) <= set(theirs))
        elif named:
            why = "is deprecated, has ended or names another item"
        else:
            why = "is gone" * bool(followed or self._other_side_was_there(addition.record))
        return LostSource(NEIGHBOUR_CHANGED._replace(detail=f"that on {id_} {why}"), "", id_) if why else None

    def _means(self, named: str | None, item: str) -> bool:
        if not named or named == item:
            return named == item
        return self._source.items([named])[named] == Unavailable(Absence.MERGED, item)

    def _other_side_was_there(self, record: Record) -> bool:
        with self._engine.connect() as connection:
            mirror = mirror_of(connection, record)
        return bool(mirror and mirror.state in ONCE_THERE)

    def _lost_article(self, addition: Addition) -> LostSource | None:
        """None if the article says the same, in whatever words, or is too large to tell."""
        written, quotes = addition.written, cited_quotes(addition)
        if not quotes or quotes[0].site not in self.sites:
            return None
        quote = quotes[0]
        article = self._source.articles(quote.site, [quote.title])[quote.title]
        if isinstance(article, Unavailable) and article.why is Absence.REFUSED:
            return None
        if not (why := next(filter(None, (self._passages.why_gone(each, written, article) for each in quotes)), "")):
            return None
        lost = LostSource(NO_LONGER_SAID._replace(detail=why), quote.site, quote.title)
        if isinstance(article, Unavailable):
            return lost
        has_readers = written.task.about.has_directions
        claims, instead = self._reread(written, quote) if has_readers else ((), ())
        said = [*dict.fromkeys(direction for each in instead for direction in each.directions)]
        if has_readers and _says_the_same(written, quotes, claims, said):
            return None
        lost = lost._replace(revision=article.revision, instead=instead)
        if self._was_reverted(quote.site, article.title, quote.revision):
            where = f"revision {quote.revision} of the {article_name(quote.site, quote.title)}"
            return lost._replace(reason=REVERTED._replace(detail=where))
        if not has_readers and _still_names(article, written):
            return None
        is_another = said and not set(written.directions) <= set(said)
        return lost._replace(reason=SAYS_OTHERWISE._replace(detail=in_words(said))) if is_another else lost

    def _reread(self, written: Proposal, old: Quote) -> tuple[Sequence[Claim], tuple[Quote, ...]]:
        """What the readers now find of the border, and the sure directions of its first section. No model checks it."""
        owner = owner_of(old, written)
        other = written.subject if owner is written.target else written.target
        if not (owner and other and isinstance(place := self._source.items([owner.id])[owner.id], Item)):
            return (), ()
        near = readable(self._source.items({each.target for each in place.borders if each.target and each.current}))
        request = ArticleRequest(place, [*near.values()], [old.site])
        if written.task.about.is_paired:  # the article's own item may lack its statement
            newcomers = readable(self._source.items({other.id} - near.keys()))
            request = request._replace(newcomers=[*newcomers.values()], sideless=True)
        for article in articles_by_place(self._source, [request])[owner.id]:
            if isinstance(article, ReadArticle):
                claims = [each for each in article.found.claims if each.neighbour == other.id and not each.link]
                sure = [each for each in claims if each.directions and not each.doubt]
                return claims, tuple(self._quote(it, article, old) for it in sure if it.section == sure[0].section)
        return (), ()

    def _quote(self, claim: Claim, article: ReadArticle, old: Quote) -> Quote:
        return replace(
            Quote(article.site, article.title, article.revision, claim.sentence, claim.spans, stance=Stance.SOURCE),
            side=old.side,
            section=claim.section,
            wording=claim.wording,
            directions=opposites(claim.directions) if old.side == "neighbour" else claim.directions,
            stood_days=self._age_rule.stood(article.timestamp),
        )


def _turned_round(written: Proposal) -> tuple[Direction, ...]:
    """The directions that were written, if only the neighbour's statement gave them."""
    followed = followed_statement(written)
    is_its_own = followed and set(followed.directions) == set(written.directions)
    return written.directions if is_its_own and not any(quote.directions for quote in written.quotes) else ()


def _says_the_same(
    written: Proposal, quotes: Sequence[Quote], claims: Sequence[Claim], said: Collection[Direction]
) -> bool:
    """Whether a reworded article gives all that the edit took from it: the directions and, if new, the border."""
    if not written.task.about.is_paired:
        return set(written.directions) <= set(said)
    taken = {direction for quote in quotes for direction in quote.directions}.intersection(written.directions)
    gave_the_border = not all(Wording(quote.wording).is_vague for quote in quotes)
    gives_it = any(each.wording.may_give_a_border(each.doubt) and not each.is_only_near for each in claims)
    return taken <= set(said) and (gives_it or not gave_the_border)


def _still_names(article: Article, proposal: Proposal) -> bool:
    """All that can be asked of a reworded article that no reader of borders reads, as for part-of."""
    return bool(proposal.target and proposal.target.label in article.text)
