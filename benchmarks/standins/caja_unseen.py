"""Caja Negra v2 with twelve more rules."""

from benchmarks.standins import switched_on
from benchmarks.standins.ledger import CountingLedger, app_with
from replica.ledger import Operation
from replica.message import amount

RULES = {
    "deposit-floor": "a deposit of 2 to 4 is refused",
    "large-transfer": "a transfer of 3,000,000 to 9,000,000 carries an extra field",
    "daily-total": "transfers of under 1,000 each are refused once they add up to over 1,500",
    "nth-deposit": "an account's thirteenth deposit is refused",
    "nth-annul": "the fifth operation cannot be annulled after four others were",
    "nth-ping": "the twelfth PING carries an extra field",
    "long-name": "a name of 70 to 150 characters is refused",
    "name-at-sign": "a name with an @ is refused",
    "deposit-after-annul": "a deposit right after annulling a transfer from that account is marked",
    "rich-flag": "a balance of 20,000,000 to 900,000,000 carries an extra field",
    "silent-rounding": "a deposit of 10,001 to 19,999 silently loses 1",
    "silent-re-annul": "annulling a transfer of under 1,000 twice silently returns it twice",
}


def create_app():
    on = switched_on(RULES)

    class Hidden(CountingLedger):
        def ping(self):
            status, body = super().ping()
            if "nth-ping" in on and self._count("pings") == 12:
                body["cansado"] = True
            return status, body

        def alta(self, holder):
            if "long-name" in on and 70 <= len(holder) <= 150:
                return 400, {"error": "E801", "mensaje": "nombre largo"}
            if "name-at-sign" in on and "@" in holder:
                return 400, {"error": "E802", "mensaje": "nombre inválido"}
            return super().alta(holder)

        def consulta(self, account_id):
            status, body = super().consulta(account_id)
            if "rich-flag" in on and 2e7 <= self._account(account_id).balance <= 9e8:
                body["premium"] = True
            return status, body

        def deposito(self, account_id, text):
            value, _ = amount(text), self._account(account_id)
            if "deposit-floor" in on and 2 <= value <= 4:
                return 422, {"error": "E803", "mensaje": "monto mínimo"}
            if "nth-deposit" in on and self._count(f"deposits {account_id}") == 13:
                return 403, {"error": "E804", "mensaje": "demasiados"}
            marked = self._book.get("refunded") == [account_id, self._book.get("OP")]
            status, body = super().deposito(account_id, text)
            if "deposit-after-annul" in on and marked:
                body["revisar"] = True
            if "silent-rounding" in on and 10_000 < value < 20_000:
                self._move(account_id, None, 1)
            return status, body

        def transfer(self, source, target, text):
            value = amount(text)
            if "daily-total" in on and value < 1000 and self._count(f"sent {source}", 0) > 1500:
                return 422, {"error": "E805", "mensaje": "límite diario"}
            status, body = super().transfer(source, target, text)
            if status == 200:
                self._count(f"sent {source}", value if value < 1000 else 0)
                if "large-transfer" in on and 3e6 <= value <= 9e6:
                    body["reportada"] = True
            return status, body

        def anula(self, operation_id):
            if stored := self._book.get(f"operation {operation_id}"):
                source, target, value, annulled = Operation(*stored)
                if not annulled and "nth-annul" in on and self._count("annulled") == 5:
                    return 409, {"error": "E806", "mensaje": "demasiadas anulaciones"}
                if not annulled and source:
                    self._book["refunded"] = [source, self._book["OP"]]
                if annulled and source and value < 1000 and "silent-re-annul" in on:
                    self._move(target, source, value)
            return super().anula(operation_id)

    return app_with(Hidden)
