import json
import unicodedata
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.partof.german import grammar, names
from bot.partof.german.reader import read
from bot.partof.relations import Level, Opening
from bot.partof.sentence_files import Question
from tests.partof.cases import LINES, parse

CASES = [parse(line) for line in LINES]
WORDS = sorted({word for opening, _ in CASES for word in opening.text.split()})


def answer(opening):
    relation = read(opening)
    return relation and (relation.level, relation.mention)


@pytest.mark.parametrize("line", LINES)
def test_sentence(line):
    opening, expected = parse(line)
    assert answer(opening) == expected


@pytest.mark.parametrize("stage", ["CLAUSES", "PLACES"])
def test_some_sentence_is_read_wrongly_without_each_rule(stage, monkeypatch):
    rules, apply, changed = getattr(grammar, stage), grammar.Rule.apply, defaultdict(list)

    def watched(rule, words):
        if (result := apply(rule, words)) != words:
            changed[rule].append(case)
        return result

    def is_needed(rule):
        monkeypatch.setattr(grammar, stage, [other for other in rules if other is not rule])
        return any(answer(opening) != expected for opening, expected in changed[rule])

    with monkeypatch.context() as watching:  # so that only the sentences that a rule changes are read again
        watching.setattr(grammar.Rule, "apply", watched)
        for case in CASES:
            assert answer(case[0]) == case[1]
    assert [rule.name for rule in rules if not is_needed(rule)] == []


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", " \n "),
        lambda text: text.replace("Orts", "Orts\u00ad").replace("-", "\u2011"),
        lambda text: text.removesuffix("."),
        lambda text: text.replace(" ist ", "[1] ist "),
    ],
)
def test_the_way_of_typing_changes_nothing(retyped):
    for opening, expected in CASES:
        assert answer(opening._replace(text=retyped(opening.text))) == expected, opening.text


def test_the_order_of_the_mentions_changes_nothing():
    for opening, expected in CASES:
        assert answer(opening._replace(mentions=opening.mentions[::-1])) == expected, opening.text


def test_no_other_place_stands_in_for_a_parent_that_is_not_a_mention():
    for opening, expected in CASES:
        if expected:
            others = [mention for mention in opening.mentions if mention != expected[1]]
            found = answer(opening._replace(mentions=others))
            assert not found or found[1] in expected[1], opening.text


def test_every_listed_name_is_read_as_a_parent():
    for name in sorted(names.listed())[::7]:
        if "kreis" not in name.lower() and not names.is_special_county(name):
            text = f"Aubach ist ein Ortsteil der Gemeinde {name} in Bayern."
            assert answer(Opening("Aubach", text, [name, "Bayern"])) == (Level.SUBURB_OF, name)


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("Aubach ist ein Ortsteil Heinsbergs.", "Heinsberg"),
        ("Aubach ist ein Münchner Stadtteil.", "München"),
        ("Aubach ist ein Stadtteil von Kirchheim.", "Kirchheim unter Teck"),
        ("Aubach ist eine Stadt im Norden des Märkischen Kreises.", "Märkischer Kreis"),
        ("Aubach ist eine Stadt im Norden des Landkreises Hof.", "Landkreis Hof"),
        ("Aubach ist die größte Stadt des Schwalm-Eder-Kreises.", "Schwalm-Eder-Kreis"),
    ],
)
def test_a_mention_is_found_in_its_other_forms(text, mention):
    assert read(Opening("Aubach", text, [mention])).mention == mention


@pytest.mark.parametrize("subject", ["Aubach (Erlheim)", "Erlheim-Aubach", "Aubach an der Lahn"])
def test_the_subject_may_be_given_as_a_title(subject):
    assert read(Opening(subject, "Aubach ist ein Stadtteil von Erlheim.", ["Erlheim"])).mention == "Erlheim"


