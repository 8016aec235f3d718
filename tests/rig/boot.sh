#!/bin/bash
# boot.sh KERNEL_FOLDER CPU JOB OUT PROGRAM...
# Boots a guest with QEMU's CPU model CPU, runs the shell script JOB in it, and unpacks the
# guest's /out into OUT. Each PROGRAM is put into /bin unchanged, with its libraries.
set -euo pipefail
kernel=$1 cpu=$2 job=$3 out=$4
shift 4
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

add_program() {
	install -D "$1" "$root/bin/${1##*/}"
	{ ldd "$1" 2>/dev/null || true; } | awk '{ for (i = 1; i <= NF; i++) if ($i ~ /^\//) print $i }' |
		while read -r library; do
			install -D "$library" "$root$library"
		done
}

for program in "$(command -v busybox)" "$@"; do
	add_program "$program"
done
# gdb does not start without a little of the Python that it is linked with.
for library in "$root"/lib/*/libpython3*; do
	[ -e "$library" ] || continue
	python=$(basename "$library" | sed 's/^lib//; s/\.so.*//')
	cp -r --parents "/usr/lib/$python/encodings" "/usr/lib/$python/os.py" "$root"
done
install "$here/guest/init" "$root/init"
install -m 644 "$job" "$root/job"
install -m 644 "$kernel/module/soft_trace.ko" "$root/"
chmod -R a+rX "$root"
(cd "$root" && find . | cpio --create --format=newc --owner=0:0 --quiet) >"$work/initramfs"

rm -rf "$out"
mkdir -p "$out"
# One TCG thread: with more, the kernel's patching of static keys crashes the guest.
# No mitigations: page-table isolation makes single-stepping ten times slower.
timeout 3600 qemu-system-x86_64 -accel tcg,thread=single -cpu "$cpu" -smp 2 -m 512 \
	-nodefaults -nic none -display none -no-reboot \
	-serial "file:$out/console.log" -serial "file:$work/out.base64" \
	-kernel "$kernel/vmlinuz" -initrd "$work/initramfs" \
	-append 'console=ttyS0 quiet panic=-1 oops=panic mitigations=off' \
	</dev/null 2>"$out/qemu.log" || true

if ! tr -d '\r' <"$work/out.base64" | base64 --decode | tar -xz -m --no-same-owner -C "$out"; then
	echo "$0: the guest did not finish its job" >&2
	tail -n 40 "$out/qemu.log" "$out/console.log" >&2
	exit 1
fi
