# Add to .gitlab-ci.yml, and set OJRUN_GIT_URL to the repository that you take ojrun from.
judge:
  image: rust:latest
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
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
    - ojrun --resume --against "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --junit junit.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
