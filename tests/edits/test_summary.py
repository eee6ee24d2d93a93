import re

from hypothesis import given
from hypothesis import strategies as st

from bot.borders.item_change import AddDirections
from bot.domain.wikidata_ids import Vocabulary
from bot.edits import edit_summary
from tests.factories import proposal

LINK = " ([[:toolforge:editgroups/b/CB/0123456789ab|details]])"


def changes(count):
    made = [proposal(target=f"Q{31 + n}", directions=("north", "northeast")) for n in range(count)]
    return [AddDirections(each, Vocabulary()) for each in made]


def adding(changed, reviewers, batch):
    return edit_summary.adding(changed, [*map(edit_summary.credit, reviewers)], batch)


def test_it_says_what_was_added_and_who_reviewed_it():
    assert adding(changes(2), ["Rita", "Rita"], "0123456789ab") == (
        "Add [[Property:P654]] to [[Property:P47]]: [[Q31]] north and northeast; [[Q32]] north and northeast"
        f"; reviewed by Rita{LINK}"
    )


def test_a_reviewer_is_named_only_for_what_they_approved():
    assert adding(changes(3), ["Rita", None, "Olaf"], "0123456789ab").endswith(
        ": [[Q31]] north and northeast (reviewed by Rita); [[Q32]] north and northeast; "
        f"[[Q33]] north and northeast (reviewed by Olaf){LINK}"
    )


def test_a_long_list_ends_with_a_count():
    assert f"north and northeast; and 31 more{LINK}" in adding(changes(40), [None] * 40, "0123456789ab")


@given(st.lists(st.none() | st.text(max_size=255) | st.just("]] /* [[Special:X|y]] */\n"), min_size=1, max_size=12))
def test_the_link_is_never_cut_and_a_name_stays_text(reviewers):
    text = adding(changes(len(reviewers)), reviewers, "0123456789ab")

    assert text.endswith(LINK)
    assert len(text) <= edit_summary.ROOM
    assert not set(re.sub(r"\[\[(Property:P|Q)\d+]]", "", text.removesuffix(LINK))) & set("[]/\n")
