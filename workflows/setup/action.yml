name: Set up
description: Installs JDK 25 and restores Maven's downloads.
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v5
      with:
        distribution: temurin
        java-version: "25"
        cache: maven
