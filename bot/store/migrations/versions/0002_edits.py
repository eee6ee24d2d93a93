"""Batches of edits and what became of them."""

import sqlalchemy as sa
from alembic import op

from bot.store.schema import OPTIONS, Json, Time

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "paces",
        sa.Column("wiki", sa.String(255), primary_key=True),
        sa.Column("last_edit", Time),
        **OPTIONS,
    )
    op.create_table(
        "batches",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("wiki", sa.String(255), nullable=False),
        sa.Column("undoes", sa.String(32)),
        sa.Column("host", sa.String(255), nullable=False),
        sa.Column("pid", sa.Integer, nullable=False),
        sa.Column("started", Time, nullable=False),
        sa.Column("alive_until", Time, nullable=False),
        sa.Column("ending", sa.Text),
        **OPTIONS,
    )
    op.create_table(
        "leases",
        sa.Column("wiki", sa.String(255), primary_key=True),
        sa.Column("item", sa.String(32), primary_key=True),
        sa.Column("batch_id", sa.String(32), sa.ForeignKey("batches.id"), nullable=False, index=True),
        **OPTIONS,
    )
    op.create_table(
        "edits",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("batch_id", sa.String(32), sa.ForeignKey("batches.id"), nullable=False, index=True),
        sa.Column("wiki", sa.String(255), nullable=False),
        sa.Column("item", sa.String(32), nullable=False, index=True),
        sa.Column("purpose", sa.String(8), nullable=False),
        sa.Column("stage", sa.String(16), nullable=False, index=True),
        sa.Column("sent", Time, nullable=False),
        sa.Column("revision", sa.BigInteger),
        sa.Column("watched", sa.BigInteger),
        sa.Column("body", Json, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "additions",
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), primary_key=True, autoincrement=False),
        sa.Column("edit_id", sa.Integer, sa.ForeignKey("edits.id"), nullable=False, index=True),
        sa.Column("reverted", Time, index=True),
        sa.Column("undone", Time),
        **OPTIONS,
    )
    op.create_table(
        "outcomes",
        sa.Column("batch_id", sa.String(32), sa.ForeignKey("batches.id"), primary_key=True),
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), primary_key=True, index=True),
        sa.Column("name", sa.String(32), nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
        **OPTIONS,
    )
