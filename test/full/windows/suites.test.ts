import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { windowProcessScript } from '../../rig/site';
import { root, scratch } from '../../rig/support';
import { bundle, onWindows, runInWine } from './wine';

/** They load the repository's own tools, and touch nothing of the system. */
const NOT_BUNDLED = /boundaries|surface|fuzz\.test/;

/** What Windows has and Wine 8 lacks, with words from the titles of the tests that need it. */
const LACKING = {
  'symbolic links': [
    'asks about a private file in every mode',
    'gives one answer about every outside path',
    'asks about a protected file in auto mode',
    'follows a file that is a link',
    'skips our own bridge under another name',
    'picks the deepest folder, through symlinks',
    'writes through a link',
    'refuses a folder and a loop of links',
    'spelling of a symlinked folder',
    'proposal for the same file, by any name',
    'by whatever path they were opened',
    'when a folder is removed, or through a link',
  ],
  git: [
    'an agent in a git worktree',
    'even where the repository starts above it',
    'outside the folders and their worktrees',
  ],
  "esbuild, for a child's TypeScript": [
    'by two processes that need it at once',
    'after the process that was at it is killed',
  ],
  'a rename that changes only case': ['is taken back whole by the inverse of its steps'],
  "the user of a socket's process": ['get side endpoints that serve', 'serves its own user'],
  'a thousand sockets in good time': ['takes 1,000 links'],
};

describe('on Node for Windows, under Wine', () => {
  for (const suite of ['unit', 'protocol']) {
    it(`passes the ${suite} tests`, async function () {
      this.timeout(1_000_000);
      const folder = path.join(root, 'test', suite);
      const files = fs
        .readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('.test.ts') && !NOT_BUNDLED.test(name))
        .map((name) => path.join(folder, name));
      const [plan, report] = ['plan.json', 'report'].map((name) => path.join(scratch(), name));
      fs.writeFileSync(report, '');
      fs.writeFileSync(
        plan,
        JSON.stringify({
          tests: onWindows(await bundle(files.sort(), `${suite}.js`)),
          report: onWindows(report),
          without: Object.values(LACKING).flat().join('|'),
          env: { VSMCP_QUICK: '1', VSMCP_WINDOW_SCRIPT: onWindows(windowProcessScript()) },
        }),
      );
      await runInWine(path.join(__dirname, 'run-mocha.js'), [onWindows(plan)]);

      const lines = fs
        .readFileSync(report, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line));
      const failures = lines.flatMap(({ title, error }) => (error ? `${title}\n${error}` : []));
      assert.ok(failures.length === 0, failures.join('\n\n'));
      const end = lines.find((line) => 'passes' in line);
      assert.ok(end?.passes > files.length, `It stopped early: ${JSON.stringify(lines.slice(-2))}`);
      console.log(`      ${end.passes} passed there`);
    });
  }
});
