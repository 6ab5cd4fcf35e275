import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { buildSync } from 'esbuild';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Agent } from './agent';
import { createBareWindow } from './bare-window';
import { cliPath, runCli } from './cli';
import { freePort, root, scratch, until } from './support';

let windowScript;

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

/** One user's machine with no editor on it: a state folder, a hub port, windows and clients. */
export class Site {
  readonly home = path.join(scratch(), 'state');
  readonly journalFile = path.join(this.home, '../journal');
  private readonly cleanups = [];

  private constructor(readonly port) {}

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
    this.cleanups.push(window.dispose);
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
  spawn({ folders = [scratch()], settings = {}, ...options } = {}) {
    const all = { home: this.home, journal: this.journalFile, folders, ...options };
    const child = fork(
      windowProcessScript(),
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
      end: (signal = 'SIGKILL') => (child.kill(signal), exited),
    };
    child.on('message', (report) => Object.assign(window, report));
    this.cleanups.push(() => window.end());
    return window;
  }

  /** The lines that spawned windows' tools wrote: `<tag> <window id>`. */
  journal() {
    return fs.existsSync(this.journalFile)
      ? fs.readFileSync(this.journalFile, 'utf8').trim().split('\n')
      : [];
  }

  token(name) {
    return fs.readFileSync(path.join(this.home, name), 'utf8').trim();
  }

  hubAgent(options = {}) {
    return this.track(
      Agent.connect({ port: this.port, token: this.token('hub-token'), ...options }),
    );
  }

  bridge({ args = [], cwd = '/', env = {} } = {}) {
    const options = { command: process.execPath, args: [cliPath, 'bridge', ...args], cwd };
    return this.track(
      Agent.over(new StdioClientTransport({ ...options, env: { VSMCP_HOME: this.home, ...env } })),
    );
  }

  cli(args, options = {}) {
    return runCli(args, { ...options, env: { VSMCP_HOME: this.home, ...options.env } });
  }

  defer(cleanup) {
    this.cleanups.push(cleanup);
  }

  async dispose() {
    for (const cleanup of this.cleanups.splice(0).reverse()) await cleanup();
  }

  private async track(connecting) {
    const agent = await connecting;
    this.cleanups.push(() => agent.close());
    return agent;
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
