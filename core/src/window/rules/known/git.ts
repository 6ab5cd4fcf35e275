import { alike, ANY_TEXT, type Jobs } from './job';

/** A branch, a tag or a remote. With `+` a push forces, and with `:` it deletes or names a host. */
const REF = /^\w[\w./-]*$/;

const DIFF = `-p|--patch -s|--no-patch --stat? --shortstat --numstat --name-only --name-status --summary
  -U|--unified? -w|--ignore-all-space -b|--ignore-space-change -M|--find-renames? --diff-filter?
  --word-diff? --color? --no-color --no-ext-diff --check --quiet --exit-code`;
const LOG = `${DIFF} -# -n|--max-count= --skip= --oneline --graph --decorate? --no-decorate --all --branches?
  --tags? --follow --reverse --merges --no-merges --first-parent --left-right --abbrev-commit
  --pretty? --format? --date? --author: --grep: --since|--after: --until|--before: -S: -G: -i`;
const QUIET = '-q|--quiet -v|--verbose';
const GH_OUTPUT = '--json: -c|--comments';
const GH_LIST = `${GH_OUTPUT} -s|--state: -L|--limit: -l|--label: -A|--author: -S|--search:`;

export const GIT: Jobs = {
  git: { leadingFlags: '-P|--no-pager --no-optional-locks -C/' },
  // Named so that they are not taken for aliases, which could stand for anything.
  ...alike(
    `am apply archive bisect cherry-pick clone config format-patch gc init merge notes rebase reset
    revert sparse-checkout submodule`,
    { operands: 'choice', does: 'acts' },
    'git',
  ),
  ...alike('clean restore rm', { operands: 'changed', does: 'acts' }, 'git'),
  'git status': {
    operands: 'listed',
    bundles: true,
    flags: '-s|--short -b|--branch -v|--verbose --porcelain? -u|--untracked-files? --ignored?',
  },
  'git diff': { flags: `${DIFF} --staged|--cached --merge-base` },
  ...alike('log show', { flags: LOG }, 'git'),
  'git shortlog': { bundles: true, flags: '-s|--summary -n|--numbered -e|--email --all' },
  'git blame': { flags: '-L: -w -s -e --date?' },
  'git grep': {
    bundles: true,
    first: ANY_TEXT,
    inPlaceOfFirst: ['-e'],
    flags: `-n|--line-number -i|--ignore-case -w|--word-regexp -l|--files-with-matches -c|--count -e:
      -E|--extended-regexp -F|--fixed-strings -A= -B= -C= -I`,
  },
  'git ls-files': {
    operands: 'listed',
    flags: '-m|--modified -o|--others -c|--cached -d|--deleted -z --exclude-standard',
  },
  'git ls-tree': { operands: 'listed', flags: '-r --name-only' },
  'git check-ignore': { operands: 'listed', flags: QUIET },
  'git rev-parse': {
    operands: 'listed',
    flags: '--abbrev-ref? --short? --verify --show-toplevel --git-dir --is-inside-work-tree',
  },
  'git rev-list': { operands: 'listed', flags: '--count --left-right --all -n|--max-count=' },
  'git merge-base': { operands: 'listed', flags: '--is-ancestor' },
  'git describe': { operands: 'listed', flags: '--tags --always --dirty --abbrev?' },
  'git reflog': { operands: 'none', flags: '-# -n= --oneline' },
  'git remote': { operands: 'none', flags: '-v|--verbose' },
  'git worktree list': { operands: 'none', flags: '--porcelain' },
  'git stash': { does: 'builds', flags: '-u|--include-untracked -q|--quiet' },
  ...alike('list show', { flags: DIFF }, 'git stash'),
  'git stash push': { does: 'builds', flags: '-u|--include-untracked -q|--quiet -m|--message:' },
  ...alike('pop apply', { does: 'builds', flags: '-q|--quiet' }, 'git stash'),
  'git branch': {
    operands: 'choice',
    bundles: true,
    does: 'builds',
    flags:
      '-a|--all -r|--remotes -v|--verbose -l|--list --show-current --merged --no-merged --sort?',
  },
  'git tag': { operands: 'choice', does: 'builds', flags: '-l|--list --sort?' },
  'git add': { does: 'builds', flags: '-A|--all -u|--update -N|--intent-to-add -n|--dry-run' },
  'git commit': {
    bundles: true,
    does: 'builds',
    flags: `${QUIET} -m|--message: -F|--file= -a|--all`,
  },
  'git switch': { each: REF, does: 'builds', flags: `${QUIET} -c|--create= -t|--track` },
  'git mv': { operands: 'changed', does: 'builds', descends: 'all' },
  // Given a path, it throws away the changes in it.
  'git checkout': { operands: 'choice', does: 'acts', flags: `${QUIET} -b=` },
  'git fetch': { each: REF, does: 'builds', flags: `${QUIET} --all --tags -p|--prune` },
  'git pull': { each: REF, does: 'acts', flags: `${QUIET} --ff-only` },
  'git push': { each: REF, does: 'acts', flags: `${QUIET} -u|--set-upstream -n|--dry-run` },

  ...alike('pr issue run release', {}, 'gh'),
  ...alike('view list|ls status', { flags: GH_LIST }, 'gh pr'),
  ...alike('view list|ls status', { flags: GH_LIST }, 'gh issue'),
  ...alike('view list|ls', { flags: `${GH_LIST} --log --log-failed` }, 'gh run'),
  ...alike('view list|ls', { flags: GH_LIST }, 'gh release'),
  'gh pr diff': { flags: '--name-only --color?' },
  'gh pr checks': { flags: `${GH_OUTPUT} --watch` },
  'gh pr create': {
    operands: 'none',
    does: 'acts',
    flags: '-t|--title: -b|--body: -B|--base: -d|--draft -f|--fill',
  },
};
