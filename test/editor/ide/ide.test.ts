import { slow } from '../../rig/slow';
import { besidePersonTests } from './beside-person';
import { commandTests } from './commands';
import { dependentTests } from './dependents';
import { diagnosticsTests } from './diagnostics';
import { editTests } from './edits';
import { formattingTests } from './formatting';
import { multiRootTests } from './multi-root';
import { navigationTests } from './navigation';
import { Project, startEditor } from './project';
import { FAULT_FILES, FILES } from './samples';
import { searchTests } from './search';

describe('language tools, in the editor', () => {
  let editor;
  before(async () => {
    editor = await startEditor();
  });
  after(() => editor?.stop());

  // First: after the windows below, the editor opens a workspace file without its folders.
  slow(() => {
    describe('with several folders', () => multiRootTests(() => editor));
  });

  describe('with one folder', () => {
    const project = new Project();
    before(() => project.open(editor, { ...FILES, ...FAULT_FILES }));
    afterEach(() => project.clear());
    after(() => project.window?.kill());

    // First, while the window is cold.
    describe('navigation', () => navigationTests(project));
    describe('diagnostics', () => diagnosticsTests(project));
    describe('edits', () => editTests(project));
    slow(() => describe('formatting', () => formattingTests(project)));
    describe('search', () => searchTests(project));
    describe('commands', () => commandTests(project));
    slow(() => describe('beside a person', () => besidePersonTests(project)));
  });

  slow(() => {
    describe('with files that import each other', () => dependentTests(() => editor));
  });
});
