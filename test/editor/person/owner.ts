import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Person } from '../../rig/person';
import { until } from '../../rig/support';

const FILTER = '.part.panel .viewpane-filter input';
const STILL_MS = 300;
const VIEWS = {
  Problems: 'workbench.panel.markers.view.focus',
  'Debug Console': 'workbench.panel.repl.view.focus',
};
export const CLOSED_FILE = 'closed.txt';

/** A person who also minds their settings, their panel and their list of closed editors. */
export class Owner extends Person {
  private isInFilter = false;

  constructor(private readonly desk) {
    super(desk);
  }

  async sitInFilter(view: keyof typeof VIEWS) {
    await this.desk.command(VIEWS[view]);
    const filter = this.desk.page.locator(FILTER).filter({ visible: true });
    const input = await filter.elementHandle();
    await this.enter(input);
    await filter.fill('');
    // Their next key may be a space, which the box keeps from all key bindings.
    await this.desk.page.keyboard.type('a');
    await this['sit']('filter', {
      read: () =>
        input.evaluate(({ value, selectionStart }) => ({ text: value, offset: selectionStart })),
      erase: () => input.evaluate((box) => box.setRangeText('', 0, box.value.length)),
    });
    this.isInFilter = true;
    return filter;
  }

  override sitInFile(...place: Parameters<Person['sitInFile']>) {
    this.isInFilter = false;
    return super.sitInFile(...place);
  }

  override async keyboard() {
    const { page } = this.desk;
    const focused = await until('the keyboard to come back by itself', async () => {
      const now = await page.evaluate(
        (css) => (document.activeElement.matches(css) ? 'filter' : document.activeElement.tagName),
        FILTER,
      );
      // A redraw of the panel's title leaves it nowhere for a moment.
      return !(now === 'BODY' && this.isInFilter) && now;
    });
    return focused === 'filter' ? focused : super.keyboard();
  }

  override async place() {
    return { ...(await super.place()), settings: this.settings(), panel: await this.panel() };
  }

  /** Makes `CLOSED_FILE` the latest of the closed editors. */
  async closeAFile() {
    await this.desk.run(
      (vscode, file) => vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false }),
      path.join(this.desk.folder, CLOSED_FILE),
    );
    await this.desk.command('workbench.action.closeActiveEditor');
  }

  /** Only reopening shows the list. The file is closed again, and the keyboard goes back. */
  async assertReopensTheirFile() {
    const { page } = this.desk;
    const [keyboard, focused] = [
      await this.keyboard(),
      await page.evaluateHandle('document.activeElement'),
    ];
    const activeTab = () =>
      this.desk.run((vscode) => vscode.window.tabGroups.activeTabGroup.activeTab?.label);
    const before = await activeTab();
    await this.desk.command('workbench.action.reopenClosedEditor');
    const reopened = await until('an editor to reopen', async () => {
      const label = await activeTab();
      return label !== before && label;
    });
    assert.equal(reopened, CLOSED_FILE);
    await this.desk.command('workbench.action.closeActiveEditor');
    await until('their own tab', async () => (await activeTab()) === before);
    if (keyboard === 'filter') return this.enter(focused);
    await until('the keyboard to be back', async () => {
      if ((await this.keyboard()) === keyboard) return true;
      await focused.evaluate((element) => element.focus());
    });
  }

  isKnownInFilter() {
    return this.desk.run((vscode) => vscode.commands.executeCommand('vscode-mcp.isInFilterBox'));
  }

  /** At a person's pace: to leave a box, or to open its view, redraws the title a moment later. */
  private async enter(box) {
    await until('the last box to be given up', async () => !(await this.isKnownInFilter()));
    await until('the title to be still', async () => {
      await box.evaluate((element) => element.focus());
      await sleep(STILL_MS);
      return box.evaluate((element) => element === document.activeElement);
    });
  }

  /** With its time, which also shows a setting that was changed and changed back. */
  private settings() {
    const { editor, folder } = this.desk;
    const files = ['User', 'Machine'].map((name) => path.join(editor.userData, name));
    return [...files, path.join(folder, '.vscode')].map((each) => {
      const file = path.join(each, 'settings.json');
      return fs.existsSync(file) && [fs.statSync(file).mtimeMs, fs.readFileSync(file, 'utf8')];
    });
  }

  /** The view that is in front, and in it the terminal. Empty while the panel is closed. */
  private async panel() {
    const views = this.desk.page.locator(
      '.part.panel .composite-bar .action-item.checked .action-label',
    );
    const [view] = await views.filter({ visible: true }).allTextContents();
    if (view !== 'Terminal') return view ? [view] : [];
    const terminal = await this.desk.run((vscode) => vscode.window.activeTerminal?.processId);
    return [view, terminal];
  }
}
