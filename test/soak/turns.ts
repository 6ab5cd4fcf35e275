// An agent with hooks breaks a caller, and the person undoes its turn, while the other clients keep calling.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { commitAll, git, TSCONFIG } from '../editor/ide/project';
import { HookedAgent } from '../rig/hooked-agent';
import { writeFiles } from '../rig/support';

export const SHOP = {
  'tsconfig.json': TSCONFIG,
  'src/price.ts': 'export function price(count: number) {\n  return count * 5;\n}\n',
  'src/cart.ts': "import { price } from './price';\n\nprice(2);\n",
  'turn.txt': 'none\n',
};
const BREAK = "sed -i 's/count: number/count: number, tax: number/' src/price.ts";
const MARKER = /\[(incomplete|not analysed|may be stale)/;

/** The other clients work in the main checkout, so only in a worktree is a change surely one agent's. */
const worktreeOf = (folder) => `${folder}-worktree`;

export function withWorktree(folder) {
  commitAll(folder);
  git(folder, 'worktree', 'add', '--detach', worktreeOf(folder));
  return folder;
}

export const checkoutsOf = ({ folder }) => [folder, worktreeOf(folder)];

let count = 0;

/** @param meanwhile What happens between the turn and its undoing. */
export async function turnAndUndo({ editor, tally }, checkout, meanwhile = async () => {}) {
  const note = (outcome) => (tally[outcome] = (tally[outcome] ?? 0) + 1);
  const cli = (...args) => editor.doors.cli(args, { cwd: checkout });
  const prompt = `turn-${++count}`;
  const agent = new HookedAgent(editor, checkout);
  await agent.prompt(prompt);
  const told = `${await agent.tool(`${BREAK}; echo ${prompt} > turn.txt`)}\n${await agent.stop()}`;
  const isTold = /src\/cart\.ts:3:\d+ error/.test(told);
  assert.ok(isTold || MARKER.test(told), `In ${checkout}, ${prompt} was told only: ${told}`);
  note(isTold ? 'break told' : 'break marked as unchecked');

  await meanwhile();
  const listed = await cli('changes', '--json');
  const turn = listed.stdout.split('\n').find((line) => line.includes(`"${prompt}"`));
  assert.ok(turn, `In ${checkout}, ${prompt} is not listed. ${listed.stderr}`);
  const { id, files } = JSON.parse(turn);
  assert.deepEqual(files, ['src/price.ts', 'turn.txt']);
  const { code, stdout, stderr } = await cli('undo', id);
  assert.equal(code, 0, stderr);
  const left = /Left, since someone else may have made the change: (.*)/.exec(stdout)?.[1] ?? '';
  assert.ok(!left || !checkout.endsWith(worktreeOf('')), `In a worktree: ${stdout}`);
  for (const file of files) {
    const isRestored = fs.readFileSync(path.join(checkout, file), 'utf8') === SHOP[file];
    assert.equal(isRestored, !left.includes(file), `${file} after: ${stdout}`);
    if (!isRestored) writeFiles(checkout, { [file]: SHOP[file] });
  }
  note(left ? "turn left as maybe another's" : 'turn undone');
}
