# The packet decoder against ptdump's listings of libipt's streams and of traces from silicon.
use strict;
use warnings;
use File::Basename 'basename';
use Product;
use Test::More;

my @streams = map { glob "$_/*.pt" } corpus('pt-libipt'), corpus('pt-silicon');

# ptdump also objects to the timing payloads of these, which control flow does not need.
my %has_bad_timing = map { ($_ => 1) } qw(tma-reserved_ctc tma-reserved_fc skz84);

sub in_our_notation {
	my ($line) = @_;
	return "$1 error" if $line =~ /^\[(\w+): error/;
	my ($offset, $kind, $rest) = $line =~ /^0*(\w+)  (\S+) *(.*)/ or die "unexpected: $line";
	my $payload = $kind =~ /^tnt/ ? " $rest" : $kind =~ /^(tip|fup)/ && $rest =~ /ip +(\w{16})/ ? " $1" : '';
	return "$offset $kind$payload" . ($kind =~ /^(ptw|exstop|cfe|trig)$/ && $rest =~ /\bip\b/ ? ' +fup' : '');
}

for my $stream (@streams) {
	my $name = basename($stream, '.pt');
	my @expected = map { in_our_notation($_) } split /\n/, slurp($stream =~ s/pt$/dump.exp/r);
	my @listed = split /\n/, run(tool('pt_list'), $stream, $name eq 'dump-all-packets' ? '--no-sync' : ())->{out};
	if ($has_bad_timing{$name}) {
		pop @expected;
		$#listed = $#expected;
	}
	is_deeply \@listed, \@expected, $name;
}
cmp_ok scalar @streams, '>', 200, 'the streams were found';

done_testing;