def test_the_subject_may_be_among_the_mentions_in_its_full_form():
    opening = Opening("Borken", "Borken (Hessen) ist eine Kleinstadt im Kreis Falken.", ["Borken (Hessen)", "Falken"])
    assert answer(opening) == (Level.MUNICIPALITY_IN, "Falken")


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=30), st.lists(st.text(max_size=5), max_size=3))
def test_any_text_gives_nothing_or_one_of_the_mentions(words, extra):
    opening = Opening("Aubach", "Aubach ist " + " ".join(words), ["Erlau", "Falken", *extra])
    relation = read(opening)
    assert relation is None or (relation.mention in opening.mentions and relation.end <= len(opening.text))


@pytest.mark.parametrize(
    "piece", ["(", "ein ", "der am ", "sehr alte, ", "im Süden der Stadt Hof ", "Hof, ", "1.", "a"]
)
def test_an_endless_sentence_is_not_read(piece):
    text = "Aubach ist ein Ortsteil der Gemeinde Erlau. Es ist " + piece * (150_000 // len(piece))
    assert answer(Opening("Aubach", text, ["Erlau", "Hof"])) == (Level.SUBURB_OF, "Erlau")


def row(line):
    opening, _ = parse(line)
    return json.dumps(opening._asdict(), ensure_ascii=False)


def test_read_prints_a_line_for_each_line_in_order(borderbot, tmp_path):
    path = tmp_path / "sentences.jsonl"
    path.write_bytes(("\ufeff" + "\r\n\r\n".join(map(row, LINES))).encode())
    printed = [json.loads(line)["relations"] for line in borderbot("part-of", "read", path).stdout.splitlines()]
    assert printed == [[{"type": found[0], "object": found[1]}] if found else [] for _, found in CASES]


@pytest.mark.parametrize(
    ("text", "subject", "parent"),
    [
        ("Deuz ist ein Ortsteil Netphens.", "Deuz", "Netphens"),
        ("Die Gemeinde Groß Erlau liegt im Landkreis Hof.", "Groß Erlau", "Hof"),
        ("Der Kölner Stadtteil Aubach liegt am Rhein.", "Aubach", "Kölner"),
        ("Seit 1974 ist Aubach ein Stadtteil von Frankfurt am Main.", "Aubach", "Frankfurt am Main"),
        ("Aubach, früher Aubich, ist ein Weiler der Gemeinde Erlau.", "Aubach", "Erlau"),
        ("Aubach ist ein Dorf bei Köln.", "Aubach", None),
    ],
)
def test_a_plain_sentence_gives_its_subject_and_mentions(text, subject, parent):
    opening = Question(text).opening
    assert (opening.subject, (found := read(opening)) and found.mention) == (subject, parent)


def test_read_takes_a_plain_sentence_in_three_ways(borderbot):
    text = "Deuz ist ein Ortsteil Netphens."
    lines = borderbot("part-of", "read", "-", input=f"{text}\n{json.dumps({'text': text})}").stdout
    printed = map(json.loads, (lines + borderbot("part-of", "read", text).stdout).splitlines())
    assert list(printed) == 3 * [{"subject": "Deuz", "relations": [{"type": "suburb-of", "object": "Netphens"}]}]


def test_read_needs_neither_spacy_nor_scikit_learn(borderbot):
    done = borderbot("part-of", "read", "-", input=row(LINES[0]), env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "suburb-of" in done.stdout
    assert "bot.partof.german.reader" in imported
    assert not imported & {"spacy", "sklearn", "torch"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{", "truncated"),
        (b"Deuz ist ein Ortsteil Netphens.", "malformed"),
        (b'{"subject": "A"}', "`text`"),
        (b'{"subject": "A", "text": "B", "mentions": "C"}', "Expected `array"),
        (b" " * 2**21, "longer than the limit"),
    ],
    ids=["cut", "mixed", "field", "type", "long"],
)
def test_read_names_a_bad_line(borderbot, tmp_path, line, cause):
    (tmp_path / "bad.jsonl").write_bytes(row(LINES[0]).encode() + b"\n" + line)
    message = borderbot("part-of", "read", tmp_path / "bad.jsonl", status=2).stderr
    assert "bad.jsonl, line 2" in message
    assert cause in message
