"""Stand-in oracles with rules that no cassette shows. HIDDEN lists those that are on, or `all`."""

import os


def switched_on(rules):
    names = os.environ.get("HIDDEN", "")
    return set(rules) if names == "all" else set(names.split(",")) & set(rules)
