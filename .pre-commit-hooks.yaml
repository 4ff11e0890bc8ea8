# The flags stand in `entry`, because a user's `args` replace the manifest's.
- id: guard
  name: guard
  description: Block a commit that adds a bare validation error, loses a Reason or loosens sites.toml.
  entry: guard check --base HEAD --tracked
  language: python
  always_run: true  # a commit that only deletes files can lose a Reason too
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: guard-update
  name: guard update
  description: The same, and also record progress in sites.toml. It never stages the file.
  entry: guard update --base HEAD --tracked
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
