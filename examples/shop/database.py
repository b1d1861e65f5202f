"""The shop's tables, which the original and the rewrite share. Run it to reset them."""

import hashlib
import os

import sqlalchemy as sql

URL = os.environ.get("DATABASE_URL", "sqlite:///shop.db")
engine = sql.create_engine(URL.replace("postgresql:", "postgresql+psycopg:"))
tables = sql.MetaData()

customers = sql.Table(
    "customers",
    tables,
    sql.Column("id", sql.Integer, primary_key=True),
    sql.Column("name", sql.String, unique=True),
    sql.Column("password", sql.String),
)
products = sql.Table(
    "products",
    tables,
    sql.Column("id", sql.Integer, primary_key=True),
    sql.Column("name", sql.String),
    sql.Column("cents", sql.Integer),
    sql.Column("stock", sql.Integer),
)
orders = sql.Table(
    "orders",
    tables,
    sql.Column("id", sql.String, primary_key=True),
    sql.Column("customer_id", sql.ForeignKey("customers.id")),
    sql.Column("cents", sql.Integer),
    sql.Column("charge", sql.String),
)
audit = sql.Table(
    "audit",
    tables,
    sql.Column("id", sql.Integer, primary_key=True),
    sql.Column("event", sql.String),
    sql.Column("order_id", sql.String),
    sql.Column("at", sql.DateTime(timezone=True)),
)


def hashed(password: str, name: str) -> str:
    """Few rounds, since this is an example."""
    return hashlib.pbkdf2_hmac("sha256", password.encode(), name.encode(), 1000).hex()


def reset() -> None:
    tables.drop_all(engine)
    tables.create_all(engine)
    with engine.begin() as db:
        db.execute(customers.insert(), {"name": "ila", "password": hashed("tea-for-two", "ila")})
        db.execute(products.insert(), {"name": "Teapot", "cents": 1950, "stock": 5})
        db.execute(products.insert(), {"name": "Samovar", "cents": 90_000, "stock": 1})


if __name__ == "__main__":
    reset()
