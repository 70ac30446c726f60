name: Assemble a release
description: Lays out the files of the tag's release from the build, and uploads them as an artifact.
runs:
  using: composite
  steps:
    - run: workflows/release/assemble.sh "$GITHUB_REF_NAME" "$RUNNER_TEMP/release"
      shell: bash
    - uses: actions/upload-artifact@v7
      with:
        name: release
        path: ${{ runner.temp }}/release
        compression-level: 0
        overwrite: true
