# Facts from composed machines.
use strict;
use warnings;
use Errno qw(EACCES EIO);
use Machine;
use Product;
use Test::More;

sub facts_are {
	my ($name, $changes, %expected) = @_;
	my $machine = diagnose($changes);
	is_deeply { map { ($_ => fact($machine, $_)) } keys %expected }, \%expected, $name;
	return $machine;
}

my $plain = facts_are 'a plain machine', [],
	'cpu.vendor' => 'GenuineIntel', 'cpu.family' => 6, 'cpu.model' => 0x5e, 'cpu.stepping' => 3,
	'cpuid.intel_pt' => 'yes', 'cpuid.cpus' => '0-3', 'cpuinfo.bts' => 'yes', 'kernel.pti' => 'no',
	'virt.guest' => 'no', 'container.runtime' => '', 'container.kubernetes' => 'no',
	'pt.caps.mtc_periods' => 0x249, 'pt.nr_addr_filters' => 2, 'core.branch_stack_depth' => 32,
	'kernel.kvm_intel' => 'no', 'kernel.lockdown' => '[absent]', 'process.user_namespace' => 'no';
is $plain->{facts}{'pt.type'}{origin}, "/$PMUS/intel_pt/type", 'a fact keeps its origin';
is_deeply ids_with($plain, 'pass'), [qw(probe.cpu-flags probe.pmu-files)], 'the probe checks pass';

subtest 'events are built from sysfs' => sub {
	like $plain->{err}, qr/^pt\.open type=8 config=0x2001 /m, 'the usual bits';
	like diagnose([ "$PMUS/intel_pt/type" => 21, "$PMUS/intel_pt/format/pt" => 'config1:3',
		"$PMUS/intel_pt/format/branch" => 'config:40-41,50' ])->{err},
		qr/^pt\.open type=21 config=0x10000000000 config1=0x8$/m, 'unusual ones';
	like diagnose([ "$PMUS/intel_pt/format/branch" => undef ])->{err}, qr/^pt\.open type=8 config=0 /m,
		'without a branch bit, pt alone would turn branches off';

	my @hybrid = ("$PMUS/cpu" => undef, "$PMUS/cpu_core/type" => 4, "$PMUS/cpu_core/cpus" => "0-1\n",
		"$PMUS/cpu_atom/type" => 10, "$PMUS/cpu_atom/cpus" => "2-3\n");
	like diagnose(\@hybrid)->{err}, qr/^bts\.open type=0 config=0x400000004 /m, 'BTS prefers the P-cores';
	like diagnose([ @hybrid, $ALLOWED_CPUS => '3' ])->{err}, qr/^bts\.open type=0 config=0xa00000004 /m,
		'... but takes the E-cores if it may use no other';
};

subtest 'files that cannot be used' => sub {
	my $machine = facts_are 'each has its own state', [
		"$PMUS/intel_pt/caps/mtc" => "yes\e[31m" . 'x' x 100, "$PMUS/intel_pt/format/ptw" => 'config:64',
		"$PMUS/intel_pt/caps/ptwrite" => "1\0", "$PMUS/intel_bts/type" => '4294967296',
		"$PARANOID.errno" => EACCES, 'proc/cpuinfo.errno' => EIO, 'sys/kernel/security/lockdown' => 'none' ],
		map({ ($_ => '[malformed]') } qw(pt.caps.mtc pt.format.ptw pt.caps.ptwrite bts-aux.type kernel.lockdown)),
		'perf.paranoid' => '[denied]', 'cpuinfo.bts' => '[not-captured]', 'pt.max_nonturbo_ratio' => '[absent]';
	is $machine->{facts}{'pt.caps.mtc'}{note}, 'expected a hexadecimal number, found "yes\x1b[31m' . 'x' x 24 . '"...',
		'the note has the expectation and a short, escaped excerpt';
	is $machine->{facts}{'cpuinfo.bts'}{errno}, EIO + 0, 'the errno is kept';
	is_deeply ids_with($machine, 'fail'), ['probe.pmu-files'], 'probe.pmu-files fails';
};

