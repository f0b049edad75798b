#!/usr/bin/env bash
# Builds what is given to users, into dist/. docs/install.md describes each.
#   dist.sh TARGET...   a target is deb, windows-setup, or the command for SYSTEM-ARCH, such as linux-arm64 or macos-arm64
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

die() { echo "dist: $*" >&2; exit 1; }
needs() { command -v "$1" >/dev/null || die "$target needs $1; on Debian: apt-get install $2"; }

(($#)) || die "name a target: deb, windows-setup, or SYSTEM-ARCH such as linux-amd64"
for target; do
  case $target in
    linux-* | macos-*) ;;
    windows-amd64 | windows-arm64) needs zip zip ;;
    deb) needs dpkg-shlibdeps dpkg-dev ;;
    windows-setup) needs x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32 && needs makensis nsis ;;
    *) die "$target is no target; choose from: deb, windows-setup, linux-ARCH, macos-ARCH, windows-ARCH" ;;
  esac
done

version=$(sed -n 's/.*return "\(.*\)".*/\1/p' internal/release/release.go)
dist=$(mkdir -p "${DIST:-dist}" && cd "${DIST:-dist}" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build() { go build -trimpath -ldflags "-s -w ${LINK:-}" -o "$@"; }

# The command as this computer runs it, to write the completions.
own_lwe() { [[ -x $work/lwe ]] || CGO_ENABLED=0 build "$work/lwe" ./cmd/lwe; }

# papers FOLDER PROGRAM... writes the licences and the completions. GOOS and the like are given in the array for_target.
papers() {
  local to=$1 shell
  shift
  mkdir -p "$to/completions"
  cp LICENSE "$to/LICENSE.txt"
  [[ -x $work/notices ]] || go build -o "$work/notices" ./internal/release/notices
  env "${for_target[@]}" "$work/notices" "$@" >"$to/NOTICES.txt"
  cat packaging/NOTICES.txt >>"$to/NOTICES.txt"
  own_lwe
  for shell in bash:lwe.bash zsh:_lwe fish:lwe.fish powershell:lwe.ps1; do
    "$work/lwe" completion "${shell%:*}" >"$to/completions/${shell#*:}"
  done
}

command_archive() {
  local system=${target%-*} name=lwe-$version-$target
  for_target=(CGO_ENABLED=0 "GOOS=${system/macos/darwin}" "GOARCH=${target#*-}")
  papers "$work/$name" ./cmd/lwe
  (export "${for_target[@]}" && build "$work/$name/" ./cmd/lwe)
  [[ $system != linux ]] || cp packaging/lwe-agent.service "$work/$name"
  if [[ $system == windows ]]; then
    rm -f "$dist/$name.zip"
    (cd "$work" && zip -qr "$dist/$name.zip" "$name")
  else
    tar -czf "$dist/$name.tar.gz" -C "$work" --owner=0 --group=0 "$name"
  fi
}

deb() {
  local root=$work/debian/lwe arch depends
  scripts/desktop-deps.sh install
  for_target=(CGO_ENABLED=1)
  CGO_ENABLED=1 build "$work/" ./cmd/lwe ./cmd/lwe-desktop
  papers "$work/papers" ./cmd/lwe ./cmd/lwe-desktop
  DESTDIR=$root scripts/install.sh /usr "$work/lwe" "$work/lwe-desktop"
  install -D -m 644 "$work/papers/NOTICES.txt" "$root/usr/share/doc/lwe/NOTICES.txt"
  install -m 644 LICENSE "$root/usr/share/doc/lwe/copyright"
  # The manual, and whatever it links to.
  tar -c --hard-dereference --exclude='examples/*.go' --exclude=examples/demo --exclude=examples/internal README.md LICENSE docs examples \
    $(grep -oh '](\.\./[^)#]*' docs/*.md | cut -c6- | sort -u) | tar -x -C "$root/usr/share/doc/lwe"
  chmod -R u=rwX,go=rX "$root"

  mkdir "$root/DEBIAN"
  echo "Source: lwe" >"$work/debian/control"
  depends=$(cd "$work" && dpkg-shlibdeps --warnings=0 -O "$root"/usr/bin/* | sed 's/^shlibs:Depends=//')
  arch=$(dpkg --print-architecture)
  sed "s/@VERSION@/$version/; s/@ARCH@/$arch/; s/@SIZE@/$(du -sk "$root" | cut -f1)/; s/@DEPENDS@/$depends/" packaging/control >"$root/DEBIAN/control"
  (cd "$root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
  dpkg-deb --root-owner-group --build "$root" "$dist/lwe_${version}_$arch.deb" >/dev/null
}

# An icon file may hold a PNG as it is, behind a directory of one entry: 256 by 256, 32 bits, its size, its offset.
icon() {
  local size
  size=$(wc -c <"$1")
  printf '\0\0\1\0\1\0\0\0\0\0\1\0\40\0'
  printf %b "$(printf '\\x%02x' $((size & 255)) $((size >> 8 & 255)) $((size >> 16)) 0 22 0 0 0)"
  cat "$1"
}

windows_setup() {
  local to=$work/setup mingw=x86_64-w64-mingw32
  for_target=(CGO_ENABLED=1 GOOS=windows GOARCH=amd64 "CC=$mingw-gcc")
  papers "$to" ./cmd/lwe ./cmd/lwe-desktop
  { printf '\nThe MinGW-w64 runtime, linked into lwe-desktop.exe:\n\n' && cat /usr/share/doc/mingw-w64-common/copyright; } >>"$to/NOTICES.txt"
  icon cmd/lwe-desktop/Icon.png >"$to/lwe.ico"
  sed "s/@VERSION@/$version/; s/@NUMBERS@/${version//./,}/" packaging/lwe-desktop.rc >"$to/resources.rc"
  (cd "$to" && "$mingw-windres" resources.rc resources.o)
  (
    export "${for_target[@]}"
    LINK="-H=windowsgui -extldflags=$to/resources.o" build "$to/" ./cmd/lwe-desktop
    CGO_ENABLED=0 build "$to/" ./cmd/lwe
  )
  cp packaging/setup.nsi "$to"
  makensis -V2 -WX "-DVERSION=$version" "-DOUT=$dist/lwe-$version-windows-setup.exe" "$to/setup.nsi"
}

for target; do
  echo "Building $target"
  case $target in
    deb) deb ;;
    windows-setup) windows_setup ;;
    *) command_archive ;;
  esac
done
cd "$dist"
if command -v sha256sum >/dev/null; then sha256sum lwe[-_]"$version"[-_]*; else shasum -a 256 lwe[-_]"$version"[-_]*; fi | tee SHA256SUMS
