use strict;
use warnings;
use File::Temp ();
use Product;
use Test::More;

my $top = File::Temp->newdir;
my $compiler = "$top/logging-cc";
spew($compiler, qq{#!/bin/sh\necho "\$*" >>"$top/log"\nexec cc "\$@"\n});
chmod 0755, $compiler;

# Without the flags of the make that runs these tests.
sub make { return run('env', '-i', "PATH=$ENV{PATH}", 'make', "BUILD=$top/build", @_) }

unlike make('--dry-run')->{out}, qr/apt-get|install/, 'plain make installs nothing';

my @where = ("DESTDIR=$top/stage area", 'PREFIX=/opt/x');
my $run = make('-j2', 'install', @where, "CC=$compiler", 'CFLAGS=-O0 -DFROM_CFLAGS', 'LDFLAGS=-Wl,-z,now');
is $run->{status}, 0, 'make install' or diag $run->{err};
my $installed = "$top/stage area/opt/x/bin/hwtrace-check";
like run($installed, 'probe')->{out}, qr/^  pt +Intel PT/m, 'the program runs from under DESTDIR and PREFIX';

my @calls = split /\n/, slurp("$top/log");
is_deeply [ grep { !/-DFROM_CFLAGS/ } @calls ], [], 'CC gets CFLAGS in every call';
like $calls[-1], qr/-Wl,-z,now/, '... and LDFLAGS when it links';

make('uninstall', @where);
ok !-e $installed, 'make uninstall';

done_testing;
