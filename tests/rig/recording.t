# The unmodified program does its whole job on a real kernel with emulated PMUs.
use strict;
use warnings;
use Product;
use Rig;
use Test::More;

boot('recording', $INTEL_CPU);

my $bare = report_of('no-pmu');
is verdicts($bare), join(' ', ('unavailable/hypervisor') x 3), 'without PMUs, an Intel guest blames its hypervisor';
is fact($bare, 'cpuid.hypervisor'), 'no', '... although the hypervisor bit is hidden';
is fact($bare, 'virt.hypervisor'), 'QEMU', '... and names it';
is $bare->{status}, 3, '... and --require pt exits 3';

my $whole = kept('whole');
is $whole->{status}, 0, 'with PMUs, --require pt,bts,bts-aux exits 0' or diag $whole->{out};
like $whole->{out}, qr/\AHardware branch tracing works on this machine/, 'the text opens with the answer';

my $machine = machine_of({ %$whole, out => kept_file('reports/report.json') });
is verdicts($machine), 'works works works', 'pt, bts and bts-aux work';
is_deeply ids_with($machine, 'pass'), [ map { $_->{id} } @{ $machine->{checks} } ], 'every check passes';
cmp_ok $_->{branches}, '>', 500, "$_->{id} compared many branches"
	for grep { $_->{id} =~ /^(pt|bts|bts-aux)\./ } @{ $machine->{checks} };
for my $check (grep { $_->{id} =~ /^(pt|bts|bts-aux)\.wrap\.near-zero$/ } @{ $machine->{checks} }) {
	my ($head, $size) = $check->{message} =~ /head at (\d+) of (\d+)/;
	cmp_ok $head, '<=', $size / 16, "$check->{id} stopped just after the wrap";
}
ok finding($machine, 'cpu.pmu-without-cpuid'), 'the disagreement with CPUID is reported';
is fact($machine, 'pt.caps.psb_periods'), 0x3f, 'capabilities are read as hex';
is fact($machine, 'pt.format.notnt'), 'config:55', 'formats are read';
is fact($machine, 'kernel.distribution'), 'debian', "Debian's kernel is recognised";
is fact($machine, 'kernel.lockdown'), 'none', 'lockdown is read';

my $probe = report_of('probe');
is verdicts($probe), 'available available available', 'probe alone never says works';
is $probe->{status}, 0, '... which is enough for --require';
is report_of('no-ptwrite')->{status}, 3, 'a capability of 0 fails --require, although format/ptw exists';

my $pinned = report_of('second-cpu');
is verdicts($pinned), 'works works works', 'it works without CPU 0';
is fact($pinned, 'cpuid.cpus'), '1', '... and asks only the CPU that it may use';

like kept('libipt')->{out}, qr/^pass: \d{5,} branches$/, "libipt decodes the rig's PT to the predicted branches";

is kept('room')->{status}, 0, 'reports fit on a small disk';
is kept('no-room')->{status}, 2, 'a full disk is an error';
like kept('no-room')->{err}, qr/cannot write '\/small\/report\.\w+': No space left/, '... that names the cause';
is kept('after')->{out}, kept('before')->{out}, '... and keeps the earlier reports whole';
is kept('left')->{out}, "report.html\nreport.json\nreport.tap\nreport.xml\n", '... and leaves nothing else';

done_testing;
