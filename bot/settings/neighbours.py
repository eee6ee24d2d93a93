"""The neighbours task. The ids are Wikidata's, and a class stands for its subclasses too."""

from bot.domain.wikidata_ids import ItemId, PropertyId, Section


class Levels(Section):
    """The classes of the places on each level."""

    country: tuple[ItemId, ...] = ("Q6256", "Q3624078")
    region: tuple[ItemId, ...] = ("Q10864048",)
    district: tuple[ItemId, ...] = ("Q13220204", "Q13221722")
    municipality: tuple[ItemId, ...] = ("Q15284",)
    settlement: tuple[ItemId, ...] = ("Q486972", "Q515", "Q3957", "Q532", "Q5084")


class NeighboursSettings(Section):
    always_review: bool = True
    """New statements need a bot approval of their own, so a person decides on every proposal."""
    copied_qualifiers: tuple[PropertyId, ...] = ("P625", "P805", "P1013", "P5102")
    """Beside start and end time, those that hold from both sides of a border."""
    levels: Levels = Levels()
    unit_classes: tuple[ItemId, ...] = ("Q56061", "Q15916867", "Q1048835", "Q15642541")
    """Units of any level. That two places have one of these in common says nothing."""
    former_classes: tuple[ItemId, ...] = ("Q3024240", "Q19953632", "Q19730508", "Q22674925", "Q350895", "Q74047")
    feature_classes: tuple[ItemId, ...] = (
        *("Q15324", "Q9430", "Q165", "Q1973404", "Q1322134", "Q39594", "Q37901", "Q23397", "Q131681"),
        *("Q355304", "Q4022", "Q12284"),
        *("Q8502", "Q46831", "Q54050", "Q39816", "Q8514", "Q4421", "Q473972", "Q46169", "Q5107"),
        *("Q83620", "Q34442", "Q79007", "Q728937", "Q4167410", "Q13406463"),
    )
    """What may lie beside a place, but is no neighbour."""
