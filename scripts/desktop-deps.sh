#!/usr/bin/env bash
# The C compiler and the headers that the desktop app needs.
#   desktop-deps.sh check     exit 0 if they are here
#   desktop-deps.sh install   install them if they are not, saying so
set -euo pipefail

die() { echo "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

present() {
  case $(uname -s) in
    Darwin) xcode-select -p >/dev/null 2>&1 ;;
    MINGW* | MSYS* | CYGWIN*) has gcc ;;
    *) has "$(go env CC | cut -d' ' -f1)" && has pkg-config &&
      pkg-config --exists gl x11 xcursor xrandr xinerama xi xxf86vm ;;
  esac
}

as_root() {
  if [[ $EUID == 0 ]]; then
    echo "+ $*"
    "$@"
  elif has sudo; then
    echo "+ sudo $*"
    sudo "$@"
  else
    die "That needs root, and there is no sudo. Have an administrator run: $*"
  fi
}

install() {
  echo "The desktop app needs a C compiler and the system's graphics headers. Installing what is missing."
  if [[ $(uname -s) == Darwin ]]; then
    xcode-select --install || true
    die "Let the installer of the Xcode command line tools finish, then try again."
  elif has apt-get; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends gcc libc6-dev pkg-config \
      libgl1-mesa-dev libgl1-mesa-dri libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev libxxf86vm-dev
  elif has dnf; then
    as_root dnf install -y gcc pkgconf-pkg-config mesa-libGL-devel mesa-dri-drivers \
      libXcursor-devel libXrandr-devel libXinerama-devel libXi-devel libXxf86vm-devel
  elif has pacman; then
    as_root pacman -S --needed --noconfirm gcc pkgconf mesa libglvnd xorgproto \
      libxcursor libxrandr libxinerama libxi libxxf86vm
  else
    die "There is no apt, dnf or pacman here. Install gcc and, on X11, pkg-config and the development packages of" \
      "GL, Xcursor, Xrandr, Xinerama, Xi and Xxf86vm."
  fi
  present || die "The packages are installed, but the compiler or the headers are still not found."
}

case ${1:-} in
  check) present ;;
  install) present || install ;;
  *) echo "usage: $0 check|install" >&2; exit 2 ;;
esac
