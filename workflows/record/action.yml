name: Record
description: Commits the results files that this run's jobs uploaded.
runs:
  using: composite
  steps:
    - uses: actions/download-artifact@v8
      with:
        pattern: results-*
        merge-multiple: true
        path: ${{ runner.temp }}/results
    - run: workflows/record/commit.sh "$RUNNER_TEMP/results" "$GITHUB_REF_NAME"
      shell: bash
