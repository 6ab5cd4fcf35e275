import { Desk, PROPOSAL } from '../editor/selection-diff/desk';
import { connectBareServer } from './baseline';
import { compare, ourLongestHold, reportHolds } from './measure';

export default async function () {
  const desk = new Desk();
  try {
    await desk.start();
    await desk.select('lines.txt', [0, 0, 2, 0]);
    const bare = await connectBareServer(desk.window, bareTools, desk.path('src/greet.ts'));

    await compare({
      name: '`getSelection`, against a round trip to the window and a read',
      window: desk.window,
      target: 1.2,
      ours: () => desk.agent.call('getSelection'),
      baseline: () => bare.call('selection'),
    });
    await compare({
      name: "A diff opened and closed, against the editor's own commands",
      window: desk.window,
      target: 1.5,
      rounds: 20,
      warmup: 3,
      ours: () => desk.propose().then(() => desk.agent.call('closeDiff')),
      baseline: () => bare.call('open', { text: PROPOSAL }).then(() => bare.call('close')),
    });

    await desk.select('huge.txt', [0, 0, 20_000, 0]);
    const large = async () => {
      await desk.agent.call('getSelection');
      await desk.propose({ filePath: 'huge.txt', newContent: 'a proposed line\n'.repeat(65_536) });
      await desk.agent.call('closeDiff');
    };
    const holds = [];
    for (let round = 0; round < 5; round++) holds.push(await ourLongestHold(desk.window, large));
    reportHolds('20,000 lines selected and 1 MB proposed', holds);
  } finally {
    await desk.editor?.stop();
  }
}

function bareTools(vscode, file) {
  const texts = new Map();
  vscode.workspace.registerTextDocumentContentProvider('bare', {
    provideTextDocumentContent: (uri) => texts.get(uri.query),
  });
  return {
    async selection() {
      await vscode.commands.executeCommand('noop');
      const { document, selection } = vscode.window.activeTextEditor;
      return document.getText(selection);
    },
    async open({ text }) {
      const left = vscode.Uri.file(file);
      const right = left.with({ scheme: 'bare', query: String(texts.size) });
      texts.set(right.query, text);
      const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      await vscode.commands.executeCommand('vscode.diff', left, right, 'bare', options);
      return 'opened';
    },
    async close() {
      await vscode.window.tabGroups.close(vscode.window.tabGroups.all.at(-1).tabs, true);
      return 'closed';
    },
  };
}
