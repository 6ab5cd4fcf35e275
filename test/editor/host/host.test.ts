import { Editor } from '../../rig/editor';
import { slow } from '../../rig/slow';
import { scratch } from '../../rig/support';
import approvals from './approvals';
import conformance from './conformance';
import execute from './execute';
import providerApi from './provider-api';
import windows from './windows';

describe('the host and execute, in the editor', function () {
  this.timeout(180_000);
  const rig = { editor: undefined, window: undefined, agent: undefined, folder: undefined };

  before(async () => {
    // A repository that tries to switch approvals off, and a disabled tool back on.
    const settings = {
      'vscode-mcp.approvalMode': 'auto',
      'vscode-mcp.disabledTools': [],
      'vscode-mcp.commandRules': { touch: 'allow' },
    };
    rig.folder = scratch(
      { '.vscode/settings.json': JSON.stringify(settings), 'sub dir/notes.txt': '' },
      'alpha',
    );
    rig.editor = await Editor.start({
      extensions: ['execute', 'example'],
      fixtures: ['conformance'],
      // Nothing listens there: the windows find each other only if they ignore it.
      settings: { 'http.proxy': 'http://127.0.0.1:9' },
    });
    rig.window = await rig.editor.open(rig.folder);
    rig.agent = await rig.window.connect();
  });
  after(() => rig.editor?.stop());

  describe('providers', () => providerApi(rig));
  describe('execute', () => execute(rig));
  slow(() => describe('the conformance suite', () => conformance(rig)));
  describe('approvals', () => approvals(rig));
  // Last, since it closes the window.
  slow(() => describe('several windows', () => windows(rig)));
});
