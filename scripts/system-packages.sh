#!/bin/sh
# Installs the programs that `make test-all` starts, if they are missing: MediaWiki, MariaDB and Chromium.
set -eu
packages="mediawiki php-cli php-sqlite3 mariadb-server chromium fonts-dejavu-core"

if ! command -v dpkg-query >/dev/null; then
    echo "These tests need Debian's packages: $packages. Run them on Debian, or in a Debian container." >&2
    exit 1
fi
missing=
for package in $packages; do
    dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null | grep -q "ok installed" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

[ "$(id -u)" = 0 ] && as_root=env || as_root="sudo env"
echo "These packages are missing, and will be installed with ${as_root%env}apt-get:$missing" >&2
if [ -t 0 ]; then
    printf "Press Enter to go on, or Ctrl-C to stop. " >&2
    read -r _
fi
$as_root apt-get update -qq
# shellcheck disable=SC2086
$as_root DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
