#!/usr/bin/env bash
# Installs programs that have been built, with what a shell and a desktop need to find them.
#   install.sh PREFIX LWE [LWE-DESKTOP]   DESTDIR, if set, goes before PREFIX
set -euo pipefail
(($# == 2 || $# == 3)) || { echo "usage: $0 PREFIX LWE [LWE-DESKTOP]" >&2; exit 2; }
[[ $1 == /* ]] || { echo "$0: PREFIX must begin with a slash, and is $1" >&2; exit 2; }
source=$(dirname "$0")/.. prefix=$1 lwe=$2 desktop=${3:-}
root=${DESTDIR:-}$prefix

# put MODE FILE writes standard input there. A program that is running cannot be written, but can be replaced.
put() {
  mkdir -p "$(dirname "$root/$2")"
  cat >"$root/$2.new"
  chmod "$1" "$root/$2.new"
  mv -f "$root/$2.new" "$root/$2"
}

put 755 bin/lwe <"$lwe"
"$lwe" completion bash | put 644 share/bash-completion/completions/lwe
"$lwe" completion fish | put 644 share/fish/vendor_completions.d/lwe.fish
if [[ $prefix == /usr ]]; then zsh=vendor-completions units=lib; else zsh=site-functions units=share; fi
"$lwe" completion zsh | put 644 share/zsh/$zsh/_lwe
[[ -z $desktop ]] || put 755 bin/lwe-desktop <"$desktop"
[[ $(uname -s) == Linux ]] || exit 0

unit=$(<"$source/packaging/lwe-agent.service")
echo "${unit/\/usr\/bin/"$prefix/bin"}" | put 644 $units/systemd/user/lwe-agent.service
[[ -n $desktop ]] || exit 0

entry=$(<"$source/packaging/org.example.lwe.desktop")
[[ $prefix == /usr ]] || entry=${entry/Exec=lwe-desktop/"Exec=\"$prefix/bin/lwe-desktop\""}
echo "$entry" | put 644 share/applications/org.example.lwe.desktop
put 644 share/mime/packages/org.example.lwe.xml <"$source/packaging/org.example.lwe.xml"
put 644 share/icons/hicolor/256x256/apps/org.example.lwe.png <"$source/cmd/lwe-desktop/Icon.png"
if [[ -z ${DESTDIR:-} ]]; then # In a package, dpkg's triggers do this.
  ! command -v update-mime-database >/dev/null || update-mime-database "$root/share/mime"
  ! command -v update-desktop-database >/dev/null || update-desktop-database "$root/share/applications"
fi
