# Add to .gitlab-ci.yml, and set OJRUN_GIT_URL to the repository that you take ojrun from.
judge:
  image: rust:latest
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: 0
    # GitLab keeps only folders inside the project.
    XDG_CACHE_HOME: $CI_PROJECT_DIR/.cache
    OJRUN_CACHE_LIMIT: 2G
  cache:
    key: ojrun
    paths: [.cache/ojrun]
    when: always
  script:
    # In another folder, so that your rust-toolchain.toml applies only to your solvers.
    - (cd / && cargo install --locked --git "$OJRUN_GIT_URL" ojrun)
    # The base of a merge request, or what a push replaces. That is all zeros in a first pipeline.
    - base=${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}
    - case $base in *[!0]*) ;; *) base= ;; esac
    # For an anchor against creep, set the variable ANCHOR to a tag, such as that of your last release.
    - ojrun --resume ${base:+--against "$base"} ${ANCHOR:+--against "$ANCHOR"} --junit junit.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
