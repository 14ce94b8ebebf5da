# Judges a repository on four runners, and merges their shards. Replace OWNER.
name: Judge

on: [push, pull_request]

permissions:
  contents: read

jobs:
  shard:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/ojrun@main
        # The merge decides, and notices a shard that wrote nothing.
        continue-on-error: true
        with:
          arguments: --resume --shard ${{ matrix.shard }}/${{ strategy.job-total }} --json shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - uses: OWNER/ojrun@main
        with:
          arguments: report shard-1.json shard-2.json shard-3.json shard-4.json --csv ojrun-report.csv
          cache: false
