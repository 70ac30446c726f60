name: Check
description: Runs every test and linter, as .ci/run does anywhere.
runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none
    # Ubuntu 24.04 denies Chromium the user namespaces that its sandbox is made of.
    - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      shell: bash
    - run: .ci/run
      shell: bash
