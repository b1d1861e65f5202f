# Copy to .github/workflows/. 48 runs of 100 requests are 4,800 a day.
name: drift
on:
  schedule:
    - cron: "7,37 * * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency: oracle # one run at a time: they share the oracle's state
jobs:
  canary:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install .
      - run: harness drift cassettes/v2 --upstream "$ORACLE_URL" --budget 100
        env:
          ORACLE_URL: ${{ vars.ORACLE_URL }}
          CAJA_TOKEN: ${{ secrets.CAJA_TOKEN }}
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: drift-report
          path: reports/
