import re
import socket

import pytest
import requests

from bot.domain.compass import parse_directions
from bot.domain.places import Place
from tests.factories import DOUBT, mapped_pair, proposal, store
from tests.review.samples import hostile, records, review_page, states, waiting


def test_every_decision_can_be_made_in_a_terminal(engine, borderbot):
    store(engine, waiting(5))
    typed = ["a", "c up", "c", "c N, S", "c NE, east", "r an old border", "", "s", "a", "u", "r", "q"]
    shown = borderbot("review", "--terminal", "--as", "ada", input="\n".join(typed)).stdout
    assert states(engine) == ["approved", "approved", "rejected", "open", "rejected"]
    assert (records(engine)[1].reviewer, records(engine)[1].directions) == ("Ada", ("northeast", "east"))
    for text in (
        "“Arden 1 borders Brill 1 to the north.”",
        "why it waits: no independent",
        "“up” is not a direction",
        "point opposite ways",
        "The English article “Arden 1” puts Brill 1 north of Arden 1.",
        "1 skipped",
    ):
        assert text in shown


def test_outside_text_cannot_steer_the_terminal_and_the_end_of_input_decides_nothing(engine, borderbot):
    store(engine, [hostile()])
    shown = borderbot("review", "--terminal", input="").stdout
    assert "[[File:X]]" in shown
    assert "\x1b" not in shown
    assert states(engine) == ["open"]


def test_a_port_in_use_is_named(borderbot):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in borderbot("review", "--port", taken.getsockname()[1], status=1).stderr


@pytest.mark.parametrize("text", ["NE S", "ne,s", "North-East and south", " northeast; South; NE", "N.E./S."])
def test_directions_as_people_type_them(text):
    assert parse_directions(text) == ("northeast", "south")


def test_north_east_in_two_words_is_not_guessed():
    with pytest.raises(ValueError, match="ambiguous"):
        parse_directions("north east")


def test_within_keeps_to_a_region_here_and_on_the_page(engine, borderbot, tmp_path):
    store(engine, [*waiting(1), proposal(names=("Zell", "Aub"), doubts=(DOUBT,), regions=(Place("Q7", "Île Verte"),))])
    shown = borderbot("review", "--terminal", "--within", "ile verte", input="s\n").stdout
    assert ("Aub lies north of Zell" in shown, "Brill 1" in shown) == (True, False)
    with review_page(tmp_path, "--within", "Île Verte") as url:
        requests.get(f"{url}/healthz", timeout=30)
        printed = re.search(r"http\S+", (tmp_path / "review.log").read_text())[0]
        assert "Zell" in requests.get(printed, timeout=30).text.partition("</h1>")[0]


def test_both_sides_are_decided_and_taken_back_together(engine, borderbot):
    store(engine, [*mapped_pair("Q1", "Q2"), *mapped_pair("Q3", "Q4")])
    shown = borderbot("review", "--terminal", input="b\nu\nb NE\nx gone since 1974\nq").stdout
    assert "b approves the other side too: Arden lies west of Brill" in shown
    assert states(engine) == ["approved", "approved", "rejected", "rejected"]
    assert [each.correction for each in records(engine)[:2]] == [("northeast",), ("southwest",)]
