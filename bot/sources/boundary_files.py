"""Reading boundary files, in any format and projection, as shapes in longitudes and latitudes."""

import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyogrio
import pyproj
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from bot.util.errors import UsageError

SUFFIXES = (".geojson", ".json", ".topojson", ".shp", ".gpkg", ".fgb")
DRIVERS = ("GeoJSON", "TopoJSON", "ESRI Shapefile", "GPKG", "FlatGeobuf")
FORMATS = "GeoJSON, TopoJSON, a Shapefile (zipped or not), GeoPackage or FlatGeobuf"
OWN_ID = "id"
"""As the name of the key, it also stands for a feature's own id."""


class Layer(NamedTuple):
    file: Path
    address: str
    """The file, or a member of an archive, as GDAL names it."""
    name: str
    fields: Sequence[str]


def read_shapes(paths: Sequence[Path], field: str, limit: int) -> dict[str, Any]:
    """One valid shapely geometry for each value of the field. Features without a value are under the empty string.

    A path may be a folder of files. Of a file with several layers, those that have the field are read.
    """
    files = [*dict.fromkeys(file for path in paths for file in _files(path))]
    if (size := sum(map(_size, files))) > limit:
        raise UsageError(f"--boundaries: {size:,} bytes, over the limit of {limit:,} in the setting limits.boundaries")
    pieces = defaultdict(list)
    for file in files:
        try:
            with warnings.catch_warnings(action="ignore"):  # GDAL's, on rings that are mended here
                for key, geometry in _features(file, field):
                    pieces[key].append(geometry)
        except (DataSourceError, DataLayerError, ValueError, pyproj.exceptions.ProjError) as error:
            cause = str(error).partition("; It might help")[0]
            raise UsageError(f"{file}: cannot be read as {FORMATS} ({cause})") from None
    if not pieces:
        raise UsageError(f"--boundaries {paths[0]}: it holds no polygon; points and lines are no boundaries")
    return {key: own[0] if len(own) == 1 else shapely.union_all(own) for key, own in pieces.items()}


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        if not path.is_file():
            raise UsageError(f"--boundaries {path}: no such file")
        if path.suffix.lower() not in (*SUFFIXES, ".zip"):
            raise UsageError(f"--boundaries {path}: expected {FORMATS}, with a name that ends in {' '.join(SUFFIXES)}")
        return [path]
    if not (found := sorted(each for each in path.iterdir() if _is_data(each.name) or each.suffix.lower() == ".zip")):
        raise UsageError(f"--boundaries {path}: the folder holds no file in {FORMATS}")
    return found


def _is_data(name: str) -> bool:
    """macOS puts a hidden twin of each file into an archive."""
    return name.lower().endswith(SUFFIXES) and not Path(name).name.startswith(".")


def _members(file: Path) -> list[zipfile.ZipInfo]:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.infolist()
    except zipfile.BadZipFile:
        raise UsageError(f"{file}: not a whole zip archive") from None


def _size(file: Path) -> int:
    return sum(each.file_size for each in _members(file)) if file.suffix.lower() == ".zip" else file.stat().st_size


def _layers(file: Path) -> Iterator[Layer]:
    addresses = [str(file.resolve())]
    if file.suffix.lower() == ".zip":
        names = [each.filename for each in _members(file) if _is_data(each.filename)]
        addresses = [f"/vsizip/{{{file.resolve()}}}/{name}" for name in names]
    for address in addresses:
        for name, _ in pyogrio.list_layers(address):
            about = pyogrio.read_info(address, name)
            if about["driver"] not in DRIVERS:
                raise UsageError(f"{file}: expected {FORMATS}, not {about['driver']}")
            if about["geometry_type"]:
                yield Layer(file, address, name, [*about["fields"]])


def _features(file: Path, field: str) -> Iterator[tuple[str, Any]]:
    if not (layers := [*_layers(file)]):
        raise UsageError(f"{file}: it holds no map in {FORMATS}")
    columns = [(layer, column) for layer in layers if (column := _column(layer, field))]
    if not columns and field != OWN_ID:
        known = ", ".join(dict.fromkeys(name for layer in layers for name in layer.fields)) or "none"
        fault = f"{file} has no field {field!r}" if field else f"say which field of {file} names each place"
        raise UsageError(f"--key: {fault}. Its fields are: {known}")
    for layer, column in columns or [(layer, "") for layer in layers]:
        about, numbers, binary, values = pyogrio.raw.read(
            layer.address, layer=layer.name, columns=[column] if column else [], force_2d=True, return_fids=True
        )
        geometries = _in_degrees(shapely.from_wkb(binary, on_invalid="fix"), about["crs"], file)
        geometries = shapely.make_valid(geometries, method="structure", keep_collapsed=False)
        has_area = shapely.area(geometries) > 0
        keys = (values[0] if column else numbers)[has_area].tolist()
        yield from zip(map(_key, keys), geometries[has_area], strict=True)


def _column(layer: Layer, field: str) -> str | None:
    """The field's name as the layer spells it. Formats differ in whether they keep capitals."""
    return field if field in layer.fields else next((f for f in layer.fields if f.casefold() == field.casefold()), None)


def _key(value: object) -> str:
    """A column of whole numbers with an empty cell comes as floats."""
    if isinstance(value, float):
        value = None if np.isnan(value) else int(value) if value.is_integer() else value
    return "" if value is None else str(value).strip()


def _in_degrees(geometries: Any, crs: str | None, file: Path) -> Any:
    if crs and crs != "EPSG:4326":
        convert: Any = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform
        geometries = shapely.transform(geometries, convert, interleaved=False)
    if not (np.abs(shapely.get_coordinates(geometries)) <= (540, 90.001)).all():
        raise UsageError(
            f"{file}: its coordinates are not longitudes and latitudes, and it does not name their projection. "
            "A Shapefile needs its .prj file beside it"
        )
    return geometries
