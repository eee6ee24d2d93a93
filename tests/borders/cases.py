"""What the tests of the borders task share."""

from bot.domain.write_thresholds import decide
from bot.settings import Gate

NORTH, SOUTH = "Q659", "Q667"
SAYS_NORTH = "It borders [[Dray]] to the north."


def outcome(proposal, gate=None):
    decision, reason = decide(proposal, gate or Gate())
    return decision if decision == "write" else (decision, reason.kind)


def linked(entity, *languages):
    """The entity with its English name as its label and title in other languages too."""
    name = entity["labels"]["en"]["value"]
    return entity | {
        "labels": {code: {"language": code, "value": name} for code in languages},
        "sitelinks": {f"{code}wiki": {"site": f"{code}wiki", "title": name} for code in languages},
    }
