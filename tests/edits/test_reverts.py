"""People's say: reverts, the item's history, the stop page and the exclusion list."""

import pytest

from bot.domain.proposals import State
from bot.edits.checks.item_history import RECENT_BYTES, suspects
from bot.edits.saving.wikibase_requests import Revision
from bot.store.database import connect
from tests.edits.operator import Operator
from tests.edits.site import claim
from tests.servers.wikibase import faults


def undo(site, border):
    title, (edit,) = site.human.entity(border.subject.id)["title"], site.bot_edits(border.subject.id)
    site.human.write("edit", title=title, undo=edit["revid"])


def change(site, border):
    site.remove_directions(border)
    site.add_direction(border, "west")


def remove(site, border):
    site.remove_directions(border)


@pytest.mark.parametrize("revert", [undo, change, remove])
def test_what_a_person_took_back_is_never_written_again(site, operator, border, revert):
    operator.apply()
    revert(site, border)

    operator.apply()
    operator.store(border)
    operator.apply()

    assert (operator.state(border), len(site.front.writes)) == (State.REVERTED, 1)


@pytest.mark.parametrize("revert", [undo, remove])
def test_a_second_operator_finds_the_revert_in_the_items_history(site, operator, border, revert, tmp_path):
    operator.apply()
    revert(site, border)
    site.set_label(border)
    second = Operator(connect(f"sqlite:///{tmp_path}/second.db"), operator.wiki)
    second.store(border)
    second.review(border)

    assert (second.apply().outcomes, len(site.front.writes)) == ({"reverted": 1}, 1)


def test_a_direction_that_one_person_added_and_another_removed_is_not_written(site, operator):
    disputed, other = operator.store(*site.borders("north", "east"))
    site.add_direction(disputed, "south")
    site.remove_directions(disputed)

    operator.apply()

    assert (site.directions(disputed), site.directions(other)) == ([], ["east"])


def test_a_former_border_with_a_direction_is_no_revert(site, operator, border):
    ended = {"snaktype": "somevalue", "property": site.ids["end_time"]}
    south = claim(site.ids["direction"], site.ids["points"]["south"])["mainsnak"]
    qualifiers = {each["property"]: [each] for each in (ended, south)}
    site.add_claim(border.subject.id, claim(site.ids["shares_border"], border.target.id, qualifiers=qualifiers))
    site.set_label(border)

    assert operator.apply().outcomes == {"saved": 1}


def test_building_on_an_edit_is_no_revert(site, operator, border):
    operator.apply()
    site.add_direction(border, "northeast")
    site.human.write(
        "wbremovereferences", statement=border.statement, references=site.bot_references(border)[0]["hash"]
    )

    operator.apply()

    assert operator.state(border) is State.WRITTEN


@pytest.mark.parametrize("vague", ["update:0|", "update-languages-and-other-short:0||de"])
def test_in_a_long_history_only_the_revisions_that_could_hold_a_removed_direction_are_needed(vague):
    comments = [
        "/* wbeditentity-create-item:0| */",
        "/* wbsetclaim-update:2||1|1 */ [[Property:P47]]: [[Q31]]",  # 2: names the neighbour
        "/* wbsetclaim-create:2||1 */ [[Property:P47]]: [[Q311]]",
        "/* wbremoveclaims-remove:1| */ [[Property:P18]]: Map.png",  # 4: shrinks, and says why
        "/* wbsetlabel-add:1|de */ Arden",
        f"/* wbeditentity-{vague} */ tidy up",  # 6: shrinks, and does not say why
        "/* wbeditentity-update:0| */ import",
        "/* wbsetlabel-add:1|fr */ Arden",  # 8: recent
    ]
    sizes = [RECENT_BYTES - less for less in (9, 8, 7, 8, 6, 7, 5, 4)]
    revisions = [Revision(n + 1, n, "Anyone", *each) for n, each in enumerate(zip(comments, sizes, strict=True))]

    assert suspects(revisions[::-1], ["Q31", "P654"]) == [1, 2, 5]


def test_many_reverts_stop_the_bot_while_it_runs_and_the_next_run_too(site, operator):
    borders = operator.store(*(site.borders("north")[0] for _ in range(3)))
    written = iter(borders)
    site.front.inject(faults.after(lambda: site.remove_directions(next(written))), "wbeditentity", times=2)

    first, second = (operator.apply(editing={"max_reverts": 2}) for _ in range(2))

    assert (first.edits, second.edits) == (2, 0)
    assert first.problems[0].startswith("halted: 2 edits were found reverted")
    assert second.problems == first.problems
    assert operator.apply(editing={"max_reverts": 3}).edits == 1


def test_the_stop_page_is_checked_before_every_edit(site, operator, border):
    operator.store(*site.borders("east"))
    site.write_page(site.stop_page, "<!-- Write anything below to stop the bot. -->\n")
    site.front.inject(faults.after(lambda: site.write_page(site.stop_page, "Wrong way round!")), "wbeditentity")

    result = operator.apply()

    assert (result.edits, "Wrong way round!" in result.problems[0]) == (1, True)
    site.write_page(site.stop_page, "")
    assert operator.apply().edits == 1


def test_the_stop_page_is_by_default_under_the_accounts_user_page(site, operator, border, monkeypatch):
    monkeypatch.delenv("BORDERBOT_EDITING__STOP_PAGE")
    site.write_page(title := f"User:{site.wiki.bot_name}/stop", "stop")
    try:
        assert operator.apply().edits == 0
    finally:
        site.write_page(title, "")


TEMPLATES = ["{{{{Q|{number}}}}}", "{{{{Q|{id}}}}}", "{{{{Q|1={number}}}}}", "{{{{Q'|{number}}}}}"]


@pytest.mark.parametrize("entry", ["* [[{id}]] is disputed", "q{number}", *TEMPLATES])
def test_an_item_on_the_exclusion_list_is_left_alone(site, operator, border, entry):
    (other,) = operator.store(*site.borders("east"))
    listed = entry.format(id=border.subject.id, number=border.subject.id[1:])
    site.write_page(site.exclusion_page, f"{listed}\n{other.subject.id}0 <!-- {other.subject.id} -->")

    assert (operator.apply().outcomes, operator.state(border)) == ({"excluded": 1, "saved": 1}, State.OPEN)
