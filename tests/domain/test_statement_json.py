from hypothesis import given
from hypothesis import strategies as st

from bot.domain.statement_json import extended, item_snak, merge, parts, snak

BARE = {"id": "Q1$a", "type": "statement", "rank": "normal", "mainsnak": item_snak("P47", "Q2")}


def noted(statement, *texts):
    snaks = [snak("P3", "string", text) for text in texts]
    return extended(statement, snaks, [{"snaks": {"P3": [each]}} for each in snaks])


texts = st.lists(st.sampled_from("abcdef"), unique=True)
statements = st.builds(
    lambda notes, rank, target: noted(BARE | {"rank": rank, "mainsnak": item_snak("P47", target)}, *notes),
    texts,
    st.sampled_from(["normal", "deprecated"]),
    st.sampled_from(["Q2", "Q3"]),
)


@given(statements | st.none(), statements | st.none())
def test_where_nobody_else_edited_the_change_is_made_whole(old, new):
    assert parts(merge(old, new, old)) == parts(new)


@given(statements, statements | st.none(), statements)
def test_what_others_added_stays_and_what_they_removed_stays_away(old, new, current):
    merged = parts(merge(old, new, current))

    assert parts(current) - parts(old) <= merged
    assert not (parts(old) - parts(current)) & merged


@given(statements, statements)
def test_an_addition_can_be_taken_back_from_under_any_later_edit(before, later):
    assert merge(noted(before, "ours"), before, noted(later, "ours")) == later


@given(statements, texts)
def test_nothing_is_added_twice(statement, notes):
    assert noted(noted(statement, *notes), *notes) == noted(statement, *notes)


def test_a_removed_statement_is_not_brought_back():
    assert merge(BARE, noted(BARE, "ours"), None) is None


def test_an_old_revisions_form_equals_the_apis():
    old = {"snaktype": "value", "property": "P47", "hash": "0f"}
    old["datavalue"] = {"type": "wikibase-entityid", "value": {"entity-type": "item", "numeric-id": 2}}

    assert parts(BARE | {"mainsnak": old, "qualifiers": []}) == parts(BARE)
