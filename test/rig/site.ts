import { buildSync } from 'esbuild';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Agent } from './agent';
import { createBareWindow } from './bare-window';
import { Doors } from './doors';
import { freePort, root, scratch, until } from './support';

/** Given where esbuild cannot run. */
let windowScript = process.env.VSMCP_WINDOW_SCRIPT;

/** Bundled once, since the test loader would cost each of many processes seconds. */
export function windowProcessScript() {
  if (!windowScript) {
    windowScript = path.join(scratch(), 'window.js');
    buildSync({
      entryPoints: [path.join(root, 'test/fixtures/window-process.ts')],
      outfile: windowScript,
      tsconfig: path.join(root, 'test/tsconfig.json'),
      bundle: true,
      platform: 'node',
      mainFields: ['es2015', 'module', 'main'],
    });
  }
  return windowScript;
}

/** Wine 8 never closes a socket whose process is killed inside a call on it, so there it kills itself. */
function kill(child, signal) {
  if (process.env.VSMCP_WINE) child.send(signal, (error) => error && child.kill(signal));
  else child.kill(signal);
}

/** One user's machine with no editor on it: a state folder, a hub port, windows and clients. */
export class Site extends Doors {
  readonly home = this.stateFolder;
  readonly journalFile = path.join(this.home, '../journal');

  private constructor(readonly port) {
    super(path.join(scratch(), 'state'), port);
  }

  static async create() {
    return new Site(await freePort());
  }

  /** A window in this process, with a provider of `tools`. */
  async window({ tools = [], folders = [scratch()], settings = {}, ...options } = {}) {
    const home = options.home ?? this.home;
    const window = createBareWindow({
      ...options,
      home,
      folders,
      settings: { port: this.port, ...settings },
    });
    this.defer(window.dispose);
    const registration = window.provide(tools);
    let port;
    await window.runtime.start((bound) => (port = bound));
    const record = JSON.parse(fs.readFileSync(path.join(home, `windows/${port}.json`), 'utf8'));
    const connect = (more = {}) => this.track(Agent.connect({ ...record, ...more }));
    return Object.assign(window, {
      registration,
      record,
      connect,
      id: record.sessionId,
      folder: folders[0],
    });
  }

  /** A window in another process. With `held`, it waits for `release()` before it starts. */
  spawn({ folders = [scratch()], settings = {}, script = windowProcessScript(), ...options } = {}) {
    const all = { home: this.home, journal: this.journalFile, folders, ...options };
    const child = fork(
      script,
      [JSON.stringify({ ...all, settings: { port: this.port, ...settings } })],
      { execArgv: [] },
    );
    const exited = once(child, 'exit');
    const window = {
      child,
      folder: folders[0],
      id: undefined,
      role: undefined,
      release: () => child.send('start'),
      joined: () =>
        until(
          'the window to join',
          () => ['hub', 'satellite'].includes(window.role) && window,
          80_000,
        ),
      end: (signal = 'SIGKILL') => (kill(child, signal), exited),
    };
    child.on('message', (report) => Object.assign(window, report));
    this.defer(() => window.end());
    return window;
  }

  /** The lines that spawned windows' tools wrote: `<tag> <window id>`. */
  journal() {
    return fs.existsSync(this.journalFile)
      ? fs.readFileSync(this.journalFile, 'utf8').trim().split('\n')
      : [];
  }
}

/** Gives each test of the suite a new site, through the returned function. */
export function siteForEachTest() {
  let site: Site;
  beforeEach(async () => {
    site = await Site.create();
  });
  afterEach(() => site.dispose());
  return () => site;
}
