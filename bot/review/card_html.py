"""A card as HTML, for the review page and the HTML export. Nothing here depends on a request.

This is no template, because an export draws 100,000 cards and a template takes eight times as long. So nothing is
escaped for you: all outside text goes through `escape` or `_name`. The parts marked data-judged depend on the heading,
and the page's script fetches them anew when the rose changes.
"""

from html import escape

from bot.domain.compass import POINTS, Direction, in_words
from bot.domain.evidence import LANGUAGE_NAMES, STAND_INS, Check, Hierarchy, Quote, Stance
from bot.domain.places import Place
from bot.review.card_data import Card, Finding, percent, status_in_words
from bot.review.maps.card import RADIUS, Figure, Map, draw
from bot.review.passage_in_english import glosses, translation_url
from bot.store.write_policy import Status

_GUIDES = (
    f'<circle class="guide" r="{RADIUS / 3:g}"/><circle class="guide" r="{RADIUS * 2 / 3:g}"/>'
    f'<path class="guide" d="M{-RADIUS},0H{RADIUS}M0,{-RADIUS}V{RADIUS}"/>'
)
_VIEW = f"{-RADIUS} {-RADIUS} {2 * RADIUS} {2 * RADIUS}"
_WEDGES = {each: f'data-point="{each}" d="M0,0L-54,-130H54Z" transform="rotate({each.degrees})"' for each in POINTS}
_NEEDLE = f"M0,0V{12 - RADIUS}M-3.5,{12 - RADIUS}L0,{3 - RADIUS}L3.5,{12 - RADIUS}Z"


def full_card(card: Card, rose: str = "", actions: str = "", unread: str = "", *, keys: bool = False) -> str:
    """`rose`, `actions` and `unread`, the button that skips the card's language, are HTML.

    With `keys` it is the page's one card, and its links have shortcuts.
    """
    drawing, bearing = draw(card.subject, card.target, card.origin, card.border), card.bearing
    heading, sources = "h1" if keys else "h2", card.sources
    hidden = " hidden" if card.is_corrected else ""  # it is the confidence in what was proposed
    confidence = f' <span class="confidence"{hidden}>confidence {percent(card.confidence)}</span>' * bool(
        card.confidence
    )
    foreign = f" <span>not for writing: {escape(card.foreign)}</span>" if card.foreign else ""
    dial = ""
    if drawing or rose:
        dial = f'<div class="dial{rose and " with-rose"}">{_map(card, drawing, bearing, bool(rose))}{rose}</div>'
    return f"""<article class="card{"" if dial else " mapless"}" data-id="{card.id}" data-seen="{card.seen}">
<header><p class="facts">{badge(card)} <span>{card.task}</span>{confidence}{foreign}</p>
<{heading} class="claim" tabindex="-1">{claim(card)}</{heading}>
{"".join([_source(card, each, "o" if keys else "") for each in sources])}{unread}</header>
<figure>{dial}<figcaption><p class="items">
{_item("subject", card.subject, card.subject_url, "i" if keys else "")}
{_item("target", card.target, card.target_url, "t" if keys else "")}</p>
{_legend(card, drawing, bearing)}</figcaption></figure>
{_evidence(card, sources)}
{actions}</article>
"""


def judged_parts(card: Card) -> str:
    """Those that follow the rose, in the card's order."""
    drawing, bearing = draw(card.subject, card.target, card.origin, card.border), card.bearing
    return _map(card, drawing, bearing, True) + _legend(card, drawing, bearing) + _evidence(card, card.sources)


def claim(card: Card) -> str:
    subject, target = _name(card.subject), f'<bdi class="target">{escape(card.target.label)}</bdi>'
    if card.subject.label == card.target.label:
        subject += f" <small>(<bdi>{escape(card.subject.description or card.subject.id)}</bdi>)</small>"
        target += f" <small>(<bdi>{escape(card.target.description or card.target.id)}</bdi>)</small>"
    directions = f'<span class="direction">{in_words(card.directions) if card.directions else "…"}</span>'
    return card.task.about.wording(card.directions).format(subject=subject, target=target, directions=directions)


def badge(card: Card) -> str:
    is_decided = card.reviewer and card.status in (Status.APPROVED, Status.REJECTED)
    by = f" by <bdi>{escape(card.reviewer or '')}</bdi>" if is_decided else ""
    return f'<span class="badge {card.status.name.lower()}">{status_in_words(card.status)}{by}</span>'


def sentence(quote: Quote) -> str:
    pieces = [f'<mark class="{kind}">{escape(text)}</mark>' if kind else escape(text) for text, kind in quote.fragments]
    return f'<span class="by-{quote.side}" lang="{escape(quote.language)}">{"".join(pieces)}</span>'


def _name(place: Place) -> str:
    return f"<bdi>{escape(place.label)}</bdi>"


