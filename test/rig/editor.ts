import { execFile, spawn } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { settleOffer } from '../../core/src/state/connect-offer';
import { StateFolder } from '../../core/src/state/state-folder';
import { listExtensions } from '../../scripts/lib/extensions';
import { codeServer, findChromium, OLDEST_EDITOR } from '../../scripts/lib/programs';
import { Doors } from './doors';
import { freePort, isAlive, root, scratch, until, writeFiles } from './support';
import { EditorWindow, START_TIMEOUT_MS } from './window';

export const isOldestEditor = process.env.VSMCP_CODE_SERVER === OLDEST_EDITOR;

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.enableExperiments': false,
  'workbench.reduceMotion': 'on',
  'window.confirmBeforeClose': 'never',
  'chat.disableAIFeatures': true,
  'editor.cursorBlinking': 'solid',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.openRepositoryInParentFolders': 'never',
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'terminal.integrated.gpuAcceleration': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
};

const BROWSER_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** A remote window reads machine-scoped settings reliably from the machine's file alone. */
function settingsFiles(settings) {
  const declared = listExtensions()
    .flatMap(({ manifest }) => manifest.contributes?.configuration ?? [])
    .reduce((all, { properties }) => ({ ...all, ...properties }), {});
  const file = (isMachine) =>
    JSON.stringify(
      Object.fromEntries(
        Object.entries(settings).filter(
          ([key]) => (declared[key]?.scope === 'machine') === isMachine,
        ),
      ),
    );
  return { 'User/settings.json': file(false), 'Machine/settings.json': file(true) };
}

/** A real editor (code-server) in a scratch profile, with packaged extensions installed. */
export class Editor {
  readonly folder = scratch({}, 'e');
  /** The editor's HOME: put rc files here. */
  readonly home = path.join(this.folder, 'home');
  /** VSMCP_HOME. */
  readonly stateFolder = path.join(this.home, '.vscode-mcp');
  /** The editor's TMPDIR. */
  readonly tmp = path.join(this.folder, 'tmp');
  readonly drivers = path.join(this.folder, 'drivers');
  readonly userData = path.join(this.folder, 'data');
  readonly windows = new Set<EditorWindow>();
  /** The hub, the bridge and the command line of this editor. */
  doors: Doors;
  hubPort;
  env;
  url;
  private commandLine;
  private server;
  private browser;
  private context;

  /**
   * @param options.extensions Ours, by name, or paths of .vsix files. The host is always installed.
   * @param options.fixtures Folders of test/fixtures/extensions, or paths of other extensions' folders.
   * @param options.settings User settings. Approvals are `auto` unless set here.
   * @param options.homeFiles Files for HOME.
   * @param options.webviews Allows service workers, without which a notebook draws nothing.
   * @param options.offersToConnect Lets the host offer to connect the agents in HOME and on PATH.
   */
  static async start({
    extensions = [],
    fixtures = [],
    settings = {},
    env = {},
    homeFiles = {},
    webviews = false,
    offersToConnect = false,
  } = {}) {
    const editor = new Editor();
    try {
      await editor.prepare({ fixtures, settings, env, homeFiles });
      if (!offersToConnect) await settleOffer(new StateFolder(editor.stateFolder));
      await editor.launch(codeServer(), extensions, webviews);
    } catch (error) {
      await editor.stop();
      throw error;
    }
    return editor;
  }

  /** Opens a folder, a .code-workspace file or, with nothing, an empty window. */
  async open(target?) {
    const window = new EditorWindow(this, await this.context.newPage(), target);
    this.windows.add(window);
    const kind = target?.endsWith('.code-workspace') ? 'workspace' : 'folder';
    const query = target ? `${kind}=${encodeURIComponent(target)}` : 'ew=true';
    await window.attach(() => window.page.goto(`${this.url}/?${query}`));
    return window;
  }

  /** Runs the editor's command line on this profile, as to install an extension while it is open. */
  async manage(...flags) {
    await promisify(execFile)(this.commandLine[0], [...this.commandLine.slice(1), ...flags], {
      env: this.env,
    });
  }

