"""Snapshots of invented places."""

import json

from tests.sources.world import entity, square


def write_lines(path, values):
    path.write_text("".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values), "utf-8")


def read_lines(path):
    """Without the fields in which two logs of the same reading differ."""
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    return [{name: value for name, value in line.items() if name not in ("run", "time")} for line in lines]


def page(title, item, wikitext, revid=1):
    return {"site": "enwiki", "title": title, "wikibase_item": item, "revid": revid, "wikitext": wikitext}


def save(folder, entities, pages=(), shapes=None, links=None):
    folder.mkdir(exist_ok=True)
    write_lines(folder / "entities.jsonl", entities)
    write_lines(folder / "pages.jsonl", pages)
    features = [{"type": "Feature", "id": id_, "geometry": shape} for id_, shape in (shapes or {}).items()]
    (folder / "shapes.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    targets = [{"site": "enwiki", "title": title, "wikibase_item": id_} for title, id_ in (links or {}).items()]
    write_lines(folder / "links.jsonl", targets)
    return folder


def box(x, y):
    return square(x, y)["features"][0]["geometry"]


def polygon(*rings):
    """Each ring is a list of corners, in hundredths of a degree from 10° east, 1° north."""
    closed = [[[10 + x / 100, 1 + y / 100] for x, y in [*ring, ring[0]]] for ring in rings]
    return {"type": "Polygon", "coordinates": closed}


def rectangle(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north)]


def boundary_file(path, shapes, field="code"):
    """GeoJSON, from pairs of a key and a geometry."""
    features = [{"type": "Feature", "properties": {field: key}, "geometry": shape} for key, shape in shapes]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def kelmar(folder, text="It borders [[Dray]] to the north and [[Sill]] to the east.", revid=1):
    """Kelmar, with Dray to its north and Sill to its east."""
    entities = [
        entity("Q1", "Kelmar", P625=(0, 0), P47=["Q2", "Q3"]),
        entity("Q2", "Dray", P625=(0, 1)),
        entity("Q3", "Sill", P625=(1, 0)),
    ]
    return save(
        folder, entities, [page("Kelmar", "Q1", f"'''Kelmar''' is a country. {text}", revid)], {"Q1": box(0, 0)}
    )
