import pytest

from bot.domain.wikidata_ids import Vocabulary
from tests.servers.wikibase import BOT, PASSWORD
from tests.sources.world import entity


@pytest.fixture
def editable(live, monkeypatch):
    """The servers, with the properties and items that an edit names, and the bot's login."""
    ids = Vocabulary()
    datatypes = {ids.import_url: "url", ids.retrieved: "time", ids.coordinates: "globe-coordinate"}
    cited = ids.inferred_from, ids.heuristic, ids.stated_in
    for prop in [ids.shares_border, ids.direction, ids.imported_from, *cited, *datatypes]:
        live.wikidata.add_property(prop, datatypes.get(prop, "wikibase-item"))
    for item in [*ids.points.values(), *ids.wikipedias.values(), ids.from_coordinates]:
        live.wikidata.add_entity(entity(item))
    monkeypatch.setenv("BORDERBOT_USERNAME", BOT)
    monkeypatch.setenv("BORDERBOT_PASSWORD", PASSWORD)
    monkeypatch.setenv("BORDERBOT_EDITING__PER_MINUTE", "6000")
    return live
