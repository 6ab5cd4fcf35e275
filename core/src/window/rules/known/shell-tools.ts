// The shell's own commands, and the programs that read, search and move files.
import { alike, ANY_TEXT, type Jobs } from './job';

/** Addresses, then a command that only prints, deletes or replaces. */
const SED_SCRIPT =
  /^((\d+|\$|\/[^/\\[]*\/)(,(\+?\d+|\$|\/[^/\\[]*\/))?)?([pdq]|s\/([^/\\[\n]|\\.)*\/([^/\\\n]|\\.)*\/[gpI\d]*)$/;
/** A test of the line's number or text, then a print of fields. */
const AWK_SCRIPT =
  /^(\/[^/\\[]*\/|N[RF] *[<>=!]=? *\d+( *&& *N[RF] *[<>=!]=? *\d+)?)? *(\{ *print( +\$?(\d+|N[RF])( *, *\$?(\d+|N[RF]))*)? *\})?$/;
/** These words of jq's reach the environment, or other files. */
const JQ_FILTER = /^(?![^]*((?<![.\w])(env|import|include|modulemeta)\b|\bENV\b))/;
/** Some shells work out `%d` as arithmetic, which can set a variable or run a command. */
const PRINTF_FORMAT = /^([^%]|%%|%-?\d*s)*$/;

const SEARCH = `-i|--ignore-case -v|--invert-match -w|--word-regexp -x|--line-regexp -n|--line-number
  -c|--count -l|--files-with-matches -o|--only-matching -q|--quiet -F|--fixed-strings -a|--text
  -H|--with-filename -e|--regexp: -m|--max-count= -A|--after-context= -B|--before-context=
  -C|--context= --color?`;
const ENDS = '-# -n|--lines: -c|--bytes: -q|--quiet -v|--verbose';
const WRAPPER = { operands: 'text' } as const;

export const SHELL_TOOLS: Jobs = {
  ...alike(': true false pwd sleep whoami nproc yes', { operands: 'text' }),
  ...alike('basename dirname seq', { operands: 'text', flags: '-s: -w' }),
  echo: { operands: 'text', hasNoFlags: true },
  printf: { operands: 'text', first: PRINTF_FORMAT },
  date: { operands: 'text', each: /^\+/, flags: '-u|--utc -I|--iso-8601? -R' },
  uname: { operands: 'none', bundles: true, flags: '-a -s -r -m -n' },
  which: { operands: 'text', flags: '-a' },
  tr: { operands: 'text', bundles: true, flags: '-d -s -c' },
  ...alike('test [', { operands: 'listed', flags: '-e -f -d -s -r -w -x -L -n -z' }),
  ...alike('cd pushd chdir set-location sl', { operands: 'listed', most: 1 }),
  // They change what later commands mean.
  ...alike(
    `export declare typeset local readonly let read readarray mapfile getopts unset set shopt alias
    unalias hash enable trap bind complete compgen fc history wait jobs`,
    { operands: 'none', does: 'acts' },
  ),

  ls: {
    operands: 'listed',
    bundles: true,
    flags: `-l -a|--all -A|--almost-all -h|--human-readable -R|--recursive -r|--reverse -d|--directory
      -1 -t -S -F -p -i -s -n --color?`,
  },
  ...alike('stat realpath readlink', { operands: 'listed', flags: '-c|--format: -f' }),
  ...alike('du df', { operands: 'listed', bundles: true, flags: '-s -h -a -c -k -d|--max-depth=' }),
  tree: { operands: 'listed', hasActions: true, flags: '-a -d -f -L= -I: --gitignore --dirsfirst' },
  find: {
    operands: 'listed',
    hasActions: true,
    flags: `-name: -iname: -path: -ipath: -regex: -type: -maxdepth= -mindepth= -size: -mtime: -mmin:
      -newer= -empty -not -o|-or -a|-and -prune -print -print0`,
  },
  fd: {
    operands: 'listed',
    first: ANY_TEXT,
    hasActions: true,
    flags: '-e|--extension: -t|--type: -H|--hidden -I|--no-ignore -d|--max-depth= -E|--exclude:',
  },

  cat: { bundles: true, flags: '-n|--number -b -s -v -A -E -T' },
  head: { bundles: true, flags: ENDS },
  tail: { bundles: true, flags: `${ENDS} -f|--follow` },
  wc: { bundles: true, flags: '-l|--lines -w|--words -c|--bytes -m|--chars -L' },
  ...alike('nl tac file cmp comm paste md5sum sha1sum sha256sum shasum', {}),
  cut: { bundles: true, flags: '-d|--delimiter: -f|--fields: -c|--characters: -s' },
  sort: {
    bundles: true,
    hasActions: true,
    flags: `-u|--unique -r|--reverse -n|--numeric-sort -h|--human-numeric-sort -f|--ignore-case
      -V|--version-sort -k|--key: -t|--field-separator:`,
  },
  uniq: { bundles: true, most: 1, flags: '-c|--count -d|--repeated -u|--unique -i|--ignore-case' },
  ...alike('xxd base64', { most: 1 }),
  diff: {
    bundles: true,
    descends: 'all',
    flags: '-u -U= -q|--brief -r|--recursive -w -b -B -i -y -N --color?',
  },
  ...alike('grep egrep fgrep', {
    bundles: true,
    first: ANY_TEXT,
    inPlaceOfFirst: ['-e'],
    descends: '-r',
    flags: `${SEARCH} -r|--recursive -E|--extended-regexp -P|--perl-regexp -L|--files-without-match
      -h|--no-filename -s|--no-messages -I --include: --exclude: --exclude-dir:`,
  }),
  rg: {
    bundles: true,
    first: ANY_TEXT,
    inPlaceOfFirst: ['-e', '--files'],
    descends: 'dotless',
    hasActions: true,
    flags: `${SEARCH} -S|--smart-case -s|--case-sensitive -U|--multiline -P|--pcre2 -N|--no-line-number
      -g|--glob: -t|--type: -T|--type-not: --files --hidden --no-ignore --heading --no-heading --json`,
  },
  sed: { bundles: true, first: SED_SCRIPT, hasActions: true, flags: '-n|--quiet -E|-r' },
  ...alike('awk gawk mawk', { bundles: true, first: AWK_SCRIPT, hasActions: true, flags: '-F:' }),
  jq: {
    bundles: true,
    first: JQ_FILTER,
    flags: '-r|--raw-output -c|--compact-output -e|--exit-status -S|--sort-keys -s|--slurp -M',
  },
  // Its first word is a run of flags with no dash.
  tar: { operands: 'none', does: 'acts' },
  ...alike('tf tvf tzf tvzf ztf', { most: 1, each: /^[^:]*$/ }, 'tar'),

  mkdir: { operands: 'changed', bundles: true, flags: '-p|--parents -v|--verbose' },
  ...alike('touch rmdir chmod ln', { operands: 'changed' }),
  tee: { operands: 'changed', flags: '-a|--append' },
  rm: { operands: 'changed', bundles: true, flags: '-f|--force -v|--verbose -i' },
  mv: { operands: 'changed', bundles: true, descends: 'all', flags: '-v|--verbose -i -n' },
  cp: {
    operands: 'changed',
    bundles: true,
    descends: 'all',
    flags: '-r|-R|--recursive -v|--verbose -i -n -p',
  },

  // The command that one of these runs is judged as well.
  ...alike('time env builtin nohup', WRAPPER),
  command: { ...WRAPPER, flags: '-v -V' },
  nice: { ...WRAPPER, flags: '-n:' },
  timeout: { ...WRAPPER, flags: '-s|--signal: -k|--kill-after: --foreground --preserve-status' },
  xargs: { ...WRAPPER, bundles: true, flags: '-0|--null -r|--no-run-if-empty -n: -I:' },
  ...alike('sh bash dash zsh fish ruby perl php lua rscript', {
    operands: 'choice',
    isInterpreter: true,
  }),
  make: {
    operands: 'choice',
    bundles: true,
    flags: '-j|--jobs? -k|--keep-going -s|--silent -n|--dry-run -B|--always-make -C|--directory/',
  },
};
