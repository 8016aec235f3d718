# Every ring check can fail. See tests/tools/faulty_check.c for the faults.
use strict;
use warnings;
use Faults;
use Product;
use Test::More;

sub with_fault { return machine_of(run('env', "FAULT=$_[0]", tool('faulty_check'), qw(--only ring.* --format json))) }

my $healthy = with_fault('none');
plan skip_all => 'perf events are not allowed here' if fact($healthy, 'perf.permission') ne 'yes';
my @all = map { $_->{id} } @{ $healthy->{checks} };
is_deeply ids_with($healthy, 'pass'), \@all, 'without a fault, all pass';

for my $fault (@RING_FAULTS) {
	my ($name, $effect, @expected) = @$fault;
	my $machine = with_fault($name);
	is_deeply [ $machine->{status}, @{ ids_with($machine, 'fail') } ], [ 1, @expected ], "$name: $effect";
}

my $crash = with_fault('crash');
is_deeply ids_with($crash, 'broken'), ['ring.backward'], 'a crash is one broken result';
is scalar @{ ids_with($crash, 'pass') }, @all - 1, '... and the others still run';
is $crash->{status}, 1, '... and the exit status is 1';

my $disturbed = with_fault('stray-page-fault');
is $disturbed->{status}, 0, 'page faults from elsewhere are no failure';
like $disturbed->{checks}[0]{reason}, qr/disturbed.*tried 5 times/, '... but a skip, after retries';

done_testing;
