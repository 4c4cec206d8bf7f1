"""Programs that run other programs, shells among them."""

HOMES = {
    "shells": "sh bash dash zsh ksh ash",
    "environment": "env sudo doas su runuser",
    "processes": "nice nohup timeout gtimeout time stdbuf setsid flock watch ionice taskset chrt unbuffer chronic "
    "caffeinate busybox shx strace ltrace xvfb-run script arch xcrun sandbox-exec prlimit numactl faketime tini "
    "dumb-init winpty ccache hyperfine concurrently",
    "detached": "tmux screen at batch unshare",
    "rtk": "rtk",
    "provisioners": "op doppler infisical dotenvx aws-vault chamber sops pixi devbox flox asdf pyenv rbenv nodenv "
    "goenv fnm volta nvm rustup nix nix-shell env-cmd envchain wsl systemd-run",
    "windows": "powershell pwsh cmd",
    "parallel": "parallel",
}
