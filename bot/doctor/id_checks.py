"""Whether the properties and items in the settings are, on this wiki, what the bot takes them for."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from bot.doctor import Diagnosis
from bot.domain.compass import Direction
from bot.domain.statement_json import Json, entity_in, statements_of
from bot.domain.wikidata_ids import Section, Vocabulary
from bot.settings import Settings
from bot.util.chunks import chunked
from bot.wiki.api import NAMES_PER_REQUEST, Wiki

DATATYPES = {
    "start_time": ("time",),
    "end_time": ("time",),
    "dissolved": ("time",),
    "retrieved": ("time",),
    "coordinates": ("globe-coordinate",),
    "shape": ("geo-shape",),
    "area": ("quantity",),
    "import_url": ("url",),
    "geonames": ("external-id", "string"),
    "language_code": ("string", "external-id"),
    "listed_property": ("wikibase-property",),
}
"""The datatypes that each property may have, by the name of its setting. Every other property takes items."""
WRITTEN = ("shares_border", "direction", "imported_from", "import_url", "retrieved")


class Id(NamedTuple):
    setting: str
    id: str
    needed: bool
    """Whether the wiki must have it.

    Other ids are only read, and a wiki that lacks them merely offers less evidence.
    """


class IdChecks:
    def __init__(self, wiki: Wiki, settings: Settings) -> None:
        self._wiki, self._settings, self._ids = wiki, settings, settings.ids
        self._entities: dict[str, Json] = {}

    def properties(self) -> Diagnosis:
        return self._diagnose("ids", _named("ids", self._ids, Vocabulary()))

    def wikipedias(self) -> Diagnosis:
        """The items that references will name."""
        items, read = self._ids.wikipedias, self._settings.wikis.wikipedias
        found = self._diagnose("references", [Id(f"ids.wikipedias.{s}", items[s], True) for s in read if s in items])
        if found.result == "ok" and (lacking := [site for site in read if site not in items]):
            detail = f"ids.wikipedias has no item for {', '.join(lacking)}, so nothing read there can be written"
            return found._replace(result="FAILED", detail=detail)
        return found

    def points(self) -> Diagnosis:
        points = self._ids.points
        found = self._diagnose("compass", [Id(f"ids.points.{point}", item, True) for point, item in points.items()])
        for point, item in points.items():
            if (called := _point_called(self._label(item))) not in (point, None):
                return found._replace(result="FAILED", detail=f"ids.points.{point} is {item}, which is {called}")
        if found.result != "ok" or not (lacking := [point for point in Direction if point not in points]):
            return found
        notes = [*found.notes]
        if new := {point: hit for point in lacking if (hit := self._look_up(point))}:
            notes += [f"Found: {item} “{self._label(item)}”" for item in new.values()]
            notes += ["Look at these items. If they are right, put this into config.yaml:", "ids:", "  points:"]
            notes += [f"    {point}: {item}" for point, item in (points | new).items()]
        if unknown := [point for point in lacking if point not in new]:
            notes.append(f"The wiki has no item, or several, for {', '.join(unknown)}.")
        return Diagnosis(
            "compass",
            "warning",
            f"no item is set for {', '.join(lacking)}, so proposals with these directions wait for review",
            notes,
        )

    def classes(self) -> Diagnosis:
        settings, usual = self._settings, Settings.model_construct()
        named = _named("wikis", settings.wikis, usual.wikis) + _named("part_of", settings.part_of, usual.part_of)
        return self._diagnose("classes", named)

    def constraints(self) -> Diagnosis:
        ids = self._settings.editing.constraints
        found = self._diagnose("constraints", _named("editing.constraints", ids, type(ids)()))
        written = [self._ids.shares_border, self._ids.direction]
        self._read(written)
        counts = {id_: len(statements_of(self._entities[id_], ids.constraint)) for id_ in written}
        if found.result != "FAILED" and not any(counts.values()):
            detail = f"no constraint can be checked: neither {' nor '.join(written)} has a {ids.constraint} statement"
            return Diagnosis(
                found.check, "warning", detail, ["If the wiki states constraints, set editing.constraints."]
            )
        stated = ", ".join(f"{count} on {id_}" for id_, count in counts.items())
        return found._replace(detail=stated) if found.result == "ok" else found

    def _diagnose(self, check: str, ids: list[Id]) -> Diagnosis:
        self._read(each.id for each in ids)
        absent = [each for each in ids if not each.needed and "missing" in self._entities[each.id]]
        present = [each for each in ids if each not in absent]
        notes = [f"{each.setting}: {each.id} “{self._label(each.id)}”" for each in present if self._label(each.id)]
        if faults := [f"{each.setting}: {fault}" for each in present if (fault := self._fault(each))]:
            return Diagnosis(check, "FAILED", "; ".join(faults), notes)
        if absent:
            settings = ", ".join(dict.fromkeys(each.setting for each in absent))
            listed = ", ".join(each.id for each in absent[:8]) + ", …" * (len(absent) > 8)
            return Diagnosis(
                check, "warning", f"the wiki has no {listed}; the bot can work without them ({settings})", notes
            )
        return Diagnosis(check, "ok", f"all {len(ids)} exist", notes)

    def _fault(self, setting: Id) -> str:
        entity, expected = self._entities[setting.id], DATATYPES.get(setting.setting.split(".")[-1], ("wikibase-item",))
        if "missing" in entity:
            return f"the wiki has no {setting.id}"
        if entity["id"] != setting.id:
            return f"{setting.id} was merged into {entity['id']}"
        if setting.id.startswith("P") and entity.get("datatype") not in expected:
            return f"{setting.id} has the datatype {entity.get('datatype')}, not {expected[0]}"
        return ""

    def _look_up(self, point: Direction) -> str | None:
        """The one item that has this point's name and is of the same class as a point that is set."""
        hits = self._wiki.read("wbsearchentities", search=point, language="en", limit=20)["search"]
        named = [hit["id"] for hit in hits if _point_called(hit["match"]["text"]) is point]
        self._read(named)
        fitting = [item for item in named if not self._point_classes or self._classes(item) & self._point_classes]
        return str(fitting[0]) if len(fitting) == 1 else None

    @cached_property
    def _point_classes(self) -> set[str | None]:
        return {each for item in self._ids.points.values() for each in self._classes(item)}

    def _classes(self, item: str) -> set[str | None]:
        return {entity_in(each["mainsnak"]) for each in statements_of(self._entities[item], self._ids.instance_of)}

    def _label(self, id_: str) -> str:
        labels = self._entities[id_].get("labels") or {}
        return next((labels[code]["value"] for code in ("en", self._settings.language, "mul") if code in labels), "")

    def _read(self, ids: Iterable[str]) -> None:
        new = [id_ for id_ in dict.fromkeys(ids) if id_ not in self._entities]
        filters = {"props": "info|labels|datatype|claims", "languages": f"en|{self._settings.language}|mul"}
        for batch in chunked(new, NAMES_PER_REQUEST):
            found = self._wiki.read("wbgetentities", ids=batch, **filters)["entities"]
            self._entities |= {id_: found.get(id_, {"missing": ""}) for id_ in batch}


def _named(group: str, given: Section, usual: Section) -> list[Id]:
    """The ids in a group of settings. An id is needed if edits contain it, or if the user has changed it."""
    return [
        Id(f"{group}.{name}", id_, name in WRITTEN or value != getattr(usual, name))
        for name, value in given
        for id_ in (value if isinstance(value, tuple) else [value])
        if isinstance(id_, str) and re.fullmatch("[PQ][0-9]+", id_)
    ]


def _point_called(label: str) -> Direction | None:
    letters = re.sub(r"[\s-]", "", label.lower())
    return next((point for point in Direction if point.replace("-", "") == letters), None)
