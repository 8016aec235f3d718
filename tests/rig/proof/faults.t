# Each fault of tests/lib/Faults.pm is caught by the checks that it names.
use strict;
use warnings;
use Faults;
use Product;
use Rig;
use Test::More;

sub only { my (undef, undef, @checks) = @{ $_[0] }; return '--dangerous --only ' . join ',', @checks }

boot('faults', with_tools => 1, script => join "\n",
	'insmod /soft_trace.ko profile=ptwrite',
	'echo 2 >/proc/sys/kernel/perf_event_paranoid',
	map({ "inject $_->[0]; check $_->[0] hwtrace-check " . only($_) } @MODULE_FAULTS),
	'inject NONE',
	map({ "check $_->[0] env FAULT=$_->[0] faulty_check " . only($_) } @GUEST_CALL_FAULTS));

# Where the fault is a known defect's very symptom, it is to be named as that.
my %is_known = map { ($_ => 1) } qw(pt.truncated.smallest pt.mmap.split bts.period);

for my $fault (@MODULE_FAULTS, @GUEST_CALL_FAULTS) {
	my ($name, $effect, @ids) = @$fault;
	my $machine = report_of($name);
	for my $check (map { check($machine, $_) } @ids) {
		SKIP: {
			skip "$check->{id}: $check->{reason}", 1 if ($check->{reason} // '') eq 'the kernel cannot pause PT'
				&& fact($machine, 'kernel.release') =~ /^6\.1\./;
			is $check->{status}, $is_known{ $check->{id} } ? 'known' : 'fail', "$check->{id} notices that $effect"
				or diag $check->{message};
		}
	}
}

done_testing;
