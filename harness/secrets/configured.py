"""Collect the secrets that the settings and the environment hold."""

from collections.abc import Mapping

from harness.model.http import to_wire
from harness.model.settings import Settings
from harness.secrets.names import looks_secret
from harness.secrets.placeholders import names_in


def named_secrets(settings: Settings, variables: Mapping[str, str]) -> dict[str, str]:
    """Return the variables that the settings use as secrets."""
    texts = [*settings.headers.values(), *settings.env.values(), settings.health]
    for side in (settings.replica_side, settings.fallback):
        texts += [*side.headers.values(), *side.secrets.values(), *side.env.values()]
    names = names_in(" ".join([*texts, settings.reset.request])) | settings.stored_secrets.keys()
    values = {name: variables[name] for name in {*names, *settings.variables} & variables.keys()}
    values |= {k: v for k, v in settings.env.items() if looks_secret(k) and "${" not in v}
    return {k: to_wire(v) for k, v in values.items() if k in names or looks_secret(k)}


def exported_secrets(environment: Mapping[str, str]) -> dict[str, str]:
    """Return the environment's variables that look like secrets. The shell's PWD is a folder."""
    return {k: to_wire(v) for k, v in environment.items() if looks_secret(k) and k != "PWD"}
