"""Stand-in services with the mistakes of real ports, written without sight of the search.

Each has 20 everyday porting mistakes; or 10 races, for one gunicorn worker with `--threads 8`.
Each module exports:

- `create_app()`: a Flask app, whose `POST /reset` (no credentials) puts back the seed data. The
  environment variable `MISTAKES` is empty or unset for the correct original, `all` for every
  mistake, or a comma-separated list of names.
- `MISTAKES`: each mistake's name and a one-line description.
- `record(url)`: sends ordinary happy-path traffic with `requests`. No mistake shows in it.

`choir`, `repairs` and `warehouse` are held out: do not read them while working on the search.
"""
