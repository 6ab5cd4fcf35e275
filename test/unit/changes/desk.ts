// The log, the store and the writer over a real folder, with no editor around them.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Writer } from '../../../core/base/src';
import { ChangeLog } from '../../../providers/changes/src/log/change-log';
import { Store } from '../../../providers/changes/src/store/store';
import { wholeTurn } from '../../../providers/changes/src/undo/choices';
import { Reviewer } from '../../../providers/changes/src/undo/reviewer';
import { scratch, writeFiles } from '../../rig/support';

const GIT = {
  ...{ GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_COUNT: '1' },
  ...{ GIT_CONFIG_KEY_0: 'protocol.file.allow', GIT_CONFIG_VALUE_0: 'always' },
  ...{ GIT_AUTHOR_NAME: 'test', GIT_AUTHOR_EMAIL: 'test@example.invalid' },
  ...{ GIT_COMMITTER_NAME: 'test', GIT_COMMITTER_EMAIL: 'test@example.invalid' },
};

export const COMMIT = 'git add -A && git commit -qm work --allow-empty';
export const INIT = `git init -q -b main && ${COMMIT}`;

export function sh(cwd, line) {
  const env = { ...process.env, ...GIT };
  return execFileSync('sh', ['-c', line], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** Every file, link and folder under a folder, with its bytes and its mode. */
export function snapshot(folder, { withGit = false } = {}) {
  const found = {};
  const walk = (name) => {
    const file = path.join(folder, name);
    const stats = fs.lstatSync(file);
    if (!withGit && path.basename(name) === '.git') return;
    if (stats.isSymbolicLink()) found[name] = `-> ${fs.readlinkSync(file)}`;
    else if (stats.isFile())
      found[name] = `${stats.mode.toString(8)} ${fs.readFileSync(file, 'latin1')}`;
    else
      for (const child of ((found[name] = 'folder'), fs.readdirSync(file)))
        walk(path.join(name, child));
  };
  walk('.');
  return found;
}

export class Desk {
  readonly root;
  readonly storage = scratch({}, 'storage');
  readonly unsaved = new Set();
  readonly place;
  store;
  log;
  reviewer;
  private calls = 0;

  constructor(
    files,
    setUp = INIT,
    readonly options: { isWatched?; isKeeping?; limits? } = {},
  ) {
    this.root = scratch(files);
    this.place = { root: this.root, folder: this.root };
    if (setUp) this.sh(setUp);
    this.reload();
  }

  get turns() {
    return this.store.turns.refresh().all;
  }

  /** As a window that starts anew, with nothing but the store. */
  reload() {
    const { isWatched = true, isKeeping = true, limits } = this.options;
    this.log?.dispose();
    this.store = new Store(this.storage, () => [this.root], limits);
    this.log = new ChangeLog(this.store, {
      isKeeping: () => isKeeping,
      gitProgram: () => 'git',
      isPrivate: (file) => path.basename(file) === '.env',
      canWatch: () => isWatched && process.platform === 'linux',
      warn(error) {
        throw error;
      },
    });
    const journalFolder = path.join(this.storage, 'journal');
    const writer = new Writer({ journalFolder, folders: () => [this.root], tell() {} });
    this.reviewer = new Reviewer(this.store, this.log, writer, (file) => this.unsaved.has(file));
  }

  sh(line) {
    return sh(this.root, line);
  }

  path(name) {
    return path.join(this.root, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'latin1');
  }

  /** Saves files as the person does, through the editor. */
  async save(files) {
    const paths = Object.keys(files).map((name) => this.path(name));
    await this.log.claim(paths);
    writeFiles(this.root, files);
    await this.log.release(paths);
  }

  agent(name = 'one') {
    return this.log.agent(name, name);
  }

  /** Starts a tool, and gives the function that ends it. */
  async start(name = 'one', files = undefined) {
    const named = files && new Set(files.map((it) => this.path(it)));
    const run = { agent: this.agent(name), key: `${this.calls++}`, files: named };
    await this.log.beginTool(this.place, run);
    return () => this.log.endTool(this.place, run);
  }

  /** A tool is a shell line, or a function. */
  async tool(work, name = 'one') {
    const end = await this.start(name);
    await (typeof work === 'string' ? this.sh(work) : work());
    await end();
  }

  /** Gives the turn, if it changed anything. */
  async turn(tools, name = 'one') {
    await this.log.beginTurn(this.agent(name), [this.place], 'Do it\nwell');
    for (const work of [tools].flat()) await this.tool(work, name);
    await this.log.endTurn(this.agent(name));
    const [{ id } = { id: '' }] = this.agent(name).currentTurns;
    return this.turns.find((turn) => turn.id === id);
  }

  unchecked(name = 'one') {
    return this.log
      .takeUnchecked(this.agent(name), this.place)
      .map(({ file, ...rest }) =>
        JSON.parse(JSON.stringify({ file: path.relative(this.root, file), ...rest })),
      );
  }

  undo(turn, choice = wholeTurn()) {
    return this.reviewer.rewrite(turn, choice, 'undo');
  }

  redo(turn, choice = wholeTurn()) {
    return this.reviewer.rewrite(turn, choice, 'redo');
  }

  /** The bytes of all that is stored for turns, and for the files as they are. */
  stored() {
    return Object.values(snapshot(this.storage)).join('');
  }
}

/** Gives a function that makes desks, which are let go after each test. */
export function desks() {
  const made = [];
  afterEach(() => made.splice(0).forEach((desk) => desk.log.dispose()));
  return (...args: ConstructorParameters<typeof Desk>) => (
    made.push(new Desk(...args)),
    made.at(-1)
  );
}
