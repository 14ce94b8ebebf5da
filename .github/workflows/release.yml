name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      # The action and cargo binstall find a release by the version in Cargo.toml.
      - name: Check that the tag is the version
        run: |
          if ! grep --quiet --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml; then
            echo "::error::The tag $GITHUB_REF_NAME is not the version in Cargo.toml."
            exit 1
          fi
      - run: rustup update stable
      - run: scripts/build-release
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist/

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Create the release, with the commands that install it
        run: |
          files=$GITHUB_SERVER_URL/$GH_REPO/releases/download/$GITHUB_REF_NAME
          notes=$(
            printf 'Install it with the line for your processor:\n\n~~~sh\n'
            for wheel in *.whl; do echo "pipx install $files/$wheel"; done
            echo '~~~'
          )
          gh release create "$GITHUB_REF_NAME" --notes "$notes" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  # To turn this on, register this workflow and the environment `pypi` as a trusted publisher on PyPI,
  # and set the repository's variable PUBLISH_TO_PYPI to true.
  pypi:
    needs: publish
    if: vars.PUBLISH_TO_PYPI == 'true'
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: mkdir dist && mv ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
