"""Caja Negra v2, plus rules invented for the benchmark."""

from benchmarks.standins import switched_on
from benchmarks.standins.ledger import CountingLedger, app_with
from replica.errors import refuse
from replica.ledger import Operation
from replica.message import amount

RULES = {
    "deposit-ceiling": "a deposit of 2,000,000 to 99,999,999 is held for review",
    "smallest-transfer": "a transfer under 3 is refused",
    "account-cap": "the ninth account is refused",
    "nth-read": "the seventh CONSULTA of an account is throttled",
    "long-name": "a holder's name over 220 characters is refused",
    "name-digit-first": "a name that starts with a digit and goes on in letters is refused",
    "annul-order": "a transfer cannot be annulled after a later deposit into its target",
    "third-annul": "annulling an operation a third time gives another reason",
    "overdrawn-flag": "a balance below -1,000 carries an extra field",
    "emptied-flag": "a transfer of all one's money to another holder carries an extra field",
    "silent-bonus": "every tenth deposit into an account silently adds 1",
    "silent-fee": "annulling a deposit of 100,000 to 999,999 silently costs 5",
}


def create_app():
    on = switched_on(RULES)

    class Hidden(CountingLedger):
        def _charge(self, account_id, change):
            account = self._account(account_id)
            self._save(account_id, account._replace(balance=account.balance + change))

        def alta(self, holder):
            if "account-cap" in on and self._book.get("AC") == 8:
                return 409, {"error": "E601", "mensaje": "demasiadas cuentas"}
            if "long-name" in on and len(holder) > 220:
                return 400, {"error": "E602", "mensaje": "nombre largo"}
            if "name-digit-first" in on and holder[0].isdigit() and holder[-1].isalpha():
                return 400, {"error": "E603", "mensaje": "nombre inválido"}
            return super().alta(holder)

        def consulta(self, account_id):
            status, body = super().consulta(account_id)
            if "nth-read" in on and self._count(f"reads {account_id}") == 7:
                return 403, {"error": "E604", "mensaje": "demasiadas consultas"}
            if "overdrawn-flag" in on and self._account(account_id).balance < -1000:
                body["sobregiro"] = True
            return status, body

        def deposito(self, account_id, text):
            value, _ = amount(text), self._account(account_id)
            if "deposit-ceiling" in on and 2_000_000 <= value < 100_000_000:
                return 422, {"error": "E605", "mensaje": "en revisión"}
            reply = super().deposito(account_id, text)
            self._book[f"deposit {account_id}"] = reply[1]["operacionId"]
            if "silent-bonus" in on and self._count(f"deposits {account_id}") % 10 == 0:
                self._charge(account_id, 1)
            return reply

        def transfer(self, source, target, text):
            if "smallest-transfer" in on and amount(text) < 3 and source != target:
                account, _ = self._account(source), self._account(target)
                if account.strikes < 3 and account.balance >= amount(text):
                    return 422, {"error": "E606", "mensaje": "monto mínimo"}
            status, body = super().transfer(source, target, text)
            if status == 200 and "emptied-flag" in on:
                payer, payee = self._account(source), self._account(target)
                if payer.balance == 0 and payer.holder != payee.holder:
                    body["vacia"] = True
            return status, body

        def anula(self, operation_id):
            stored = self._book.get(f"operation {operation_id}")
            if stored is None:
                return refuse("E402")
            operation = Operation(*stored)
            moved_on = (self._book.get(f"deposit {operation.target}") or "") > operation_id
            if "annul-order" in on and operation.source and moved_on and not operation.annulled:
                return 409, {"error": "E607", "mensaje": "fondos ya usados"}
            if "third-annul" in on and self._count(f"annulled {operation_id}") >= 3:
                return 200, {"ok": False, "motivo": "insistente"}
            costly = not operation.source and 100_000 <= operation.amount < 1_000_000
            if "silent-fee" in on and costly and not operation.annulled:
                self._charge(operation.target, -5)
            return super().anula(operation_id)

    return app_with(Hidden)
