import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { Agent } from './agent';
import { isAlive, root, until } from './support';

export const START_TIMEOUT_MS = 80_000;

/** One editor window: a browser page, and the extension host behind it. */
export class EditorWindow {
  /** Of the extension host. */
  pid;
  /** The window's record file, parsed. */
  record;
  private readonly agents = [];

  constructor(
    readonly editor,
    readonly page,
    readonly folder,
  ) {}

  /** Does `load`, and waits for the extension host that it starts. */
  async attach(load) {
    const started = () =>
      fs
        .readdirSync(this.editor.drivers)
        .filter((name) => name.endsWith('.ready'))
        .map((name) => parseInt(name));
    const earlier = new Set(started());
    await load();
    // Another window's host may start meanwhile.
    const isOurs = (pid) =>
      fs.readFileSync(path.join(this.editor.drivers, `${pid}.ready`), 'utf8') ===
      JSON.stringify(this.folder ?? '');
    const newHost = () => started().find((pid) => !earlier.has(pid) && isOurs(pid));
    try {
      this.pid = await until('the extension host', newHost, START_TIMEOUT_MS);
      this.record = await until("the window's record", () => this.findRecord(), START_TIMEOUT_MS);
    } catch (error) {
      const shown = await this.page.locator('body').innerText().catch(String);
      throw new Error(`${error.message}. The page shows:\n${shown}\n${this.editor.logs()}`, {
        cause: error,
      });
    }
  }

  /** An MCP client of this window's own endpoint. Options: `name`, `directory`. */
  async connect(options = {}) {
    const agent = await Agent.connect({ ...this.record, ...options });
    this.agents.push(agent);
    return agent;
  }

  /**
   * Runs `action(vscode, arg, { require, context, state })` in the extension host. It travels as
   * source, so it sees no outer variable; `arg` and the result travel as JSON.
   */
  async run(action, arg?) {
    const socket = net.connect(path.join(this.editor.drivers, `${this.pid}.sock`));
    socket.end(JSON.stringify({ source: String(action), arg }));
    const { value, error } = JSON.parse(await text(socket));
    if (error) throw new Error(`In the extension host: ${error}`);
    return value;
  }

  async command(id, ...args) {
    await this.run((vscode, call) => vscode.commands.executeCommand(...call), [id, ...args]);
  }

  /** Changes user settings, and waits until extensions see them. `null` restores a default. */
  configure(settings) {
    return this.run(async (vscode, values) => {
      for (const [key, value] of Object.entries(values)) {
        await vscode.workspace.getConfiguration().update(key, value ?? undefined, true);
      }
    }, settings);
  }

  /** The locator of a notification that holds this text. */
  notification(hasText) {
    return this.page.locator('.notification-list-item', { hasText }).filter({ visible: true });
  }

  /** Clicks a button of the notification that holds this text. */
  answer(hasText, button) {
    return this.notification(hasText).getByRole('button', { name: button, exact: true }).click();
  }

  /** What the log channel holds so far. */
  async log() {
    const folder = await this.run((_vscode, _arg, { context }) => context.logUri.fsPath);
    const logs = path.join(folder, '../vscode-mcp.host');
    return fs
      .readdirSync(logs)
      .map((name) => fs.readFileSync(path.join(logs, name), 'utf8'))
      .join('');
  }

  /** @param shade `Light` or `Dark`. */
  async useTheme(shade) {
    await this.configure({ 'workbench.colorTheme': `Default ${shade} Modern` });
    await this.page.locator(`.monaco-workbench.${shade === 'Dark' ? 'vs-dark' : 'vs'}`).waitFor();
  }

  /** Halts the window, though not its extension host, for as long as `action` takes. */
  async whileStuck(action) {
    const session = await this.page.context().newCDPSession(this.page);
    await session.send('Debugger.enable');
    const paused = new Promise((resolve) => session.once('Debugger.paused', resolve));
    const resumed = this.page.evaluate('debugger');
    await paused;
    try {
      return await action();
    } finally {
      await session.send('Debugger.resume');
      await resumed;
      await session.detach();
    }
  }

  /** Writes dist/screenshots/<name>.png. */
  screenshot(name) {
    return this.page.screenshot({ path: path.join(root, 'dist/screenshots', `${name}.png`) });
  }

  reload() {
    return this.attach(() => this.page.reload());
  }

  /** Unlike the browser's reload, the editor's own saves all of its state first. */
  reloadByCommand() {
    return this.attach(() =>
      this.run(
        (vscode) =>
          void setTimeout(vscode.commands.executeCommand, 0, 'workbench.action.reloadWindow'),
      ),
    );
  }

  /** Closes the window as a person would, and waits for its extension host to end. */
  async close() {
    await this.disconnectAgents();
    await this.page.goto('about:blank');
    await this.page.close();
    await this.ended();
  }

  /** Ends the page with no word to the server, as a crashed browser does. The extension host stays. */
  async losePage() {
    const session = await this.page.context().newCDPSession(this.page);
    await session.send('Emulation.setScriptExecutionDisabled', { value: true });
    await this.page.close();
  }

  /** Kills the extension host, with no page that could restart it. */
  async kill() {
    if (!this.page.isClosed()) await this.losePage();
    process.kill(this.pid, 'SIGKILL');
    await this.ended();
  }

  disconnectAgents() {
    return Promise.all(this.agents.splice(0).map((agent) => agent.close()));
  }

  private async ended() {
    await until('the extension host to end', () => !isAlive(this.pid));
    this.editor.windows.delete(this);
  }

  private findRecord() {
    const folder = path.join(this.editor.stateFolder, 'windows');
    const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
    return names
      .filter((name) => name.endsWith('.json'))
      .flatMap((name) => {
        try {
          return [JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8'))];
        } catch {
          // Another window has just removed its record.
          return [];
        }
      })
      .find((record) => record.pid === this.pid);
  }
}
