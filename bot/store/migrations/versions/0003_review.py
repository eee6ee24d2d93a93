"""Reviewers and the queue's indexes."""

import sqlalchemy as sa
from alembic import op

from bot.store.schema import OPTIONS, Time

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "reviewers", sa.Column("name", sa.String(255), primary_key=True), sa.Column("barred", Time), **OPTIONS
    )
    filtered = ["state", "id", "confidence", "doubt", "task", "subject", "target", "names", "regions"]
    op.create_index("ix_proposals_queue", "proposals", filtered)  # holds all that the filters read
    op.create_index("ix_proposals_state_doubt_id_confidence", "proposals", ["state", "doubt", "id", "confidence"])
    op.create_index("ix_proposals_reviewer", "proposals", ["reviewer"])