subtest 'cpuinfo against CPUID' => sub {
	my $invented = facts_are 'a flag that CPUID lacks', [ cpuid(pt => 0) ], 'cpuinfo.flags_not_in_cpuid' => 'intel_pt';
	is_deeply ids_with($invented, 'fail'), ['probe.cpu-flags'], '... fails probe.cpu-flags';
	my $dropped = facts_are 'a flag that the kernel dropped', [ flags(qw(dts bts dtes64 ds_cpl)) ],
		'cpuinfo.flags_dropped' => 'intel_pt';
	is_deeply ids_with($dropped, 'fail'), [], '... does not';
	facts_are 'without CPUID, cpuinfo gives the identity',
		[ 'cpuid.txt' => undef, 'proc/cpuinfo' => "vendor_id\t: HygonGenuine\ncpu family\t: 24\nflags\t: fpu\n" ],
		'cpu.vendor' => 'HygonGenuine', 'cpu.family' => 24, 'cpuid.cpus' => '[not-captured]';
	facts_are 'leaves past the last one are not believed',
		[ cpuid(leaves => [ 0 => [ 4, unpack('V3', 'GenuntelineI') ] ]) ], 'cpuid.intel_pt' => 'no';
	facts_are 'a vendor that libcpuid does not know', [ cpuid(vendor => 'SomeNewMaker') ], 'cpu.vendor' => 'SomeNewMaker';
};

subtest 'sysfs capabilities against CPUID' => sub {
	my sub caps_check { return check(diagnose([@_], qw(check pt.config.caps)), 'pt.config.caps') }
	my %four_ranges = cpuid();
	$four_ranges{'cpuid.txt'} =~ s/(0x00000014 0x00: eax=)0x00000000(.*\n)/${1}0x00000001$2   0x00000014 0x01: eax=0x02490004 ebx=0x00000000 ecx=0x00000000 edx=0x00000000\n/;
	my @e_core_has_lip = cpuid(hybrid => 1, other_core => [ 0x14 => [ 0, 0xf, 0x80000007, 0 ] ]);
	my @skylake = ("$PMUS/intel_pt/caps/mtc_periods" => undef);

	is caps_check(@skylake)->{status}, 'pass', 'they agree';
	is caps_check(@skylake, "$PMUS/intel_pt/caps/ptwrite" => 1)->{message}, 'caps/ptwrite is 0x1, but CPUID says 0', 'a cap that lies';
	is caps_check(%four_ranges, "$PMUS/intel_pt/caps/num_address_ranges" => 0)->{status}, 'known', 'four ranges read as none';
	is caps_check(@skylake, @e_core_has_lip, "$PMUS/intel_pt/caps/payloads_lip" => 1)->{status}, 'pass', 'any kind of core will do';
	is caps_check(@skylake, @e_core_has_lip, $ALLOWED_CPUS => '2-3', "$PMUS/intel_pt/caps/payloads_lip" => 0)->{status}, 'skip',
		'... even one out of reach';
};

