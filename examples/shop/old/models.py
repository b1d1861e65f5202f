from django.db import models


class Customer(models.Model):
    name = models.TextField(unique=True)
    password = models.TextField()

    class Meta:
        app_label, db_table = "shop", "customers"


class Product(models.Model):
    name = models.TextField()
    cents = models.IntegerField()
    stock = models.IntegerField()

    class Meta:
        app_label, db_table = "shop", "products"


class Order(models.Model):
    id = models.TextField(primary_key=True)
    customer_id = models.IntegerField()
    cents = models.IntegerField()
    charge = models.TextField()

    class Meta:
        app_label, db_table = "shop", "orders"


class Audit(models.Model):
    event = models.TextField()
    order_id = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        app_label, db_table = "shop", "audit"
