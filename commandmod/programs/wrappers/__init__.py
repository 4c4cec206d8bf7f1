"""Programs that run other programs, shells among them."""

HOMES = {
    "shells": "sh bash dash zsh ksh ash",
    "environment": "env sudo doas su runuser",
    "processes": "nice nohup timeout gtimeout time stdbuf setsid flock watch ionice taskset chrt unbuffer chronic "
    "caffeinate busybox shx strace ltrace xvfb-run script",
    "detached": "tmux screen at batch unshare",
    "parallel": "parallel",
}