subtest 'hypervisors' => sub {
	my sub signed { return cpuid(hypervisor => 1, leaves => [ signature(0x40000000, $_[0]), @_[ 1 .. $#_ ] ]) }
	my sub dmi { return ('sys/class/dmi/id/sys_vendor' => "$_[0]\n", 'sys/class/dmi/id/product_name' => "$_[1]\n") }
	my @xen = ('sys/hypervisor/type' => "xen\n");
	for my $case (
		[ 'KVM', signed('KVMKVMKVM'), dmi('QEMU', 'Standard PC') ],
		[ 'KVM', signed('Microsoft Hv', signature(0x40000100, 'KVMKVMKVM')) ],
		[ 'Hyper-V', signed('Microsoft Hv') ],
		[ 'Hyper-V', dmi('Microsoft Corporation', 'Virtual Machine') ],
		[ 'Hyper-V (WSL2)', signed('Microsoft Hv'), 'proc/sys/kernel/osrelease' => '5.15.1-microsoft-standard-WSL2' ],
		[ 'VMware', signed('VMwareVMware') ],
		[ 'VMware', dmi('VMware, Inc.', 'VMware Virtual Platform') ],
		[ 'VirtualBox', signed('VBoxVBoxVBox') ],
		[ 'VirtualBox', signed('KVMKVMKVM'), dmi('innotek GmbH', 'VirtualBox') ],
		[ 'Xen', signed('XenVMMXenVMM') ],
		[ 'Xen', @xen, 'sys/hypervisor/properties/features' => "00002705\n" ],
		[ 'Xen (dom0)', @xen, 'sys/hypervisor/properties/features' => "000028f0\n" ],
		[ 'Xen (dom0)', 'proc/xen/capabilities' => "control_d\n" ],
		[ 'QEMU', signed('TCGTCGTCGTCG') ],
		[ 'unidentified', signed('bhyve bhyve ') ],
		[ '', dmi('Microsoft Corporation', 'Surface Pro') ],
		[ '', dmi('Amazon EC2', 'm5.metal') ],
	) {
		my ($name, @changes) = @$case;
		facts_are $name || 'bare metal', \@changes,
			'virt.hypervisor' => $name, 'virt.guest' => $name ? 'yes' : 'no', 'container.runtime' => '';
	}
};

subtest 'containers' => sub {
	for my $case (
		[ 'Docker', 'no', '.dockerenv' => '' ],
		[ 'Docker', 'no', 'proc/self/cgroup' => "0::/system.slice/docker-1a2b.scope\n" ],
		[ 'Podman', 'no', 'run/.containerenv' => '' ],
		[ 'Podman', 'no', $CONTAINER_ENV => 'podman' ],
		[ 'LXC', 'no', 'run/systemd/container' => "lxc\n" ],
		[ 'LXC', 'no', 'proc/self/cgroup' => "0::/lxc.payload.web\n" ],
		[ 'systemd-nspawn', 'no', $CONTAINER_ENV => 'systemd-nspawn' ],
		[ 'containerd', 'yes', 'proc/self/cgroup' => "0::/kubepods.slice/cri-containerd-1a2b.scope\n" ],
		[ '', 'yes', $KUBERNETES_ENV => 'set' ],
		[ '', 'yes', 'var/run/secrets/kubernetes.io/serviceaccount/token' => '' ],
		[ '', 'no', 'run/systemd/container' => "wsl\n" ],
	) {
		my ($runtime, $in_pod, @changes) = @$case;
		facts_are "$changes[0] gives '$runtime'", \@changes,
			'container.runtime' => $runtime, 'container.kubernetes' => $in_pod, 'virt.guest' => 'no';
	}
};

subtest 'policy' => sub {
	my @ubuntu = ('proc/sys/kernel/version' => "#45-Ubuntu SMP\n");
	for my $case (
		[ -1, qr/no limit/ ], [ 0, qr/whole CPUs/ ], [ 1, qr/kernel code/ ], [ 2, qr/user space only/ ],
		[ 3, qr/Debian refuses/ ], [ 4, qr/Debian refuses/ ], [ 3, qr/Ubuntu treats it as 2/, @ubuntu ],
		[ 4, qr/Ubuntu refuses/, @ubuntu ], [ 3, qr/as 2 on a mainline/, 'proc/sys/kernel/version' => '#1 SMP' ],
	) {
		my ($level, $meaning, @changes) = @$case;
		my $fact = diagnose([ $PARANOID => "$level\n", @changes ])->{facts}{'perf.paranoid'};
		like "$fact->{value}: $fact->{note}", qr/^$level: .*$meaning/, "paranoid $level";
	}
	facts_are 'capabilities', [ nobody(caps => '0000004000000000', seccomp => 2) ], 'process.root' => 'no',
		'process.cap_perfmon' => 'yes', 'process.cap_sys_admin' => 'no', 'process.seccomp' => 'yes';
	facts_are 'lockdown, PTI and kvm_intel', [ flags('pti'), 'sys/module/kvm_intel/parameters/pt_mode' => "0\n",
		'sys/kernel/security/lockdown' => "none [integrity] confidentiality\n" ],
		'kernel.lockdown' => 'integrity', 'kernel.pti' => 'yes', 'kernel.kvm_intel' => 'yes', 'kernel.kvm_intel_pt_mode' => 0;

	my $quota = 4 * 516 * 1024;
	facts_are 'budget: quota and rlimit', [ nobody() ], 'memlock.budget_bytes' => $quota + 65536;
	facts_are 'budget: less what is pinned', [ nobody(pinned => 60) ], 'memlock.budget_bytes' => $quota + 4096;
	facts_are 'budget: none for root', [], 'memlock.budget_bytes' => -1;
	facts_are 'budget: none at paranoid -1', [ nobody(), $PARANOID => -1 ], 'memlock.budget_bytes' => -1;
	facts_are 'budget: root in a namespace has one', [ 'proc/self/uid_map' => "0 1000 1\n" ],
		'process.user_namespace' => 'yes', 'memlock.budget_bytes' => $quota + 65536;
};

done_testing;
