# Each hook takes no file names and always runs, because a commit that only deletes a pin names no file.
# Each is verbose, because pre-commit otherwise hides the warnings of a hook that passes.
# A scan of the whole tree fails when it finds no card. To allow that, add --allow-empty under args.

- id: cardscan-auto
  name: cardscan
  description: Lint the A2A Agent Cards that a commit affects or, when no commit is being made, all of them.
  entry: cardscan --staged=auto
  language: golang
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: cardscan
  name: cardscan
  description: Lint every A2A Agent Card in the working tree, and compare each with its pin.
  entry: cardscan
  language: golang
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: cardscan-staged
  name: cardscan (staged)
  description: Lint the A2A Agent Cards that the commit affects, read from the index, and compare them with HEAD.
  entry: cardscan --staged=auto # "pre-commit run --all-files" stages nothing, and must not pass unseen
  language: golang
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
