"""A row that says `both` does not show the other side, so it overrules nothing there."""

from pathlib import Path

import pytest

from bot.domain.proposals import State
from bot.exchange import decision_sheet_columns
from bot.exchange.decision_sheet_import import import_decisions
from bot.review.card_data import card_of
from bot.util.errors import UsageError
from tests.factories import mapped_pair, set_state, store
from tests.review.samples import records, states


@pytest.fixture
def take_in(engine, settings):
    """Imports a row for each side, as far as there are decisions."""
    rows = [*decision_sheet_columns.rows(card_of(record, settings) for record in store(engine, mapped_pair()))]

    def run(*decisions, **options):
        filled = (f"{row.partition(',')[0]},{said}\n" for row, said in zip(rows, decisions, strict=False))
        Path("sheet.csv").write_text("key,decision,directions\n" + "".join(filled))
        return import_decisions(engine, Path("sheet.csv"), settings, **options)

    return run


@pytest.mark.parametrize("case", ["disputed", "rejected", "corrected", "held"])
def test_what_stands_on_the_other_side_stays(engine, settings, take_in, case):
    own = settings.review.name
    steps = {
        "disputed": [(State.APPROVED, {"reviewer": "Ada"}), (State.REJECTED, {"reviewer": "Bob"})],
        "rejected": [(State.REJECTED, {"reviewer": own})],
        "corrected": [(State.APPROVED, {"reviewer": own, "correction": "northwest"})],
        "held": [(State.OPEN, {"hold": "somebody may have removed it"})],
    }
    for state, options in steps[case]:
        set_state(engine, records(engine)[1], state, **options)
    before = records(engine)
    with pytest.raises(UsageError, match="has to be decided by itself"):
        take_in("both,east")
    assert take_in("both,east", leave_out=print) == {"left out": 1}
    assert records(engine) == before


def test_both_rows_of_a_pair_may_say_it(engine, take_in):
    take_in("both,east", "both,west")
    assert states(engine) == ["approved"] * 2
