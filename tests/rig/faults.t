# Every trace check can fail: by a fault in the emulated PMU, or in the reader of the ring.
use strict;
use warnings;
use Product;
use Rig;
use Test::More;

boot('faults', $INTEL_CPU);

sub on_all_routes { my @checks = @_; return map { my $route = $_; map { "$route.$_" } @checks } qw(pt bts bts-aux) }

my $all_broken = join ' ', ('broken/unknown') x 3;
my @cases = (
	[ 'flipped-condition', $all_broken, on_all_routes('branches.conditional') ],
	[ 'wrong-target', $all_broken, on_all_routes('branches.indirect') ],
	[ 'lost-return', $all_broken, on_all_routes('branches.calls') ],
	[ 'lost-at-wrap', $all_broken, on_all_routes('wrap.consumer') ],
	[ 'reads-up-to-head', $all_broken, on_all_routes('wrap.overwrite', 'wrap.near-zero') ],
	[ 'trusts-small-head', $all_broken, on_all_routes('wrap.near-zero') ],
	[ 'no-data', $all_broken, on_all_routes('branches.calls') ],
	[ 'stale-head', 'broken/unknown works broken/unknown', qw(pt.wrap.near-zero bts-aux.wrap.near-zero) ],
	[ 'wrong-source', 'available broken/unknown broken/unknown', qw(bts.branches.calls bts-aux.branches.calls) ],
	[ 'truncated', 'broken/unknown works broken/unknown', qw(pt.branches.calls bts-aux.branches.calls) ],
	[ 'vmx-on', 'unavailable/conflict works works', 'pt.branches.calls' ],
);
my %tripped;
for my $case (@cases) {
	my ($fault, $verdicts, @failing) = @$case;
	my $machine = report_of($fault);
	is_deeply ids_with($machine, 'fail'), \@failing, "$fault fails just the checks that it should";
	is verdicts($machine), $verdicts, '... with the right verdicts';
	is $machine->{status}, 1, '... and exit status 1';
	$tripped{$_} = 1 for @{ ids_with($machine, 'fail') };
}
my @trace_checks = run($PROGRAM, 'list')->{out} =~ /^((?:pt|bts|bts-aux)\.\S+)/mg;
is_deeply [ sort keys %tripped ], [ sort @trace_checks ], 'each trace check has been seen to fail';

like report_of('flipped-condition')->{checks}[0]{message},
	qr/^branch \d+ of \d+ was rung_\d .*, but the trace has rung_\d/, 'a failure names the first wrong branch';
like $_->{message}, qr/^the ring holds at least the newest \d+ branches/, "$_->{id} misses what lies past the head"
	for grep { $_->{id} =~ /overwrite/ } @{ report_of('reads-up-to-head')->{checks} };
is report_of('wrong-target')->{verdicts}{pt}{chain}{decode}, 'broken', 'a wrong trace breaks the decode link';
is report_of('no-data')->{verdicts}{pt}{chain}{record}, 'broken', 'no trace breaks the record link';

my $overflow = report_of('overflow');
is verdicts($overflow), 'available works works', 'overflows prove nothing, but are no failure';
is $overflow->{status}, 0, '... so the exit status is 0';
like $overflow->{checks}[0]{reason}, qr/OVF.*tried 5 times/, '... and the skip says so, after retries';

my $busy = report_of('busy');
is verdicts($busy), join(' ', ('unavailable/conflict') x 3), 'EBUSY is a conflict';
is $busy->{status}, 0, '... and no failure';

done_testing;
