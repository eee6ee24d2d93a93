"""The coverage of places, and the gaps that runs noticed, as text in several formats."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bot.domain.coverage_gaps import Lack
from bot.exchange import csv_and_json, wikitext
from bot.store.coverage_queries import Counts, PlaceCoverage

Value = str | int
WORDS = {"subject": "item", "silent": "unstated", "set_aside": "other"}
"""What a person reads in place of the names in files."""


class PlaceTable(NamedTuple):
    """Each row starts with the id and the label of a place."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Value]]
    totals: Sequence[int] = ()
    """Of the columns after those two."""


def progress(places: Iterable[PlaceCoverage], totals: Counts) -> PlaceTable:
    """Files have `ready` whole, without the last of the counts."""
    rows = ((place.subject, place.label, *place.counts[:-1]) for place in places)
    return PlaceTable(("subject", "label", *Counts._fields[:-1]), rows, totals[:-1])


def gaps(places: Iterable[PlaceCoverage]) -> PlaceTable:
    """A place without a location is listed once, however many neighbours noticed it."""

    def rows() -> Iterator[Sequence[Value]]:
        listed = set()
        for place in places:
            for gap in place.gaps:
                key = gap.place.id or gap.place.label, gap.lack, gap.lack is Lack.LOCATION or place.subject
                if key not in listed:
                    listed.add(key)
                    yield place.subject, place.label, gap.place.id, gap.place.label, gap.lack, gap.site

    return PlaceTable(("subject", "label", "place", "place_label", "gap", "site"), rows())


def as_json_lines(listing: PlaceTable) -> Iterator[str]:
    return csv_and_json.json_lines(dict(zip(listing.columns, row, strict=True)) for row in listing.rows)


def as_csv(listing: PlaceTable) -> Iterator[str]:
    """Without the totals, which would get in the way of sorting and summing."""
    return csv_and_json.csv_lines(listing.columns, listing.rows)


def as_wikitable(listing: PlaceTable) -> Iterator[str]:
    """An item stands as {{Q|…}}, which shows its label."""
    headings = [
        WORDS.get(name, name).replace("_", " ").capitalize() for name in listing.columns if not name.endswith("label")
    ]

    def cells(row: Sequence[Value]) -> Iterator[str]:
        named = dict(zip(listing.columns, row, strict=True))
        for name, value in named.items():
            if name in ("subject", "place"):
                yield wikitext.item(str(value)) if value else wikitext.text(str(named["place_label"]))
            elif not name.endswith("label"):
                yield _in_words(value)

    footer = ["Total", *map(str, listing.totals)] if listing.totals else []
    return wikitext.table(headings, map(cells, listing.rows), footer)


def as_table(listing: PlaceTable) -> Iterator[str]:
    """For a terminal, in the order of the labels."""
    rows = [[WORDS.get(name, name).replace("_", " ") for name in listing.columns]]
    rows += sorted(([*map(_in_words, row)] for row in listing.rows), key=lambda row: row[1])
    rows += [["total", f"{len(rows) - 1:,} places", *map(str, listing.totals)]] if listing.totals else []
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"{{:{'>' if listing.totals and n > 1 else '<'}{width}}}" for n, width in enumerate(widths))
    return (layout.format(*row).rstrip() for row in rows)


def _in_words(value: Value) -> str:
    return value.word if isinstance(value, Lack) else str(value)
