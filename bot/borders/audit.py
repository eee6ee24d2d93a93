"""Checking the directions that are on the wiki already."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from msgspec import Struct

from bot.borders.atlas import Atlas
from bot.borders.dossier import Border, Dossier
from bot.borders.weighing import directions_of, quotes, stance_towards, their_side
from bot.domain.compass import Direction
from bot.domain.evidence import Bearing, Evidence, Stance
from bot.domain.vocabulary import Vocabulary


class Outcome(StrEnum):
    AGREES = "agrees"
    CONTRADICTED = "contradicted"
    UNKNOWN = "unknown"


class Finding(Struct, frozen=True):
    """A line of the audit's log."""

    subject: str
    neighbour: str | None
    names: tuple[str, str]
    statement: str
    verdict: Outcome
    directions: tuple[Direction, ...]
    reason: str
    evidence: tuple[Evidence, ...]


def audit(dossiers: Sequence[Dossier], language: str, ids: Vocabulary) -> Iterator[Finding]:
    atlas = Atlas(language)
    for dossier in dossiers:
        for border in (border for border in dossier.borders if border.statement.directions):
            directions = tuple(filter(None, map(ids.point_of, border.statement.directions)))
            evidence = tuple(_evidence(dossier, border, directions, atlas, ids)) if directions else ()
            verdict, reason = _verdict(evidence)
            if len(directions) < len(border.statement.directions) and verdict is not Outcome.CONTRADICTED:
                verdict, reason = Outcome.UNKNOWN, "a value is not a known compass point"
            name = border.neighbour.label(language) if border.neighbour else border.statement.target or "no neighbour"
            yield Finding(
                dossier.subject.id,
                border.statement.target,
                (dossier.subject.label(language), name),
                border.statement.id,
                verdict,
                directions,
                str(border.skipped or reason),
                evidence,
            )


def _evidence(
    dossier: Dossier, border: Border, directions: Sequence[Direction], atlas: Atlas, ids: Vocabulary
) -> Iterator[Evidence]:
    if border.skipped or not border.neighbour:
        return
    subject, neighbour = atlas.place(dossier.subject, dossier.shape), atlas.place(border.neighbour, border.shape)
    yield from atlas.bearing(subject.id, neighbour.id, directions)
    if border.ours and (claims := [claim for claim in border.ours.claims if not claim.doubt and not claim.link]):
        yield from quotes(border.ours, claims, {}, stance_towards(directions, directions_of(claims)), theirs=False)
    yield from their_side(border, directions, ids)


def _verdict(evidence: Sequence[Evidence]) -> tuple[Outcome, str]:
    """When two statements disagree only one is wrong, so a contradiction stands only if it is not outweighed."""
    against = sum(piece.stance is Stance.CONTRADICTS for piece in evidence)
    agreeing = [piece for piece in evidence if piece.stance is Stance.AGREES]
    on_the_map = {piece.stance for piece in evidence if isinstance(piece, Bearing)}
    if Stance.CONTRADICTS in on_the_map and len(agreeing) <= against:
        return Outcome.CONTRADICTED, "the map contradicts it"
    if against > len(agreeing):
        return Outcome.CONTRADICTED, "an article or the statement back contradicts it"
    if against:
        return (
            (Outcome.AGREES, "the map agrees, though not all the rest")
            if Stance.AGREES in on_the_map
            else (Outcome.UNKNOWN, "the evidence is divided")
        )
    return (Outcome.AGREES, "the evidence agrees") if agreeing else (Outcome.UNKNOWN, "no evidence either way")
