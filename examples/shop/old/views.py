import json
import time
import uuid

import jwt
import requests
from database import hashed
from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, JsonResponse
from django.urls import path

from old.models import Audit, Customer, Order, Product


def refusal(status: int, why: str) -> JsonResponse:
    return JsonResponse({"detail": why}, status=status)


def customer_of(request: HttpRequest) -> int | None:
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    try:
        return int(jwt.decode(token, settings.SECRET_KEY, ["HS256"])["sub"])
    except jwt.InvalidTokenError:
        return None


def shown(order: Order) -> dict[str, object]:
    return {"id": order.id, "cents": order.cents, "charge": order.charge}


def login(request: HttpRequest) -> JsonResponse:
    form = json.loads(request.body)
    password = hashed(form["password"], form["name"])
    customer = Customer.objects.filter(name=form["name"], password=password).first()
    if customer is None:
        return refusal(401, "wrong name or password")
    claims = {"sub": str(customer.id), "role": "customer", "exp": int(time.time()) + 900}
    return JsonResponse({"token": jwt.encode(claims, settings.SECRET_KEY)})


def buy(request: HttpRequest) -> JsonResponse:
    customer = customer_of(request)
    if customer is None:
        return refusal(401, "log in first")
    form = json.loads(request.body)
    product = Product.objects.filter(id=form["product"], stock__gte=form["quantity"]).first()
    if product is None:
        return refusal(409, "out of stock")
    order = Order(str(uuid.uuid4()), customer, product.cents * form["quantity"])
    paid = requests.post(
        f"{settings.PAYMENTS_URL}/charges",
        json={"amount": order.cents, "currency": "EUR", "order": order.id},
        headers={"Authorization": "Bearer sk_example_0123456789", "Idempotency-Key": order.id},
        timeout=30,
    )
    if paid.status_code == 402:
        Audit.objects.create(event="declined", order_id=order.id)
        return refusal(402, "the card was declined")
    order.charge = paid.json()["id"]
    with transaction.atomic():
        order.save()
        Product.objects.filter(id=product.id).update(stock=F("stock") - form["quantity"])
        Audit.objects.create(event="paid", order_id=order.id)
    return JsonResponse(shown(order), status=201)


def order(request: HttpRequest, key: str) -> JsonResponse:
    found = Order.objects.filter(id=key, customer_id=customer_of(request)).first()
    return JsonResponse(shown(found)) if found else refusal(404, "no such order")


urlpatterns = [path("login", login), path("orders", buy), path("orders/<key>", order)]
