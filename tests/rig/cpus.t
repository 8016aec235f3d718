# Guests with other CPU models.
use strict;
use warnings;
use Product;
use Rig;
use Test::More;

boot('amd', cpu => 'EPYC,vendor=AuthenticAMD');
for my $user (qw(root nobody)) {
	my $machine = report_of($user);
	is verdicts($machine), join(' ', ('unavailable/cpu') x 3), "on AMD, the CPU is the cause for $user";
	is $machine->{status}, 0, '... and that is no failure';
}
is scalar(grep { /^ring\./ } @{ ids_with(report_of('root'), 'pass') }),
	scalar(grep { $_->{id} =~ /^ring\./ } @{ report_of('root')->{checks} }), 'the ring checks pass';
ok finding(report_of('nobody'), 'permission.paranoid'), 'paranoia is listed as a further blocker';
unlike kept('nobody')->{out}, qr/sysctl/, '... but nobody is told to loosen it';

is verdicts(report_of('real-branches')), 'works works works', 'a PMU that records is believed, whatever CPUID says';
my $sampling = report_of('ordinary-sampling');
is verdicts($sampling, 'bts'), 'unavailable/cpu', 'a branch event that only samples is not BTS';
is $sampling->{status}, 0, '... and no failure';
like $_->{reason}, qr/ordinary sampling/, "$_->{id} says why it skips" for @{ $sampling->{checks} };

boot('ivy-bridge', with_tools => 1, cpu => 'IvyBridge,vendor=GenuineIntel');
my $erratum = report_of('wrong-source');
is_deeply ids_with($erratum, 'known'), [qw(bts.branches.calls bts-aux.branches.calls)],
	'on Ivy Bridge, a wrong source is a known erratum';
is verdicts($erratum, qw(bts bts-aux)), 'broken/cpu broken/cpu', '... of the CPU';
is $erratum->{status}, 0, '... and no failure';
is scalar @{ ids_with(report_of('wrong-target'), 'fail') }, 2, 'a wrong target still fails there';

ok finding(report_of('gdb'), 'tool.gdb-refuses-cpu'), "gdb's own refusal of that CPU is named";

done_testing;
