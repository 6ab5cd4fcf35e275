import assert from 'node:assert/strict';
import { slow } from '../../rig/slow';
import { claudeTests } from './claude';
import { reviewCommandTests } from './command-line';
import { companionTests } from './companions';
import { Desk } from './desk';
import { diffTests } from './diff';
import { editingTests } from './editing';
import { focusTests } from './focus';
import { queueTests } from './queue';
import { selectionTests } from './selection';
import { stateTests } from './state';

describe('selection and diff, in the editor', () => {
  const desk = new Desk();
  let disk;

  before(() => desk.start({ extensions: ['execute'] }));
  after(() => desk.editor?.stop());

  beforeEach(() => {
    disk = desk.disk();
  });
  afterEach(async function () {
    if (this.currentTest.state === 'failed') await desk.window.screenshot('selection-diff-failure');
    if (desk.page.isClosed()) return;
    assert.equal(await desk.page.locator('.monaco-dialog-box').count(), 0, 'a dialog is open');
    await desk.clear();
    assert.deepEqual(desk.disk(), disk, 'a file was written');
  });

  describe('the selection', () => selectionTests(desk));
  describe("the editor's state", () => stateTests(desk));
  describe('a diff', () => diffTests(desk));
  slow(() => {
    describe('an editable diff', () => editingTests(desk));
    describe('several diffs', () => queueTests(desk));
    describe('the keyboard', () => focusTests(desk));
  });
  describe('vscode-mcp review', () => reviewCommandTests(desk));
  describe('the claude companion', () => claudeTests(desk));
  describe('companions', () => companionTests(desk));
});
