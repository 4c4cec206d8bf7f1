"""Programs that talk to other machines."""

HOMES = {
    "curl": "curl",
    "wget": "wget",
    "httpie": "http https xh xhs",
    "sockets": "nc ncat netcat telnet socat sftp ftp lftp",
    "ssh": "ssh scp ssh-keygen ssh-keyscan",
}