def _link(url: str | None, inside: str, shortcut: str = "") -> str:
    key = shortcut and f' data-key="{shortcut}"'
    return f'<a href="{escape(url)}" target="_blank" rel="noreferrer"{key}>{inside}</a>' if url else inside


def _item(role: str, place: Place, url: str | None, shortcut: str) -> str:
    link = _link(url, f"{_name(place)} <small>{escape(place.id)}</small>", shortcut)
    description = place.description and f' <bdi class="aside">{escape(place.description)}</bdi>'
    return f'<span class="{role}">{link}{description}</span>'


def _citation(quote: Quote, url: str | None, shortcut: str = "") -> str:
    code = escape(quote.language)
    revision = f", revision {quote.revision}" if url and quote.revision > 0 else ""
    link = _link(url, f'<bdi lang="{code}">{escape(quote.title)}</bdi>{revision}', shortcut)
    section = quote.section and f' · <bdi lang="{code}">{escape(quote.section)}</bdi>'
    return f"{LANGUAGE_NAMES.get(code, code)} Wikipedia: {link}{section}"


def _source(card: Card, finding: Finding, shortcut: str) -> str:
    if not (quote := finding.quote):
        return ""
    turned = f"<br><b>{escape(finding.summary)}</b>" if quote.side == "neighbour" else ""
    cited = _citation(quote, finding.url, shortcut)
    return (
        f"<blockquote><p>{sentence(quote)}</p>\n<cite>{cited}{turned}</cite>{_in_english(card, quote)}</blockquote>\n"
    )


def _in_english(card: Card, quote: Quote, *, is_source: bool = True) -> str:
    if quote.language == "en":
        return ""
    code, named = escape(quote.language), card.subject if quote.side == "neighbour" else card.target
    words = [
        f'<bdi lang="{code}">{escape(text)}</bdi> = <bdi>{escape(meaning)}</bdi>'
        for text, meaning in glosses(quote, named.label)
    ]
    asked = quote.checks if is_source else ()
    answers = [f"“<bdi>{escape(check.hypothesis)}</bdi>” <b>{percent(check.entailment)}</b>" for check in asked[:4]]
    model = f"<br>The model, given stand-ins for the names, finds: {' · '.join(answers)}" if answers else ""
    words.append(_link(translation_url(quote), "Translate with Google"))
    return f'<div class="gloss">{" · ".join(words)}{model}</div>'


def _map(card: Card, drawing: Map | None, bearing: float | None, editable: bool) -> str:
    """An editable one has all wedges, for the rose to switch on."""
    shapes = names = needle = said = ""
    for role, figure in (("target", drawing.target), ("subject", drawing.subject)) if drawing else ():
        if figure:
            shapes += "".join([f'<polygon class="{role}" points="{c}" transform="{t}"/>' for c, t in figure.shapes])
            names += _marker(role, figure)
    wedges = [_wedge(point, point in card.directions) for point in (POINTS if editable else card.directions)]
    if bearing is not None:
        needle = f'<path class="needle" d="{_NEEDLE}" transform="rotate({bearing:.1f})"/>'
        said = f"; the bearing is {round(bearing) % 360} degrees"
    label = escape(f"Map of {card.subject.label} and {card.target.label}{said}")
    return (
        f'<svg class="map" viewBox="{_VIEW}" role="img" data-judged aria-label="{label}">'
        f"{_GUIDES}{shapes}{''.join(wedges)}{needle}{names}</svg>"
    )


def _wedge(point: Direction, is_on: bool) -> str:
    return f'<path class="wedge{" on" if is_on else ""}" {_WEDGES[point]}/>'


def _marker(role: str, figure: Figure) -> str:
    dot = f'<circle class="{role}" cx="{figure.x:.1f}" cy="{figure.y:.1f}" r="3.5"/>' if figure.has_dot else ""
    return f'{dot}<text class="{role}" x="{figure.label_x:.1f}" y="{figure.label_y:.1f}">{escape(figure.label)}</text>'


def _legend(card: Card, drawing: Map | None, bearing: float | None) -> str:
    keys = ""
    if card.task.about.has_directions and (drawing or card.is_open):
        keys = '<p><span class="key wedge"></span>Wedge: the direction in the heading</p>\n'
        if bearing is not None:
            arrow = '<span class="key" aria-hidden="true">↑</span>'
            keys += f"<p>{arrow}Arrow: the bearing on the map, {round(bearing) % 360}°</p>\n"
    if not drawing:
        scale = f"{_name(card.subject)} has no position, so there is no map."
    elif drawing.away:
        scale = f"The position of {_name(card.target)} is {drawing.away} away, too far to draw. It is probably wrong."
    elif not drawing.target:
        scale = f"{_name(card.target)} has no position."
    else:
        scale = drawing.across and f"About {drawing.across} across"
        if bearing is None and card.task.about.has_directions:
            flaw = escape(card.map_flaw) or "these positions give no bearing that can be trusted"
            keys += f"<p>The map is no evidence here: {flaw}.</p>\n"
    return f"<div data-judged>{keys}<p>{scale}</p></div>"


