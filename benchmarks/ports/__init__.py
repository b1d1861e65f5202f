"""Stand-in services with the mistakes of real ports, written without sight of the search.

`helpdesk`, `recipes` and `rentals` have 20 everyday porting mistakes each. `box_office` and `wiki`
have 10 races each, and are meant for one gunicorn worker with `--threads 8`. Each module exports:

- `create_app()`: a Flask app, whose `POST /reset` (no credentials) puts back the seed data. The
  environment variable `MISTAKES` is empty or unset for the correct original, `all` for every
  mistake, or a comma-separated list of names.
- `MISTAKES`: each mistake's name and a one-line description.
- `record(url)`: sends ordinary happy-path traffic with `requests`. No mistake shows in it.

`recipes`, `rentals` and `wiki` are held out: do not read them while working on the search.
"""
