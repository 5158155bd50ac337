# Builds and tries the arena on every system, and for a tag drafts a release. The logic is in `scripts/`.
name: systems

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked

  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: Swatinem/rust-cache@v2
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install --requirement .ci/release-requirements.txt
      - run: scripts/wheel
      - run: scripts/check-wheel target/dist/*.whl "target/answers/${{ matrix.system }}"
      - if: startsWith(github.ref, 'refs/tags/') && runner.os == 'macOS'
        name: Install the GNU tools with which the archive is made
        run: |
          brew install coreutils gnu-sed gnu-tar
          for tool in coreutils gnu-sed gnu-tar; do
            echo "$(brew --prefix "$tool")/libexec/gnubin" >>"$GITHUB_PATH"
          done
      - if: startsWith(github.ref, 'refs/tags/')
        run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.system }}
          path: target/dist
      - uses: actions/upload-artifact@v4
        with:
          name: answers-${{ matrix.system }}
          path: target/answers/*/*.json

  same-answers:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: answers-*
          merge-multiple: true
      - run: diff --recursive --from-file ubuntu-22.04 ./*/

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [tests, same-answers]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: dist-*
          merge-multiple: true
      - run: gh release create --draft --repo "$GITHUB_REPOSITORY" "$GITHUB_REF_NAME" ./*
        env:
          GH_TOKEN: ${{ github.token }}
