// The arguments by which a program that is allowed for one job runs another program, or writes.
import { SHELLS } from './runners';
import { hasShortFlag, isFlag, programOf, setOf, type Word } from './words';

/** Whatever their arguments, these run nothing, write nothing and print no file. */
export const INERT = setOf(
  ': true false echo pwd ls wc which basename dirname sleep seq stat du df',
);

/** Builtins that change what later commands mean. */
const SETTERS =
  setOf(`export declare typeset local readonly let read readarray mapfile getopts unset
  set shopt alias unalias hash enable trap bind complete compgen fc history`);

/** Before a script or a subcommand, any flag of these may name code. */
const INTERPRETERS = /^(node|nodejs|bun|deno|tsx|python[\d.]*|pypy3?|ruby|perl|php|lua|rscript)$/;
const HARMLESS_LEADING = setOf('--version --help --no-pager');

const FOR_EVERY_PROGRAM =
  setOf(`--exec --execute --eval --command --shell --require --import --output
  --output-file --outputfile --out --outfile --out-file --outdir --out-dir --write --fix --in-place`);

const PACKAGE_MANAGER = `--script-shell --node-options --prefix --userconfig --globalconfig --call
  --git --editor --cwd --dir -C exec x dlx explore edit config set`;
const AWK = '-f -i -l -E -o -p -d -D --file --include --load --exec --profile --pretty-print';
const COMPILER = '-o -B -wrapper -fplugin -specs -Xclang';

/**
 * By program, or program and subcommand. `-x` is also found in `-axb`, and `--name` also cut short
 * or with `=value`. A bare word is a subcommand.
 */
const RISKY = new Map(
  Object.entries({
    '[': '-v -R',
    test: '-v -R',
    printf: '-v',
    wait: '-p',
    jobs: '-x',
    awk: AWK,
    gawk: AWK,
    mawk: `${AWK} -W`,
    base64: '-o --output',
    cargo: '--config -Z --target-dir --manifest-path',
    cc: COMPILER,
    clang: COMPILER,
    gcc: COMPILER,
    'g++': COMPILER,
    curl: `-o -O -K -T -D -c --output --remote-name --remote-name-all --config --upload-file
      --dump-header --cookie-jar --trace --trace-ascii --stderr --libcurl --etag-save --hsts --alt-svc
      -w --write-out`,
    date: '-s --set',
    eslint: '-o -c -f --config --format --plugin --parser',
    fd: '-x -X --exec-batch',
    file: '-C --compile',
    find: '-exec -execdir -ok -okdir -delete -fprint -fprint0 -fprintf -fls',
    git: `--output --output-directory --upload-pack --receive-pack --exec --ext-diff --template
      config difftool mergetool filter-branch instaweb send-email`,
    'git archive': '-o',
    'git bisect': 'run',
    'git branch': '-d -D -m -M -c -C -f --delete --move --copy --force --edit-description',
    'git clone': '-c -u --config',
    'git difftool': '-x --extcmd',
    'git format-patch': '-o',
    'git grep': '-O --open-files-in-pager',
    'git rebase': '-x',
    'git submodule': 'foreach',
    go: '-exec -toolexec -vettool -ldflags -o -w -coverprofile --toolexec --vettool --ldflags',
    less: '-o -O --log-file',
    make: '-f -C -E --file --makefile --directory --eval',
    man: '-P -H -C --pager --html --config-file',
    npm: PACKAGE_MANAGER,
    pnpm: PACKAGE_MANAGER,
    yarn: PACKAGE_MANAGER,
    prettier: '-w --config --plugin',
    pytest: '-p -c -o --basetemp --junitxml --junit-xml',
    rg: '--pre --hostname-bin',
    rsync: '-e --rsh --rsync-path',
    scp: '-o -F -S',
    ssh: '-o -F -E',
    sed: '-i -I -e -f --in-place --expression --file',
    sort: '-o --output --compress-program',
    split: '--filter',
    tar: `-I -F --to-command --use-compress-program --checkpoint-action --info-script
      --new-volume-script --rsh-command --index-file`,
    tree: '-o -R',
    wget: '-e -O -o --execute --use-askpass --output-document --config',
    yq: '-i -s --inplace --split-exp',
    zip: '-T --unzip-command',
  }).map(([name, flags]) => [name, [...setOf(flags)]]),
);

/** Addresses, then a command that only prints, deletes or replaces. */
const PLAIN_SED =
  /^((\d+|\$|\/[^/\\[]*\/)(,(\d+|\$|\/[^/\\[]*\/))?)?([pdq]|s\/([^/\\[\n]|\\.)*\/([^/\\\n]|\\.)*\/[gpI\d]*)$/;

/**
 * Why a rule does not cover the rest of a command, as the end of a sentence that starts with "It".
 * @param covered How many of the words the rule itself spells out.
 */
export function riskOf(words: readonly Word[], covered: number): string | undefined {
  const program = programOf(words[0]!.value);
  if (INERT.has(program)) return undefined;
  const rest = words.slice(covered);
  if (SETTERS.has(program) && rest.length > 0) return 'changes the state of the shell';
  if (INTERPRETERS.test(program) && words.length === 1) return `gives ${program} its code as input`;

  const isKnown = RISKY.has(program) || takesCode(program);
  // A file that `*` matches may be named like a flag.
  const unread = rest.find(
    ({ kind, value }) =>
      kind === 'unknown' || (kind === 'pattern' && isKnown && !/^[\w./]/.test(value)),
  );
  if (unread) return `gives ${program} an argument that is worked out as it runs`;
  const operands = words.slice(1, covered).filter((word) => !isFlag(word));
  for (const word of rest) {
    if (isRisky(program, operands, word))
      return `gives ${program} "${word.value}", which can run or write something`;
    if (!isFlag(word)) operands.push(word);
  }
  return undefined;
}

function takesCode(program: string): boolean {
  return INTERPRETERS.test(program) || SHELLS.has(program);
}

/** @param operands The earlier arguments that are no flags. */
function isRisky(program: string, operands: readonly Word[], word: Word): boolean {
  const { value } = word;
  const [name] = value.split('=', 1) as [string];
  if (FOR_EVERY_PROGRAM.has(name.toLowerCase())) return true;

  if (operands.length === 0 && (program === 'git' || takesCode(program))) {
    if (isFlag(word) ? !HARMLESS_LEADING.has(value) : /^\/(dev|proc)\//.test(value)) return true;
  }
  if (!isFlag(word) && isRiskyOperand(program, operands.length, word)) return true;

  const matches = (depth: number) => (flag: string) => {
    if (flag.startsWith('--')) return name.length > 2 && flag.startsWith(name);
    if (!flag.startsWith('-')) return operands.length === depth && value === flag;
    // Go's flags are words after one dash.
    return flag.length === 2 && program !== 'go' ? hasShortFlag(value, flag[1]!) : name === flag;
  };
  return (
    (RISKY.get(program) ?? []).some(matches(0)) ||
    (RISKY.get(`${program} ${operands[0]?.value}`) ?? []).some(matches(1))
  );
}

function isRiskyOperand(program: string, earlier: number, { value, kind }: Word): boolean {
  switch (program) {
    case 'sed':
      return earlier === 0 && !PLAIN_SED.test(value);
    case 'awk':
    case 'gawk':
    case 'mawk':
      return /system|getline|[|@]|print.*>/s.test(value);
    case 'printf':
      return /%[^%a-z]*[hjltz]*n/.test(value);
    case 'make':
      return value.includes('=');
    case 'uniq':
    case 'xxd':
      // The second file is written.
      return earlier > 0 || kind === 'pattern';
    default:
      return false;
  }
}
