from bot.cli.commands.run import DEMO
from tests.snapshots import kelmar, page, save
from tests.sources.world import claim, entity

SOUTH = "Q667"


def reversed_border():
    return [
        entity("Q1", "Kelmar", P625=(5, 5), P47=claim("Q2", P654=SOUTH)),
        entity("Q2", "Dray", P625=(5, 5.5)),
    ]


def test_a_skip_names_what_was_searched_and_the_nearest_miss(borderbot, tmp_path):
    folder = kelmar(tmp_path / "s", "It formerly bordered [[Dray]] to the north.")
    shown = borderbot("explain", "kelmar", "Dray", "--snapshot", folder).stdout
    assert "The English article “Kelmar”: the lead." in shown
    assert "nearest miss: It formerly bordered Dray to the north." in shown


def test_a_direction_that_is_there_already_is_held_against_the_evidence(borderbot, tmp_path):
    folder = save(tmp_path / "s", reversed_border())
    assert "on the wiki:  south; contradicted" in borderbot("explain", "Kelmar", "--snapshot", folder).stdout
    borderbot("run", "--snapshot", folder)
    assert "add --live or --snapshot" in borderbot("explain", "Kelmar", "Dray").stdout


def test_after_a_live_run_too(borderbot, live):
    live.add(*reversed_border())
    borderbot("run", "Q1")
    shown = borderbot("explain", "Kelmar", "Q2").stdout
    assert "on the wiki:  south; contradicted" in shown
    assert "Dray lies north of Kelmar" in shown


def test_of_two_places_with_one_label_neither_is_guessed(borderbot, tmp_path):
    folder = save(tmp_path / "s", [entity("Q1", "Dray", P47="Q2"), entity("Q2", "Dray", P47="Q1")])
    borderbot("run", "--snapshot", folder)
    assert "Q1, Q2" in borderbot("explain", "Dray", status=2).stderr


def test_part_of(borderbot):
    shown = borderbot("explain", "Dremmen", "--task", "part-of", "--snapshot", DEMO / "part-of").stdout
    assert "gehört zur Stadt Heinsberg" in shown
    assert "skipped (a deprecated statement names the parent: Heinsberg)" in shown


def test_an_audit_adds_its_corrections_to_what_a_run_found(borderbot, tmp_path):
    entities = [
        entity("Q1", "Kelmar", P625=(5, 5), P47=[claim("Q2", P654=SOUTH), "Q3", claim("Q4", P654=SOUTH)]),
        *(
            entity(f"Q{n}", name, P625=at)
            for n, name, at in [(2, "Dray", (5, 5.5)), (3, "Sill", (6, 5)), (4, "Wend", (5, 4.5))]
        ),
    ]
    folder = save(tmp_path / "s", entities, [page("Kelmar", "Q1", "Kelmar borders [[Sill]] to the east.")])
    borderbot("audit", "--snapshot", folder, "--propose")
    assert "add --live or --snapshot" in borderbot("explain", "Kelmar", "Wend").stdout
    borderbot("run", "--snapshot", folder)
    borderbot("audit", "--snapshot", folder, "--propose")
    shown = borderbot("explain", "Kelmar").stdout
    assert all(words in shown for words in ("Sill lies east of Kelmar", "Dray lies north of Kelmar", "Wend (Q4)"))
