name: ojrun
description: Judge solvers on their test cases, and fail on new wrong verdicts or slowdowns

inputs:
  arguments:
    description: Paths and flags for ojrun, split as a shell would
    default: ""
  against:
    description: A revision to compare with, such as origin/main. It is fetched if the clone lacks it.
    default: ""
  working-directory:
    description: Where to run
    default: .

runs:
  using: composite
  steps:
    - name: Install ojrun
      shell: bash
      run: cargo install --quiet --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/ojrun"
    - name: Judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs come as variables, so that the shell never takes them for code.
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        AGAINST: ${{ inputs.against }}
      run: |
        words=()
        xargs -r printf '%s\0' <<<"$ARGUMENTS" >"$RUNNER_TEMP/ojrun/words"
        while IFS= read -r -d '' word; do words+=("$word"); done <"$RUNNER_TEMP/ojrun/words"
        is_here() { git rev-parse --quiet --verify --end-of-options "$AGAINST^{commit}" >/dev/null; }
        # The first push of a branch has all zeros for its earlier commit.
        if [[ $AGAINST == *[!0]* ]]; then
          if ! is_here && [[ $(git rev-parse --is-shallow-repository) == true ]]; then
            git fetch --quiet --unshallow origin
          fi
          if ! is_here && git fetch --quiet --end-of-options origin "${AGAINST#origin/}"; then
            AGAINST=$(git rev-parse FETCH_HEAD)
          fi
          words+=("--against=$AGAINST")
        fi
        "$RUNNER_TEMP/ojrun/bin/ojrun" "${words[@]}"
