"""The notation, on tokens that are written as their kinds: "A B+C" is two tokens, and the second has two kinds."""

from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text import token_patterns
from bot.text.token_patterns import Kinds, Pattern, Tokens, rewrite

KINDS = Kinds({"letters": dict.fromkeys("ABCD", ""), "groups": {"EARLY": "A B"}})
SHORTHANDS = {"pair": "A B", "pair_or_c": "<pair> / C"}


class Token(NamedTuple):
    kinds: frozenset


class Rule(token_patterns.Rule):
    def __init__(self, source, repeated=False):
        super().__init__("", source, KINDS, SHORTHANDS, repeated)

    def new_token(self, kinds, old):
        return Token(kinds)


def row(text):
    return Tokens(Token(frozenset(each.split("+"))) for each in text.split())


@pytest.mark.parametrize(
    ("pattern", "fitting", "other"),
    [
        ("A", "A+C", "B"),
        ("A|B+", "A B A", "A C"),
        ("EARLY&C", "B+C", "B+D"),
        ("!EARLY|C", "D", "D+A"),
        ("(?! B) A", "A+C", "A+B"),
        ("ANY{2}", "A+B C", "A+B"),
        ("(A B / C) D", "C D", "A C D"),
        ("<pair_or_c>+", "A B C A B", "A B B"),
    ],
)
def test_a_pattern_fits(pattern, fitting, other):
    assert [row(each).fit(Pattern(pattern, KINDS, SHORTHANDS)) for each in (fitting, other)] == [True, False]


def test_no_match_begins_inside_a_token():
    assert not row("A+B").hold(Pattern("(?! A / $) C*", KINDS, {}))


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        ("A [B C] -> C D", "A B C B C", "A C+D B C"),
        ("A [B] A ->", "A B A B A", "A A A"),
        ("A [] B -> C, D", "A B", "A C D B"),
        ("^ [] A -> C", "A A", "C A A"),
        ("[[A] B [C+]] -> 2, D, 1", "A+D B C C", "C C D A+D"),
        ("[A / [B]] -> 1", "A B", "B"),
        ("A [B] -> A", "A B B", "A A B"),
    ],
)
def test_a_rule_replaces_the_bracketed_part(rule, before, after):
    assert rewrite(row(before), [Rule(rule)]) == row(after)


def test_a_repeated_rule_goes_on_until_it_changes_nothing():
    assert rewrite(row("A B B"), [Rule("A [B] -> A", repeated=True)]) == row("A A A")


@pytest.mark.parametrize(
    ("rule", "error"),
    [
        ("[E] -> A", "no kind E"),
        ("[A] -> B, E", "no kind E"),
        ("[A&!B] ->", "go with kinds only"),
        ("[!A&B] ->", "go with kinds only"),
        ("A -> B", "needs square brackets"),
        ("[[A] B] -> 2", "needs square brackets"),
    ],
)
def test_a_slip_is_an_error(rule, error):
    with pytest.raises(ValueError, match=error):
        Rule(rule)


ATOMS = st.sampled_from(["A", "B|C", "A&D", "!A", "EARLY", "ANY", "(A / D)", "<pair>"])
PIECES = st.builds(str.__add__, ATOMS, st.sampled_from(["", "?", "*", "+", "*?", "{0,2}"]))
SEQUENCES = st.lists(PIECES | st.sampled_from(["(?! C)", "(?= B)", "/"]), max_size=3).map(" ".join)


@given(SEQUENCES, SEQUENCES, st.lists(st.sampled_from(["A", "B", "C", "D", "A+D"]), max_size=5))
def test_no_rule_that_matches_is_passed_over(part, after, words):
    rule, tokens = Rule(f"[{part}] {after} -> C D"), row(" ".join(words))
    assert rewrite(tokens, [rule]) == rule.apply(tokens)
