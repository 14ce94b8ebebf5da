name: ojrun
description: Judge solvers on their test cases, and fail on new wrong verdicts or slowdowns

inputs:
  arguments:
    description: Paths and flags for ojrun, split as a shell would
    default: ""
  against:
    description: A commit or a branch of origin to compare with. It is fetched if the clone lacks it.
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
        if [[ -n $AGAINST ]]; then
          if ! git rev-parse --quiet --verify --end-of-options "$AGAINST^{commit}" >/dev/null; then
            git fetch --quiet --depth=1 --end-of-options origin "$AGAINST"
            AGAINST=$(git rev-parse FETCH_HEAD)
          fi
          words+=("--against=$AGAINST")
        fi
        "$RUNNER_TEMP/ojrun/bin/ojrun" "${words[@]}"
