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
    description: Whether to keep the solvers' builds and results between jobs. With --resume, only what has changed is then run.
    default: "true"
  download:
    description: Whether to use a released binary of the same source. If not, or if there is none, ojrun is built once and kept.
    default: "true"

runs:
  using: composite
  steps:
    - name: Download ojrun
      id: download
      shell: bash
      # In a composite action, github.action_repository is set in `env` but empty in `run`.
      # It is also empty for an action that is given as a path, which has no releases.
      env:
        OJRUN_REPOSITORY: ${{ inputs.download == 'true' && github.action_repository || '' }}
      run: |
        "$GITHUB_ACTION_PATH/scripts/install-for-action" download
    - name: Restore an earlier build of ojrun
      id: built
      if: steps.download.outputs.installed != 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/ojrun/bin
        key: ${{ steps.download.outputs.build-key }}
    - name: Build ojrun
      id: build
      if: steps.download.outputs.installed != 'true' && steps.built.outputs.cache-hit != 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/scripts/install-for-action" build
    - name: Save the build of ojrun
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/ojrun/bin
        key: ${{ steps.download.outputs.build-key }}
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
