name: guard-check
description: Holds a pull request or a push to the file rules in .guard-check.toml, and annotates the lines that break them.
branding:
  icon: shield
  color: gray-dark

inputs:
  range:
    description: What to judge, such as origin/main...HEAD. By default, the pull request, the merge group or the push.
    default: ""
  fail-on:
    description: The mildest verdict that fails the step, ask or deny.
    default: ask
  working-directory:
    description: Where the repository is checked out.
    default: .

outputs:
  verdict:
    description: allow, ask or deny.
    value: ${{ steps.diff.outputs.verdict }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    # -I keeps the branch's own files, such as a venv.py, from being imported.
    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/guard-check"
        "$RUNNER_TEMP/guard-check/bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    # Values reach the script as variables, so that none of them is read as code.
    - id: diff
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        RANGE: ${{ inputs.range }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        HEAD: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha || github.sha }}
        BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        fail() { echo "::error title=guard-check::$1"; exit 2; }
        [[ $FAIL_ON == ask || $FAIL_ON == deny ]] || fail "fail-on must be ask or deny."

        if [[ -n $RANGE ]]; then :
        elif [[ -n $BASE ]]; then RANGE="$BASE...$HEAD"
        elif [[ $GITHUB_EVENT_NAME != push ]]; then fail "This event names no changes. Give the action a range."
        elif [[ $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH" ]]; then RANGE="$BEFORE..$HEAD"
        else RANGE="origin/$DEFAULT_BRANCH...$HEAD" # an earlier push may have changed the branch's own policy
        fi

        status=0
        "$RUNNER_TEMP/guard-check/bin/guard-check" diff --format github "$RANGE" || status=$?
        case $status in
          0) echo verdict=allow >> "$GITHUB_OUTPUT" ;;
          1) echo verdict=deny >> "$GITHUB_OUTPUT" ;;
          3) echo verdict=ask >> "$GITHUB_OUTPUT"; [[ $FAIL_ON == ask ]] || status=0 ;;
        esac
        exit "$status"
