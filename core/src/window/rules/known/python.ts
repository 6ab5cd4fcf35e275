import { alike, type Jobs } from './job';

const CHECK = '--check --diff -q|--quiet';
const INSTALL = { operands: 'choice', does: 'acts' } as const;

export const PYTHON: Jobs = {
  // The module after `-m` is judged as a command of its own.
  python: { operands: 'choice', isInterpreter: true, flags: '-m -u -B -V' },
  pytest: {
    bundles: true,
    does: 'builds',
    flags: `-q|--quiet -v|--verbose -x|--exitfirst -s -l|--showlocals -k: -m: -r: -n= --maxfail= --tb=
      --lf|--last-failed --ff|--failed-first --co|--collect-only --no-header --durations= --cov?
      --cov-report=term --cov-report=term-missing --disable-warnings --ignore= --deselect= --color?`,
  },
  // A dotted name is imported, from any package.
  unittest: { operands: 'choice', does: 'builds', flags: '-v|--verbose -f|--failfast -k:' },
  'unittest discover': { does: 'builds', flags: '-v|--verbose -f|--failfast -k: -s= -p:' },
  mypy: { flags: '--strict --ignore-missing-imports --pretty --show-error-codes' },
  pyright: { flags: '--outputjson --warnings' },
  ...alike('flake8 pylint', { flags: '--max-line-length= --select: --ignore:' }),
  'ruff check': { flags: '--diff -q|--quiet --select: --ignore: --statistics --output-format=' },
  'ruff format': { operands: 'changed', does: 'builds', flags: CHECK },
  ...alike('black isort', { operands: 'changed', does: 'builds', flags: CHECK }),
  ...alike('list show freeze check', { flags: '--outdated --format?' }, 'pip'),
  ...alike('install uninstall', INSTALL, 'pip'),
  'uv run': { operands: 'none', does: 'builds', flags: '-q|--quiet --frozen --locked --no-sync' },
  'uv tree': { operands: 'none' },
  ...alike('list show freeze', {}, 'uv pip'),
  ...alike('add remove sync lock', INSTALL, 'uv'),
  'poetry run': { operands: 'none', does: 'builds' },
  ...alike('show check', {}, 'poetry'),
  ...alike('add remove install lock', INSTALL, 'poetry'),
};
