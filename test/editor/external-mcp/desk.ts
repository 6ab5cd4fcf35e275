import { Editor } from '../../rig/editor';
import { scratch, until } from '../../rig/support';

export const dialogOf = (window) => window.page.locator('.monaco-dialog-box');

export const buttonOf = (window, name) =>
  dialogOf(window).getByRole('button', { name, exact: true });

/** The one window that these tests share, and an agent in it. */
export class Desk {
  editor;
  window;
  agent;
  readonly folder = scratch();

  async open(options = {}) {
    this.editor = await Editor.start({ extensions: ['external-mcp'], ...options });
    this.window = await this.editor.open(this.folder);
    this.agent = await this.window.connect();
  }

  async reload() {
    await this.window.disconnectAgents();
    await this.window.reload();
    this.agent = await this.window.connect();
  }

  get dialog() {
    return dialogOf(this.window);
  }

  answer(button) {
    return buttonOf(this.window, button).click();
  }

  useServers(servers) {
    return this.window.configure({ 'vscode-mcp.mcpServers': servers });
  }

  listed(name, isListed = true) {
    const check = async () => (await this.agent.toolNames()).includes(name) === isListed;
    return until(`${name} to be ${isListed ? 'listed' : 'gone'}`, check);
  }

  /** The locator of a row of the open quick pick. */
  row(hasText) {
    return this.window.page.locator('.quick-input-list .monaco-list-row', { hasText });
  }

  /** Waits until `showServers` has a row with this text. */
  async shows(text) {
    await until(`${text} in the list of servers`, async () => {
      await this.window.command('vscode-mcp.showServers');
      await this.row('Restart All').waitFor();
      const found = await this.row(text).count();
      await this.window.command('workbench.action.closeQuickOpen');
      await this.row('Restart All').waitFor({ state: 'hidden' });
      return found;
    });
  }
}
