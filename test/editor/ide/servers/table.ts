// The cases that every language server must get right. An answer with a marker counts as wrong.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { root, scratch, writeFiles } from '../../../rig/support';
import { commitAll, Project } from '../project';
import { USERS } from './projects';

const CRASH = 'stays down';

export class ServerCase {
  project: Project;
  readonly users;
  readonly symbol;

  /** @param server The name of its extension. */
  constructor(
    private readonly editor,
    readonly server,
    readonly sample,
  ) {
    this.users = Array.from({ length: USERS }, (_, n) => sample.user(n));
    this.symbol = { file: sample.library, symbol: sample.symbol ?? 'measure' };
  }

  /** A new window, whose server has not started. */
  async open({ fault = undefined, files = {} } = {}) {
    await this.close();
    const { sample } = this;
    const folder = scratch();
    writeFiles(folder, {
      [sample.library]: sample.libraryText(false),
      ...Object.fromEntries(this.users.map((file, n) => [file, sample.userText(n)])),
      ...sample.rest(folder),
      '.vscode/settings.json': JSON.stringify({ [`${this.server}.fault`]: fault }),
      ...files,
    });
    for (const name of sample.packages ?? []) {
      fs.mkdirSync(path.join(folder, 'node_modules'), { recursive: true });
      fs.symlinkSync(
        path.join(root, 'node_modules', name),
        path.join(folder, 'node_modules', name),
      );
    }
    commitAll(folder);
    return (this.project = await new Project().openFolder(this.editor(), folder));
  }

  async close() {
    await this.project?.window.kill();
    this.project = undefined;
  }

  kill() {
    return this.project.window.command(`${this.server}.kill`);
  }

  /** The files that an answer's lines name, each once. Any marker comes with them. */
  async filesIn(tool, args) {
    const lines = await this.project.lines(tool, args);
    const wanted = lines.filter(
      (line) =>
        !/^(\[checked|\[git sees|\[no extension analyses|\["\w+" remains|Renamed)/.test(line),
    );
    return [...new Set(wanted.map((line) => (line[0] === '[' ? line : line.split(':')[0])))].sort();
  }

  async expectAll(tool, args = {}, more = []) {
    const expected = [this.sample.library, ...this.users, ...more].sort();
    assert.deepEqual(await this.filesIn(tool, { ...this.symbol, ...args }), expected);
  }

  async expectErrorsIn(files, args) {
    const found = await this.filesIn('get_diagnostics', { ...args, severity: 'error' });
    assert.deepEqual(found, files.length > 0 ? [...files].sort() : ['No diagnostics']);
  }

  async expectRename() {
    const name = `${this.symbol.symbol}d`;
    await this.expectAll('rename_symbol', { new_name: name });
    for (const file of this.users)
      assert.match(this.project.read(file), new RegExp(`${name}\\(1\\)`));
  }
}

/** In one window, from cold to warm. */
export function everydayCases(server: ServerCase) {
  const { sample, users } = server;
  const [file] = users;
  const write = (name, text) => server.project.write({ [name]: text });
  before(() => server.open());
  after(() => server.close());

  it('finds every reference, cold', () => server.expectAll('get_references'));

  it('finds every caller', async () => {
    assert.deepEqual(await server.filesIn('get_call_hierarchy', server.symbol), [...users].sort());
  });

  it('takes a symbol as the search and the outline print it', async () => {
    const { project } = server;
    const [found] = await project.lines('search_symbols', { query: sample.member });
    const outlined = (await project.lines('get_document_symbols', { file: sample.library })).at(-1);
    for (const symbol of [found.split(' ')[2], outlined.trim().split(' ')[1]]) {
      const definition = await project.text('get_definition', { file: sample.library, symbol });
      assert.equal(definition.split(' ')[0], found.split(' ')[0], symbol);
    }
  });

  it('counts a caller that was written a moment ago', async () => {
    const late = sample.user(USERS);
    await server.project.untilWatched();
    write(late, sample.userText(USERS));
    await server.expectAll('get_references', {}, [late]);
    fs.rmSync(server.project.path(late));
    await server.expectAll('get_references');
  });

  it('follows a file that is broken and mended', async () => {
    write(file, sample.userText(0, 'nowhere'));
    await server.expectErrorsIn([file], { file });
    write(file, sample.userText(0));
    await server.expectErrorsIn([], { file });
  });

  it('follows a file that a change to another breaks and mends', async () => {
    write(sample.library, sample.libraryText(true));
    await server.expectErrorsIn([file], { file });
    write(sample.library, sample.libraryText(false));
    await server.expectErrorsIn([], { file });
  });

  it('names the callers that a changed signature breaks', async () => {
    write(sample.library, sample.libraryText(true));
    await server.expectErrorsIn(users, { changed: true });
    write(sample.library, sample.libraryText(false));
    await server.expectErrorsIn([], { file: sample.library, affected: true });
  });

  it('renames everywhere, warm', () => server.expectRename());
}

/** Each in a window of its own. */
export function hardCases(server: ServerCase, { isLinter = false } = {}) {
  const { sample } = server;
  const [file] = server.users;
  const broken = { [file]: sample.userText(0, 'nowhere') };
  after(() => server.close());

  async function expectNoServer() {
    const { project, symbol } = server;
    const before = project.read(sample.library);
    assert.match(await project.diagnose(server.users[1]), /^\[not analysed: /);
    if (isLinter) return server.expectAll('get_references');
    const refusal = new RegExp(`No ${sample.language} language server answers`);
    assert.match(await project.error('get_references', symbol), refusal);
    assert.match(await project.error('rename_symbol', { ...symbol, new_name: 'x' }), refusal);
    assert.equal(project.read(sample.library), before);
  }

  it('renames everywhere, cold', async () => {
    await server.open();
    await server.expectRename();
  });

  it('finds every caller, cold', async () => {
    await server.open();
    assert.deepEqual(
      await server.filesIn('get_call_hierarchy', server.symbol),
      [...server.users].sort(),
    );
  });

  it('finds an error cold, and is right while the server restarts', async () => {
    const project = await server.open({ files: broken });
    await server.expectErrorsIn([file], { file });
    await server.kill();
    project.write({ [file]: sample.userText(0) });
    await server.expectErrorsIn([], { file });
    await server.kill();
    await server.expectAll('get_references');
    project.write(broken);
    await server.expectErrorsIn([file], { project: true });
  });

  it('says that the server is missing', async () => {
    await server.open({ fault: 'missing' });
    await expectNoServer();
  });

  it('says that the server has crashed', async () => {
    await server.open({ fault: CRASH });
    await server.expectErrorsIn([], { file });
    await server.kill();
    await expectNoServer();
  });
}
