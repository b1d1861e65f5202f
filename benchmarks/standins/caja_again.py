"""Caja Negra v2 with twelve narrower rules: most need two conditions at once."""

from benchmarks.standins import switched_on
from benchmarks.standins.ledger import CountingLedger, app_with
from replica.ledger import Operation
from replica.message import amount

RULES = {
    "balance-cap": "a deposit from under 300,000 to a balance of 400,000-900,000 is refused",
    "round-deposit": "a deposit of exactly 5,000 carries an extra field",
    "nth-transfer": "an account's ninth transfer is refused",
    "same-transfer": "the same transfer of 200 to 9,999 twice in a row is refused",
    "return-transfer": "sending under 10,000 straight back carries an extra field",
    "third-namesake": "a holder's third account is refused",
    "two-letter-name": "a name of two characters is refused",
    "name-in-capitals": "a name of twelve or more capitals carries an extra field",
    "old-annul": "an operation cannot be annulled after six later ones",
    "locked-read": "a locked account with over 7 refused attempts carries an extra field",
    "silent-fee": "a transfer of 2,000 to 4,000 silently costs 1",
    "silent-strike": "a transfer to oneself silently takes 1 from a funded account",
}


def create_app():
    on = switched_on(RULES)

    class Hidden(CountingLedger):
        def alta(self, holder):
            if "third-namesake" in on and self._count(f"holder {holder}") == 3:
                return 409, {"error": "E701", "mensaje": "titular repetido"}
            if "two-letter-name" in on and len(holder) == 2 and holder.isascii():
                return 400, {"error": "E702", "mensaje": "nombre corto"}
            status, body = super().alta(holder)
            if "name-in-capitals" in on and len(holder) >= 12 and holder.isupper():
                body["empresa"] = True
            return status, body

        def consulta(self, account_id):
            status, body = super().consulta(account_id)
            if "locked-read" in on and self._account(account_id).attempts > 7:
                body["bloqueada"] = True
            return status, body

        def deposito(self, account_id, text):
            value, balance = amount(text), self._account(account_id).balance
            if "balance-cap" in on and balance < 300_000 and 400_000 <= balance + value <= 900_000:
                return 422, {"error": "E703", "mensaje": "saldo máximo"}
            status, body = super().deposito(account_id, text)
            if "round-deposit" in on and value == 5000:
                body["premio"] = True
            return status, body

        def transfer(self, source, target, text):
            value, last = amount(text), self._book.get("last")
            if "silent-strike" in on and source == target and self._book.get(f"account {source}"):
                self._move(source, None, min(max(self._account(source).balance, 0), 1))
            again = last == [source, target, value, self._book.get("OP")]
            if "same-transfer" in on and again and 200 <= value < 10_000:
                return 409, {"error": "E704", "mensaje": "duplicada"}
            if "nth-transfer" in on and self._count(f"sent {source}", 0) == 8:
                return 403, {"error": "E705", "mensaje": "demasiadas"}
            status, body = super().transfer(source, target, text)
            if status == 200:
                self._count(f"sent {source}")
                self._book["last"] = [source, target, value, self._book.get("OP")]
                back = last and last[:3] == [target, source, value]
                if "return-transfer" in on and back and value < 10_000:
                    body["devolucion"] = True
                if "silent-fee" in on and 2000 <= value <= 4000:
                    self._move(source, None, 1)
            return status, body

        def anula(self, operation_id):
            stored = self._book.get(f"operation {operation_id}")
            pending = stored and not Operation(*stored).annulled
            if "old-annul" in on and pending and self._book["OP"] - int(operation_id[3:]) >= 6:
                return 409, {"error": "E706", "mensaje": "demasiado antigua"}
            return super().anula(operation_id)

    return app_with(Hidden)
