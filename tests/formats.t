# Every format says the same, and text from the machine stays text in each.
use strict;
use warnings;
use Encode qw(decode FB_CROAK);
use Errno 'EACCES';
use Machine;
use Product;
use TAP::Parser;
use Test::More;

my $hostile = qq{<script>alert(1)</script> "a" & 'b' \\ # TODO \$1 %s {x}\nnot ok 99\r\e[2J\xff\xc2\x9b B\xc3\xbcro};
my $shown = qq{<script>alert(1)</script> "a" & 'b' \\ # TODO \$1 %s {x}\\x0anot ok 99\\x0d\\x1b[2J\\xff\\xc2\\x9b B\x{fc}ro};
my @machine = (nobody(), 'trials/bts-aux.open' => EACCES, 'proc/sys/kernel/osrelease' => $hostile,
	'run/systemd/container' => $hostile, "$PMUS/intel_pt/caps/<b>\n\xfe" => 1);
my @words = (qw(require pt), map { ('result', @$_, $hostile) }
	[qw(ring.order pass none)], [qw(ring.head skip none)], [qw(ring.lost broken none)],
	[qw(pt.wrap.overwrite fail wrong-trace)], [qw(bts.branches.calls known wrong-trace)]);

my %text;
for my $format (qw(text tap json junit html)) {
	my $run = render(\@machine, $format, @words);
	is $run->{status}, 3, "$format: rendered";
	ok $text{$format} = eval { decode('UTF-8', my $copy = $run->{out}, FB_CROAK) }, "$format: valid UTF-8";
	unlike $text{$format}, qr/[\x00-\x09\x0b-\x1f\x7f-\x9f]/, "$format: no control characters";
}

subtest text => sub {
	like $text{text} =~ s/\s+/ /gr, qr/\Q$shown\E/, 'the words are all there';
	unlike $text{text}, qr/^not ok/m, 'none begins a line of its own';
	my @screen = (split /\n/, render([ amd() ], 'text')->{out})[ 0 .. 22 ];
	like "@screen", qr/does not work.*pt .*unavailable +cause: cpu.*Remedy/, 'the first screen has answer, cause and remedy';
	is_deeply [ grep { length > 80 } @screen ], [], '... in 80 columns';
	my $folded = render([], 'text', map { ('result', $_->[0], 'skip', 'none', $_->[1]) } [ 'ring.order', 'one' ],
		[ 'ring.head', 'two' ], [ 'pt.branches.calls', 'one' ], [ 'pt.wrap.consumer', 'one' ])->{out};
	like $folded, qr/^  skip    ring\.order, pt\.\* \(3\): one\n  skip    ring\.head \(1\): two\n/m, 'skips fold by reason';
};

subtest json => sub {
	my $machine = diagnose(\@machine, @words);
	is fact($machine, 'kernel.release'), $shown, 'a fact';
	is $machine->{checks}[3]{reason}, $shown, 'the reason for a skip';
	is fact($machine, 'pt.caps.<b>\x0a\xfe'), 1, 'the name of a file';
};

subtest tap => sub {
	my $parser = TAP::Parser->new({ tap => $text{tap} });
	my @diagnostics;
	while (my $line = $parser->next) {
		fail 'unexpected line: ' . $line->raw if $line->is_unknown;
		push @diagnostics, $line->data if $line->is_yaml;
	}
	is_deeply [ $parser->parse_errors ], [], 'no parse error';
	is $parser->version, 13, 'version 13';
	is_deeply [ map { [ $parser->$_ ] } qw(failed skipped todo) ], [ [ 5, 6, 8 ], [4], [7] ], 'each status maps to its kind of line';
	is $diagnostics[2]{message}, $shown, 'YAML gives the message back';
	like $diagnostics[4]{context}, qr/\A  000010 .*\n> 000011 .*\n\z/, '... and the lines of packets';
};

subtest junit => sub {
	my $file = File::Temp->new;
	spew("$file", render(\@machine, 'junit', @words)->{out});
	my sub query { return decode('UTF-8', run('xmllint', '--xpath', $_[0], "$file")->{out}) =~ s/\n\z//r }
	is query('string(//error/@message)'), $shown, 'an XML parser gives the message back';
	is query('concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors, //testsuite/@skipped)'),
		query('concat(count(//testcase), count(//failure), count(//error), count(//skipped))'), 'the totals add up';
	is query('count(//failure)'), 2, 'the failed check and the unmet requirement are failures';
};

subtest html => sub {
	my $page = $text{html};
	unlike $page, qr/<script|<link|<img|\bsrc=|url\(|\@import|https?:/i, 'no script, and nothing to fetch';
	like $page =~ s/&#(\d+);/chr $1/ger, qr/\Q$shown\E/, 'the words are all there';
	my %ids = map { ($_ => 1) } $page =~ /\bid="([^"]+)"/g;
	is_deeply [ grep { !$ids{$_} } $page =~ /href="#([^"]+)"/g ], [], 'every link has its target';
	my %broken = $page =~ /<article class="card facility[^>]*id="([^"]+)">(?:(?!<\/article>).)*?<li class="broken">.*?<b>(\w+)/gs;
	is_deeply \%broken, { pt => 'Decode', bts => 'CPU', 'bts-aux' => 'Permission', coresight => 'CPU', spe => 'CPU' },
		'each chain marks its broken link';
	like $page, qr{<pre><code>sudo sysctl kernel\.perf_event_paranoid=1</code></pre>}, 'a command stands alone, to be copied';
	like $page, qr{<g class="head" transform="rotate\(90\.0\)">.*<g class="psb" transform="rotate\(180\.0\)">.*head at 1024},
		'a wrap check draws its ring';
	like $page, qr{<code>perf\.paranoid</code>.*/proc/sys/kernel/perf_event_paranoid}, 'a fact has its origin';
};

done_testing;
