"""The pace of edits, and what stops them."""

from typing import Annotated

from pydantic import Field, StringConstraints

from bot.domain.wikidata_ids import ItemId, PropertyId, Section

Title = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^|#<>\[\]]+$")]


class ConstraintIds(Section):
    """How the wiki states property constraints. The defaults are Wikidata's."""

    constraint: PropertyId = "P2302"
    exception: PropertyId = "P2303"
    listed_item: PropertyId = "P2305"
    listed_property: PropertyId = "P2306"
    status: PropertyId = "P2316"
    listed_class: PropertyId = "P2308"
    relation: PropertyId = "P2309"
    listed_scope: PropertyId = "P5314"
    constraint_scope: PropertyId = "P4680"
    suggestion: ItemId = "Q62026391"
    allowed_qualifiers: ItemId = "Q21510851"
    required_qualifier: ItemId = "Q21510856"
    one_of: ItemId = "Q21510859"
    none_of: ItemId = "Q52558054"
    single_value: ItemId = "Q19474404"
    conflicts_with: ItemId = "Q21502838"
    value_type: ItemId = "Q21510865"
    as_instance: ItemId = "Q21503252"
    as_subclass: ItemId = "Q21514624"
    as_instance_or_subclass: ItemId = "Q30208840"
    scope: ItemId = "Q53869507"
    as_main_value: ItemId = "Q54828448"
    as_qualifier: ItemId = "Q54828449"
    as_reference: ItemId = "Q54828450"
    checked_on_main_value: ItemId = "Q46466787"
    checked_on_qualifiers: ItemId = "Q46466783"
    checked_on_references: ItemId = "Q46466805"
    checked_on_items: ItemId = "Q29934200"


class Editing(Section):
    per_minute: Annotated[float, Field(ge=0.01)] = 10
    """Edits a minute, over all jobs that share the database."""
    max_edits: Annotated[int, Field(ge=1)] = 50
    """Edits a run."""
    bot_flag: bool = False
    """Whether the account has the bot flag. If so, no edit is made without it."""
    trial_edits: Annotated[int, Field(ge=0)] = 250
    """While `bot_flag` is off: how many edits that no person reviewed each task may make, over all runs."""
    history_bytes: Annotated[int, Field(ge=0)] = 20 * 2**20
    """How much of an item's old revisions is read before an edit. If that is not enough, a person decides."""
    maxlag: Annotated[int, Field(ge=1)] = 5
    """Seconds of lag above which the wiki turns an edit away."""
    patience: Annotated[float, Field(ge=0, le=86_400)] = 300
    """Seconds to wait for a lagged, throttling or read-only wiki before the run ends, with its work pending."""
    stop_page: Title = "User:{account}/stop"
    """Any text on this wiki page stops the bot."""
    exclusion_page: Title = "User:{account}/exclusions"
    """The items named on this wiki page are left alone."""
    max_reverts: Annotated[int, Field(ge=1)] = 5
    """The bot stops once it has found this many of its edits reverted within `revert_hours`."""
    revert_hours: Annotated[float, Field(gt=0, le=100_000)] = 24
    """How long a revert counts towards `max_reverts`."""
    watched_edits: Annotated[int, Field(ge=1)] = 1000
    """Each run starts by looking for reverts of this many of the latest edits."""
    max_error_rate: Annotated[float, Field(ge=0, le=1)] = 0.02
    """A task's unreviewed edits stop while more than this share of its latest spot checks are wrong."""
    overdue_hours: Annotated[float, Field(gt=0, le=100_000)] = 48
    """`watch` asks for a person once a job that used to run has not done so for this long."""
    lease: Annotated[float, Field(ge=1, le=86_400)] = 60
    """Seconds after a job's last sign of life until others take over its item."""
    constraints: ConstraintIds = ConstraintIds()

    def stop_page_of(self, account: str) -> str:
        return self.stop_page.replace("{account}", account)

    def exclusion_page_of(self, account: str) -> str:
        return self.exclusion_page.replace("{account}", account)
