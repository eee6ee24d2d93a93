import csv
from pathlib import Path

import pytest
from msgspec.structs import replace

from bot.domain.compass import Direction
from bot.domain.proposals import State
from bot.domain.tasks import TaskName
from bot.exchange import decision_sheet_columns
from bot.exchange.decision_sheet_import import import_decisions
from bot.review.card_data import card_of
from bot.store.database import connect
from bot.util.errors import UsageError
from tests.exchange.sheets import edited
from tests.factories import DOUBT, set_state, store
from tests.review.samples import records, states, suburb, waiting

FILLED_IN = [
    {"decision": "approve"},
    {"decision": "approve", "directions": "NE, east"},
    {"decision": "reject", "comment": 'an old; "border",\nsee the talk page'},
    {},
    {"decision": "approve"},
]
DECIDED = ["approved", "approved", "rejected", "open", "approved"]


@pytest.fixture
def exported(engine, settings):
    store(engine, waiting(4))
    return decision_sheet_columns.HEADER + "".join(
        decision_sheet_columns.rows(card_of(record, settings) for record in store(engine, [suburb()]))
    )


@pytest.fixture
def take_in(engine, settings):
    def run(text, into=engine):
        Path("sheet.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        return import_decisions(into, Path("sheet.csv"), settings)

    return run


def test_the_command_checks_imports_and_can_be_repeated(engine, exported, borderbot):
    Path("sheet.csv").write_text(edited(exported, FILLED_IN), "utf-8")
    assert "nothing recorded: 2 approved, 1 corrected" in borderbot("import", "sheet.csv", "--check").stdout
    assert set(states(engine)) == {"open"}
    said = borderbot("import", "sheet.csv", "--as", "Ada").stdout
    assert said == "Imported: 2 approved, 1 corrected, 1 rejected, 1 without a decision.\n"
    assert (states(engine), records(engine)[0].reviewer) == (DECIDED, "Ada")
    assert "4 recorded before" in borderbot("import", "sheet.csv").stdout
    assert "missing.csv" in borderbot("import", "missing.csv", status=2).stderr


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + edited(text, FILLED_IN, delimiter=";"),
        lambda text: edited(text, FILLED_IN, delimiter="\t", lineterminator="\n"),
        lambda text: edited(text, FILLED_IN, quoting=csv.QUOTE_ALL, lineterminator="\r"),
        lambda text: (
            "Borders, my decisions\r\n,,,\r\n" + edited(text, FILLED_IN) + ",,,,\r\n\r\nTotal,checked in May\r\n"
        ),
        lambda text: "sep=;\r\n" + edited(text, FILLED_IN, delimiter=";").replace(";Q", ";q"),
        lambda text: edited(text, FILLED_IN).upper().replace("APPROVE", " Yes\xa0"),
    ],
)
def test_sheets_as_people_save_them(engine, exported, take_in, save):
    take_in(save(exported))
    assert states(engine) == DECIDED
    assert [record.correction for record in records(engine)] == [(), ("northeast", "east"), (), (), ()]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"decision": "maybe"}, "“maybe” is not a decision"),
        ({"decision": "approve", "directions": "up"}, "“up” is not a direction"),
        ({"decision": "approve", "directions": "NNE"}, "no item is known for north-northeast"),
        ({"decision": "approve", "directions": ""}, "at least one direction"),
        ({"decision": "correct"}, "directions are unchanged"),
        ({"directions": "south"}, "the decision is empty"),
        ({"status": "reject"}, "belongs in the column “decision”"),
        ({"decision": "reject", "key": "12"}, "not a key from an export"),
        ({"decision": "reject", "key": ""}, "not a key from an export"),
        ({"directions": "east", "status": "silent", "key": "p2-1"}, "not a key from an export"),
        ({"directions": "east", "status": "silent", "key": ""}, "not a key from an export"),
        ({"decision": "reject", "comment": "x" * 10_001}, "shorten it to 10,000"),
        ({"decision": "approve", "target": "Q99"}, "the target is not Q21"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(engine, exported, take_in, change, cause):
    with pytest.raises(UsageError, match=f"sheet.csv, line 3: .*{cause}"):
        take_in(edited(exported, [FILLED_IN[0], change, FILLED_IN[2]]))
    assert {record.version for record in records(engine)} == {1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        (b"PK\3\4\0\0", "not a text file"),
        ("key,decision\n", "“directions” is missing"),
        ("key,decision,directions,Decision\n", "two columns “decision”"),
        ("key,decision,directions\nx,approve,north,east\n", "line 2: more cells"),
        ('key,decision,directions\n\nx,"approve,north\ny,reject,\n', "line 3: not valid CSV"),
    ],
)
def test_an_unreadable_file_gets_its_cause(take_in, content, cause):
    with pytest.raises(UsageError, match=cause):
        take_in(content)


