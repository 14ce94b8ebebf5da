name: ojrun
description: Judge solvers on their test cases, and fail on new wrong verdicts or slowdowns

inputs:
  arguments:
    description: Paths and flags for ojrun, split as a shell would
    default: ""
  against:
    description: Revisions to compare with, separated by spaces, such as origin/main v1.0. One that the clone lacks is fetched.
    default: ""
  working-directory:
    description: Where to run
    default: .
  cache:
    description: Whether to keep builds and results between jobs. With --resume, only what has changed is then run.
    default: "true"

runs:
  using: composite
  steps:
    - name: Install ojrun
      shell: bash
      # The repository's rust-toolchain.toml and the job's variables are meant for its solvers.
      run: |
        cd "$RUNNER_TEMP"
        unset RUSTUP_TOOLCHAIN RUSTFLAGS CARGO_BUILD_TARGET
        needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
        if ! printf '%s\n' "$needed" "$(rustc --version | cut -d ' ' -f 2)" | sort -C -V; then
          rustup toolchain install "$needed" --profile minimal --no-self-update
          export RUSTUP_TOOLCHAIN=$needed
        fi
        cargo install --quiet --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/ojrun"
    - name: Restore the cache
      id: restore
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ env.XDG_CACHE_HOME || '~/.cache' }}/ojrun
        key: ojrun-${{ runner.os }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ojrun-${{ runner.os }}-${{ github.job }}-${{ strategy.job-index }}-
    - name: Judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs come as variables, so that the shell never takes them for code. Names that begin with
      # OJRUN_ are not passed on to solvers, so they do not make cached results stale.
      env:
        OJRUN_ARGUMENTS: ${{ inputs.arguments }}
        OJRUN_AGAINST: ${{ inputs.against }}
      run: |
        export OJRUN_CACHE_LIMIT=${OJRUN_CACHE_LIMIT:-2G}
        words=()
        xargs -r printf '%s\0' <<<"$OJRUN_ARGUMENTS" >"$RUNNER_TEMP/ojrun/words"
        while IFS= read -r -d '' word; do words+=("$word"); done <"$RUNNER_TEMP/ojrun/words"
        is_here() { git rev-parse --quiet --verify --end-of-options "$revision^{commit}" >/dev/null; }
        read -r -d '' -a revisions <<<"$OJRUN_AGAINST" || true
        for revision in "${revisions[@]}"; do
          # The first push of a branch has all zeros for its earlier commit.
          [[ $revision == *[!0]* ]] || continue
          if ! is_here && [[ $(git rev-parse --is-shallow-repository) == true ]]; then
            git fetch --quiet --unshallow origin
          fi
          if ! is_here && git fetch --quiet --end-of-options origin "${revision#origin/}"; then
            revision=$(git rev-parse FETCH_HEAD)
          fi
          words+=("--against=$revision")
        done
        "$RUNNER_TEMP/ojrun/bin/ojrun" "${words[@]}"
    - name: Save the cache
      if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ env.XDG_CACHE_HOME || '~/.cache' }}/ojrun
        key: ${{ steps.restore.outputs.cache-primary-key }}
