name: Publish a release
description: Publishes the artifact that this run assembled.
runs:
  using: composite
  steps:
    - uses: actions/download-artifact@v8
      with:
        name: release
        path: ${{ runner.temp }}/release
    - run: workflows/publish/publish.sh "$GITHUB_REF_NAME" "$RUNNER_TEMP/release"
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
