"""gunicorn reads this by itself when it starts in the checkout."""

from replica.serving import *  # noqa: F403
