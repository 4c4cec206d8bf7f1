"""The names that a `complete` program may use. None leads to other code, and only `FILE_CALLS` to a file."""

from __future__ import annotations

BUILTINS = frozenset(
    """abs all any ascii bin bool bytearray bytes chr dict divmod enumerate exit filter float format frozenset hash hex
    id input int isinstance iter len list map max min next oct ord pow print quit range repr reversed round set slice
    sorted str sum tuple zip __name__ __file__ ArithmeticError AssertionError AttributeError BaseException
    BrokenPipeError EOFError Exception FileExistsError FileNotFoundError IndexError IOError IsADirectoryError
    KeyboardInterrupt KeyError LookupError OSError OverflowError PermissionError RuntimeError StopIteration SyntaxError
    SystemExit TypeError UnicodeDecodeError UnicodeError ValueError ZeroDivisionError""".split()
)
# Code that binds one of these in one scope may still reach the builtin in another.
OTHER_BUILTINS = frozenset(
    """breakpoint classmethod compile copyright credits delattr eval exec getattr globals help license locals memoryview
    object open property setattr staticmethod super type vars""".split()
)

# Name by name, since a module also holds those that it imports: `json.codecs.open`.
_MODULES = {
    "ast": "parse literal_eval dump",
    "base64": "b64decode b64encode urlsafe_b64decode urlsafe_b64encode b32decode b32encode",
    "binascii": "hexlify unhexlify crc32",
    "collections": "Counter OrderedDict defaultdict deque",
    "csv": "reader writer DictReader DictWriter",
    "datetime": "date datetime time timedelta timezone UTC",
    "decimal": "Decimal",
    "difflib": "unified_diff ndiff get_close_matches",
    "fnmatch": "fnmatch fnmatchcase",
    "fractions": "Fraction",
    "functools": "reduce",
    "glob": "glob iglob",
    "hashlib": "md5 sha1 sha256 sha512",
    "html": "escape unescape",
    "itertools": "accumulate chain combinations count groupby islice pairwise permutations product zip_longest",
    "json": "load loads dump dumps JSONDecodeError",
    "math": "ceil floor sqrt isqrt exp log log2 log10 pow sin cos tan asin acos atan atan2 tanh hypot degrees radians "
    "pi e inf nan isnan isinf isfinite isclose gcd lcm comb factorial fabs fsum prod",
    "os": "getcwd listdir walk sep linesep",
    "os.path": "abspath basename dirname exists expanduser getmtime getsize isdir isfile islink join normpath realpath "
    "relpath split splitext",
    "pathlib": "Path",
    "pprint": "pprint pformat",
    "random": "choice randint random randrange sample seed shuffle uniform",
    "re": "compile escape findall finditer fullmatch match search split sub subn error I IGNORECASE M MULTILINE "
    "S DOTALL X VERBOSE",
    "shlex": "split quote join",
    "statistics": "mean median pstdev quantiles stdev",
    "string": "ascii_letters ascii_lowercase ascii_uppercase digits punctuation whitespace",
    "struct": "calcsize pack unpack unpack_from",
    "sys": "argv exit stdin stdout stderr version version_info platform maxsize executable",
    "sys.stdin": "buffer",
    "sys.stdout": "buffer",
    "textwrap": "dedent fill indent shorten wrap",
    "time": "time sleep monotonic perf_counter strftime gmtime localtime",
    "tomllib": "load loads",
    "unicodedata": "category name normalize",
    "urllib.parse": "parse_qs quote quote_plus unquote urlencode urljoin urlparse",
}
LIBRARY = frozenset(f"{module}.{name}" for module, names in _MODULES.items() for name in names.split())
MODULES = frozenset({*_MODULES, "shutil"})

MUTATORS = frozenset(
    """add append appendleft clear discard extend insert pop popitem popleft remove reverse setdefault shuffle sort
    subtract update""".split()
)
# Of any object that the names above can give.
ATTRIBUTES = MUTATORS | frozenset(
    """capitalize casefold center count decode encode endswith expandtabs find fromhex hex index isalnum isalpha isascii
    isdigit islower isnumeric isspace isupper join ljust lower lstrip partition removeprefix removesuffix rfind rindex
    rjust rpartition rsplit rstrip split splitlines startswith strip title upper zfill bit_length from_bytes to_bytes
    difference elements fromkeys get intersection issubset items keys most_common total union values end findall
    finditer fullmatch group groupdict groups match pattern search span start sub subn close flush read readline
    readlines write writelines writeheader writerow writerows fieldnames digest hexdigest absolute as_posix cwd exists
    expanduser glob home is_dir is_file is_symlink iterdir joinpath name parent parents parts relative_to resolve rglob
    stat st_mtime st_size stem suffix with_name with_stem with_suffix astimezone date day days fromisoformat
    fromtimestamp hour isoformat minute month now second seconds strftime strptime timestamp today total_seconds utc
    utcnow weekday year args colno lineno msg pos major minor hostname netloc query scheme __name__""".split()
)
# These give an iterator, which is empty the second time round.
LAZY = frozenset("enumerate filter iter map reversed zip iglob walk glob rglob iterdir".split())
CONSUMERS = frozenset("all any dict enumerate join list max min set sorted sum tuple writelines zip".split())

# The calls that touch files, with how many positional arguments we follow. A method of a path starts with a dot.
FILE_CALLS = {
    "open": 2,
    **dict.fromkeys("os.remove os.unlink os.rmdir os.mkdir os.makedirs shutil.rmtree".split(), 1),
    **dict.fromkeys("os.rename os.replace shutil.move shutil.copy shutil.copy2 shutil.copyfile".split(), 2),
    **dict.fromkeys(".read_bytes .unlink .rmdir .mkdir .touch".split(), 0),
    **dict.fromkeys(".open .read_text .write_bytes .rename .replace".split(), 1),
    ".write_text": 2,
}
FILE_KEYWORDS = frozenset("encoding errors newline mode exist_ok missing_ok parents ignore_errors".split())