  /** The end of the server's and the extension hosts' own logs. */
  logs() {
    const folder = path.join(this.userData, 'logs');
    return fs
      .readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => /remote(agent|exthost)\.log$/.test(name))
      .map((name) => `${name}:\n${fs.readFileSync(path.join(folder, name), 'utf8').slice(-2000)}`)
      .join('\n');
  }

  async stop() {
    const hosts = [...this.windows].map((window) => window.pid);
    await Promise.all([...this.windows].map((window) => window.disconnectAgents()));
    await this.doors?.dispose();
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      const exited = once(this.server, 'exit');
      this.kill();
      await exited;
    }
    process.off('exit', this.kill);
    await until('the extension hosts to end', () => !hosts.some((pid) => pid && isAlive(pid)));
  }

  private readonly kill = () => {
    process.kill(-this.server.pid, 'SIGKILL');
  };

  private async prepare({ fixtures, settings, env, homeFiles }) {
    this.hubPort = await freePort();
    this.doors = new Doors(this.stateFolder, this.hubPort);
    const ours = { 'vscode-mcp.approvalMode': 'auto', 'vscode-mcp.port': this.hubPort };
    writeFiles(this.userData, settingsFiles({ ...QUIET_SETTINGS, ...ours, ...settings }));
    const extensionsFolder = path.join(this.folder, 'extensions');
    for (const folder of [this.home, this.tmp, this.drivers, extensionsFolder])
      fs.mkdirSync(folder);
    writeFiles(this.home, homeFiles);
    for (const name of ['driver', ...fixtures]) {
      const fixture = path.resolve(root, 'test/fixtures/extensions', name);
      const { publisher, name: own } = require(path.join(fixture, 'package.json'));
      fs.symlinkSync(fixture, path.join(extensionsFolder, `${publisher}.${own}-1.0.0`));
    }
    this.env = {
      PATH: process.env.PATH,
      LANG: 'C.UTF-8',
      SHELL: '/bin/bash',
      HOME: this.home,
      TMPDIR: this.tmp,
      VSMCP_HOME: this.stateFolder,
      VSMCP_TEST_DRIVERS: this.drivers,
      EXTENSIONS_GALLERY: '{}',
      ...env,
    };
  }

  private async launch({ node, entry }, extensions, webviews) {
    const extensionsFolder = path.join(this.folder, 'extensions');
    const profile = [entry, '--user-data-dir', this.userData, '--extensions-dir', extensionsFolder];
    const files = ['host', ...extensions].map((name) => listExtensions([name])[0]?.vsix ?? name);
    const installs = files.flatMap((file) => ['--install-extension', file]);
    this.commandLine = [node, ...profile];
    await this.manage(...installs);

    const password = randomUUID();
    const port = await freePort();
    this.url = `http://127.0.0.1:${port}`;
    const flags = ['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];
    this.server = spawn(node, [...profile, ...flags, '--bind-addr', `127.0.0.1:${port}`], {
      // Given a plain password, it runs Argon2 for each request: a quarter of a window's start.
      env: { ...this.env, HASHED_PASSWORD: createHash('sha256').update(password).digest('hex') },
      detached: true,
      stdio: 'ignore',
    });
    process.on('exit', this.kill);

    this.browser = await chromium.launch({ executablePath: findChromium(), args: BROWSER_FLAGS });
    this.context = await this.browser.newContext({
      viewport: { width: 1280, height: 800 },
      serviceWorkers: webviews ? 'allow' : 'block',
      // Compressing the workbench for each window costs seconds, and loopback gains nothing.
      extraHTTPHeaders: { 'Accept-Encoding': 'identity' },
    });
    this.context.setDefaultNavigationTimeout(START_TIMEOUT_MS);
    await until('code-server to listen', () =>
      this.context.request.post(`${this.url}/login`, { form: { password }, maxRedirects: 0 }).then(
        (response) => response.status() === 302,
        () => false,
      ),
    );
  }
}
