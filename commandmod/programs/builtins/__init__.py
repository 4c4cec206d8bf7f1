"""The shell's builtins. They are declared as programs are, and may also change the shell that runs them."""

HOMES = {
    "printing": "echo printf",
    "directories": "cd pushd popd dirs pwd",
    "flow": "true : false exit logout return break continue eval source . exec command builtin trap wait",
    "predicates": "test [",
    "declarations": "declare typeset local export readonly unset let",
    "settings": "set shopt shift alias type hash ulimit umask unalias jobs disown bg fg times help compgen "
    "complete caller history",
    "signals": "kill",
    "input": "read mapfile readarray getopts",
}
