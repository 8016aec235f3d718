# noise.t FIRST LAST: no false alarm while the emulated CPU takes the architecture's freedoms.
# The seeds take turns among the profiles, and libipt confirms that each seed's PT is legal.
use strict;
use warnings;
use Product;
use Rig;
use Test::More;

my ($first, $last) = @ARGV;
my @profiles = sort keys %CPU_FOR_PROFILE;

for my $turn (0 .. $#profiles) {
	my $profile = $profiles[$turn];
	my @seeds = grep { $_ % @profiles == $turn } $first .. $last or next;
	boot("noise-$profile-$first", cpu => $CPU_FOR_PROFILE{$profile}, script => <<~"JOB");
		insmod /soft_trace.ko profile=$profile
		for seed in @seeds; do
			echo \$seed >/sys/module/soft_trace/parameters/noise
			check \$seed hwtrace-check --seed \$seed --dangerous --skip 'probe.*,ring.*,tool.*'
			keep libipt-\$seed record_for_libipt
		done
		JOB
	for my $seed (@seeds) {
		my $machine = report_of($seed);
		my @alarms = map { "$_->{id}: $_->{message}\n" . ($_->{context} // '') }
			grep { $_->{status} =~ /fail|broken/ || $_->{status} eq 'skip' && $_->{attempts} > 1 } @{ $machine->{checks} };
		is join("\n", verdicts($machine, qw(pt bts bts-aux branch-stack)), @alarms), 'works works works works', "$profile, seed $seed";
		like kept("libipt-$seed")->{out}, qr/^pass: /, '... whose PT libipt decodes to the same branches';
	}
}

done_testing;
