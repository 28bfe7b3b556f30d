name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  everything:
    name: Everything, with live R on Linux
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # One check installs from this clone.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: sh .ci/run

  without-r:
    name: Recorded answers on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install --editable ".[test]"
      - run: python -m pytest -m "not live_r" -n auto -q

  apple-profile:
    name: The Apple profile against R on Apple silicon
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: r-lib/actions/setup-r@v2
        with:
          r-version: "4.5.3"
      - run: Rscript -e 'stopifnot(R.version[["arch"]] == "aarch64")'
      - run: Rscript -e 'install.packages(c("dynamicTreeCut", "vegan"))'
      - run: python -m pip install --editable ".[test]"
      - run: python -m r_reference.installed macos-arm64
