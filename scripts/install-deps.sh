#!/bin/bash
# install-deps.sh [GOAL]...
# Installs the Debian or Ubuntu packages that these make goals need, if any is missing.
# Without a goal, it installs those for building and for "make test".
set -euo pipefail

packages=(gcc make libc6-dev pkg-config libcpuid-dev libjansson-dev)
test_packages=(libcmocka-dev libipt-dev perl libxml2-utils bsdutils)
module_packages=(libelf1 xz-utils)

for goal in "${@:-test}"; do
	case $goal in
	test | test-sanitize)
		packages+=("${test_packages[@]}")
		;;
	test-rig | test-faults | test-noise)
		packages+=("${test_packages[@]}" "${module_packages[@]}")
		packages+=(qemu-system-x86 busybox-static cpio gdb linux-perf)
		;;
	lint | format)
		packages+=("${test_packages[@]}" "${module_packages[@]}" clang-format clang-tidy shellcheck)
		;;
	bench)
		packages+=(hyperfine time util-linux)
		command -v perf >/dev/null || packages+=(linux-perf)
		;;
	esac
done

if ! command -v apt-get >/dev/null; then
	echo "make deps knows only Debian and Ubuntu. Install your system's: ${packages[*]}" >&2
	exit 1
fi

is_installed() {
	[ "$(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | sort -u)" = installed ]
}

missing=()
for package in "${packages[@]}"; do
	is_installed "$package" || missing+=("$package")
done

as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")

# The rig downloads its kernel by a name that only current package lists have.
if [ ${#missing[@]} -gt 0 ] || [[ " $* " =~ \ (test-rig|test-faults|test-noise|lint)\  ]]; then
	"${as_root[@]}" apt-get update -qq
fi
if [ ${#missing[@]} -gt 0 ]; then
	"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi
