# The hook in resident mode: `perl -t -C0 client.pl PYTHON [FLAGS] client.py hook [OPTIONS]`.
#
# It does what client.py does, since Perl starts in a fifth of Python's time. Without a whole reply from the resident
# process, it has client.py make the check. It loads no module, not even `strict`: each costs more than all of this.
# `-t` makes Perl ignore PERL5OPT and PERL5LIB, which a project may have set.

my ($GREETING_SECONDS, $REPLY_SECONDS, $PAYLOAD_SECONDS) = (1, 10, 8);
my $PAYLOAD_BYTES = 64 * 1024 * 1024;
my $BASE_BYTES = 72;

my ($hook) = grep { $ARGV[$_] eq 'hook' } 0 .. $#ARGV;
my @python = @ARGV[0 .. $hook - 1];
my @words = @ARGV[$hook + 1 .. $#ARGV];
my ($payload, $path) = ('', '');

delete $ENV{PERL_SKIP_LOCALE_INIT};    # the entry sets it, or Perl would warn of a locale that is not installed
$SIG{__WARN__} = sub { };
$SIG{ALRM} = sub { die "time ran out\n" };
$SIG{PIPE} = sub { };

# As `socket_path` in client.py.
sub socket_path {
    my ($base) = grep { m{^/} && length() <= $BASE_BYTES && -w } $ENV{XDG_RUNTIME_DIR}, $ENV{TMPDIR};
    my $folder = ($base // '/tmp') . "/guard-check-$>";
    mkdir $folder, 0700;
    my (undef, undef, $mode, undef, $owner) = lstat $folder or die;
    ($mode & 0170777) == 040700 && $owner == $> or die;
    my $identity = 0;
    $identity = ($identity * 256 + $_) % 2147483647
        for unpack 'C*', join "\0", $python[0], $python[-1], readlink('/proc/self/ns/mnt') // '';
    return sprintf '%s/%x', $folder, $identity;
}

sub directory {
    my ($here, $named) = map { join ' ', (stat)[0, 1] } '.', $ENV{PWD};
    return $ENV{PWD} if $ENV{PWD} =~ m{^/} && $here eq $named;
    require Cwd;
    return Cwd::getcwd() // die;
}

# The exit status, standard output and standard error.
sub ask {
    my $fields = join "\0", directory(), @words, map { "$_=$ENV{$_}" } sort keys %ENV;
    my $address = $^O eq 'linux' ? pack('S Z108', 1, $path) : pack('C C Z104', 106, 1, $path);
    socket my $server, 1, 1, 0 or die;    # AF_UNIX, SOCK_STREAM
    binmode $server;
    alarm $GREETING_SECONDS;
    connect $server, $address or die;
    sysread $server, my $greeting, 1;
    $greeting eq '+' or die;
    alarm $REPLY_SECONDS;
    send_all($server, @words . ' ' . length($fields) . "\n$fields$payload") or die;
    shutdown $server, 1;
    my $reply = '';
    1 while sysread $server, $reply, 65536, length $reply;
    $reply =~ s/\A(\d+) (\d+) (\d+)\n// && length $reply == $2 + $3 or die;
    return $1 + 0, substr($reply, 0, $2), substr($reply, $2);
}

sub send_all {
    my ($handle, $sent) = ($_[0], 0);
    $sent += syswrite($handle, $_[1], length $_[1], $sent) || return 0 while $sent < length $_[1];
    return 1;
}

sub block {
    print STDERR "guard-check could not check this call, so it is blocked: $_[0]. Tell the user.\n";
    exit 2;
}

binmode $_ for *STDIN, *STDOUT, *STDERR;
eval {
    alarm $PAYLOAD_SECONDS;
    1 while length $payload <= $PAYLOAD_BYTES && sysread STDIN, $payload, 65536, length $payload;
    1;
} or block('the payload did not arrive');

my ($status, $output, $errors) = eval { $path = socket_path(); ask() };
alarm 0;
if (defined $status) {
    exit(send_all(\*STDOUT, $output) && send_all(\*STDERR, $errors) ? $status : 2);
}

open my $check, '|-', @python, 'cold', $path, @words or block("$python[0] can't be started: $!");
binmode $check;
send_all($check, $payload);
close $check;
exit $? >> 8 if $? == 0 || $? == 2 << 8;
block($? & 127 ? 'the check was killed' : 'the check failed');
