#!/bin/sh
# Make sure that there is an Octave, installing one if need be. Run from the project's root.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

if [ -n "${OCTAVE_EXECUTABLE:-}" ] || has octave-cli || has octave || [ -x .venv/bin/octave-cli ]; then
    exit 0
fi

conda=$(command -v micromamba || command -v mamba || command -v conda || true)
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo

# sudo may ask for a password, so conda-forge comes before it where there is the choice.
if has apt-get && { [ -z "$sudo" ] || { [ -z "$conda" ] && has sudo; }; }; then
    echo "Octave is missing. Installing the packages octave and libopenblas0-pthread with apt-get."
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends octave libopenblas0-pthread
elif has brew; then
    echo "Octave is missing. Installing it with Homebrew."
    brew install octave
elif [ -n "$conda" ]; then
    echo "Octave is missing. Installing conda-forge's into .octave/ with $conda."
    "$conda" create -y -q -p "$PWD/.octave" --override-channels -c conda-forge octave
    ln -sf "$PWD/.octave/bin/octave-cli" .venv/bin/octave-cli
else
    echo "Octave is missing, and so are apt-get, Homebrew and conda." >&2
    echo "Install Octave 7 or later (https://octave.org/download), then run this again." >&2
    exit 1
fi
