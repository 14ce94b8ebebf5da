# Save as .github/workflows/judge.yml. OWNER is the account that you take ojrun from.
name: Judge
on: [push, pull_request]
permissions:
  contents: read
jobs:
  judge:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/ojrun@main
        with:
          # The action keeps the cache, so --resume runs only what a commit affects.
          arguments: --resume --html report.html
          # The base of a pull request, or what a push replaces; and an anchor against creep.
          # Set the repository's variable ANCHOR to a tag, such as that of your last release.
          against: ${{ github.event.pull_request.base.sha || github.event.before }} ${{ vars.ANCHOR }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.html
