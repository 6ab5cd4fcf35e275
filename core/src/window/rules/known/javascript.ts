import { alike, type Jobs } from './job';

/** Harmless to the package manager, and to the usual test runners, to which it hands them. */
const TEST = `--run --watch --coverage --bail --verbose --silent --ci --runInBand --passWithNoTests
  --no-coverage --watch=false --watchAll=false --no-color -t|--testNamePattern: --grep: --timeout=
  --reporter=verbose --reporter=dot --reporter=spec --reporter=list --reporter=line`;
const EXEC = { operands: 'none', fetches: true, isInterpreter: true } as const;
const PACKAGE = '-s|--silent --if-present';

function packageManager(name: string, places: string): Jobs {
  const leadingFlags = `${PACKAGE} ${places}`;
  const flags = `${leadingFlags} ${TEST}`;
  return {
    [name]: { leadingFlags, flags: leadingFlags },
    [`${name} test|t`]: { does: 'builds', flags },
    [`${name} run|run-script`]: { operands: 'choice', does: 'acts', flags },
    [`${name} exec`]: EXEC,
    ...alike('ls|list why|explain outdated', { flags: '--depth? --json --all' }, name),
    // A package's own scripts run as it is installed.
    ...alike(
      'install|i add ci uninstall|remove|rm update publish',
      { operands: 'choice', does: 'acts', flags: '--ignore-scripts --frozen-lockfile --no-audit' },
      name,
    ),
  };
}

export const JAVASCRIPT: Jobs = {
  ...packageManager('npm', '--workspaces -w|--workspace= --prefix/'),
  ...packageManager('pnpm', '-r|--recursive --filter: -C|--dir/'),
  ...packageManager('yarn', '--cwd/'),
  'bun test': { does: 'builds', flags: TEST },
  'bun run': { operands: 'choice', does: 'acts' },
  ...alike('npx bunx', { ...EXEC, flags: '--no|--no-install' }),
  node: {
    operands: 'choice',
    isInterpreter: true,
    flags: '-c|--check --test --enable-source-maps',
  },
  ...alike('tsx ts-node deno', { operands: 'choice', isInterpreter: true }),
  tsc: {
    does: 'builds',
    flags: '--noEmit -p|--project= -b|--build --pretty --strict --skipLibCheck -w|--watch',
  },
  eslint: { flags: '--quiet --max-warnings= --ext: --cache --no-color --format=json' },
  prettier: { flags: '-c|--check -l|--list-different --log-level=' },
  jest: { does: 'builds', flags: `${TEST} -i --listTests` },
  mocha: { does: 'builds', flags: `${TEST} -g: -f|--fgrep: --exit --recursive` },
  // Its first argument is either a subcommand or a file to test.
  vitest: { operands: 'choice', does: 'builds', flags: TEST },
  'vitest run': { does: 'builds', flags: TEST },
  'playwright test': { does: 'builds', flags: `${TEST} -g: --project: --workers= --list` },
};
