#!/usr/bin/env bash
# Publishes what assemble.sh laid out: the Maven artifact on origin's branch "maven", and the rest
# as a GitHub release. After a failure it can be run again on the same files.
set -euo pipefail

tag=${1:?usage: publish.sh TAG FOLDER}
from=$(realpath "${2:?usage: publish.sh TAG FOLDER}")
branch=refs/heads/maven

fail() {
  echo "publish.sh: $1" >&2
  exit 1
}

(cd "$from/assets" && sha256sum --check --quiet SHA256SUMS) || fail "the files are damaged"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
bot='github-actions[bot]'

# The commit is built in an index of its own, so the checkout stays as it is.
on_branch() {
  GIT_INDEX_FILE=$scratch/index git --work-tree "$from/maven" -c user.name="$bot" \
    -c user.email="41898282+$bot@users.noreply.github.com" "$@"
}

parent=()
tip=$(git ls-remote origin "$branch" | cut -f 1)
if [[ -n $tip ]]; then
  git fetch --quiet origin "$branch"
  on_branch read-tree "$tip"
  parent=(-p "$tip")
fi
on_branch add --ignore-removal .
tree=$(on_branch write-tree)
if [[ -n $tip ]] && ! git diff --quiet --diff-filter=M "$tip" "$tree"; then
  fail "$tag is published with other content, and a release is never changed"
fi
if [[ -z $tip ]] || ! git diff --quiet "$tip" "$tree"; then
  git push --quiet origin "$(on_branch commit-tree "$tree" "${parent[@]}" -m "Publish $tag"):$branch"
fi

gh release create "$tag" --verify-tag --title "Kindling ${tag#v}" --notes-file "$from/notes.md" \
  "$from"/assets/*
