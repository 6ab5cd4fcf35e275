import { scratch } from '../../rig/support';

export const shell = (label, command, more = {}) => ({ label, type: 'shell', command, ...more });
export const tasksFile = (tasks) => ({
  '.vscode/tasks.json': JSON.stringify({ version: '2.0.0', tasks }),
});

export const SUM = `exports.sum = (items) => {
  let total = 0;
  for (let i = 1; i < items.length; i++) {
    total += items[i];
  }
  return total;
};
`;

const SPEC = `const assert = require('node:assert');
const { sum } = require('../sum');

describe('sum', () => {
  it('of nothing', () => assert.strictEqual(sum([]), 0));
  it('of three', () => {
    console.log('adding up');
    assert.strictEqual(sum([1, 2, 3]), 6);
  });
  it.skip('of words', () => {});
});
`;

export const LINT = {
  owner: 'lint',
  fileLocation: ['relative', '${workspaceFolder}'],
  pattern: {
    regexp: '^(.*):(\\d+):(\\d+) (\\w+) (.*)$',
    file: 1,
    line: 2,
    column: 3,
    severity: 4,
    message: 5,
  },
};

export const TASKS = [
  shell('greet', 'printf "\\033[32mhello\\033[0m\\n10%%\\r100%%\\n"'),
  shell('first', 'sleep 0.2; echo 1 >> order; echo one'),
  { label: 'second', type: 'process', command: 'sh', args: ['-c', 'echo 2 >> order; echo two'] },
  shell('both', 'cat order; rm order', {
    dependsOn: ['first', 'second'],
    dependsOrder: 'sequence',
  }),
  shell('broken', 'echo cannot build; exit 2'),
  shell('deploy', 'touch deployed', { dependsOn: 'broken' }),
  shell('lint', 'echo "sum.js:3:8 warning starts at one"; exit 1', {
    problemMatcher: LINT,
    dependsOn: 'greet',
  }),
  shell('types', 'echo "gone.ts(2,5): error TS2304: Cannot find name."', {
    problemMatcher: '$tsc',
  }),
  shell(
    'watch',
    'echo pid $$; echo "1:00:00 - Found 0 errors. Watching for file changes."; exec sleep 600',
    {
      isBackground: true,
      problemMatcher: '$tsc-watch',
    },
  ),
  shell(
    'last words',
    'echo first; sleep 1; touch started; while [ -e started ]; do sleep 0.05; done; echo last',
  ),
  shell('slow', 'echo $$ >> slow.pids; until [ -e proceed ]; do sleep 0.05; done; rm proceed'),
];

export function runProject() {
  return scratch(
    {
      'sum.js': SUM,
      'test/sum.spec.js': SPEC,
      'test/other.spec.js': "it('of nothing', () => {});\n",
      'package.json': JSON.stringify({ scripts: { hello: 'echo from npm' } }),
      // npm would ask its registry for a newer self.
      '.npmrc': 'update-notifier=false\n',
      ...tasksFile(TASKS),
    },
    'my project',
  );
}
