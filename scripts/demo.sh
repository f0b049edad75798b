#!/usr/bin/env bash
# Opens the desktop app on the demo firm, or plays its story in the terminal where no window can open.
set -euo pipefail
cd "$(dirname "$0")/.."

command -v go >/dev/null || { echo "LWE is built with Go. Install it from https://go.dev/dl/ first." >&2; exit 1; }

has_display() {
  case $(uname -s) in
    Darwin | MINGW* | MSYS* | CYGWIN*) [[ -z ${SSH_CONNECTION:-} ]] ;;
    *) [[ -n ${DISPLAY:-} ]] ;;
  esac
}

if ! has_display; then
  echo "There is no display, so the demo plays in the terminal."
elif ! scripts/desktop-deps.sh install; then
  echo "The desktop app cannot be built without them, so the demo plays in the terminal."
else
  "${MAKE:-make}" --no-print-directory desktop
  exec bin/lwe-desktop --demo
fi
"${MAKE:-make}" --no-print-directory lwe
exec bin/lwe demo
