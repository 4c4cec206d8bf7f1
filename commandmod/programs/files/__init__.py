"""Programs that make, copy, move and remove files."""

HOMES = {
    "removing": "rm rmdir unlink shred rimraf del-cli trash trash-put gio",
    "copying": "cp mv install ln link",
    "renaming": "rename",
    "ditto": "ditto",
    "making": "mkdir touch mktemp mkfifo",
    "resizing": "truncate fallocate dd",
    "permissions": "chmod chown chgrp chattr setfacl",
}
