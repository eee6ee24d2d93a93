import json
import zipfile

import numpy as np
import pyogrio
import pyproj
import pytest
import shapely

from bot.domain.places import Item
from bot.sources.boundary_matching import BoundaryFiles, Mismatch, WithBoundaries
from bot.sources.snapshot import Snapshot
from bot.util.errors import UsageError
from tests.snapshots import boundary_file, polygon, read_lines, rectangle, save
from tests.sources.world import claim, entity

WEST, EAST, FAR = (polygon(rectangle(x, 0, x + 10, 10)) for x in (0, 10, 200))
PLACES = [
    entity("Q1", "Arden", P439="001", P625=(10.05, 1.05), P47="Q2"),
    entity("Q2", "Brill", P439="002", P625=(10.15, 1.05), P47="Q1"),
]


@pytest.fixture
def matched(tmp_path, settings):
    def match(path, key="code=P439", entities=PLACES, limit=2**20):
        source = Snapshot(save(tmp_path / "snapshot", entities), settings)
        return WithBoundaries(source, BoundaryFiles.parse([path], key, None), limit)

    return match


def bounds(source, *ids):
    shapes = source.shapes([*source.items(ids).values()])
    return {id_: tuple(np.round(shapely.geometry.shape(shape).bounds, 3)) for id_, shape in shapes.items()}


BOTH = {"Q1": (10, 1, 10.1, 1.1), "Q2": (10.1, 1, 10.2, 1.1)}


def projected(path, crs="EPSG:32632", **options):
    convert = pyproj.Transformer.from_crs("EPSG:4326", crs, always_xy=True).transform
    shapes = shapely.transform([*map(shapely.geometry.shape, (WEST, EAST))], convert, interleaved=False)
    codes = [np.array(["001", "002"], dtype=object)]
    pyogrio.raw.write(str(path), shapely.to_wkb(shapes), codes, ["code"], crs=crs, geometry_type="Polygon", **options)
    return path


@pytest.mark.parametrize("name", ["a.geojson", "a.shp", "a.gpkg", "a.fgb"])
@pytest.mark.parametrize("crs", ["EPSG:32632", "EPSG:4258", "EPSG:3857"])
def test_each_format_in_any_projection(matched, tmp_path, name, crs):
    assert bounds(matched(projected(tmp_path / name, crs)), "Q1", "Q2") == BOTH


