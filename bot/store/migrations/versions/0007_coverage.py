"""The tables behind `coverage`. The first use fills in the places from their readings."""

import sqlalchemy as sa
from alembic import op

from bot.store.schema import OPTIONS, Json, Time

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    counts = ("done", "ready", "waiting", "silent", "set_aside")
    op.create_table(
        "places",
        sa.Column("subject", sa.String(32), primary_key=True),
        sa.Column("wiki", sa.String(255), nullable=False),
        sa.Column("counted_for", sa.String(32), nullable=False, server_default="", index=True),
        *(sa.Column(name, sa.Integer, nullable=False, server_default="0") for name in counts),
        sa.Column("longitude", sa.Double),
        sa.Column("latitude", sa.Double),
        sa.Column("square", sa.Integer),
        sa.Column("label", sa.String(255), nullable=False, server_default=""),
        sa.Column("seen", Time),
        sa.Column("fingerprint", sa.String(32), nullable=False, server_default=""),
        sa.Column("borders", Json),
        sa.Column("gaps", Json),
        sa.Index("ix_places_map", "square", *counts, "longitude", "latitude"),
        **OPTIONS,
    )
    op.create_table(
        "regions",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("name", sa.String(255), primary_key=True),
        **OPTIONS,
    )
    op.create_table(
        "memberships",
        sa.Column("region", sa.String(32), primary_key=True),
        sa.Column("subject", sa.String(32), primary_key=True, index=True),
        **OPTIONS,
    )
    op.execute("DELETE FROM places")
    op.execute(
        "INSERT INTO places (subject, wiki) SELECT subject, wiki FROM readings AS this WHERE task = 'borders' "
        "AND NOT EXISTS (SELECT 1 FROM readings AS other WHERE other.subject = this.subject AND other.task = 'borders' "
        "AND other.wiki != this.wiki AND other.wiki != 'demo' AND (other.run_id > this.run_id OR this.wiki = 'demo'))"
    )
