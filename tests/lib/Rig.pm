# Running a job in a QEMU guest, and reading what it kept (see tests/rig/guest/init).
package Rig;
use strict;
use warnings;
use Exporter 'import';
use Product;
use Test::More;

our @EXPORT = qw(boot kept report_of kept_file $INTEL_CPU);

our $INTEL_CPU = 'Skylake-Client,vendor=GenuineIntel,-hypervisor';
my $out;

# Runs tests/rig/guest/JOB.sh. What it kept stays in the kernel's folder for a look afterwards.
sub boot {
	my ($job, $cpu) = @_;
	my $kernel = $ENV{RIG_KERNEL} // die "run this through make test-rig\n";
	$out = "$kernel/out/$job";
	system('tests/rig/boot.sh', $kernel, $cpu, "tests/rig/guest/$job.sh", $out, $PROGRAM,
		map { tool($_) } qw(confine faulty_check record_for_libipt)) == 0
		or die "the guest for $job failed\n";
	unlike kept_file('dmesg'), qr/WARNING: CPU|BUG:|Oops/, 'the guest kernel logged no defect';
}

sub kept_file { return slurp("$out/$_[0]") }

sub kept {
	my ($name) = @_;
	my %run = map { $_ => kept_file("$name.$_") } qw(out err status);
	chomp $run{status};
	return \%run;
}

sub report_of { return machine_of(kept($_[0])) }

1;
