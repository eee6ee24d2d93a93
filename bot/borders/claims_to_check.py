"""Which of the claims that articles make about a border are put to the model, and the quotes that result.

An article may repeat itself at length, so a claim is checked only once its answer can change the proposal.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from bot.borders import doubts
from bot.borders.dossier import ArticleClaims, Border
from bot.borders.model_check import Checked, Checker
from bot.borders.readers import Claim
from bot.domain.compass import Direction, opposites
from bot.domain.evidence import Quote, Stance, stance_towards
from bot.domain.proposals import Reason

Answers = dict[tuple[str, Claim], Checked]
"""The model's answers for one border, by language and claim. Each border has its own, so that none affects another."""


def check_claims(borders: Sequence[Border], checker: Checker) -> list[Answers]:
    """Ask in rounds, each for all borders at once, until no further answer could change a proposal."""
    answers: list[Answers] = [{} for _ in borders]
    unfinished = [*zip(borders, answers, strict=True)]
    while due := [(border, own, claims) for border, own in unfinished if (claims := _next(border, own))]:
        unfinished = [(border, own) for border, own, _ in due]
        checked = answers_to((each for _, _, claims in due for each in claims), checker)
        for _, own, claims in due:
            for article, claim in claims:
                own[article.language, claim] = checked[article.language, claim]
    return answers


def answers_to(claims: Iterable[tuple[ArticleClaims, Claim]], checker: Checker) -> Answers:
    """Ask about all these claims at once. Each comes with the article that makes it."""
    asked: defaultdict[str, list[Claim]] = defaultdict(list)
    for article, claim in claims:
        asked[article.language].append(claim)
    checked = checker.check(asked)
    return {
        (language, claim): answer
        for language, some in asked.items()
        for claim, answer in zip(some, checked[language], strict=True)
    }


def quotes_of(article: ArticleClaims, answers: Answers) -> Iterator[Quote]:
    """A quote for each sentence that was checked, or else for the first that a reader doubts."""
    known = {claim: answers.get((article.language, claim)) for claim in article.claims}
    shown = [claim for claim, checked in known.items() if checked] or _first_read(article)
    groups = defaultdict(list)
    for claim in shown:
        groups[claim.sentence, claim.section, _doubts(claim, known[claim])].append(claim)
    for (sentence, section, reasons), claims in groups.items():
        checks = [checked for claim in claims if (checked := known[claim])]
        stated = [direction for claim in claims for direction in claim.directions]
        yield Quote(
            article.site,
            article.title,
            article.revision,
            sentence,
            spans=tuple(sorted({span for claim in claims for span in claim.spans}, key=lambda s: (s.start, s.end))),
            side=article.side,
            section=section,
            wording=claims[0].wording,
            directions=tuple(dict.fromkeys(opposites(stated) if article.side == "neighbour" else stated)),
            checks=tuple(dict.fromkeys(check for checked in checks for check in checked.checks)),
            doubts=tuple(map(str, reasons)),
            doubt_parts=tuple((reason.kind, reason.detail) for reason in reasons),
            entailment=round(min((checked.entailment for checked in checks), default=1.0), 3),
            stood_days=article.stood_days,
            stance=Stance.SILENT,
        )


def _next(border: Border, answers: Answers) -> list[tuple[ArticleClaims, Claim]]:
    """The claims of a border to check now."""
    if sure := [(article, claim) for article in border.articles for claim in _next_sure(article, answers)]:
        return sure
    if read := [article for article in border.articles if _first_read(article)]:
        return _next_doubted([article for article in read if article.side == read[0].side], answers)
    return []


def _next_sure(article: ArticleClaims, answers: Answers) -> list[Claim]:
    """An article's undoubted claims to check next.

    Sections are checked in order until one is confirmed. After that, only claims that would contradict it are checked.
    """
    confirmed: list[Direction] = []
    sure = (claim for claim in article.claims if claim.directions and not _doubts(claim, None))
    for _, group in groupby(sure, lambda claim: claim.section):
        claims = [c for c in group if not confirmed or stance_towards(confirmed, c.directions) is Stance.CONTRADICTS]
        if waiting := [claim for claim in claims if (article.language, claim) not in answers]:
            return waiting
        confirmed = confirmed or [d for c in claims if not answers[article.language, c].doubts for d in c.directions]
    return []


def _next_doubted(articles: Sequence[ArticleClaims], answers: Answers) -> list[tuple[ArticleClaims, Claim]]:
    """A claim that a reader doubts counts only if the proposal has nothing else to rest on."""
    if any((article.language, claim) in answers for article in articles for claim in article.claims):
        return []
    return [(articles[0], claim) for claim in _first_read(articles[0])]


def _first_read(article: ArticleClaims) -> list[Claim]:
    read = [claim for claim in article.claims if claim.directions]
    return [claim for claim in read if claim.sentence == read[0].sentence]


def _doubts(claim: Claim, checked: Checked | None) -> tuple[Reason, ...]:
    link = doubts.LINKS_ELSEWHERE._replace(detail=claim.link) if claim.link else None
    return tuple(dict.fromkeys(filter(None, (claim.doubt, link, *(checked.doubts if checked else ())))))
