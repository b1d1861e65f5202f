"""The service's refusals. The texts are the original's, byte for byte."""

Reply = tuple[int, dict[str, object]]

ERRORS = {
    "E404": (404, "ruta desconocida"),
    "E001": (401, "no autorizado"),
    "E599": (503, "service halted"),
    "E101": (413, "cuerpo demasiado grande"),
    "E100": (400, "json inválido"),
    "E102": (400, "falta m"),
    "E103": (400, "falta control"),
    "E104": (400, "segmento vacío"),
    "E201": (400, "control mal formado"),
    "E202": (400, "control inválido"),
    "E301": (400, "comando desconocido "),
    "E302": (400, "aridad inválida"),
    "E303": (400, "monto inválido"),
    "E304": (400, "origen y destino iguales"),
    "E401": (404, "cuenta inexistente"),
    "E402": (404, "operación inexistente"),
    "E510": (409, "cuenta bloqueada"),
    "E506": (422, "límite excedido"),
    "E507": (422, "saldo insuficiente"),
    "E520": (409, "operación destructiva: detiene el servicio; reenvía con confirmación"),
}


class Refusal(Exception):  # noqa: N818 - an ordinary answer, not a fault
    def __init__(self, code: str, **details: object) -> None:
        self.code = code
        self.details = details


def refuse(code: str, **details: object) -> Reply:
    status, text = ERRORS[code]
    return status, {"error": code, "mensaje": text, **details}
