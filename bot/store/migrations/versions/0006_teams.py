"""Logins, cards handed out, objections, groups of decisions, what a run read, and better columns to search in."""

import msgspec
import sqlalchemy as sa
from alembic import op

from bot.domain.proposals import Proposal
from bot.store.schema import OPTIONS, Time
from bot.store.search import searchable

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "logins",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("name", sa.String(255), nullable=False),
        sa.Column("refusal", sa.Text, nullable=False),
        sa.Column("until", Time, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "handouts",
        sa.Column("proposal_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("holder", sa.String(64), nullable=False),
        sa.Column("until", Time, nullable=False),
        **OPTIONS,
    )
    op.add_column("sightings", sa.Column("directions", sa.String(255)))
    op.add_column("history", sa.Column("old_version", sa.Integer))
    op.add_column("history", sa.Column("old_claim", sa.Text))
    op.add_column("proposals", sa.Column("objector", sa.String(255)))
    op.add_column("proposals", sa.Column("decided", Time))
    op.execute("UPDATE proposals SET decided = updated WHERE reviewer IS NOT NULL")

    op.drop_index("ix_proposals_queue", "proposals")
    op.drop_column("proposals", "regions")
    for name, length in (("regions", 1000), ("doubts", 700), ("language", 16)):
        op.add_column("proposals", sa.Column(name, sa.String(length), nullable=False, server_default=""))
    _fill_from_bodies(op.get_bind())
    filtered = ["state", "id", "confidence", "doubt", "task", "language", "subject", "target", "names", "regions"]
    op.create_index("ix_proposals_queue", "proposals", filtered, mysql_length={"regions": 1})
    op.create_index("ix_proposals_state_doubts_id_confidence", "proposals", ["state", "doubts", "id", "confidence"])


def _fill_from_bodies(connection: sa.Connection) -> None:
    page = sa.text("SELECT proposal_id, body FROM bodies WHERE proposal_id > :last ORDER BY proposal_id LIMIT 1000")
    update = "UPDATE proposals SET names = :names, regions = :regions, doubts = :doubts, language = :language"
    last = 0
    while rows := connection.execute(page, {"last": last}).all():
        values = [searchable(msgspec.json.decode(body, type=Proposal)) | {"id": id_} for id_, body in rows]
        connection.execute(sa.text(f"{update} WHERE id = :id"), values)
        last = rows[-1].proposal_id
