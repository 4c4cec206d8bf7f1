"""Programs that change the machine itself: its processes, services, volumes and users."""

FORMATTERS = "mkfs mke2fs mkdosfs mkntfs mkswap newfs blkdiscard"
HOMES = {
    "processes": "pkill killall killall5 fuser",
    "crontab": "crontab",
    "daemons": "systemctl service launchctl journalctl reboot shutdown poweroff halt init telinit",
    "volumes": f"{FORMATTERS} wipefs sgdisk sfdisk parted cryptsetup diskutil tmutil lvremove vgremove pvremove "
    "lvreduce zfs zpool btrfs mdadm mount umount",
    "users": "useradd adduser groupadd usermod passwd chpasswd chsh userdel deluser groupdel",
}
