"""Every rule earns its place, and a slip in a rule or a language's file is an error."""

import subprocess
import sys

import pytest

from bot.borders.readers.language import language_of
from bot.borders.readers.patterns import Pattern, Token, Tokens
from bot.borders.readers.rules import Rule, WrittenRule, shared_rules
from bot.languages import CODES
from tests.borders.corpus import example, is_exact, readings

RULES = {f"{code}: {rule.name}": (code, rule) for code in CODES for rule in language_of(code).own_rules}
RULES |= {rule.name: ("en", rule) for rule in shared_rules()}


@pytest.mark.parametrize("name", RULES)
def test_a_rules_example_is_read_rightly_with_it_and_wrongly_without_it(name, monkeypatch):
    code, rule = RULES[name]
    case = example(rule.example, code)
    assert is_exact(case, *readings([case])), readings([case])
    language = language_of(case.language)
    monkeypatch.setattr(language, "rules", [other for other in language.rules if other is not rule])
    assert not is_exact(case, *readings([case]))


@pytest.mark.parametrize(
    ("rule", "error"),
    [
        ("[NMAE] -> PLACE", "no kind NMAE"),
        ("[NAME] -> PALCE", "no kind PALCE"),
        ("[<inside>|SIDE+] -> ASIDE", "go with kinds only"),
        ("[!<inside>] -> ASIDE", "go with kinds only"),
    ],
)
def test_a_slip_in_a_rule_is_an_error(rule, error):
    with pytest.raises(ValueError, match=error):
        Rule("a slip", WrittenRule(rule, ""))


def test_a_shorthand_repeats_as_a_whole():
    tokens = Tokens(Token(frozenset({kind}), 0, 1) for kind in ("AND", "THE", "COMMA", "ITS"))
    assert len(Rule("twice", WrittenRule("[<and>{2}] -> ASIDE", "")).apply(tokens)) == 1


def test_a_group_stands_wherever_a_kind_may():
    north = Tokens([Token(frozenset({"ADJECTIVE", "CAPITAL"}), 0, 1)])
    assert [north.fit(Pattern(each)) for each in ("COMPASS", "!COMPASS|AND", "COMPASS&CAPITAL")] == [True, False, True]


def test_one_command_shows_the_tokens_and_the_rules_that_fired():
    command = [sys.executable, "-m", "bot.borders.readers", "Kelmar is a town. It borders Dray to the north."]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    assert {"    'north' N POINT", "    to the north: 'to the north' SIDE", "Claim: Dray north"} <= set(lines)
