name: Measure
description: Runs benchmark suites, uploads their results files and writes the run's summary.
inputs:
  suites:
    description: Suites, parted by spaces. Empty runs them all.
    default: ""
  quick:
    description: "true for a reduced run"
    default: "false"
runs:
  using: composite
  steps:
    - run: workflows/measure/run.sh "$RUNNER_TEMP/results"
      shell: bash
      env:
        SUITES: ${{ inputs.suites }}
        QUICK: ${{ inputs.quick }}
    # The suites that finished count even if another one failed.
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: results-${{ runner.arch }}-${{ github.run_attempt }}
        path: ${{ runner.temp }}/results/*.json
    - if: ${{ !cancelled() }}
      run: ./kindling site --summary "$RUNNER_TEMP/results" >>"$GITHUB_STEP_SUMMARY"
      shell: bash
