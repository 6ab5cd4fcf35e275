# This workflow has not run yet.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      # The tests get code-server from conda-forge, and use the runner's Chrome.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: sudo apt-get update && sudo apt-get install -y less
      - run: .ci/run
        env:
          VSMCP_CHROMIUM: /usr/bin/google-chrome

  # Off Linux, `npm test` runs the tests that need no editor.
  unit-and-protocol:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm test

  # Any of these packages serves every platform. The matrix shows that each can build it.
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, os: ubuntu-22.04 }
          - { platform: linux-arm64, os: ubuntu-22.04-arm }
          - { platform: macos, os: macos-latest }
          - { platform: windows, os: windows-latest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: node scripts/lib/setup.mjs
      - run: npm pack
      - run: node dist/cli/vscode-mcp.js --version
      - uses: actions/upload-artifact@v4
        with:
          name: vscode-mcp-${{ matrix.platform }}
          path: |
            vscode-mcp-*.tgz
            dist/*.vsix
          if-no-files-found: error
