name: gate
on: [push, pull_request]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install .
      - name: Run the target branch, as the baseline
        if: github.event_name == 'pull_request'
        run: |
          git fetch --depth=1 origin "$GITHUB_BASE_REF"
          git worktree add "$RUNNER_TEMP/base" FETCH_HEAD
          cd "$RUNNER_TEMP/base"
          GITHUB_STEP_SUMMARY='' pytest -q --oracle=cassettes --oracle-suites=off || true
          if [ -f reports/report.json ]; then
            echo "PYTEST_ADDOPTS=--oracle-baseline=$PWD/reports/report.json" >> "$GITHUB_ENV"
          fi
      - run: pytest --oracle=cassettes
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: oracle-report
          path: reports/