@pytest.mark.parametrize("later", [{"directions": ("south",)}, {"statement": "Q10$another"}])
def test_a_decision_applies_only_to_the_version_that_was_exported(engine, exported, take_in, later):
    store(engine, waiting(1, **later))
    with pytest.raises(UsageError, match=r"line 2: .*has changed since"):
        take_in(edited(exported, FILLED_IN))
    assert take_in(edited(exported, [{}, *FILLED_IN[1:]]))["rejected"] == 1


def test_an_earlier_decision_stands(engine, exported, take_in):
    take_in(edited(exported, [{"decision": "reject"}]))
    with pytest.raises(UsageError, match="already rejected"):
        take_in(edited(exported, FILLED_IN))


def test_a_sheet_in_which_an_approval_became_a_rejection_imports_again_with_its_whole_comment(
    engine, exported, take_in
):
    take_in(edited(exported, FILLED_IN))
    changed = edited(exported, [{"decision": "reject", "comment": "x" * 2000}, *FILLED_IN[1:]])
    assert (take_in(changed)["rejected"], take_in(changed)["recorded before"]) == (1, 4)
    assert (states(engine), records(engine)[0].decisions[-1].note) == (["rejected", *DECIDED[1:]], "x" * 2000)


def test_two_rows_that_disagree_are_refused(engine, exported, take_in):
    with pytest.raises(UsageError, match="line 4"):
        take_in(edited(exported, [{"decision": "approve"}]) + edited(exported, [{"decision": "reject"}]))
    assert set(states(engine)) == {"open"}


def test_a_sheet_from_another_database_decides_nothing(exported, take_in, tmp_path):
    other = connect(f"sqlite:///{tmp_path}/other.db")
    store(other, waiting(1), wiki="")
    with pytest.raises(UsageError, match="another database"):
        take_in(edited(exported, FILLED_IN[:1]), into=other)


def test_from_export_through_a_spreadsheet_and_import_to_the_wiki(site, operator, borderbot):
    borders = operator.store(*site.borders("north", "south", "west", "east", doubts=(DOUBT,)))
    borderbot("export", "--decision", "review", "-o", "sheet.csv")
    Path("sheet.csv").write_text(edited(Path("sheet.csv").read_text("utf-8"), FILLED_IN, delimiter=";"), "utf-8-sig")
    borderbot("import", "sheet.csv")
    borderbot("apply", "--write")
    assert [site.directions(each) for each in borders] == [["north"], ["northeast", "east"], [], []]
    assert "3 recorded before" in borderbot("import", "sheet.csv").stdout


def test_a_new_revision_with_the_same_sentence_and_claim_blocks_nothing(engine, exported, take_in):
    revised = [replace(p, evidence=(replace(p.evidence[0], revision=2),), confidence=0.9) for p in waiting(4)]
    store(engine, revised)
    take_in(edited(exported, FILLED_IN))
    assert (states(engine), records(engine)[0].proposal) == (DECIDED, revised[0])


def test_the_rest_of_a_sheet_can_be_imported_where_a_proposal_has_changed(engine, exported, borderbot):
    store(engine, waiting(1, directions=("south",)))
    Path("sheet.csv").write_text(edited(exported, FILLED_IN), "utf-8")
    assert "add --skip-changed" in borderbot("import", "sheet.csv", status=2).stderr
    done = borderbot("import", "sheet.csv", "--skip-changed")
    assert "left out sheet.csv, line 2" in done.stderr
    assert states(engine) == ["open", *DECIDED[1:]]


def test_a_refused_import_does_not_say_that_an_objection_was_noted(engine, exported, take_in):
    take_in(edited(exported, FILLED_IN))
    approved = records(engine)[0]
    set_state(engine, approved, State.WRITTEN, "batch")
    with pytest.raises(UsageError, match="nothing was imported") as refusal:
        take_in(edited(exported, [{"decision": "reject"}]))
    assert "written" in str(refusal.value) and "noted" not in str(refusal.value)


def test_a_correction_of_another_editor_is_approved_only_by_itself(engine, settings, take_in):
    cards = store(engine, waiting(2, task=TaskName.CORRECTIONS, replaces=(Direction.S,)))
    exported = decision_sheet_columns.HEADER + "".join(
        decision_sheet_columns.rows(card_of(record, settings) for record in cards)
    )
    with pytest.raises(UsageError, match=r"line 2: .* approve it by itself"):
        take_in(edited(exported, [{"decision": "approve"}] * 2))
    assert take_in(edited(exported, [{"decision": "approve"}, {"decision": "reject"}])) == {
        "approved": 1,
        "rejected": 1,
    }
