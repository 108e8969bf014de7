# Compares a pull request with its base. To switch it on, copy it into .github/workflows/.
name: compare

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: compare-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      # HEAD is the pull request merged into its base, so its first parent differs by this change alone.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: go build -o "$RUNNER_TEMP/repro" ./cmd/repro

      - name: Compare with the base
        run: |
          "$RUNNER_TEMP/repro" compare HEAD^1 HEAD --format markdown --out "$RUNNER_TEMP/comparison" >>"$GITHUB_STEP_SUMMARY"

      # A pull request from a fork may not comment. Its result is in the job's summary.
      - name: Comment, or update the last comment
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --edit-last --create-if-none --body-file "$RUNNER_TEMP/comparison/comment.md"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: comparison
          path: ${{ runner.temp }}/comparison
