"""What it takes to finish a region: the places' shapes and what is left of each, denied borders, and samples."""

import sqlalchemy as sa
from alembic import op

from bot.store.schema import OPTIONS, Packed

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("proposals", sa.Column("denied", sa.Boolean, nullable=False, server_default="0"))
    op.add_column("decisions", sa.Column("by_sample", sa.Boolean, nullable=False, server_default="0"))
    op.add_column("places", sa.Column("left", sa.Integer, nullable=False, server_default="0"))
    op.add_column("places", sa.Column("blocked", sa.Integer, nullable=False, server_default="0"))
    op.add_column("places", sa.Column("name", sa.String(255), nullable=False, server_default=""))
    op.drop_index("ix_places_map", "places")
    counts = ["done", "ready", "waiting", "silent", "set_aside", "left", "blocked"]
    op.create_index("ix_places_grid", "places", ["square", *counts, "longitude", "latitude"])
    op.create_index("ix_places_work", "places", [sa.text("`left` DESC"), "name", "subject"])
    op.create_table(
        "outlines",
        sa.Column("subject", sa.String(32), primary_key=True),
        sa.Column("body", Packed, nullable=False),
        **OPTIONS,
    )
    op.execute("UPDATE places SET counted_for = ''")
