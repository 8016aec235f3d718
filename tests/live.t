# The whole job on the machine that runs the tests.
use strict;
use warnings;
use Product;
use Test::More;

my $cpuinfo = slurp('/proc/cpuinfo');
my ($vendor) = $cpuinfo =~ /^vendor_id\s*: (.*)/m;

sub whole_job {
	my @prefix = @_;
	my $machine = machine_of(run(@prefix, $PROGRAM, qw(--format json)));
	is fact($machine, 'cpu.vendor'), $vendor, 'CPUID gives the vendor that the kernel gives';
	is fact($machine, 'perf.paranoid'), slurp('/proc/sys/kernel/perf_event_paranoid') + 0, 'paranoia is read';
	is_deeply [ sort keys %{ $machine->{verdicts} } ], [qw(branch-stack bts bts-aux coresight pt spe)], 'every facility has a verdict';
	is_deeply [ grep { !$_->{reason} } grep { $_->{status} eq 'skip' } @{ $machine->{checks} } ], [], 'every skip has a reason';
	SKIP: {
		skip 'perf events are not allowed here', 1 if fact($machine, 'perf.permission') ne 'yes';
		is_deeply [ grep { $_->{id} =~ /^ring\./ && $_->{status} ne 'pass' } @{ $machine->{checks} } ], [], 'the ring checks pass';
	}
	SKIP: {
		skip 'this is not an AMD machine', 4 if $vendor ne 'AuthenticAMD';
		is verdicts($machine, qw(pt bts)), 'unavailable/cpu unavailable/cpu', 'AMD has neither PT nor BTS';
		is $machine->{status}, 0, '... which is no failure';
		is run(@prefix, $PROGRAM, qw(--require pt))->{status}, 3, '... unless it is required';
		like run('prove', $PROGRAM)->{out}, qr/^Result: PASS/m, '... so prove passes';
	}
	return $machine;
}

subtest 'as this user' => sub { whole_job() };
subtest 'as nobody' => sub {
	plan skip_all => 'only root can become nobody' if $>;
	is fact(whole_job(tool('confine'), 'nobody', '--'), 'process.root'), 'no', 'it was not root';
};

for my $filter (qw(seccomp-eperm seccomp-kill)) {
	my $machine = machine_of(run(tool('confine'), $filter, '--', $PROGRAM, qw(--format json)));
	is $machine->{status}, 0, "$filter: the run survives";
	is scalar(grep { $_->{id} =~ /\.seccomp$/ } @{ $machine->{findings} }), 1, '... and finds the filter';
	is_deeply [ grep { !/^probe\./ } @{ ids_with($machine, 'pass') } ], [], '... and passes nothing that needs events';
}

done_testing;
