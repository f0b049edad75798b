#!/usr/bin/env bash
# Runs the tests behind the build tag realmail, and not the ordinary tests beside them.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ $EUID == 0 ]] || { echo "These tests start Postfix, which needs root." >&2; exit 1; }
mailpit=$(scripts/tool.sh mailpit)
rclone=$(scripts/tool.sh rclone)
export PATH=$PATH:$mailpit:$rclone

test_files() {
  go list -tags "$1" -f '{{range .TestGoFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .XTestGoFiles}}{{$.Dir}}/{{.}}
{{end}}' ./... | sort
}

tagged=$(test_files realmail)
ordinary=$(test_files "")
packages=() tests=()
while read -r file; do
  [[ -n $file ]] || continue
  packages+=("$(dirname "$file")")
  mapfile -t -O ${#tests[@]} tests < <(sed -nE 's/^func (Test[[:alnum:]_]+)\(.*testing\.T\).*/\1/p' "$file")
done < <(comm -23 <(echo "$tagged") <(echo "$ordinary"))
((${#tests[@]})) || { echo "No test is behind the tag realmail." >&2; exit 1; }

# One package at a time, since each starts servers of its own.
go test -tags realmail -count=1 -p 1 -timeout 20m -run "^($(IFS='|'; echo "${tests[*]}"))\$" "${packages[@]}"
