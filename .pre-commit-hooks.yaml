# Neither hook takes file names and both always run: a commit that only deletes a pin names no file.
# Both are verbose, because pre-commit otherwise hides the warnings of a hook that passes.

# No --allow-empty: a repository whose cards the globs miss must fail, not pass unseen. Add it under args to opt out.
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
  description: Lint the A2A Agent Cards that the commit bears on, read from the index, and compare them with HEAD.
  entry: cardscan --staged
  language: golang
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
