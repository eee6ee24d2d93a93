"""The part-of task. The class ids are Wikidata's; an item must be a direct instance of one of them."""

from pydantic import Field

from bot.domain.wikidata_ids import ItemId, Section


class PartOfSettings(Section):
    always_review: bool = True
    """P131 needs a bot approval of its own, so a person decides on every proposal."""
    sentences: int = Field(default=3, ge=1, le=10)
    """How many of an article's first sentences are read."""
    country: ItemId = "Q183"
    suburb_classes: tuple[ItemId, ...] = (
        "Q253019",  # Ortsteil
        "Q11183787",  # Ortschaft
        "Q486972",  # human settlement
        "Q532",  # village
        "Q5084",  # hamlet
        "Q123705",  # neighbourhood
        "Q2983893",  # quarter
    )
    municipality_classes: tuple[ItemId, ...] = (
        "Q262166",  # municipality in Germany
        "Q42744322",  # with town privileges
        "Q116457956",  # without them
    )
    independent_city_classes: tuple[ItemId, ...] = (
        "Q22865",  # kreisfreie Stadt
        "Q2327515",  # Stadtkreis in Baden-Württemberg
        "Q85631896",  # Bavaria
        "Q61793478",  # Brandenburg
        "Q85635638",  # Bremen
        "Q61980648",  # Hesse
        "Q85635929",  # Lower Saxony
        "Q85635301",  # Mecklenburg-Vorpommern
        "Q85635630",  # North Rhine-Westphalia
        "Q85632032",  # Rhineland-Palatinate
        "Q61708099",  # Saxony
        "Q61708053",  # Saxony-Anhalt
        "Q61856863",  # Schleswig-Holstein
        "Q61747322",  # Thuringia
    )
    """Municipalities that lie in no county."""
    county_classes: tuple[ItemId, ...] = (
        "Q106658",  # district of Germany
        "Q1780389",  # Kommunalverband besonderer Art, such as the Region Hannover
        "Q20738676",  # Baden-Württemberg
        "Q85482556",  # Bavaria
        "Q61793460",  # Brandenburg
        "Q61980413",  # Hesse
        "Q85332736",  # Lower Saxony
        "Q85483234",  # Mecklenburg-Vorpommern
        "Q20738811",  # North Rhine-Westphalia
        "Q85493040",  # Rhineland-Palatinate
        "Q61818979",  # Saarland
        "Q61708063",  # Saxony
        "Q17302772",  # Saxony-Anhalt
        "Q61856889",  # Schleswig-Holstein
        "Q20738945",  # Thuringia
    )
    abandoned_classes: tuple[ItemId, ...] = (
        "Q350895",  # abandoned village
        "Q74047",  # ghost town
        "Q22674925",  # former settlement
    )
