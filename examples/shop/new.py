"""The rewrite, in FastAPI: uvicorn new:app"""

import os
import time
import uuid
from datetime import UTC, datetime
from typing import Annotated

import httpx
import jwt
from database import audit, customers, engine, hashed, orders, products
from fastapi import Depends, FastAPI, Header, HTTPException
from pydantic import BaseModel
from sqlalchemy import Connection

SECRET_KEY = "an example's key, which guards nothing at all"

app = FastAPI()
payments = httpx.Client(
    base_url=os.environ["PAYMENTS_URL"],
    headers={"Authorization": "Bearer sk_example_0123456789"},
    timeout=2,
)


class Login(BaseModel):
    name: str
    password: str


class Purchase(BaseModel):
    product: int
    quantity: int


class Order(BaseModel):
    id: str
    cents: int
    charge: str


def customer_of(authorization: Annotated[str, Header()] = "") -> int | None:
    try:
        return int(jwt.decode(authorization.removeprefix("Bearer "), SECRET_KEY, ["HS256"])["sub"])
    except jwt.InvalidTokenError:
        return None


Customer = Annotated[int | None, Depends(customer_of)]


def charge(key: str, cents: int) -> str | None:
    """The charge's id; None if the card is declined."""
    payment = {"amount": cents, "currency": "EUR", "order": key}
    try:
        paid = payments.post("/charges", json=payment, headers={"Idempotency-Key": key})
        return None if paid.status_code == 402 else str(paid.raise_for_status().json()["id"])
    except (httpx.HTTPError, ValueError):
        raise HTTPException(502, "the payment could not be made") from None


def note(db: Connection, event: str, key: str) -> None:
    db.execute(audit.insert(), {"event": event, "order_id": key, "at": datetime.now(UTC)})


@app.post("/login")
def login(form: Login) -> dict[str, str]:
    known = customers.c.name == form.name, customers.c.password == hashed(form.password, form.name)
    with engine.connect() as db:
        customer = db.execute(customers.select().where(*known)).first()
    if customer is None:
        raise HTTPException(401, "wrong name or password")
    claims = {"sub": str(customer.id), "role": "customer", "exp": int(time.time()) + 900}
    return {"token": jwt.encode(claims, SECRET_KEY)}


@app.post("/orders", status_code=201)
def buy(form: Purchase, customer: Customer) -> Order:
    if customer is None:
        raise HTTPException(401, "log in first")
    wanted = products.c.id == form.product, products.c.stock >= form.quantity
    with engine.connect() as db:
        product = db.execute(products.select().where(*wanted)).first()
        if product is None:
            raise HTTPException(409, "out of stock")
        key, cents = str(uuid.uuid4()), product.cents * form.quantity
        paid = charge(key, cents)
        if paid is None:
            note(db, "declined", key)
            db.commit()
            raise HTTPException(402, "the card was declined")
        order = Order(id=key, cents=cents, charge=paid)
        db.execute(orders.insert(), {**order.model_dump(), "customer_id": customer})
        db.execute(products.update().where(*wanted), {"stock": product.stock - form.quantity})
        note(db, "paid", key)
        db.commit()
    return order


@app.get("/orders/{key}")
def read(key: str, customer: Customer) -> Order:
    with engine.connect() as db:
        own = orders.select().where(orders.c.id == key, orders.c.customer_id == customer)
        found = db.execute(own).first()
    if found is None:
        raise HTTPException(404, "no such order")
    return Order(id=found.id, cents=found.cents, charge=found.charge)
