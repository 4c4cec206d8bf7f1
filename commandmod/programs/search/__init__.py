"""Programs that search trees and text, and run commands on what they find."""

HOMES = {
    "grep": "grep egrep fgrep rgrep ggrep zgrep zegrep zfgrep",
    "ripgrep": "rg ag",
    "find": "find",
    "xargs": "xargs",
    "fd": "fd fdfind",
}
