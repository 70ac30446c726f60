name: Pages

on:
  push:
    branches: [main]
  # Benchmarks pushes with GITHUB_TOKEN, and such a push starts no workflow.
  workflow_run:
    workflows: [Benchmarks]
    types: [completed]
    branches: [main]
  workflow_dispatch:

permissions: {}

# A waiting run may be replaced by a later one. Nothing is lost: each builds the tip of main.
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          ref: main
          persist-credentials: false
      - uses: ./workflows/setup
      - uses: ./workflows/build-site

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
