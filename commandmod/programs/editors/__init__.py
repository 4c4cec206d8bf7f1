"""Programs that edit files."""

HOMES = {
    "sed": "sed",
    "awk": "awk gawk mawk nawk",
    "perl": "perl",
    "patch": "patch gpatch",
    "apply_patch": "apply_patch applypatch",
    "others": "ed red vim vi nvim ex view sd",
}