def _evidence(card: Card, sources: list[Finding]) -> str:
    parts = _replacement(card), _standing(card), _unknown_points(card), _checks(card), _questions(sources)
    return f'<section aria-label="Evidence" data-judged>{"".join(parts)}</section>'


def _replacement(card: Card) -> str:
    if not card.replaces:
        return ""
    return (
        f'<p class="note replaces">The statement now says <b>{in_words(card.replaces)}</b>. '
        f"The bot proposes <b>{in_words(card.proposed)}</b> instead."
        f"{' Approving replaces another editor’s work.' if card.is_open and not card.retracts else ''}</p>\n"
    )


def _standing(card: Card) -> str:
    """Why it waits, or why it would have no reference."""
    if card.is_corrected:
        before = in_words(card.proposed)
        return f'<p class="note">Corrected from {before}, and so written without a reference.</p>\n'
    if card.directions and not card.proposed and card.task.about.bare_claim:
        return '<p class="note">With a reviewer’s own direction, the statement is written without a reference.</p>\n'
    if not card.proposed and card.task.about.needs_directions:
        return (
            '<p class="note">No article gives a direction. '
            "One that a reviewer fills in is their own, and is written without a reference.</p>\n"
        )
    if card.status is Status.SILENT:
        return '<p class="note">No article gives a direction. This one is suggested by the map, and cites that.</p>\n'
    if not card.reasons:
        return ""
    reasons = "".join([f"<li>{escape(reason[:1].upper() + reason[1:])}</li>\n" for reason in card.reasons])
    return (
        f'<div class="note held"><b>{"Why it waits" if card.is_open else "Why it waited"}</b> <ul>{reasons}</ul></div>'
    )


def _unknown_points(card: Card) -> str:
    if not (card.unknown_points and card.is_open):
        return ""
    return (
        f'<p class="note warning">No item is known for {in_words(card.unknown_points)}, '
        "so this cannot be written as it is. Correct the directions or reject it.</p>\n"
    )


def _checks(card: Card) -> str:
    if not card.directions and card.task.about.needs_directions:
        return '<p class="aside">Choose a direction on the rose to see what the evidence says to it.</p>'
    said = [(each.evidence.stance, escape(each.summary) + _particulars(card, each)) for each in card.checks]
    if card.is_blind:
        return "".join([f"<p>{words}</p>" for _, words in said])
    said = said or [(Stance.SILENT, "There is no other evidence.")]
    rows = "".join([f'<li class="{stance}"><b>{stance.word}</b> <div>{words}</div></li>\n' for stance, words in said])
    return f'<ul class="evidence">{rows}</ul>'


def _particulars(card: Card, finding: Finding) -> str:
    if isinstance(piece := finding.evidence, Quote):
        english = _in_english(card, piece, is_source=False)
        return f' <p class="aside">“{sentence(piece)}” {_citation(piece, finding.url)}</p>{english}'
    return _tree(card.subject, piece) if isinstance(piece, Hierarchy) else ""


def _tree(subject: Place, units: Hierarchy) -> str:
    def row(kind: str, place: Place, remark: str = "") -> str:
        return f'<li class="{kind}">{_name(place)}{remark and f" <small>{remark}</small>"}</li>\n'

    parent, *above = units.chain
    rows = [
        *(row("", place, "stated now" if place.id in units.existing else "") for place in reversed(above)),
        row("target", parent, "stated now" if parent.id in units.existing else "proposed parent"),
        row("new", subject),
        *(row("conflict", place, "stated now as its parent, and not on this path") for place in units.conflicts),
    ]
    return f' <ol class="hierarchy" aria-label="Units, from the largest down">{"".join(rows)}</ol>'


def _questions(sources: list[Finding]) -> str:
    asked = "".join([_asked_of(each.quote) for each in sources if each.quote and each.quote.checks])
    return (
        asked
        and f'<details class="aside"><summary>What the model was asked</summary><p>{STAND_INS}</p>{asked}</details>'
    )


def _asked_of(quote: Quote) -> str:
    """Each premise stands once, above its questions."""

    def quoted(premise: str) -> str:
        lines = "<br>".join(map(escape, premise.split("\n")))
        return f'“<span lang="{escape(quote.language)}">{lines}</span>”'

    def listed(checks: list[Check]) -> str:
        rows = [f"<li>“{escape(c.hypothesis)}” <b>{percent(c.entailment)}</b> {c.verdict}</li>\n" for c in checks]
        return f"<ul>{''.join(rows)}</ul>"

    return "".join(
        f"<p>It read {quoted(premise)} How surely does that imply the following?</p>\n{listed(checks)}"
        for premise, checks in quote.questions()
    )
