#!/usr/bin/env bash
# Runs the suites named in $SUITES (all, if it names none) and writes their results files to a folder.
# QUICK=true makes it a reduced run. After $TIME_LIMIT, such as 90m, the suites are stopped.
set -euo pipefail

out=${1:?usage: run.sh OUT_FOLDER}
mkdir -p "$out"
read -ra words <<<"$(tr ',\r\n' ' ' <<<"${SUITES:-}")"
((${#words[@]} > 0)) || words=(all)

# Maven splits exec.args again, so anything but a plain name could become an option.
for suite in "${words[@]}"; do
  if [[ ! $suite =~ ^[a-z][a-z0-9-]*$ ]]; then
    echo "run.sh: '$suite' is not the name of a suite" >&2
    exit 2
  fi
done
if [[ ${QUICK:-} == true ]]; then words+=(--quick); fi

mvn -B -ntp -Dquick -DskipTests -pl bench-runner -am install

# GitHub cancels a job that reaches its own limit. Failing before that lets the later steps run.
limit=${TIME_LIMIT:-0}
status=0
timeout --kill-after=1m "$limit" \
  mvn -B -ntp -pl bench-runner exec:java -Dexec.args="${words[*]} --out '$out'" || status=$?
if ((status == 124)); then
  echo "run.sh: stopped after $limit; the suites that finished are in $out" >&2
fi
exit "$status"
