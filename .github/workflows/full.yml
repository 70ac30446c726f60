name: Full checks

on:
  schedule:
    - cron: "41 2 * * 3,6"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        part: [conformance, queries, releases, sql, tpcds, trials]
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./workflows/setup
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      # The trials start Spark on a Java that is too old, which the runner's image has.
      - run: .ci/full "$PART" "-Dkindling.oldJdk=$JAVA_HOME_17_X64"
        env:
          PART: ${{ matrix.part }}
        timeout-minutes: 230
      - if: ${{ failure() }}
        uses: actions/upload-artifact@v7
        with:
          name: reports-${{ matrix.part }}-${{ github.run_attempt }}
          path: |
            */target/*-reports/
            */target/*.log
