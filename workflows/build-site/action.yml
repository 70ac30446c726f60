name: Build the site
description: Writes the static site and uploads it for GitHub Pages.
runs:
  using: composite
  steps:
    - run: ./kindling site --out "$RUNNER_TEMP/site"
      shell: bash
    - uses: actions/upload-pages-artifact@v5
      with:
        path: ${{ runner.temp }}/site
