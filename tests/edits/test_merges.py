"""What people did on an item still counts once it is merged into another."""

import pytest
from msgspec.structs import replace

from bot.domain.places import Place
from bot.domain.proposals import State
from bot.domain.statement_json import entity_in, statements_of
from bot.store.database import connect
from tests.edits.operator import Operator


def merged(site, border):
    """Merges the subject into a new item with an article of its own. Returns what a run then proposes there."""
    item = site.wiki.new_item()
    site.human.write("wbmergeitems", fromid=border.subject.id, toid=item)
    statements = statements_of(site.human.entity(item), site.ids["shares_border"])
    [statement] = [each["id"] for each in statements if entity_in(each["mainsnak"]) == border.target.id]
    quote, bearing = border.evidence
    site.publish(title := f"Orrin {item}", item, quote.sentence)
    return replace(
        border, subject=Place(item, "Orrin"), statement=statement, evidence=(replace(quote, title=title), bearing)
    )


@pytest.mark.parametrize("merges", [1, 2])
@pytest.mark.parametrize("same_database", [True, False])
def test_what_was_reverted_before_a_merge_is_not_written_on_the_other_item(
    site, operator, border, same_database, merges
):
    operator.apply()
    site.remove_directions(border)
    for _ in range(merges):
        border = merged(site, border)
    operator = operator if same_database else Operator(connect("sqlite://"), operator.wiki)
    operator.store(border)

    operator.apply()

    assert (operator.state(border), site.directions(border), len(site.front.writes)) == (State.REVERTED, [], 1)


def test_a_merge_alone_is_no_revert(site, operator):
    written, later = site.borders("north", "east")
    operator.store(written)
    operator.apply()
    operator.store(later := merged(site, later))

    assert operator.apply().outcomes == {"saved": 1}
    assert (operator.state(written), site.directions(later)) == (State.WRITTEN, ["east"])


@pytest.mark.parametrize("before_the_merge", [True, False])
def test_undo_does_not_say_that_a_reverted_addition_stands_on_a_merged_item(site, operator, border, before_the_merge):
    batch = operator.apply().batch
    if before_the_merge:
        site.remove_directions(border)
    moved = merged(site, border)
    if not before_the_merge:
        site.remove_directions(moved)

    result = operator.undo(batch)

    assert (result.outcomes, result.problems, operator.state(border)) == ({"already gone": 1}, [], State.REVERTED)
