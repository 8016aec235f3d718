# Diagnoses for an ordinary user on Debian's kernel, whose permission checks are the real ones.
use strict;
use warnings;
use Product;
use Rig;
use Test::More;

boot('permissions');

sub thrice { return join ' ', (@_) x 3 }

my $default = report_of('default');
is fact($default, 'perf.paranoid'), 3, 'Debian boots with perf_event_paranoid 3';
is verdicts($default), thrice('unavailable/permission'), '... which keeps nobody from tracing';
is $default->{findings}[0]{id}, 'permission.paranoid', '... and is said first';
is $default->{status}, 0, '... and is no failure';
is $default->{checks}[0]{reason}, 'perf_event_open is refused: Permission denied', '... and skips the ring checks';

my $namespace = report_of('namespace-root');
is fact($namespace, 'process.cap_sys_admin') . fact($namespace, 'process.user_namespace'), 'yesyes',
	'root in a user namespace has the capabilities';
is $namespace->{verdicts}{pt}{finding}, 'permission.paranoid', '... but they do not count';

is verdicts(report_of('first-remedy')), 'works works unavailable/permission', 'the printed remedy makes pt and bts work';
is verdicts(report_of('second-remedy')), thrice('works'), 'the next one makes bts-aux work too';

is report_of('filtered')->{verdicts}{pt}{finding}, 'permission.seccomp', 'a seccomp filter stops root too';
is verdicts(report_of('filtered-container')), thrice('unavailable/container'), "in a container, it is the container's";

is verdicts(report_of('no-rlimit')), thrice('works'), "the kernel's default quota is enough with RLIMIT_MEMLOCK 0";
my $tight = report_of('no-budget');
is verdicts($tight), thrice('unavailable/limit'), 'without it, the limit is named';
is fact($tight, 'memlock.budget_bytes'), 2 * 8192, '... with the budget of two CPUs';
is verdicts(report_of('no-quota')), thrice('works'), 'the rlimit that the remedy gives is enough';

done_testing;
