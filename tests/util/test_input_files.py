"""Every file that a person makes reads the same however Windows or a spreadsheet saves it."""

import zipfile
from operator import itemgetter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from bot.evaluation.gold_file import read_labels
from bot.exchange import decision_sheet_columns
from bot.partof.sentence_files import questions
from bot.scope.item_lists import read_list
from bot.settings.loading import load_settings
from bot.util.errors import UsageError
from bot.util.input_files import read_sheet, read_text

SAVED_SHEETS = Path(__file__).with_name("saved_sheets")
ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16"]
IN_ONE_FOLDER = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
FILES = {
    "items.csv": ("title;n\nKöln;1\n", lambda path: read_list(path)[0].title),
    "sheet.csv": (
        "key,decision,directions,comment\np1,reject,,Köln\n",
        lambda p: next(decision_sheet_columns.read(p)).cells["comment"],
    ),
    "config.yaml": ("review:\n  name: Köln\n", lambda path: load_settings(path).review.name),
    "sentences.txt": ("Köln ist eine Stadt.\n", lambda path: next(questions(path)).text.split()[0]),
    "gold.jsonl": (
        '{"subject": "Köln", "neighbour": "Q2", "directions": []}\n',
        lambda path: read_labels(path.parent)[0].subject,
    ),
}


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_in_each_encoding(name, encoding):
    text, read = FILES[name]
    Path(name).write_text(text, encoding, newline="\r\n")
    assert read(Path(name)) == "Köln"


@IN_ONE_FOLDER
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")), st.sampled_from(["utf-8", "utf-16"]))
def test_unicode_is_never_taken_for_anything_else(text, encoding):
    Path("any.txt").write_bytes(text.encode(encoding))
    assert read_text(Path("any.txt")) == text


@IN_ONE_FOLDER
@given(st.binary() | st.text('Qq12:/[]{}()|",;\t\n #item@', max_size=40).map(str.encode))
def test_any_bytes_are_a_list_or_a_message(data):
    Path("any.csv").write_bytes(data)
    try:
        assert read_list(Path("any.csv"))
    except UsageError as error:
        assert str(error).startswith("any.csv")


@pytest.mark.parametrize("path", sorted(SAVED_SHEETS.iterdir()), ids=lambda path: path.name)
def test_a_sheet_that_libreoffice_has_opened_and_saved(path):
    """The files are what LibreOffice 7.4 made of one filled-in export."""
    filled_in = itemgetter("key", "decision", "directions", "comment")
    assert [filled_in(row.cells) for row in decision_sheet_columns.read(path)] == [
        ("p1-1-0123abcd", "approve", "north", ""),
        ("p2-1-12e45678", "approve", "NE, east", ""),
        ("p3-2-00000001", "reject", "west", 'an old; "border",\nsee the talk page'),
        ("p4-1-deadbeef", "", "south", ""),
    ]
    assert "'=1+1" in read_sheet(path)  # it stayed text


def workbook(*rows):
    book = Workbook()
    book.active.append(["A sheet that was not open"])
    book.active = book.create_sheet()
    for row in rows:
        book.active.append(row)
    book.save("book.xlsx")
    return Path("book.xlsx")


def test_a_workbook_reads_as_its_open_sheet():
    names = read_list(workbook(["Land", "Einwohner"], ["Paris, Texas", 24476], [], ["東京", 1.4e7]))
    assert [name.title for name in names] == ["Paris, Texas", "東京"]
    [row] = decision_sheet_columns.read(
        workbook(["key", "decision", "directions", "comment"], ["p1", "reject", None, 'a "b";\nc'])
    )
    assert row.cells == {"key": "p1", "decision": "reject", "directions": "", "comment": 'a "b";\nc'}


def test_a_workbook_that_is_too_large_or_damaged_is_refused():
    with pytest.raises(UsageError, match="larger than the limit of 1,000 bytes"):
        read_sheet(workbook(["Q1"]), 1000)
    with zipfile.ZipFile("other.xlsx", "w") as packed:
        packed.writestr("notes.txt", "Q1")
    with pytest.raises(UsageError, match="save it as CSV"):
        read_list(Path("other.xlsx"))
