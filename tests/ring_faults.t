# Every ring check can fail. See tests/tools/faulty_check.c for the faults.
use strict;
use warnings;
use Product;
use Test::More;

sub with_fault { return machine_of(run('env', "FAULT=$_[0]", tool('faulty_check'), qw(--only ring.* --format json))) }

my $healthy = with_fault('none');
plan skip_all => 'perf events are not allowed here' if fact($healthy, 'perf.permission') ne 'yes';
my @all = map { $_->{id} } @{ $healthy->{checks} };
is_deeply ids_with($healthy, 'pass'), \@all, 'without a fault, all pass';

my %tripped;
for my $case (
	[ 'every-other-event', map { s/^ring\.//r } grep { !/mmap/ } @all ],
	[ 'wrong-pid', qw(content straddle) ],
	[ 'wrapping-data-head', qw(head wrap.overwrite wrap.near-zero backward) ],
	[ 'reads-past-the-end', qw(straddle wrap.consumer lost) ],
	[ 'reads-up-to-head', qw(wrap.overwrite wrap.near-zero) ],
	[ 'trusts-small-head', qw(wrap.near-zero) ],
	[ 'never-backward', qw(backward) ],
	[ 'wrong-lost-count', qw(lost pause) ],
	[ 'never-pauses', qw(pause) ],
	[ 'early-wakeup', qw(poll.watermark poll.events) ],
	[ 'late-wakeup', qw(poll.watermark poll.events) ],
	[ 'wrong-data-size', qw(mmap.layout) ],
	[ 'maps-private', qw(mmap.rules) ],
) {
	my ($fault, @expected) = @$case;
	my $machine = with_fault($fault);
	is_deeply [ $machine->{status}, @{ ids_with($machine, 'fail') } ], [ 1, map { "ring.$_" } @expected ], $fault;
	$tripped{$_} = 1 for @{ ids_with($machine, 'fail') };
}
is_deeply [ sort keys %tripped ], [ sort @all ], 'each ring check has been seen to fail';

my $crash = with_fault('crash');
is_deeply ids_with($crash, 'broken'), ['ring.backward'], 'a crash is one broken result';
is scalar @{ ids_with($crash, 'pass') }, @all - 1, '... and the others still run';
is $crash->{status}, 1, '... and the exit status is 1';

my $disturbed = with_fault('stray-page-fault');
is $disturbed->{status}, 0, 'page faults from elsewhere are no failure';
like $disturbed->{checks}[0]{reason}, qr/disturbed.*tried 5 times/, '... but a skip, after retries';

done_testing;
