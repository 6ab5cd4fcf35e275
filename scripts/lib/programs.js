// Finds, and where it can installs, the programs that `npm start` and the tests need.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const CODE_SERVER_VERSION = '4.114.0';
const OLDEST_EDITOR = '4.99.4';
const NEWEST_EDITOR = '4.139.1';
const QUIET_NPM = ['--no-audit', '--no-fund', '--loglevel=error'];

function findOnPath(...names) {
  const suffixes = process.platform === 'win32' ? ['.cmd', '.exe'] : [''];
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return names
    .flatMap((name) => folders.flatMap((dir) => suffixes.map((end) => path.join(dir, name + end))))
    .find((file) => fs.existsSync(file));
}

function fail(line) {
  console.error(line);
  process.exit(1);
}

/** Runs a command in view, and exits with it if it fails. */
function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', ...options });
  if (error) fail(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function cacheFolder(name, version) {
  const cache = process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache');
  return path.join(cache, 'vscode-mcp', `${name.replace('/', '+')}-${version}`);
}

/**
 * The folder of a conda-forge package, installed in the user's cache on first use.
 * @param {string} [program] What it puts in `bin`, where that is not its own name.
 */
function condaPackage(name, version, program = name) {
  const prefix = cacheFolder(name, version);
  if (!fs.existsSync(path.join(prefix, 'bin', program))) condaCreate(prefix, `${name}=${version}`);
  return prefix;
}

/** PowerShell's program, and the variables that it needs. */
function powershell() {
  const prefix = condaPackage('powershell', '7.6.6', 'pwsh');
  const env = {
    DOTNET_ROOT: path.join(prefix, 'lib/dotnet'),
    DOTNET_CLI_TELEMETRY_OPTOUT: '1',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };
  return { program: path.join(prefix, 'bin/pwsh'), env };
}

/** Node for Windows, to be run under Wine. */
function windowsNode() {
  const node = path.join(cacheFolder('nodejs', '22-win-64'), 'node.exe');
  if (!fs.existsSync(node)) condaCreate(path.dirname(node), 'nodejs=22', ['--platform', 'win-64']);
  return node;
}

function condaCreate(prefix, spec, flags = []) {
  const conda = findOnPath('micromamba', 'mamba', 'conda');
  if (!conda) fail(`Install micromamba, which fetches ${spec}, and run this again.`);
  const channel = ['--override-channels', '-c', 'conda-forge'];
  run(conda, ['create', '-y', '-q', '-p', prefix, ...channel, ...flags, spec]);
}

/**
 * The folder of an npm package that is too large for the lock file, installed in the user's cache
 * on first use, without its install scripts. Its commands are in `bin`.
 * @param {string[]} [companions] What to install beside it, each as `name@version`.
 */
function npmPackage(name, version, companions = []) {
  const prefix = cacheFolder(name, [version, ...companions].join('_').replaceAll('/', '+'));
  const modules = path.join(prefix, 'node_modules');
  // npm writes this file last, so an interrupted install is done again.
  if (!fs.existsSync(path.join(modules, '.package-lock.json'))) {
    const flags = ['--ignore-scripts', ...QUIET_NPM];
    run(findOnPath('npm') ?? 'npm', [
      'install',
      '--prefix',
      prefix,
      ...flags,
      `${name}@${version}`,
      ...companions,
    ]);
  }
  return { folder: path.join(modules, name), bin: path.join(modules, '.bin'), modules };
}

/** A folder of the user's cache, which `fill` makes on first use. It appears whole or not at all. */
function cached(name, version, fill) {
  const folder = cacheFolder(name, version);
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(path.dirname(folder), { recursive: true });
  const draft = fs.mkdtempSync(`${folder}.`);
  fill(draft);
  if (fs.existsSync(folder)) fs.rmSync(draft, { recursive: true });
  else fs.renameSync(draft, folder);
  return folder;
}

/**
 * The files of Debian 12 packages, unpacked in the user's cache and not installed.
 * @param {Record<string, string>} versions Each one's upstream version: Debian withdraws old revisions.
 */
function debianPackages(versions) {
  const wanted = Object.entries(versions);
  return cached(...wanted[0], (folder) => {
    const specs = wanted.map(([name, version]) => `${name}=${version}*`);
    run('apt-get', ['download', '-qq', '-o', 'APT::Sandbox::User=root', ...specs], { cwd: folder });
    for (const archive of fs.readdirSync(folder)) {
      run('dpkg', ['-x', archive, '.'], { cwd: folder });
      fs.rmSync(path.join(folder, archive));
    }
  });
}

/** A Debian 12 package's upstream source. The list of sources is our own, so the system's stays as it is. */
function debianSource(name, version) {
  return cached(`${name}-source`, version, (folder) => {
    const apt = fs.mkdtempSync(path.join(os.tmpdir(), 'apt-'));
    fs.mkdirSync(path.join(apt, 'lists'));
    const list = path.join(apt, 'sources.list');
    fs.writeFileSync(list, 'deb-src http://deb.debian.org/debian bookworm main\n');
    const options = [
      `Dir::Etc::SourceList=${list}`,
      'Dir::Etc::SourceParts=/dev/null',
      `Dir::State::Lists=${path.join(apt, 'lists')}`,
      `Dir::Cache=${apt}`,
      'APT::Sandbox::User=root',
    ].flatMap((option) => ['-o', option]);
    run('apt-get', ['update', '-qq', ...options]);
    run('apt-get', ['source', '-qq', '--download-only', ...options, name], { cwd: apt });
    const archive = fs
      .readdirSync(apt)
      .find((file) => file.startsWith(`${name}_${version}.orig.tar`));
    if (!archive) fail(`Debian no longer has ${name} ${version}.`);
    run('tar', ['-xf', path.join(apt, archive), '--strip-components=1', '-C', folder]);
    fs.rmSync(apt, { recursive: true });
  });
}

/** rust-analyzer's program, and the variables that it and the user's own cargo need. */
function rustAnalyzer() {
  const cargo = findOnPath('cargo') ?? fail('Install Rust, with cargo, and run this again.');
  const usr = path.join(
    debianPackages({
      'rust-web-analyzer': '1.96.0',
      'libstd-rust-web-1.96': '1.96.0',
      'rust-web-src': '1.96.0',
      libllvm22: '1:22',
    }),
    'usr',
  );
  const inside = (folder, pattern) =>
    path.join(
      usr,
      folder,
      fs.readdirSync(path.join(usr, folder)).find((it) => pattern.test(it)),
    );
  const env = {
    PATH: path.dirname(cargo) + path.delimiter + process.env.PATH,
    LD_LIBRARY_PATH: inside('lib', /-linux-gnu$/),
    RUST_SRC_PATH: path.join(inside('src', /^rustc-/), 'library'),
    // The editor of a test has a HOME of its own.
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(os.homedir(), '.rustup'),
    CARGO_NET_OFFLINE: 'true',
  };
  return { program: path.join(usr, 'bin/rust-analyzer'), env };
}

/** Go's and gopls's programs, and the variables that keep them off the network. */
function goTools() {
  const bin = path.join(condaPackage('go-nocgo', '1.26.3', 'go'), 'bin');
  const env = {
    PATH: bin + path.delimiter + process.env.PATH,
    GOPROXY: 'off',
    GOTELEMETRY: 'off',
    GOTOOLCHAIN: 'local',
    CGO_ENABLED: '0',
  };
  const gopls = path.join(condaPackage('gopls', '0.20.0'), 'bin/gopls');
  return { go: path.join(bin, 'go'), gopls, env };
}

/** Svelte's server, with `svelte-check` in `bin`. Its `modules` serve as a project's node_modules. */
const svelteTools = () =>
  npmPackage('svelte-language-server', '0.18.8', [
    'svelte-check@4.8.2',
    'typescript-svelte-plugin@0.3.53',
    'svelte@5.63.1',
    'typescript@5.9.3',
  ]);

/** Vue's server, with `vue-tsc` in `bin`. Its `modules` serve as a project's node_modules. */
const vueTools = () =>
  npmPackage('@vue/language-server', '3.3.14', [
    'vue-tsc@3.3.14',
    'vue@3.5.48',
    'typescript@5.9.3',
  ]);

/** code-server's own Node and entry script. Its wrapper script would split paths at spaces. */
function codeServer(version = process.env.VSMCP_CODE_SERVER ?? CODE_SERVER_VERSION) {
  if (version === NEWEST_EDITOR) return codeServerFromNpm(version);
  const prefix = condaPackage('code-server', version);
  return {
    node: path.join(prefix, 'bin/node'),
    entry: path.join(prefix, 'share/code-server/out/node/entry.js'),
  };
}

/** conda-forge lags behind. Its makers' npm package has native parts, built here for its own Node. */
function codeServerFromNpm(version) {
  const nodejs = condaPackage('nodejs', '24', 'node');
  const { folder } = npmPackage('code-server', version);
  const built = path.join(folder, 'built');
  if (!fs.existsSync(built)) {
    const PATH = path.join(nodejs, 'bin') + path.delimiter + process.env.PATH;
    const CPATH = path.join(nodejs, 'include');
    const env = { ...process.env, PATH, CPATH, npm_config_nodedir: nodejs };
    const npm = (cwd, ...args) =>
      run('npm', [...args, ...QUIET_NPM], { cwd: path.join(folder, cwd), env });
    for (const part of ['lib/vscode', 'lib/vscode/extensions'])
      npm(part, 'install', '--omit=dev', '--ignore-scripts');
    npm(
      'lib/vscode',
      'rebuild',
      '@vscode/spdlog',
      '@vscode/native-watchdog',
      '@vscode/fs-copyfile',
    );
    fs.writeFileSync(built, '');
  }
  return { node: path.join(nodejs, 'bin/node'), entry: path.join(folder, 'out/node/entry.js') };
}

/** The headless shell comes first, since it takes a quarter less of the processor. */
function findChromium() {
  const macChrome = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  return (
    process.env.VSMCP_CHROMIUM ??
    findOnPath('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome') ??
    (fs.existsSync(macChrome) ? macChrome : undefined)
  );
}

/** @param {Record<string, () => unknown>} checks For each Debian package, whether it is there. */
function ensureSystemPackages(checks) {
  const missing = Object.keys(checks).filter((name) => !checks[name]());
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) {
    fail(`Install these and run this again (Debian's names): ${missing.join(' ')}`);
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...missing], { env });
}

module.exports = {
  CODE_SERVER_VERSION,
  NEWEST_EDITOR,
  OLDEST_EDITOR,
  cached,
  codeServer,
  condaPackage,
  debianPackages,
  debianSource,
  ensureSystemPackages,
  findChromium,
  findOnPath,
  goTools,
  npmPackage,
  powershell,
  run,
  rustAnalyzer,
  svelteTools,
  vueTools,
  windowsNode,
};