def test_a_shapefile_in_a_folder_of_an_archive_and_a_folder_of_files(matched, tmp_path):
    (folder := tmp_path / "Gemeinden 2021").mkdir()
    projected(folder / "a.shp")
    with zipfile.ZipFile(tmp_path / "a b.zip", "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"vg/ebenen/{file.name}")
        archive.writestr("__MACOSX/vg/._a.shp", "x")
    assert bounds(matched(tmp_path / "a b.zip"), "Q1", "Q2") == bounds(matched(folder), "Q1", "Q2") == BOTH


def test_topojson_which_names_no_projection(matched, tmp_path):
    places = [{"type": "Polygon", "arcs": [[n]], "properties": {"code": f"00{n + 1}"}} for n in (0, 1)]
    objects = {"places": {"type": "GeometryCollection", "geometries": places}}
    topology = {"type": "Topology", "objects": objects, "arcs": WEST["coordinates"] + EAST["coordinates"]}
    (path := tmp_path / "a.topo.json").write_text(json.dumps(topology))
    assert bounds(matched(path), "Q1", "Q2") == BOTH


def test_only_the_layers_with_the_field_are_read(matched, tmp_path):
    path, other = projected(tmp_path / "a.gpkg", layer="places"), shapely.to_wkb([shapely.box(0, 0, 1, 1)])
    options = {"layer": "lakes", "crs": "EPSG:4326", "geometry_type": "Polygon"}
    pyogrio.raw.write(str(path), other, [np.array([7])], ["depth"], **options)
    assert bounds(matched(path), "Q1", "Q2") == BOTH


@pytest.mark.parametrize(
    ("keys", "key"),
    [
        ((1, 2), "code=P439"),
        ((1.0, 2.0), "CODE=p439"),
        (("001 ", "02"), "code=P439"),
        (("Q1", "http://www.wikidata.org/entity/Q2"), "code"),
    ],
)
def test_keys_as_files_hold_them(matched, tmp_path, keys, key):
    path = boundary_file(tmp_path / "a.json", zip(keys, (WEST, EAST), strict=True))
    assert bounds(matched(path, key), "Q1", "Q2") == BOTH


@pytest.mark.parametrize(("ids", "key"), [((1, 2), "id=P439"), (("001", "002"), "id=P439"), (("Q1", "Q2"), "id")])
def test_a_features_own_id(matched, tmp_path, ids, key):
    features = [{"type": "Feature", "id": i, "geometry": g} for i, g in zip(ids, (WEST, EAST), strict=True)]
    (path := tmp_path / "a.json").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    assert bounds(matched(path, key), "Q1", "Q2") == BOTH


def test_several_features_make_one_place_and_bad_rings_are_mended(matched, tmp_path):
    halves = [("001", polygon(rectangle(0, y, 10, y + 5))) for y in (0, 5)]
    looped = polygon([(10, 0), (20, 0), (20, 9), (19, 10), (20, 10), (19, 9), (10, 10)])
    looped["coordinates"][0].pop()
    source = matched(boundary_file(tmp_path / "a.json", [*halves, ("002", looped), ("003", None)]))
    assert bounds(source, "Q1", "Q2") == BOTH
    assert (source.shape("Q1")["type"], source.touching([Item("Q1"), Item("Q9")])) == ("Polygon", {"Q1": ["Q2"]})


def test_what_does_not_match_is_named_and_not_used(matched, tmp_path):
    entities = [
        *PLACES,
        entity("Q3", "Old Arden", P439="001", P576="+1974-01-01T00:00:00Z"),
        entity("Q4", "Cole", P439=[claim("002", P582="+1974-01-01T00:00:00Z")]),
        *(entity(id_, "Twin", P439="005") for id_ in ("Q5", "Q6")),
    ]
    shapes = [("001", WEST), ("002", FAR), ("005", EAST), ("009", EAST), (None, EAST)]
    source = matched(boundary_file(tmp_path / "a.json", shapes), entities=entities)
    assert [*bounds(source, "Q1", "Q2", "Q3")] == ["Q1"]
    assert dict([*source.unmatched]) == {
        Mismatch.SEVERAL_ITEMS: "005",
        Mismatch.NO_ITEM: "009",
        Mismatch.NO_KEY: "",
        Mismatch.FAR: "Brill (Q2)",
        Mismatch.NO_SHAPE: "Old Arden (Q3)",
    }


@pytest.mark.parametrize(
    ("key", "said"),
    [
        ("AGS=P439", "has no field 'AGS'. Its fields are: code"),
        (None, "say which field"),
        ("code", "no value of code is the QID of an item; it holds '001', '002'. For a code, name its property"),
        ("code=P440", "no value of code is the P440 of an item"),
        ("code=439", "such as AGS=P439"),
    ],
)
def test_a_wrong_key_is_explained(matched, tmp_path, key, said):
    with pytest.raises(UsageError, match=said):
        matched(projected(tmp_path / "a.shp"), key)


def test_files_that_cannot_be_used_are_explained(matched, tmp_path):
    projected(tmp_path / "bare.shp").with_suffix(".prj").unlink()
    boundary_file(tmp_path / "points.json", [("001", {"type": "Point", "coordinates": [1, 2]})])
    for name in ("cut.json", "cut.zip", "table.csv"):
        (tmp_path / name).write_text('{"type": "FeatureCollection", "features": [{')
    said = {
        "bare.shp": "needs its .prj",
        "points.json": "holds no polygon",
        "cut.json": "cannot be read as GeoJSON",
        "cut.zip": "not a whole zip",
        "table.csv": "expected GeoJSON",
        "absent.shp": "no such file",
    }
    for name, words in said.items():
        with pytest.raises(UsageError, match=words):
            matched(tmp_path / name)
    with pytest.raises(UsageError, match="over the limit of 10 "):
        matched(projected(tmp_path / "large.shp"), limit=10)


def test_a_snapshot_keeps_the_shapes_of_a_file_and_their_source(live, borderbot, tmp_path):
    live.add(*PLACES, entity("Q3", "Cole", P439=[claim("002", P582="+1974-01-01T00:00:00Z")]))
    path = boundary_file(tmp_path / "a.json", [("1", WEST), ("2", EAST), ('9" } \\u0022', FAR)])
    options = ("--boundaries", path, "--key", "code=P439", "--source", "Q77")
    said = borderbot("snapshot", "saved", "Q1", "Q2", "--task", "map", *options).stderr
    assert "2 of 3 places were matched to items, and 2 were used" in said
    borderbot("run", "--task", "map", "--snapshot", "saved", "--log", tmp_path / "saved.jsonl")
    borderbot("run", "--task", "map", "Q1", "Q2", *options, "--log", tmp_path / "live.jsonl")
    assert read_lines(tmp_path / "saved.jsonl") == (lines := read_lines(tmp_path / "live.jsonl"))
    assert [(line["directions"], line["evidence"][0]["data_sets"]) for line in lines] == [
        (["east"], ["Q77"]),
        (["west"], ["Q77"]),
    ]


def test_a_file_serves_audit_and_explain(borderbot, tmp_path):
    wrong = [entity("Q1", "Arden", P47=[claim("Q2", P654="Q679")]), entity("Q2", "Brill", P47="Q1")]
    path = boundary_file(tmp_path / "a.json", [("Q1", WEST), ("Q2", EAST)])
    options = ("--snapshot", save(tmp_path / "snapshot", wrong), "--boundaries", path, "--key", "code")
    assert "contradicts:  By their shapes" in borderbot("audit", *options).stdout
    assert "By their shapes" in borderbot("explain", "Arden", "Brill", *options).stdout
    assert "go with --boundaries" in borderbot("run", "--key", "code", status=2).stderr
