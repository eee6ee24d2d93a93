"""The tables. Every change here needs a migration."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import mysql

metadata = sa.MetaData(naming_convention={"ix": "ix_%(table_name)s_%(column_0_N_name)s"})

Json = sa.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
Time = sa.DateTime().with_variant(mysql.DATETIME(fsp=6), "mysql", "mariadb")
Packed = sa.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql", "mariadb")

OPTIONS: dict[str, Any] = {"mysql_charset": "utf8mb4", "mysql_collate": "utf8mb4_bin"}
"""For every table: any script survives, and ids stay case-sensitive."""


def now() -> datetime:
    """Times are stored in UTC, without a zone."""
    return datetime.now(UTC).replace(tzinfo=None)


def table(name: str, *parts: sa.schema.SchemaItem) -> sa.Table:
    return sa.Table(name, metadata, *parts, **OPTIONS)


# What runs have read

runs = table(
    "runs",
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("task", sa.String(16), nullable=False),
    sa.Column("wiki", sa.String(255), nullable=False),
    sa.Column("scope", sa.Text, nullable=False),  # in words
    sa.Column("recipe", sa.String(32), nullable=False),  # a fingerprint of scope, settings and code, to resume by
    sa.Column("log", sa.Text, nullable=False),
    sa.Column("host", sa.String(255), nullable=False),
    sa.Column("pid", sa.Integer, nullable=False),
    sa.Column("started", Time, nullable=False),
    sa.Column("seen", Time, nullable=False),  # the last sign of life
    sa.Column("ending", sa.String(16)),  # finished, stopped or failed; null while it runs and after a crash
    sa.Column("counts", Json, nullable=False),  # {decision: {reason: number}}
    sa.Column("snapshot", sa.Boolean, nullable=False, server_default="0"),  # if so, what it read may be of any age
)


readings = table(  # the last time that a task read a place
    "readings",
    sa.Column("subject", sa.String(32), primary_key=True),
    sa.Column("task", sa.String(16), primary_key=True),
    sa.Column("wiki", sa.String(255), primary_key=True),
    sa.Column("label", sa.String(255), nullable=False),  # case-folded
    sa.Column("fingerprint", sa.String(32), nullable=False),  # while it stays the same, the findings are reused
    sa.Column("run_id", sa.Integer, nullable=False),
)

MEASURES = ("stood_days", "points", "off_opposite", "off_map")
"""What the conditions under `gate` are held against; see `borders.measures_of`."""

proposals = table(  # a row for each border; for part-of, for each place and parent
    "proposals",
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("wiki", sa.String(255), nullable=False),
    sa.Column("kind", sa.String(16), nullable=False),  # see TaskName.kind
    sa.Column("subject", sa.String(32), nullable=False),
    sa.Column("target", sa.String(32), nullable=False, index=True),  # empty for what concerns no other item
    sa.Column("version", sa.Integer, nullable=False),  # goes up whenever a reviewer would judge something else
    sa.Column("updated", Time, nullable=False),
    # What `apply` has found. With the findings and the decisions, this gives all the other columns.
    sa.Column("outcome", sa.String(16)),  # the state that the last attempt to write it came to
    sa.Column("followed", sa.Integer),  # the approval that the last edit followed; 0 if there was none
    sa.Column("hold", sa.String(100), nullable=False, server_default=""),  # why it needs a review, whatever runs find
    # What stands, repeated here for queries.
    sa.Column("state", sa.String(16), nullable=False),
    sa.Column("found", sa.String(16), nullable=False, server_default=""),  # by the last reading
    sa.Column("reviewer", sa.String(255)),
    sa.Column("objector", sa.String(255)),  # the latest, while an approval is disputed
    sa.Column("correction", sa.String(255)),  # the approved directions, joined by commas, if they differ
    sa.Column("decided", Time),  # when the last decision was made
    sa.Column("gainsaid", sa.Boolean, nullable=False, server_default="0"),
    sa.Column("denied", sa.Boolean, nullable=False, server_default="0"),  # rejected as no border of today
    # What its proposal says, likewise. For the lists between bars, see search.py.
    sa.Column("task", sa.String(16), nullable=False, server_default=""),
    sa.Column("proposes", sa.Boolean, nullable=False, server_default="1"),  # false if it is a skip
    sa.Column("confidence", sa.Double, nullable=False),
    sa.Column("doubts", sa.String(700), nullable=False, server_default=""),  # "|kind|kind|"
    sa.Column("names", sa.String(255), nullable=False),  # "|label|label|"
    sa.Column("regions", sa.String(1000), nullable=False, server_default=""),  # "|id|label|id|label|"
    sa.Column("language", sa.String(16), nullable=False, server_default=""),  # of the article that was followed
    sa.Column("reader", sa.Integer, nullable=False, server_default="0"),  # the version of the reader that made it
    sa.Column("models", sa.String(16), nullable=False, server_default=""),  # see borders.models_key
    *(sa.Column(name, sa.Double, nullable=False, server_default="0") for name in MEASURES),
    sa.UniqueConstraint("subject", "target", "kind", "wiki", name="uq_proposals_claim"),
    sa.Index(  # holds all that the filters read; on MariaDB the last two are too long for that
        "ix_proposals_filters",
        *("state", "id", "confidence", "task", "language", "subject", "target", "names", "regions", "doubts"),
        mysql_length={"regions": 1, "doubts": 1},
    ),
    sa.Index(  # holds all that the write policy reads
        "ix_proposals_facts",
        *("state", "doubts", "id", "confidence", "hold", "gainsaid", "task", "reader", "models", *MEASURES),
        mysql_length={"doubts": 255},
    ),
)

findings = table(  # what each task last read of each border
    "findings",
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), primary_key=True),
    sa.Column("task", sa.String(16), primary_key=True),
    sa.Column("nth", sa.Integer, primary_key=True),  # 0 for the statement that counts; an item may list a border twice
    sa.Column("position", sa.Integer, nullable=False),  # among the findings of its place
    sa.Column("body", Packed, nullable=False),
)

kept = table(  # a row's proposal where that is not its latest finding, since it was decided, written or withdrawn
    "kept",
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), primary_key=True, autoincrement=False),
    sa.Column("body", Packed, nullable=False),
)

sightings = table(  # which runs made or confirmed which proposals
    "sightings",
    sa.Column("run_id", sa.ForeignKey("runs.id"), primary_key=True),
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), primary_key=True, index=True),
    sa.Column("directions", sa.String(255)),  # as that run read them, joined by commas; null in release 0.1.0
)


history = table(  # append-only; a row for each version of a proposal
    "history",
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), nullable=False, index=True),
    sa.Column("at", Time, nullable=False),
    sa.Column("actor", sa.String(255), nullable=False),
    sa.Column("state", sa.String(16), nullable=False),
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("old_version", sa.Integer),  # the version that this event replaced
    sa.Column("old_claim", sa.Text),  # what that said, to quote to a reviewer who had it on screen
    sa.Column("old_directions", sa.String(255)),  # and its directions, joined by commas
)

# What people have said

decisions = table(  # append-only; see ReviewerDecision
    "decisions",
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), nullable=False, index=True),
    sa.Column("reviewer", sa.String(255), nullable=False, index=True),
    sa.Column("word", sa.String(16), nullable=False),
    sa.Column("directions", sa.String(255), nullable=False),
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("settles", sa.Boolean, nullable=False),
    sa.Column("concerns", sa.Integer, index=True),
    sa.Column("seen", sa.Integer, nullable=False),
    sa.Column("at", Time, nullable=False),  # the same for all decisions of a group
    sa.Column("by_sample", sa.Boolean, nullable=False, server_default="0"),
)

vetoes = table(  # what a person said no to: under its own ids, and under those that it has had after merges
    "vetoes",
    sa.Column("subject", sa.String(32), primary_key=True),
    sa.Column("target", sa.String(32), primary_key=True),
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), primary_key=True, index=True),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("wiki", sa.String(255), nullable=False),
)


reviewers = table("reviewers", sa.Column("name", sa.String(255), primary_key=True), sa.Column("barred", Time))

logins = table(
    "logins",
    sa.Column("digest", sa.String(64), primary_key=True),  # of the key in the cookie, so that a backup logs nobody in
    sa.Column("name", sa.String(255), nullable=False),
    sa.Column("refusal", sa.Text, nullable=False),  # why the account may not decide; empty if it may
    sa.Column("until", Time, nullable=False),
)


handouts = table(  # the cards that a browser or a terminal has to itself for a while
    "handouts",
    sa.Column("proposal_id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("holder", sa.String(64), nullable=False),
    sa.Column("until", Time, nullable=False),
)


# Edits

paces = table(  # a wiki's row is also the lock under which its appliers take turns
    "paces",
    sa.Column("wiki", sa.String(255), primary_key=True),
    sa.Column("last_edit", Time),
)


batches = table(
    "batches",
    sa.Column("id", sa.String(32), primary_key=True),  # as in the EditGroups link
    sa.Column("wiki", sa.String(255), nullable=False),
    sa.Column("undoes", sa.String(32)),  # the batch that this one takes back
    sa.Column("host", sa.String(255), nullable=False),
    sa.Column("pid", sa.Integer, nullable=False),
    sa.Column("started", Time, nullable=False),
    sa.Column("alive_until", Time, nullable=False),  # pushed on while it runs; its leases expire with it
    sa.Column("ending", sa.Text),  # in words; null while it runs and after a crash
)


leases = table(
    "leases",
    sa.Column("wiki", sa.String(255), primary_key=True),
    sa.Column("item", sa.String(32), primary_key=True),
    sa.Column("batch_id", sa.ForeignKey("batches.id"), nullable=False, index=True),
)


edits = table(
    "edits",
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("batch_id", sa.ForeignKey("batches.id"), nullable=False, index=True),
    sa.Column("wiki", sa.String(255), nullable=False),
    sa.Column("item", sa.String(32), nullable=False, index=True),
    sa.Column("purpose", sa.String(8), nullable=False),
    sa.Column("stage", sa.String(16), nullable=False, index=True),
    sa.Column("sent", Time, nullable=False),
    sa.Column("revision", sa.BigInteger),
    sa.Column("watched", sa.BigInteger),  # the item's revision when it was last checked for reverts
    sa.Column("body", Json, nullable=False),
    sa.Column("trial", sa.Boolean, nullable=False, server_default="0"),  # with neither the bot flag nor a review
)


additions = table(  # what the bot has put on the wiki: a proposal is written once, unless it is reopened
    "additions",
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), primary_key=True, autoincrement=False),
    sa.Column("edit_id", sa.ForeignKey("edits.id"), nullable=False, index=True),
    sa.Column("reverted", Time, index=True),  # when that was noticed
    sa.Column("undone", Time),
)


outcomes = table(  # the last outcome of each proposal in each batch
    "outcomes",
    sa.Column("batch_id", sa.ForeignKey("batches.id"), primary_key=True),
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), primary_key=True, index=True),
    sa.Column("name", sa.String(32), nullable=False),
    sa.Column("detail", sa.Text, nullable=False),
)


clearances = table(  # how far an item's history is known to hold no removal of what a proposal would add
    "clearances",
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), primary_key=True, autoincrement=False),
    sa.Column("statement", sa.String(255), nullable=False),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("gap", sa.String(100), nullable=False),  # why a removal may have been missed
)


reopenings = table(  # what was undone or refused, and the operator has allowed to be written after all
    "reopenings",
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), primary_key=True, autoincrement=False),
    sa.Column("at", Time, nullable=False),
)


# Looking after what is written

marks = table(  # how far `watch` has checked each addition; see watch.Mark
    "marks",
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), primary_key=True, autoincrement=False),
    sa.Column("edit_id", sa.Integer, nullable=False),
    sa.Column("wiki", sa.String(255), nullable=False),
    sa.Column("item", sa.String(32), nullable=False, index=True),
    sa.Column("item_revision", sa.BigInteger, nullable=False),
    sa.Column("statement", sa.String(32), nullable=False),
    sa.Column("is_own", sa.Boolean, nullable=False),
    sa.Column("site", sa.String(32), nullable=False),
    sa.Column("title", sa.String(255), nullable=False, index=True),
    sa.Column("article_revision", sa.BigInteger, nullable=False),
    sa.Column("neighbour", sa.String(32), nullable=False, server_default="", index=True),
    sa.Column("neighbour_revision", sa.BigInteger, nullable=False, server_default="0"),
)

notices = table(
    "notices",
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("fingerprint", sa.String(32), nullable=False),
    sa.Column("wiki", sa.String(255), nullable=False),
    sa.Column("what", sa.String(16), nullable=False, index=True),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("body", Json, nullable=False),
    sa.Column("told", Time),  # when a digest showed it; for a message, when it was acknowledged
    sa.UniqueConstraint("fingerprint", name="uq_notices_fingerprint"),
)

rounds = table(  # the time of each wiki's last digest
    "rounds", sa.Column("wiki", sa.String(255), primary_key=True), sa.Column("at", Time, nullable=False)
)

spot_checks = table(
    "spot_checks",
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("proposal_id", sa.ForeignKey("proposals.id"), nullable=False),
    sa.Column("wiki", sa.String(255), nullable=False),
    sa.Column("task", sa.String(16), nullable=False),
    sa.Column("language", sa.String(16), nullable=False),
    sa.Column("directions", sa.String(255), nullable=False),  # the claim that was drawn, joined by commas
    sa.Column("drawn", Time, nullable=False),
    sa.Column("verdict", sa.String(8)),
    sa.Column("reviewer", sa.String(255)),
    sa.Column("note", sa.Text),
    sa.Column("judged", Time),
    sa.UniqueConstraint("proposal_id", name="uq_spot_checks_proposal"),
)


# Coverage. These tables only repeat what the rows of borders say, in a form that is quick to add up.

COUNTS = ("done", "ready", "waiting", "silent", "set_aside", "left", "blocked")

places = table(  # each place whose borders a run has read, as it was last read
    "places",
    sa.Column("subject", sa.String(32), primary_key=True),
    sa.Column("wiki", sa.String(255), nullable=False),
    sa.Column("counted_for", sa.String(32), nullable=False, server_default="", index=True),  # a policy; empty if stale
    *(sa.Column(name, sa.Integer, nullable=False, server_default="0") for name in COUNTS),
    sa.Column("longitude", sa.Double),
    sa.Column("latitude", sa.Double),
    sa.Column("square", sa.Integer),  # of the world map's grid
    sa.Column("label", sa.String(255), nullable=False, server_default=""),
    sa.Column("gaps", Json),
    sa.Column("name", sa.String(255), nullable=False, server_default=""),  # the label, folded for searching
    sa.Index("ix_places_grid", "square", *COUNTS, "longitude", "latitude"),
)
sa.Index("ix_places_work", places.c.left.desc(), places.c.name, places.c.subject)

outlines = table(  # each place's last known shape. It outlasts the proposals, for the map of a finished region
    "outlines",
    sa.Column("subject", sa.String(32), primary_key=True),
    sa.Column("body", Packed, nullable=False),  # MessagePack
)


regions = table(
    "regions",
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("name", sa.String(255), primary_key=True),  # folded for searching
)


memberships = table(  # the places in each region, however far down
    "memberships",
    sa.Column("region", sa.String(32), primary_key=True),
    sa.Column("subject", sa.String(32), primary_key=True, index=True),
)
