# Arguments, exit statuses and output files, whatever this machine can trace.
use strict;
use warnings;
use File::Temp ();
use JSON::PP 'decode_json';
use Product;
use Test::More;

for my $case (
	[ qr/unknown command 'frob'/, 'frob' ],
	[ qr/unexpected argument 'x'/, qw(probe x) ],
	[ qr/unknown option '--frob'/, '--frob' ],
	[ qr/unknown option '-x'/, '-xv' ],
	[ qr/unknown option '-x'/, qw(--verbose -xv) ],
	[ qr/option '--verbose' takes no value/, '--verbose=1' ],
	[ qr/option '--format' needs a value/, '--format' ],
	[ qr/unknown format 'yaml'; choose text/, qw(--format yaml) ],
	[ qr/cannot require 'lbr'; choose from pt, bts/, '--require', 'pt,lbr' ],
	[ qr/cannot require 'pt.ptwrit'/, qw(--require pt.ptwrit) ],
	[ qr/cannot require ''/, '--require', '' ],
	[ qr/no check matches 'rung\.\*'/, qw(--only rung.*) ],
	[ qr/--repeat needs a number from 1 to 10000, not '0'/, qw(--repeat 0) ],
	[ qr/--seed needs a number .*not 'x'/, qw(--seed x) ],
	[ qr/leave no check/, qw(--skip *) ],
	[ qr/needs the name of a folder/, '--output-dir', '' ],
	[ qr/list has only the formats/, qw(list --format html) ],
	[ qr/list makes no report/, qw(list --require pt) ],
	[ qr/unknown command '\\x1b\[2J'/, "\e[2J" ],
) {
	my ($message, @arguments) = @$case;
	my $run = run($PROGRAM, @arguments);
	like "$run->{status} [$run->{out}] $run->{err}", qr/^2 \[\] hwtrace-check: .*$message/, "refused: $message";
}

like run($PROGRAM, '--help')->{out}, qr/^Usage: .*--require/s, '--help';
like run($PROGRAM, '--version')->{out}, qr/^hwtrace-check \d+\.\d+\.\d+$/, '--version';

subtest 'selecting checks' => sub {
	my sub ids { return [ map { $_->{id} } @{ machine_of(run($PROGRAM, @_, qw(--format json)))->{checks} } ] }
	my @listed = @{ decode_json(run($PROGRAM, qw(list --format json))->{out})->{checks} };
	is_deeply ids(), [ map { $_->{id} } @listed ], 'a run has the checks that list shows';
	is_deeply [ run($PROGRAM, 'list')->{out} =~ /^(\S+)/mg ], [ map { $_->{id} } @listed ], '... in text too';
	is scalar keys %{ { map { ($_->{id} => 1) } @listed } }, scalar @listed, 'ids are unique';
	is_deeply ids(qw(--only ring.wrap.* --only ring.order --skip *.consumer)),
		[qw(ring.order ring.wrap.overwrite ring.wrap.near-zero)], '--only and --skip';
	is_deeply [ grep { !/^probe\./ } @{ ids('probe') } ], [], 'probe records nothing';
};

subtest 'under a harness' => sub {
	like run('env', 'HARNESS_ACTIVE=1', $PROGRAM, 'probe')->{out}, qr/\ATAP version 13\n/, 'the default is TAP';
	like run('prove', $PROGRAM, '::', 'probe')->{out}, qr/^Result: PASS/m, 'prove accepts it';
	like run('prove', $PROGRAM, qw(:: probe --require spe))->{out}, qr/Failed test:  3\n.*exit status: 3/,
		'an unmet requirement is a failed test';
};

subtest 'terminal' => sub {
	my sub on_terminal { return run('env', '-u', 'NO_COLOR', 'TERM=xterm', @_, 'script', '-qec', "$PROGRAM probe", '/dev/null')->{out} }
	like on_terminal(), qr/\e\[1;3\dm/, 'has colour';
	like on_terminal(), qr{^\[1/2\] probe\.cpu-flags +\r}, 'has progress';
	unlike on_terminal('NO_COLOR=1'), qr/\e/, 'NO_COLOR is honoured';
	unlike on_terminal('TERM=dumb'), qr/\e|\[1\/2\]/, 'a dumb terminal gets neither';
	my $piped = run($PROGRAM, 'probe');
	unlike $piped->{out} . $piped->{err}, qr/[\e\r]/, 'nor does a file';
};

subtest 'output' => sub {
	my $top = File::Temp->newdir;
	my $folder = "$top/new/deeper";
	my sub contents { opendir my $dir, $folder or die; return { map { ($_ => slurp("$folder/$_")) } grep { -f "$folder/$_" } readdir $dir } }

	my $run = run($PROGRAM, qw(probe --format json --output-dir), $folder);
	my $before = contents();
	is_deeply [ sort keys %$before ], [qw(report.html report.json report.tap report.xml)], 'a new folder gets four reports';
	is $before->{'report.json'}, $run->{out}, '... of the same run';

	$run = run('sh', '-c', 'ulimit -f 8; exec "$@" >/dev/null', 'sh', $PROGRAM, qw(--only ring.order --output-dir), $folder);
	like "$run->{status} $run->{err}", qr/^2 .*cannot write '.*report\.json': File too large/, 'a write that fails is an error';
	is_deeply contents(), $before, '... and changes nothing in the folder';

	$run = run($PROGRAM, '--output-dir', "$folder/report.tap");
	like "$run->{status} [$run->{out}] $run->{err}", qr/^2 \[\] .*Not a directory/, 'a file is no folder';
	chmod 0555, "$top";
	$run = run($> ? () : (tool('confine'), 'nobody', '--'), $PROGRAM, '--output-dir', "$top");
	like "$run->{status} [$run->{out}] $run->{err}", qr/^2 \[\] .*Permission denied/, 'an unwritable folder is refused before the run';
	chmod 0700, "$top";

	for my $arguments ('probe', 'probe --format html', 'probe --format json', 'list') {
		$run = run('sh', '-c', "$PROGRAM $arguments >/dev/full");
		like "$run->{status} $run->{err}", qr/^2 .*incomplete: No space left/, "$arguments, onto a full disk";
	}
};

done_testing;
