"""Filling in an exported sheet, as a person does."""

import csv
import io


def edited(exported, changes, **dialect):
    """The sheet as a spreadsheet saves it after these changes to its rows."""
    rows = list(csv.DictReader(io.StringIO(exported.removeprefix("\ufeff"), newline="")))
    saved = io.StringIO()
    writer = csv.DictWriter(saved, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(row | change for row, change in zip(rows, changes, strict=False))
    return saved.getvalue()
