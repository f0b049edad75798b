#!/usr/bin/env bash
# Prints the folder that holds golangci-lint, mailpit or rclone. One that is not on PATH is installed from conda-forge into
# the user's cache.
set -euo pipefail

name=${1:-}
case $name in
  golangci-lint) version=2.12 ;;
  mailpit) version=1.30 ;;
  rclone) version=1.73 ;;
  *) echo "usage: $0 golangci-lint|mailpit|rclone" >&2; exit 2 ;;
esac

if found=$(command -v "$name"); then
  dirname "$found"
  exit
fi

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/lwe-tools/$name-$version
if [[ ! -x $prefix/bin/$name ]]; then
  if ! command -v micromamba >/dev/null; then
    echo "$name is not on PATH. Install version $version or later, or install micromamba and try again." >&2
    exit 1
  fi
  echo "Installing $name $version into $prefix" >&2
  micromamba create -y -q -p "$prefix" -c conda-forge "$name=$version" >&2
fi
echo "$prefix/bin"
