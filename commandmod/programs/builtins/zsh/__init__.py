"""The builtins that zsh has of its own, or reads otherwise than bash. In zsh they come before the others."""

HOMES = {
    "printing": "echo print",
    "settings": "set setopt unsetopt emulate whence where which rehash autoload unfunction",
    "others": "cd chdir read command integer float shopt mapfile readarray caller compgen complete help",
}
