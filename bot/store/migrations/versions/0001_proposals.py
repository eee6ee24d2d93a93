"""Runs, proposals and their history."""

import sqlalchemy as sa
from alembic import op

from bot.store.schema import OPTIONS, Json, Time

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("task", sa.String(16), nullable=False),
        sa.Column("wiki", sa.String(255), nullable=False),
        sa.Column("scope", sa.Text, nullable=False),
        sa.Column("recipe", sa.String(32), nullable=False),
        sa.Column("log", sa.Text, nullable=False),
        sa.Column("host", sa.String(255), nullable=False),
        sa.Column("pid", sa.Integer, nullable=False),
        sa.Column("started", Time, nullable=False),
        sa.Column("seen", Time, nullable=False),
        sa.Column("ending", sa.String(16)),
        sa.Column("counts", Json, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "proposals",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("wiki", sa.String(255), nullable=False),
        sa.Column("task", sa.String(16), nullable=False),
        sa.Column("subject", sa.String(32), nullable=False),
        sa.Column("target", sa.String(32), nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("decision", sa.String(8), nullable=False),
        sa.Column("reason", sa.String(100), nullable=False),
        sa.Column("doubt", sa.String(100), nullable=False),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("names", sa.String(255), nullable=False),
        sa.Column("regions", sa.String(255), nullable=False),
        sa.Column("reviewer", sa.String(255)),
        sa.Column("correction", sa.String(255)),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("updated", Time, nullable=False),
        sa.UniqueConstraint("subject", "target", "task", "wiki", name="uq_proposals_claim"),
        sa.Index("ix_proposals_state_decision_id", "state", "decision", "id"),
        **OPTIONS,
    )
    op.create_table(
        "bodies",
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), primary_key=True, autoincrement=False),
        sa.Column("body", Json, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "history",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), nullable=False, index=True),
        sa.Column("at", Time, nullable=False),
        sa.Column("actor", sa.String(255), nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "sightings",
        sa.Column("run_id", sa.Integer, sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), primary_key=True, index=True),
        **OPTIONS,
    )
    op.create_table(
        "readings",
        sa.Column("subject", sa.String(32), primary_key=True),
        sa.Column("task", sa.String(16), primary_key=True),
        sa.Column("wiki", sa.String(255), primary_key=True),
        sa.Column("label", sa.String(255), nullable=False),
        sa.Column("fingerprint", sa.String(32), nullable=False),
        sa.Column("run_id", sa.Integer, nullable=False),
        sa.Column("body", Json, nullable=False),
        **OPTIONS,
    )
