"""Caja Negra v2 with twelve rules that the search was never tuned on."""

from benchmarks.standins import switched_on
from benchmarks.standins.ledger import CountingLedger, app_with
from replica.ledger import Operation
from replica.message import amount

RULES = {
    "structuring": "a deposit of 8,000 to 9,999 carries an extra field",
    "round-transfer": "a transfer of exactly 2,500, 5,000 or 7,500 carries an extra field",
    "held-transfer": "a transfer of 15,000 to 35,000 is refused",
    "double-deposit": "the same deposit of 50 to 5,000 twice in a row is refused",
    "nth-incoming": "the eleventh transfer into an account is refused",
    "account-cap": "the nineteenth account is refused",
    "dotted-name": "a name with a full stop is refused",
    "annul-large": "a deposit of 1,000,000 to 50,000,000 cannot be annulled",
    "annul-after-read": "annulling a transfer of under 50 after its target was read is marked",
    "small-change": "a balance of 11 to 34 carries an extra field",
    "silent-interest": "a deposit of 600 to 1,800 silently earns 2, three operations later",
    "silent-penalty": "a locked account's sixth attempt to transfer silently costs 4",
}


def create_app():
    on = switched_on(RULES)

    class Hidden(CountingLedger):
        def _book_operation(self, operation):
            reply = super()._book_operation(operation)
            if account_id := self._book.get(f"interest {self._book['OP']}"):
                self._move(None, account_id, 2)
            return reply

        def alta(self, holder):
            if "account-cap" in on and self._book.get("AC") == 18:
                return 409, {"error": "E901", "mensaje": "sucursal llena"}
            if "dotted-name" in on and "." in holder:
                return 400, {"error": "E902", "mensaje": "sin abreviaturas"}
            return super().alta(holder)

        def consulta(self, account_id):
            status, body = super().consulta(account_id)
            self._book[f"read {account_id}"] = self._book.get("OP") or 0
            if "small-change" in on and 11 <= self._account(account_id).balance <= 34:
                body["sencillo"] = True
            return status, body

        def deposito(self, account_id, text):
            value, _ = amount(text), self._account(account_id)
            again = self._book.get("last") == [account_id, value, self._book.get("OP")]
            if "double-deposit" in on and again and 50 <= value <= 5000:
                return 409, {"error": "E903", "mensaje": "depósito repetido"}
            status, body = super().deposito(account_id, text)
            self._book["last"] = [account_id, value, self._book["OP"]]
            if "structuring" in on and 8000 <= value <= 9999:
                body["vigilado"] = True
            if "silent-interest" in on and 600 <= value <= 1800:
                self._book[f"interest {self._book['OP'] + 3}"] = account_id
            return status, body

        def transfer(self, source, target, text):
            value = amount(text)
            if "held-transfer" in on and 15_000 <= value <= 35_000:
                return 422, {"error": "E904", "mensaje": "retenida"}
            if "nth-incoming" in on and self._count(f"into {target}", 0) == 10:
                return 403, {"error": "E905", "mensaje": "destino saturado"}
            status, body = super().transfer(source, target, text)
            if status == 200:
                self._count(f"into {target}")
                if "round-transfer" in on and value in (2500, 5000, 7500):
                    body["redonda"] = True
            elif status >= 423 and "silent-penalty" in on and self._account(source).attempts == 6:
                self._move(source, None, 4)
            return status, body

        def anula(self, operation_id):
            stored = self._book.get(f"operation {operation_id}")
            if not stored or (operation := Operation(*stored)).annulled:
                return super().anula(operation_id)
            if "annul-large" in on and not operation.source and 1e6 <= operation.amount <= 5e7:
                return 409, {"error": "E906", "mensaje": "requiere autorización"}
            status, body = super().anula(operation_id)
            was_read = (self._book.get(f"read {operation.target}") or 0) >= int(operation_id[3:])
            if "annul-after-read" in on and operation.source and was_read and operation.amount < 50:
                body["notificar"] = True
            return status, body

    return app_with(Hidden)
