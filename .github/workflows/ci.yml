name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    env:
      UV_PYTHON: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # tests/release takes the released notebooks from the history.
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Fetch the reference data
        run: |
          python3 -m venv .uv
          .uv/bin/pip install uv
          folder="$(.uv/bin/uv run python .github/fetch_reference_data.py)"
          echo "RECSYS_DATA=$folder" >> "$GITHUB_ENV"
      - run: .ci/run

  # The README's two commands in each system's own shell, on a few of the tests.
  windows-and-macos:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      # The lessons must run and their claims must hold; the jobs on Linux compare the stored outputs.
      PYTEST_ADDOPTS: >-
        --nbval-lax
        notebooks/00_start_here.ipynb
        notebooks/05_matrix_factorization.ipynb
        notebooks/24_retrieve_and_rank.ipynb
        tests/course/test_working_copy.py
        tests/helpers/models/test_factorization.py
        tests/helpers/readers/test_rating_files.py
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'macOS'
        run: |
          brew install libomp
          python3 -m venv .uv && .uv/bin/pip install uv && .uv/bin/uv run recsys-course start ../my-course --copy-only
      - if: runner.os == 'macOS'
        run: python3 -m venv .uv && .uv/bin/pip install uv && .uv/bin/uv run --all-extras --group dev pytest -n 2
      - if: runner.os == 'Windows'
        shell: powershell
        run: py -m venv .uv; .uv\Scripts\pip install uv; .uv\Scripts\uv run recsys-course start ../my-course --copy-only
      - if: runner.os == 'Windows'
        shell: powershell
        run: py -m venv .uv; .uv\Scripts\pip install uv; .uv\Scripts\uv run --all-extras --group dev pytest -n 2

  conda-on-a-plain-processor:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      NUMBA_CPU_NAME: generic
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.yml
      - run: micromamba run -n recsys-course pytest -n 2
        shell: bash -el {0}

  build-leaves-no-diff:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: pipx install uv
      # Pixels may differ from one processor to another, so compare two builds on the same one.
      - run: |
          uv run --all-extras recsys-course build
          git add notebooks
          uv run --all-extras recsys-course build
          git diff --exit-code --stat
