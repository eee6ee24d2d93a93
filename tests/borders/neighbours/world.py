"""Arden, with Brill to its east. Both are municipalities unless a test says otherwise."""

from tests.snapshots import page, polygon, rectangle
from tests.sources.world import entity

MUNICIPALITY, PAST, EAST, WEST = "Q15284", "+1990-01-01T00:00:00Z", "Q684", "Q679"
SHAPES = {"Q1": polygon(rectangle(0, 0, 10, 10)), "Q2": polygon(rectangle(10, 0, 20, 10))}
THERE, BACK = ("Q1", "Q2"), ("Q2", "Q1")


def places(arden=None, brill=None, *others):
    return [
        entity("Q1", "Arden", **{"P31": MUNICIPALITY, "P625": (10.05, 1.05)} | (arden or {})),
        entity("Q2", "Brill", **{"P31": MUNICIPALITY, "P625": (10.15, 1.05)} | (brill or {})),
        *others,
    ]


def says(text, name="Arden", item="Q1", **more):
    return [page(name, item, f"'''{name}''' is a municipality. {text}") | more]


def told(found):
    return {ends: (line["decision"], line["directions"]) for ends, line in found.items()}
