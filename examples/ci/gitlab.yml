# Add to .gitlab-ci.yml, and set the variable GEN_TESTS_SOURCE (see docs/ci.md).
gen-tests:
  image: python:3.12-bookworm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # --changed needs the base revision
  script:
    - apt-get update
    - apt-get install -y libeigen3-dev libtbb-dev libyaml-cpp-dev libboost-dev
    - pip install -e . "$GEN_TESTS_SOURCE"
    - >-
      gen-tests src --changed "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --total-budget 300
      --markdown summary.md --html report.html
  artifacts:
    when: always
    paths: [tests/generated, summary.md, report.html]
