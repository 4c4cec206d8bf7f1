- id: guard-check
  name: guard-check
  description: Holds the staged changes to the file rules in .guard-check.toml.
  entry: guard-check diff --pre-commit
  language: python
  pass_filenames: false
  always_run: true # pre-commit does not count a deleted file
  verbose: true # or a warning would not be shown
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: guard-check-test
  name: guard-check test
  description: Tries the policy's examples and cases when it changes.
  entry: guard-check test
  language: python
  pass_filenames: false
  files: (^|/)\.guard-check(\.test)?\.toml$
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
