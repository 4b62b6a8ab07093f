#!/bin/sh
# Make sure that the browser tests have a Chromium, and print its path.
set -eu

find_browser() {
    for name in chromium chromium-browser google-chrome google-chrome-stable; do
        command -v "$name" && return
    done
    mac="/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    [ -x "$mac" ] && echo "$mac"
}

find_browser && exit
if [ "${1:-}" = --find ] || ! command -v apt-get >/dev/null; then
    echo "There is no Chromium or Chrome on PATH. On Debian, tools/chromium.sh installs one." >&2
    exit 1
fi

echo "Installing Debian's chromium package with apt-get, for the browser tests." >&2
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq >&2
$sudo env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >&2
find_browser
