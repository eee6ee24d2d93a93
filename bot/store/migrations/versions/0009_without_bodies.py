"""Drop what format 0008 has converted, and index the rows anew."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.drop_table("bodies")
    op.drop_column("readings", "body")
    op.create_index("ix_proposals_target", "proposals", ["target"])
    filtered = ["state", "id", "confidence", "task", "language", "subject", "target", "names", "regions", "doubts"]
    op.create_index("ix_proposals_filters", "proposals", filtered, mysql_length={"regions": 1, "doubts": 1})
    facts = ["state", "doubts", "id", "confidence", "hold", "gainsaid", "task", "reader", "models"]
    op.create_index("ix_proposals_facts", "proposals", facts, mysql_length={"doubts": 255})
