"""Programs that pack, unpack, compress and mirror files."""

HOMES = {
    "tar": "tar",
    "zip": "zip",
    "unzip": "unzip zipinfo",
    "compressors": "gzip gunzip zcat gzcat pigz unpigz bzip2 bunzip2 bzcat xz unxz xzcat lzma unlzma lzcat zstd unzstd "
    "zstdcat zless zmore zdiff zcmp",
    "rsync": "rsync",
    "others": "7z 7za 7zz cpio unrar",
}
