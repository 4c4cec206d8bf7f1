"""Programs that read, filter and print text."""

HOMES = {
    "cat": "cat tee sponge",
    "ends": "head tail",
    "ls": "ls",
    "sort": "sort shuf",
    "lines": "cut uniq wc tac rev nl paste",
    "tr": "tr",
    "sequences": "seq yes",
    "paths": "dirname basename realpath readlink",
    "split": "split csplit",
    "compare": "diff cmp",
    "encodings": "base64 base32 xxd md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum",
    "converters": "iconv dos2unix unix2dos mac2unix unix2mac openssl",
    "readers": "jq gojq jaq yq less more most bat batcat od hexdump hd strings file comm join column fold fmt "
    "expand unexpand pr tsort look cksum sum md5 basenc diff3 sdiff colordiff diffstat bc dc pv readelf "
    "objdump nm size tree",
    "system": "sleep which whereis whoami logname hostname uname nproc uuidgen id ps pgrep pidof pstree top "
    "free uptime df du stat lsof ss netstat lscpu lsblk vmstat groups who w users last getent getconf "
    "locale printenv tty tput clear cal expr factor numfmt col colrm envsubst ping dig nslookup host "
    "whois apropos whatis sw_vers lsb_release pathchk namei getfacl lsattr sync pbcopy pbpaste date",
}
