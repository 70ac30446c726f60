#!/usr/bin/env bash
# Adds a folder's results files to results/ on a branch of origin.
#
# Each attempt builds its commit on the branch's newest tip, in an index of its own. Results files
# are only ever added, so there is nothing to merge, and runs that finish together all land.
set -euo pipefail
shopt -s nullglob

from=${1:?usage: commit.sh FOLDER BRANCH}
branch=${2:?usage: commit.sh FOLDER BRANCH}
attempts=${PUSH_ATTEMPTS:-10}

fail() {
  echo "commit.sh: $1" >&2
  exit 1
}

files=("$from"/*.json)
((${#files[@]} > 0)) || fail "no results files in $from"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export GIT_INDEX_FILE=$scratch/index
bot='github-actions[bot]'
address=41898282+$bot@users.noreply.github.com

for ((attempt = 1; attempt <= attempts; attempt++)); do
  # A random pause keeps two runs from colliding again.
  ((attempt == 1)) || sleep "$((RANDOM % (attempt - 1))).$((RANDOM % 10))"
  git fetch --quiet origin "refs/heads/$branch" || continue
  tip=$(git rev-parse FETCH_HEAD)
  git read-tree "$tip"
  added=()
  for file in "${files[@]}"; do
    path=results/${file##*/}
    blob=$(git hash-object -w --no-filters -- "$file")
    if ! existing=$(git rev-parse --quiet --verify "$tip:$path"); then
      git update-index --add --cacheinfo 100644 "$blob" "$path"
      added+=("$path")
    elif [[ $existing != "$blob" ]]; then
      fail "$path exists with other content, and results are never changed"
    fi
  done
  if ((${#added[@]} == 0)); then
    echo "These results are already on $branch."
    exit 0
  fi
  commit=$(git -c user.name="$bot" -c user.email="$address" commit-tree "$(git write-tree)" \
    -p "$tip" -m "Record benchmark results" -m "$(printf '%s\n' "${added[@]}")")
  if git push --quiet origin "$commit:refs/heads/$branch"; then
    echo "Recorded ${added[*]} on $branch."
    exit 0
  fi
done
fail "$attempts attempts to push to $branch failed; the files remain in the run's artifacts"
