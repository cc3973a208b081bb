name: cardscan
description: Lint A2A Agent Cards, compare them with their pins, and upload the findings to code scanning.

inputs:
  paths:
    description: Files and folders to scan, one per line.
    default: ./...
  block:
    description: Fail on a finding at or above this level (HIGH, MED, LOW or NONE). Empty leaves it to .cardlint.yaml.
    default: ""
  upload:
    description: Whether to upload the report to code scanning (true or false). It needs the security-events write permission.
    default: "true"
  category:
    description: The code scanning category, which tells several scans of one commit apart.
    default: cardscan
  policy-from:
    description: >-
      The git revision that supplies the config, baseline and keys. Empty means the target branch on a pull request
      or in a merge queue, and the checkout otherwise. HEAD lets a pull request bring its own.
    default: ""

outputs:
  sarif-file:
    description: The path of the SARIF report. Empty when the scan reached no verdict.
    value: ${{ steps.scan.outputs.sarif-file }}

runs:
  using: composite
  steps:
    # setup-go changes GOTOOLCHAIN and PATH for the rest of the job, so they are noted here and put back below.
    - name: Note the job's Go
      id: own-go
      shell: bash
      run: |
        echo "toolchain=${GOTOOLCHAIN:-}" >>"$GITHUB_OUTPUT"
        echo "root=$(GOTOOLCHAIN=local go env GOROOT 2>/dev/null)" >>"$GITHUB_OUTPUT"

    - uses: actions/setup-go@v6
      with:
        go-version: 1.26.x # go.mod names the oldest release that will do, which lacks the later security fixes
        check-latest: true
        cache: false # it would be keyed on the caller's modules

    - name: Build cardscan
      shell: bash
      env: # The go command uses a C compiler if it finds one. Without one, cardscan reads JSON, YAML and Go.
        GOFLAGS: -buildvcs=false # a vendored copy would take the caller's version
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/cardscan-bin/" ./cmd/cardscan

    - name: Restore the job's Go
      id: restore-go
      if: ${{ always() && steps.own-go.outcome == 'success' }}
      shell: bash
      env:
        CARDSCAN_TOOLCHAIN: ${{ steps.own-go.outputs.toolchain }}
        CARDSCAN_GOROOT: ${{ steps.own-go.outputs.root }}
      run: |
        echo "GOTOOLCHAIN=$CARDSCAN_TOOLCHAIN" >>"$GITHUB_ENV" # to the go command, empty is the same as unset
        if [[ -n $CARDSCAN_GOROOT ]]; then echo "$CARDSCAN_GOROOT/bin" >>"$GITHUB_PATH"; fi

    # Inputs reach the script only through the environment: an expression inside it would be run as code.
    - name: Scan
      id: scan
      shell: bash
      env:
        CARDSCAN_PATHS: ${{ inputs.paths }}
        CARDSCAN_BLOCK: ${{ inputs.block }}
        CARDSCAN_UPLOAD: ${{ inputs.upload }}
        CARDSCAN_POLICY_FROM: ${{ inputs.policy-from }}
        CARDSCAN_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
      run: |
        if [[ $CARDSCAN_UPLOAD != true && $CARDSCAN_UPLOAD != false ]]; then
          echo "cardscan: the upload input must be true or false" >&2
          exit 2
        fi

        # The ref is spelt in full, because a tag named origin/main would win over the branch.
        base=${GITHUB_BASE_REF:+refs/remotes/origin/$GITHUB_BASE_REF}
        base=${base:-$CARDSCAN_QUEUE_BASE}
        policy=${CARDSCAN_POLICY_FROM:-$base}

        # A new folder, so that neither an earlier scan nor the checkout can supply the report.
        report=$(mktemp -d "$RUNNER_TEMP/cardscan.XXXXXX")/cardscan.sarif

        args=(--format=sarif "--output=$report")
        if [[ -n $base ]]; then args+=("--base=$base"); fi
        if [[ -n $policy ]]; then args+=("--policy-from=$policy"); fi
        if [[ -n $CARDSCAN_BLOCK ]]; then args+=("--block=$CARDSCAN_BLOCK"); fi
        args+=(--)
        while read -r path; do
          if [[ -n $path ]]; then args+=("$path"); fi
        done <<<"$CARDSCAN_PATHS"

        cardscan=$RUNNER_TEMP/cardscan-bin/cardscan
        status=0
        "$cardscan" "${args[@]}" </dev/null || status=$?
        if [[ -s $report ]]; then echo "sarif-file=$report" >>"$GITHUB_OUTPUT"; fi

        # The summary informs the reviewer, and leaves the verdict to the scan. diff exits 1 when something changed.
        if [[ -n $base && $status != 2 && -n ${GITHUB_STEP_SUMMARY:-} ]]; then
          "$cardscan" diff "--base=$base" --format=markdown >>"$GITHUB_STEP_SUMMARY" || [[ $? == 1 ]] ||
            printf '\ncardscan could not list all the changes. The log says why.\n' >>"$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"

    # This runs after a failed scan too; the failed step then fails the job.
    - name: Upload the report
      if: ${{ !cancelled() && inputs.upload == 'true' && steps.scan.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.scan.outputs.sarif-file }}
        category: ${{ inputs.category }}
