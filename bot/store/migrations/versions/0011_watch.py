"""The tables of `watch` and the spot check, and what the write policy needs for the community's conditions."""

import sqlalchemy as sa
from alembic import op

from bot.store.borders import measures_of
from bot.store.schema import OPTIONS, Json, Time
from bot.store.serialization import unpack

revision = "0011"
down_revision = "0010"

MEASURES = ("stood_days", "points", "off_opposite", "off_map")
TABLES = ("proposals", "findings", "kept")
ROWS_AT_ONCE = 500


def upgrade() -> None:
    op.create_table(
        "marks",
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), primary_key=True, autoincrement=False),
        sa.Column("edit_id", sa.Integer, nullable=False),
        sa.Column("wiki", sa.String(255), nullable=False),
        sa.Column("item", sa.String(32), nullable=False, index=True),
        sa.Column("item_revision", sa.BigInteger, nullable=False),
        sa.Column("statement", sa.String(32), nullable=False),
        sa.Column("is_own", sa.Boolean, nullable=False),
        sa.Column("site", sa.String(32), nullable=False),
        sa.Column("title", sa.String(255), nullable=False, index=True),
        sa.Column("article_revision", sa.BigInteger, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "notices",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("fingerprint", sa.String(32), nullable=False),
        sa.Column("wiki", sa.String(255), nullable=False),
        sa.Column("what", sa.String(16), nullable=False, index=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("body", Json, nullable=False),
        sa.Column("told", Time),
        sa.UniqueConstraint("fingerprint", name="uq_notices_fingerprint"),
        **OPTIONS,
    )
    op.create_table(
        "rounds", sa.Column("wiki", sa.String(255), primary_key=True), sa.Column("at", Time, nullable=False), **OPTIONS
    )
    op.create_table(
        "spot_checks",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), nullable=False),
        sa.Column("wiki", sa.String(255), nullable=False),
        sa.Column("task", sa.String(16), nullable=False),
        sa.Column("language", sa.String(16), nullable=False),
        sa.Column("directions", sa.String(255), nullable=False),
        sa.Column("drawn", Time, nullable=False),
        sa.Column("verdict", sa.String(8)),
        sa.Column("reviewer", sa.String(255)),
        sa.Column("note", sa.Text),
        sa.Column("judged", Time),
        sa.UniqueConstraint("proposal_id", name="uq_spot_checks_proposal"),
        **OPTIONS,
    )
    for name in MEASURES:
        op.add_column("proposals", sa.Column(name, sa.Double, nullable=False, server_default="0"))
    op.drop_index("ix_proposals_facts", "proposals")
    _measure(op.get_bind())
    facts = ["state", "doubts", "id", "confidence", "hold", "gainsaid", "task", "reader", "models", *MEASURES]
    op.create_index("ix_proposals_facts", "proposals", facts, mysql_length={"doubts": 255})


def _measure(connection: sa.Connection) -> None:
    metadata = sa.MetaData()
    proposals, findings, kept = (sa.Table(name, metadata, autoload_with=connection) for name in TABLES)
    own = (findings.c.proposal_id == proposals.c.id) & (findings.c.task == proposals.c.task) & (findings.c.nth == 0)
    query = sa.select(proposals.c.id, sa.func.coalesce(kept.c.body, findings.c.body)).where(proposals.c.proposes)
    query = query.select_from(proposals.outerjoin(kept).outerjoin(findings, own)).order_by(proposals.c.id)
    update, last = proposals.update().where(proposals.c.id == sa.bindparam("of")), 0
    while rows := connection.execute(query.where(proposals.c.id > last).limit(ROWS_AT_ONCE)).all():
        connection.execute(update, [{"of": id_} | measures_of(unpack(body)) for id_, body in rows])
        last = rows[-1].id
