"""Changing a statement a piece at a time.

The wiki validates all of a statement that is sent whole, and refuses it for a fault in any part, such as somebody's
reference to a deleted item. A request that names a single qualifier or reference passes.
"""

import json

from msgspec.structs import replace

from bot.domain.edits import Step
from bot.domain.statements import Json, extended, parts, qualifiers_of, without


def first_piece(step: Step) -> Step:
    """The part of an undo that one request can make.

    The bot's qualifiers are removed last, so that a half-done undo is not mistaken for somebody's revert.
    """
    assert step.before
    if references := {part for part in step.removed if part.kind == "reference"}:
        return replace(step, after=without(step.before, references))
    for qualifier in qualifiers_of(step.after or {}):
        if parts(grown := extended(step.before, [qualifier])) != parts(step.before):
            return replace(step, after=grown)
    return replace(step, after=without(step.before, step.removed))


def request_for(piece: Step) -> tuple[str, dict[str, str]]:
    """The action and its parameters. With no base revision the wiki applies it to the latest, and erases nothing."""
    assert piece.before
    assert piece.after
    if references := _missing(piece.before.get("references", []), piece.after.get("references", [])):
        return "wbremovereferences", {"statement": piece.statement, "references": _hashes(references)}
    if qualifiers := _missing(qualifiers_of(piece.before), qualifiers_of(piece.after)):
        return "wbremovequalifiers", {"claim": piece.statement, "qualifiers": _hashes(qualifiers)}
    (added,) = _missing(qualifiers_of(piece.after), qualifiers_of(piece.before))
    snak = {"property": added["property"], "snaktype": "value", "value": json.dumps(added["datavalue"]["value"])}
    return "wbsetqualifier", {"claim": piece.statement, **snak}


def _missing(these: list[Json], among: list[Json]) -> list[Json]:
    return [each for each in these if each not in among]


def _hashes(pieces: list[Json]) -> str:
    return "|".join(dict.fromkeys(each["hash"] for each in pieces))
