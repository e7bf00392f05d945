name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: runner.os == 'Linux'
        run: .ci/run
      # The browser editor and the hosts' harness need Linux. The editor suite uses desktop VS Code.
      - if: runner.os == 'macOS'
        run: npm test -- lint typecheck unit integration editor dashboard
      - if: runner.os == 'Windows'
        run: npm test -- lint typecheck unit editor dashboard
      # Most of the other integration tests need a POSIX shell, signals or symbolic links.
      - if: runner.os == 'Windows'
        run: npx vitest run integration/board integration/hook integration/powershell integration/setup
