"""`watch` also follows the neighbour's statement on which an edit rests."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("marks", sa.Column("neighbour", sa.String(32), nullable=False, server_default=""))
    op.add_column("marks", sa.Column("neighbour_revision", sa.BigInteger, nullable=False, server_default="0"))
    op.create_index("ix_marks_neighbour", "marks", ["neighbour"])
    op.execute(
        "UPDATE marks SET neighbour = (SELECT target FROM proposals WHERE id = proposal_id) "
        "WHERE proposal_id IN (SELECT id FROM proposals WHERE task IN ('map', 'neighbours'))"
    )
