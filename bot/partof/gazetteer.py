"""The hierarchy as a tab-separated file: a place a row, with its parent."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from bot.domain.places import Place
from bot.domain.proposals import Proposal, State

COLUMNS = ("id", "name", "kind", "geonames_id", "parent_id", "parent_name", "parent_geonames_id", "status")
STATED = "stated"

# A proposal in any other state was turned down or is out of date.
_STATUS = {
    State.OPEN: "proposed",
    State.APPROVED: "approved",
    State.WRITING: "approved",
    State.WRITTEN: STATED,
    State.DONE: STATED,
}


def rows(readings: Iterable[tuple[Proposal, State | None]]) -> Iterator[str]:
    """`readings` has the last result for each place, and the state of its proposal if it has one."""
    places: dict[str, tuple[Place, Place | None, str]] = {}
    for proposal, state in readings:
        parent = next(iter(proposal.regions), None)
        status = STATED if proposal.skipped else _STATUS.get(state) if state else None
        places[proposal.subject.id] = (
            (proposal.subject, parent, status) if parent and status else (proposal.subject, None, "")
        )
        for unit, above in pairwise((*proposal.regions, None)):
            assert unit
            places.setdefault(unit.id, (unit, above, STATED if above else ""))
    yield _line(COLUMNS)
    for id_ in sorted(places, key=lambda id_: (len(id_), id_)):
        place, parent, status = places[id_]
        of_parent = (parent.id, parent.label, parent.geonames) if parent else ("", "", "")
        yield _line((id_, place.label, place.kind, place.geonames, *of_parent, status))


def _line(cells: Iterable[str | None]) -> str:
    """A label can neither break the row nor pass for a spreadsheet's formula."""
    texts = (" ".join((cell or "").split()) for cell in cells)
    return "\t".join(f"'{text}" if text.startswith(tuple('=+-@"')) else text for text in texts) + "\n"
