import csv

from bot.domain.places import Place
from bot.domain.proposals import Proposal, Reason, State, TaskName
from bot.partof.gazetteer import rows
from bot.store.borders import RECORDS, fetch
from bot.store.database import open_database
from bot.store.schema import proposals
from tests.factories import set_state
from tests.partof.cases import DEMO


def test_the_gazetteer_has_the_hierarchy_and_no_rejected_parent(borderbot, settings):
    borderbot("run", "--task", "part-of", "--snapshot", DEMO)
    with (engine := open_database(settings)).connect() as connection:
        (record,) = fetch(connection, RECORDS.where(proposals.c.subject == "Q2259617"))
    set_state(engine, record, State.REJECTED)
    table = csv.DictReader(borderbot("part-of", "gazetteer").stdout.splitlines(), delimiter="\t")
    found = {row["name"]: (row["kind"], row["parent_name"], row["parent_geonames_id"], row["status"]) for row in table}
    assert found["Sohlbach"] == ("suburb", "Netphen", "", "proposed")
    assert found["Deuz"] == ("suburb", "Netphen", "", "stated")
    assert found["Netphen"] == ("municipality", "Kreis Siegen-Wittgenstein", "", "stated")
    assert found["Nordrhein-Westfalen"] == ("", "Deutschland", "2921044", "stated")
    assert found["Schötmar"] == found["Dremmen"] == ("suburb", "", "", "")


def test_before_any_run_it_says_what_to_do(borderbot):
    assert "run --task part-of" in borderbot("part-of", "gazetteer", status=2).stderr


def test_a_label_stays_one_cell_of_text():
    proposal = Proposal(TaskName.PART_OF, Place("Q1", "=1+1\tA\nB"), skipped=Reason("none"))
    assert list(rows([(proposal, None)]))[1] == "Q1\t'=1+1 A B\t\t\t\t\t\t\n"
