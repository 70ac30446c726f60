#!/usr/bin/env bash
# Lays out a release from a built checkout, which is the working folder:
#
#   OUT/assets/    the jar, the archive and SHA256SUMS
#   OUT/maven/     a Maven repository with dev.kindling:kindling
#   OUT/notes.md   the version's section of CHANGELOG.md
set -euo pipefail

tag=${1:?usage: assemble.sh TAG OUT}
out=${2:?usage: assemble.sh TAG OUT}

fail() {
  echo "assemble.sh: $1" >&2
  exit 1
}

version=$(sed -n 's:^  <version>\(.*\)</version>$:\1:p' pom.xml)
[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "pom.xml has $version, which is not a release"
[[ $tag == "v$version" ]] || fail "the tag is $tag, but pom.xml has $version"
notes=$(awk -v version="$version" '/^## / { on = $2 == version; next } on' CHANGELOG.md)
[[ $notes == *[![:space:]]* ]] || fail "CHANGELOG.md says nothing under '## $version'"
for file in connect-plugin/target/kindling.{jar,tar}; do
  [[ -f $file ]] || fail "$file is missing; run 'mvn package'"
done
[[ ! -e $out ]] || fail "$out exists already"

name=kindling-$version
artifact=$out/maven/dev/kindling/kindling/$version
mkdir -p "$out/assets" "$artifact"
printf '%s\n' "$notes" >"$out/notes.md"

cp connect-plugin/target/kindling.jar "$out/assets/$name.jar"
cp connect-plugin/target/kindling.tar "$out/assets/$name.tar"
(cd "$out/assets" && sha256sum "$name".* >SHA256SUMS)

# The jar holds its own libraries, and Spark is the user's, so the artifact depends on nothing.
cp connect-plugin/target/kindling.jar "$artifact/$name.jar"
cat >"$artifact/$name.pom" <<POM
<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.kindling</groupId>
  <artifactId>kindling</artifactId>
  <version>$version</version>
  <name>Kindling</name>
  <licenses>
    <license>
      <name>Apache-2.0</name>
    </license>
  </licenses>
</project>
POM
# The checksum that Maven and Ivy look for.
for file in "$artifact/$name".{jar,pom}; do
  sha1sum <"$file" | cut -d ' ' -f 1 >"$file.sha1"
done
