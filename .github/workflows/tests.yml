name: Tests

on:
  push:
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 3 * * 1"

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      BIN: ${{ matrix.os == 'windows-latest' && '.venv/Scripts' || '.venv/bin' }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the course and a browser
        run: |
          python start.py test --version
          "$BIN/python" -m playwright install --with-deps chromium
      # The weekly run, and one started by hand, take the large matrices whole.
      - run: python start.py test ${{ contains(fromJSON('["schedule", "workflow_dispatch"]'), github.event_name) && '--whole' || '' }}
      - name: Check style, types and imports
        if: matrix.os == 'ubuntu-latest'
        run: |
          "$BIN/ruff" check .
          "$BIN/ruff" format --check .
          "$BIN/mypy"
          "$BIN/lint-imports"
