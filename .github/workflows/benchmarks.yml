name: Benchmarks

on:
  schedule:
    - cron: "23 3 * * 1"
  workflow_dispatch:
    inputs:
      suites:
        description: Suites, parted by spaces. Empty runs them all.
        type: string
        default: ""
      quick:
        description: A reduced run
        type: boolean
        default: false

# No concurrency group: GitHub cancels a waiting run when another joins its group.
permissions: {}

jobs:
  measure:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 300
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./workflows/setup
      - uses: ./workflows/measure
        with:
          suites: ${{ inputs.suites }}
          quick: ${{ inputs.quick }}
          time-limit: 275m

  # A job of its own, so that Maven and its plugins never hold a token that can push.
  record:
    needs: measure
    if: ${{ !cancelled() && github.ref == 'refs/heads/main' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: ./workflows/record
