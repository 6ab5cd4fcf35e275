# This workflow has not run yet. .github/releasing.md lists the accounts and secrets that it needs.
name: Release

on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']

permissions:
  contents: read

concurrency: release

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  pack:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: node scripts/lib/setup.mjs
      - run: node scripts/stamp.mjs
      - run: npm pack --pack-destination dist
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            dist/*.tgz
            dist/*.vsix
            dist/server.json
          if-no-files-found: error

  # Each store has a job of its own, so that one which fails can be run again alone.
  npm:
    needs: pack
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: |
          npm config set "$(npm config get registry | sed 's/^https://'):_authToken" "$NPM_TOKEN"
          npm publish ./vscode-mcp-*.tgz --provenance --access public
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}

  extensions:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        include:
          - { tool: '@vscode/vsce@3.9.2', secret: VSCE_PAT }
          - { tool: 'ovsx@1.5.0', secret: OVSX_PAT }
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: release
      # A store must have what an extension needs before it gets that extension.
      - run: |
          shopt -s extglob
          for file in vscode-mcp-host.vsix vscode-mcp-!(host|pack).vsix vscode-mcp-pack.vsix; do
            env "$SECRET=$TOKEN" npx --yes "$TOOL" publish --skip-duplicate --packagePath "$file"
          done
        env:
          TOOL: ${{ matrix.tool }}
          SECRET: ${{ matrix.secret }}
          TOKEN: ${{ secrets[matrix.secret] }}
