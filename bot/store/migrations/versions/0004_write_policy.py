"""What the write policy reads, and which runs read a snapshot."""

import sqlalchemy as sa
from alembic import op

from bot.store.schema import OPTIONS

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("runs", sa.Column("snapshot", sa.Boolean, nullable=False, server_default="0"))
    op.execute("UPDATE runs SET snapshot = 1 WHERE scope LIKE 'the snapshot%' OR wiki = 'demo'")

    op.add_column("proposals", sa.Column("reader", sa.Integer, nullable=False, server_default="0"))
    op.add_column("proposals", sa.Column("models", sa.String(16), nullable=False, server_default=""))
    op.add_column("proposals", sa.Column("hold", sa.String(100), nullable=False, server_default=""))
    op.drop_index("ix_proposals_state_doubt_id_confidence", "proposals")
    read = ["state", "doubt", "id", "confidence", "task", "reader", "models", "hold", "subject", "target"]
    op.create_index("ix_proposals_policy", "proposals", read)

    op.create_table(
        "vetoes",
        sa.Column("subject", sa.String(32), primary_key=True),
        sa.Column("target", sa.String(32), primary_key=True),
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), primary_key=True, index=True),
        sa.Column("task", sa.String(16), nullable=False),
        sa.Column("wiki", sa.String(255), nullable=False),
        **OPTIONS,
    )
    op.execute("DELETE FROM vetoes")
    op.execute(
        "INSERT INTO vetoes (subject, target, proposal_id, task, wiki) "
        "SELECT subject, target, id, task, wiki FROM proposals "
        "WHERE state IN ('rejected', 'reverted') OR correction IS NOT NULL"
    )
