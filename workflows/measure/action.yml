name: Measure
description: Runs benchmark suites, uploads their results files and writes the run's summary.
inputs:
  suites:
    description: Suites, parted by spaces. Empty runs them all.
    default: ""
  quick:
    description: "true for a reduced run"
    default: "false"
  time-limit:
    description: When to stop the suites, such as 90m. Keep it below the job's timeout-minutes.
    required: true
runs:
  using: composite
  steps:
    - run: workflows/measure/run.sh "$RUNNER_TEMP/results"
      shell: bash
      env:
        SUITES: ${{ inputs.suites }}
        QUICK: ${{ inputs.quick }}
        TIME_LIMIT: ${{ inputs.time-limit }}
    # The suites that finished count even if another one failed, or the job was cancelled.
    - if: ${{ always() }}
      uses: actions/upload-artifact@v7
      with:
        name: results-${{ runner.arch }}-${{ github.run_attempt }}
        path: ${{ runner.temp }}/results/*.json
    - if: ${{ !cancelled() }}
      run: ./kindling site --summary "$RUNNER_TEMP/results" >>"$GITHUB_STEP_SUMMARY"
      shell: bash
