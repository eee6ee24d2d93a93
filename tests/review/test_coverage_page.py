import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.review.maps.region import STAGES, WIDTH, chart, stage_of
from bot.store.coverage_counting import count_stale
from bot.store.coverage_queries import Counts, Coverage, MapSquare
from bot.store.write_policy import Policy
from tests.factories import arden, store
from tests.review.samples import JSON, hostile, parse, post, states, text_of
from tests.snapshots import kelmar


def cell(longitude, latitude):
    return MapSquare(longitude, latitude, 1, Counts(done=1))


def test_the_page_counts_and_colours_each_place(engine, client):
    store(engine, arden())
    page = parse(client.get("/coverage?region=sachsische+schweiz").text)
    [dot] = page.iterfind(".//{*}circle")
    assert (dot.get("class"), text_of(dot)) == ("stage2", "Arden: 2 left")
    [place] = client.get("/coverage.json").json["places"]
    assert [place[name] for name in ("subject", "done", "ready", "waiting", "silent")] == ["Q1", 1, 1, 1, 1]
    assert "No run has read a place in this region" in client.get("/coverage?region=Elsewhere").text
    assert states(engine) == ["open", "open", "silent"]


def test_silent_borders_are_offered_on_request_and_stay_out_of_the_queue(engine, client):
    store(engine, arden())
    fill_in = parse(client.get("/coverage").text).find(".//a[.='Fill in']").get("href")
    offered = client.get(fill_in, headers=JSON).json["card"]
    assert (offered["status"], client.get("/index.json").json["waiting"]) == ("silent", 1)
    assert post(client, "/approve", seen=offered["seen"]).json["cards"][0]["claim"] == "Brill lies east of Arden"
    assert client.get("/coverage.json").json["totals"] == {
        "done": 1,
        "ready": 2,
        "waiting": 1,
        "silent": 0,
        "set_aside": 0,
        "left": 1,
        "blocked": 0,
    }


def test_a_label_stays_text(engine, client):
    store(engine, [hostile()])
    assert not [each for each in parse(client.get("/coverage").text).iter() if "onerror" in each.attrib]


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        (Counts(silent=3, left=3), "none"),
        (Counts(done=1, waiting=3, left=3), "under a third"),
        (Counts(ready=1, silent=2, left=2), "under two thirds"),
        (Counts(done=99, silent=1, left=1), "most"),
        (Counts(done=1, set_aside=5), "all"),
        (Counts(set_aside=5, left=5), "none"),
    ],
)
def test_the_colour(counts, words):
    assert STAGES[stage_of(counts)] == words


def test_a_region_on_the_antimeridian_stays_whole_and_a_far_island_does_not_shrink_one():
    west, east = chart([cell(179, 0), cell(-179, 0)]).dots
    assert west.x < east.x
    drawn = chart([*(cell(n % 6, 44 + n // 6) for n in range(36)), cell(-61, 15)])
    assert (len(drawn.dots), drawn.left_out) == (36, 1)


@given(st.lists(st.builds(cell, st.floats(-180, 180), st.floats(-90, 90)), min_size=1))
def test_every_place_is_within_the_picture_or_counted_as_left_out(cells):
    drawn = chart(cells)
    assert all(0 <= dot.x <= WIDTH and 0 <= dot.y <= drawn.height for dot in drawn.dots)
    assert len(drawn.dots) + drawn.left_out == len(cells)


def test_the_page_does_not_wait_for_a_long_recount_and_says_so(engine, client, monkeypatch):
    monkeypatch.setattr(sys.modules["bot.review.pages.coverage"], "WORTH_WAITING_FOR", 0)
    store(engine, arden())
    assert "being counted again" in client.get("/coverage").text
    for thread in threading.enumerate():
        if thread.name == "recount":
            thread.join()
    page = client.get("/coverage.json").json
    assert (page["is_behind"], page["totals"]["waiting"]) == (False, 1)


def test_a_run_leaves_nothing_to_count(engine, settings, borderbot, tmp_path):
    borderbot("run", "--snapshot", kelmar(tmp_path / "snapshot", "Kelmar is a town."))
    with engine.connect() as connection:
        assert Coverage(connection).totals().silent
    assert count_stale(engine, Policy.of(settings), 1) == 0


def test_the_page_suggests_a_region_and_keeps_to_its_run(engine, client):
    store(engine, arden())
    page = parse(client.get("/coverage?region=schweiz&run=1").text)
    assert page.find(".//form[@role='search']/input[@name='run']").get("value") == "1"
    assert "1 place that run 1 has read" in client.get(page.find(".//p[@class='empty']/a").get("href")).text
