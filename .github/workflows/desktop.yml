# Runs `vscode-mcp doctor --try` in the newest desktop VS Code. This workflow has not run yet.
name: Desktop

on:
  push:
    branches: [main]
  # A new version of the editor can break a patch with no change of ours.
  schedule:
    - cron: '17 5 * * 1'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  try:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: node scripts/lib/setup.mjs
      - run: npm run package

      - name: Install VS Code, and a screen for it
        if: runner.os == 'Linux'
        run: |
          curl -fsSL -o "$RUNNER_TEMP/code.deb" https://update.code.visualstudio.com/latest/linux-deb-x64/stable
          sudo apt-get update
          sudo DEBIAN_FRONTEND=noninteractive apt-get install -y xvfb "$RUNNER_TEMP/code.deb"
          Xvfb :99 -screen 0 1280x800x24 > /dev/null 2>&1 &
          echo DISPLAY=:99 >> "$GITHUB_ENV"
      - name: Install VS Code
        if: runner.os == 'macOS'
        run: brew install --cask visual-studio-code
      - name: Install VS Code
        if: runner.os == 'Windows'
        run: |
          choco install vscode --yes --no-progress
          printf '%s\n' 'C:\Program Files\Microsoft VS Code\bin' >> "$GITHUB_PATH"

      - run: node dist/cli/vscode-mcp.js install
      - name: Open a window
        run: |
          mkdir -p "$RUNNER_TEMP/profile/User" "$RUNNER_TEMP/project"
          # Nobody is there to approve.
          echo '{ "vscode-mcp.approvalMode": "auto", "telemetry.telemetryLevel": "off" }' \
            > "$RUNNER_TEMP/profile/User/settings.json"
          code --user-data-dir "$RUNNER_TEMP/profile" --disable-workspace-trust --disable-gpu \
            --skip-welcome --use-inmemory-secretstorage "$RUNNER_TEMP/project" > /dev/null 2>&1 &
          for _ in $(seq 60); do
            node dist/cli/vscode-mcp.js windows && exit 0
            sleep 2
          done
          exit 1
      - name: Try each provider
        run: |
          node dist/cli/vscode-mcp.js doctor --try --session project | tee "$RUNNER_TEMP/report.txt"
          # Everything is installed here, so a step that was not tried is a failure too.
          if grep '^not tried .*: ' "$RUNNER_TEMP/report.txt"; then exit 1; fi
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: desktop-${{ matrix.os }}
          path: |
            ${{ runner.temp }}/report.txt
            ${{ runner.temp }}/profile/logs
