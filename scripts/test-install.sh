#!/usr/bin/env bash
# Installs LWE outside the checkout, from the Debian package and from a clone, and runs a thread on real mail with each.
# It needs root, since it really installs the package, and removes it again.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD

die() { echo "test-install: $*" >&2; exit 1; }
# holds TEXT COMMAND... fails unless the command's output has the text.
holds() {
  local want=$1 got
  shift
  got=$("$@") && [[ $got == *"$want"* ]] || die "$* gave \"$got\", without \"$want\""
}
eventually() {
  local end=$((SECONDS + 90))
  until ("$@") 2>/dev/null; do ((SECONDS < end)) || { "$@"; return; } && sleep 0.2; done
}

[[ $EUID == 0 ]] || die "needs root"
! dpkg -s lwe &>/dev/null || die "the package lwe is installed; this test would remove it"
work=$(mktemp -d /tmp/lwe-install.XXXXXX)
chmod 755 "$work"
clean_up() {
  kill $(jobs -p) 2>/dev/null || true
  wait
  "$checkout/scripts/mailserver.sh" stop "$work/mail"
  ! dpkg -s lwe &>/dev/null || dpkg --purge lwe >/dev/null
  rm -rf "$work"
}
trap clean_up EXIT

eval "$(scripts/mailserver.sh start "$work/mail")"
export LWE_PASSWORD=$MAIL_PASSWORD LWE_KEYRING=off
mkdir -p "$work/order/services"
cat >"$work/order/path.yaml" <<END
name: Order
title: "{item}"
roles: {buyer: starter, manager: {}}
fields: {item: text, net: number, gross: number}
activities:
  ask: {by: buyer, next: approve}
  approve: {by: manager, service: tax, edit: [gross], outcomes: {approve: end, reject: end}}
END
echo 'doc.gross = doc.net * 2' >"$work/order/services/tax.lua"
printf 'item,net\nMicroscope,21\n' >"$work/orders.csv"

# runs_a_thread NAME PREFIX UNIT: Ann's mail is fetched by the agent, started as the unit says.
runs_a_thread() {
  local lwe=$2/bin/lwe ann=ann-$1 bob=bob-$1 name agent thread
  cd "$work"
  holds "lwe version $version" "$lwe" --version
  holds lwe bash -c "source '$2/share/bash-completion/completions/lwe' && complete -p lwe"
  for name in "$ann" "$bob"; do
    "$lwe" --home "$name" login "$name@example.org" --ca "$MAIL_CA" \
      --imap "imap://127.0.0.1:$IMAP_PORT" --smtp "smtp://127.0.0.1:$SUBMISSION_PORT" >/dev/null
  done
  eval "LWE_HOME=$work/$ann $(sed -n 's/^ExecStart=//p' "$2/$3/systemd/user/lwe-agent.service") >/dev/null &"
  agent=$!
  thread=$("$lwe" --home "$ann" --json new order --csv orders.csv --role "manager=$bob@example.org" | sed -n 's/.*"thread": *"\([^"]*\)".*/\1/p')
  eventually holds "Done: 1 of 1" "$lwe" --home "$bob" done-all --activity approve --outcome approve
  eventually holds finished "$lwe" --home "$ann" threads
  holds '"gross": 42' "$lwe" --home "$ann" --json status "$thread"
  kill $agent
  wait $agent || die "the agent did not end cleanly"
  cd "$checkout"
  echo "ok: installed from the $1, LWE runs a thread"
}

DIST=$work/dist DPKG_DEB_COMPRESSOR_TYPE=none make --no-print-directory dist TARGETS=deb >/dev/null
version=$(dpkg-deb --field "$work"/dist/*.deb Version)
dpkg --install "$work"/dist/*.deb >/dev/null
runs_a_thread package /usr lib
desktop-file-validate /usr/share/applications/org.example.lwe.desktop
holds 'application/x-lwe:*.lwe' cat /usr/share/mime/globs2
holds application/x-lwe=org.example.lwe.desktop cat /usr/share/applications/mimeinfo.cache
dpkg-deb --extract "$work"/dist/*.deb "$work/unpacked" # Some systems leave /usr/share/doc out.
for notice in fyne.io/fyne modernc.org/sqlite "SIL OPEN FONT LICENSE" shape_predictor_5_face_landmarks; do
  grep -qi "$notice" "$work/unpacked/usr/share/doc/lwe/NOTICES.txt" || die "the notices lack $notice"
done
for page in "$work"/unpacked/usr/share/doc/lwe/{README,docs/*}.md; do
  for link in $(grep -o '[a-z`]](\([^):#]\+\)[)#]' "$page" | sed 's/^...//; s/.$//'); do
    [[ -e ${page%/*}/$link ]] || die "the installed ${page##*/} links to $link, which is not installed"
  done
done
holds "lwe-desktop version $version" lwe-desktop --version
(cd "$work" && HOME=$work LANGUAGE=en xvfb-run -a bash -c 'lwe-desktop --home ann-package & timeout 90 xdotool search --sync --name "To do"; found=$?; kill $!; wait; exit $found' >/dev/null) ||
  die "the installed app did not open its window"
echo "ok: the installed app opens, and is associated with .lwe"
dpkg --purge lwe >/dev/null

git clone -q --depth 1 "file://$checkout" "$work/clone"
make --no-print-directory -C "$work/clone" install-lwe PREFIX="$work/local" >/dev/null
rm -rf "$work/clone"
runs_a_thread clone "$work/local" share
