import { Editor } from '../../rig/editor';
import { slow } from '../../rig/slow';
import { scratch } from '../../rig/support';
import { commitAll, git, Project, TSCONFIG } from '../ide/project';
import checking from './checking';
import outlasting, { FILES as LATE_FILES } from './outlasting';
import reviewing from './reviewing';

const user = (name) =>
  `import { price } from './price';\n\nexport function ${name}() {\n  return price(2);\n}\n`;

const FILES = {
  ...LATE_FILES,
  'tsconfig.json': TSCONFIG,
  '.gitignore': 'build\n',
  'src/price.ts': 'export function price(count: number) {\n  return count * 5;\n}\n',
  'src/cart.ts': user('cart'),
  'src/bill.ts': `${user('bill')}const old: 1 = 2;\n`,
  'notes.txt': 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n',
};

describe('the log of changes, in the editor', () => {
  const project = Object.assign(new Project(), { editor: undefined });
  before(async () => {
    project.editor = await Editor.start({
      extensions: ['ide', 'changes', 'execute', 'terminal', 'debug', 'notebook'],
      webviews: true,
    });
    const folder = scratch(FILES, 'shop');
    commitAll(folder);
    git(folder, 'tag', 'start');
    await project.openFolder(project.editor, folder);
    await project.untilWatched();
  });
  afterEach(async () => {
    await project.clear();
    while (
      (
        await project.editor.doors.cli(['changes', '--json'], { cwd: project.folder })
      ).stdout.includes('"state":"open"')
    )
      await project.window.command('vscode-mcp.keepTurn');
    await project.window.command('notifications.clearAll');
    git(project.folder, 'reset', '--hard', 'start');
    git(project.folder, 'clean', '-ffdx');
  });
  after(() => project.editor?.stop());

  describe('what the agent is told', () => checking(project));
  slow(() => describe('work that outlasts its call', () => outlasting(project)));
  describe('what the person reviews', () => reviewing(project));
});
