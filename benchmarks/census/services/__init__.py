"""The real services, one to a file. All listen on loopback only, with telemetry off."""

import importlib
import pkgutil

_MODULES = (f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__))
SUBJECTS = {each.SUBJECT.name: each.SUBJECT for each in map(importlib.import_module, _MODULES)}
