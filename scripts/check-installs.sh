#!/bin/sh
# Installs borderbot outside the checkout, from a wheel and from a git URL, and runs the demo in an empty folder.
# It takes the last commit. The arguments, if any, tell pip which torch to install.
set -eu
repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
[ $# -gt 0 ] || set -- torch==2.13.0 --extra-index-url https://download.pytorch.org/whl/cpu --retries 0

python3 -m venv "$scratch/venv"
bin="$scratch/venv/bin"
"$bin/pip" install --quiet --no-deps "$@"
"$bin/pip" wheel --quiet --no-deps --wheel-dir "$scratch/dist" "git+file://$repository"

for source in "$scratch"/dist/borderbot-*.whl "git+file://$repository"; do
    "$bin/pip" install --quiet "$source"
    folder=$(mktemp -d "$scratch/folder.XXXX")
    export BORDERBOT_HOME="$folder.home"
    (cd "$folder" && "$bin/borderbot" --version && "$bin/borderbot" demo >"$folder.out" && "$bin/borderbot" status >/dev/null)
    grep -q "^  ready " "$folder.out" && grep -q "The part-of task" "$folder.out" || { cat "$folder.out"; exit 1; }
    [ -z "$(ls -A "$folder")" ] || { echo "The demo left files in the current folder" >&2; exit 1; }
    echo "The demo runs from ${source##*/}"
    "$bin/pip" uninstall --quiet --yes borderbot
done
