"""Programs that talk to other machines, as far as local files go."""

HOMES = {
    "curl": "curl",
    "wget": "wget",
    "ssh": "ssh scp ssh-keygen ssh-keyscan",
}
