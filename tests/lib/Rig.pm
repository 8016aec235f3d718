# Running a job in a QEMU guest, and reading what it kept (see tests/rig/guest/init).
package Rig;
use strict;
use warnings;
use Exporter 'import';
use File::Temp ();
use Product;
use Test::More;

our @EXPORT = qw(boot kept report_of kept_file %CPU_FOR_PROFILE);

our %CPU_FOR_PROFILE = (broadwell => 'Broadwell,vendor=GenuineIntel,-hypervisor',
	map { ($_ => 'Skylake-Client,vendor=GenuineIntel,-hypervisor') } qw(skylake ptwrite));
my $out;

# Runs tests/rig/guest/NAME.sh, or else the given script. What it kept stays in the kernel's folder
# for a look afterwards. Options: cpu, script, and with_tools to bring the host's gdb and perf.
sub boot {
	my ($name, %options) = @_;
	my $kernel = $ENV{RIG_KERNEL} // die "run this through make\n";
	my $job = $options{script} ? File::Temp->new : "tests/rig/guest/$name.sh";
	spew("$job", $options{script}) if $options{script};
	$out = "$kernel/out/$name";
	system('tests/rig/boot.sh', $kernel, $options{cpu} // $CPU_FOR_PROFILE{skylake}, "$job", $out, $PROGRAM,
		map({ tool($_) } qw(confine faulty_check record_for_libipt)),
		$options{with_tools} ? qw(/usr/bin/gdb /usr/bin/perf) : ()) == 0
		or die "the guest for $name failed\n";
	unlike kept_file('dmesg'), qr/WARNING: CPU|BUG:|Oops/, "$name: the guest kernel logged no defect";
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
