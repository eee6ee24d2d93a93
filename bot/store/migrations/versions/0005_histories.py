"""Trial edits, cleared histories, and what the operator has reopened."""

import sqlalchemy as sa
from alembic import op

from bot.store.schema import OPTIONS, Time

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("edits", sa.Column("trial", sa.Boolean, nullable=False, server_default="0"))
    op.execute(  # an edit that is not settled yet counts, whoever approved it
        "UPDATE edits SET trial = 1 WHERE (purpose = 'add' AND stage IN ('sent', 'not found', 'saved')) OR id IN "
        "(SELECT edit_id FROM additions JOIN proposals ON proposals.id = proposal_id WHERE reviewer IS NULL)"
    )
    op.create_table(
        "clearances",
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), primary_key=True, autoincrement=False),
        sa.Column("statement", sa.String(255), nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("gap", sa.String(100), nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "reopenings",
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), primary_key=True, autoincrement=False),
        sa.Column("at", Time, nullable=False),
        **OPTIONS,
    )
