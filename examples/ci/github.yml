# Save as .github/workflows/gen-tests.yml, and set the variable GEN_TESTS_SOURCE (see docs/ci.md).
name: gen-tests
on: pull_request
permissions:
  actions: read # upload-sarif needs it in a private repository
  contents: read
  security-events: write
jobs:
  gen-tests:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # --changed needs the base revision
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        env:
          SOURCE: ${{ vars.GEN_TESTS_SOURCE }}
        run: |
          sudo apt-get update
          sudo apt-get install -y libeigen3-dev libtbb-dev libyaml-cpp-dev libboost-dev
          pip install -e . "$SOURCE"
      - name: Test what has changed
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: >-
          gen-tests src --changed "$BASE" --total-budget 300
          --markdown "$GITHUB_STEP_SUMMARY" --sarif findings.sarif --html report.html
      - name: Keep the new tests and the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: gen-tests
          path: |
            tests/generated
            report.html
      - name: Show findings on the pull request
        if: ${{ !cancelled() && hashFiles('findings.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: findings.sarif
          category: gen-tests
