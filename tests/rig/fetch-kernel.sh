#!/bin/bash
# fetch-kernel.sh FLAVOUR FOLDER
# Unpacks the kernel behind Debian's linux-image-FLAVOUR as FOLDER/vmlinuz and FOLDER/headers.
# Nothing is installed.
set -euo pipefail
flavour=$1
mkdir -p "$2"
cd "$2"

# The versioned names change with every security update, so they are looked up.
dependency() {
	local name
	name=$(LC_ALL=C apt-cache depends "$1" | awk -v want="$2" '$1 ~ /Depends:$/ && $2 ~ want { print $2 }')
	if [ -z "$name" ]; then
		echo "$0: apt knows no $1. The rig needs Debian's package lists: run apt-get update." >&2
		exit 1
	fi
	echo "${name%%$'\n'*}"
}

image=$(dependency "linux-image-$flavour" '^linux-(image|binary)-')
headers=$(dependency "linux-headers-$flavour" '^linux-headers-')
common=$(dependency "$headers" '^linux-headers-.*-common$')
kbuild=$(dependency "$headers" '^linux-kbuild-')

rm -rf root ./*.deb
apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$image" "$headers" "$common" "$kbuild"
for package in "$headers" "$common" "$kbuild"; do
	dpkg-deb --extract "$package"_*.deb root
done

# As packaged, it includes the common part from /usr/src.
echo "include $PWD/root/usr/src/$common/Makefile" >"root/usr/src/$headers/Makefile"
ln -sfn "root/usr/src/$headers" headers

dpkg-deb --fsys-tarfile "$image"_*.deb | tar -xO --wildcards './boot/vmlinuz-*' >vmlinuz.part
rm ./*.deb
mv vmlinuz.part vmlinuz
