// Runs before anything is installed, so it imports nothing from node_modules.
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from './extensions.js';
import {
  codeServer,
  ensureSystemPackages,
  findChromium,
  findOnPath,
  NEWEST_EDITOR,
  OLDEST_EDITOR,
  powershell,
  run,
} from './programs.js';

export function installDependencies() {
  const installed = path.join(root, 'node_modules/.package-lock.json');
  const lock = path.join(root, 'package-lock.json');
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(lock).mtimeMs) return;
  run('npm', ['ci', '--no-audit', '--no-fund', '--loglevel=error'], {
    cwd: root,
    env: { ...withoutNpmSettings(process.env), VSMCP_INSTALLING: '1' },
    shell: process.platform === 'win32',
  });
}

/** Under `npm install -g <git url>`, these would send our own npm, and vsce's, to the global folder. */
function withoutNpmSettings(env) {
  const isPlace = (name) =>
    /^npm_config_(global|location|prefix|local_prefix|omit|dry_run)$/i.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isPlace(name)));
}

export function packageExtensions() {
  run(process.execPath, ['scripts/package.mjs'], {
    cwd: root,
    env: withoutNpmSettings(process.env),
  });
}

export function installTestPrograms({ full = false } = {}) {
  const onPath = (name) => () => findOnPath(name);
  ensureSystemPackages({
    'chromium-headless-shell': findChromium,
    git: onPath('git'),
    less: onPath('less'),
    dash: onPath('dash'),
    zsh: onPath('zsh'),
    fish: onPath('fish'),
    lsof: onPath('lsof'),
    ...(full && {
      'clangd-19': onPath('clangd-19'),
      'python3-debugpy': () => existsSync('/usr/lib/python3/dist-packages/debugpy'),
      'g++': onPath('g++'),
      make: onPath('make'),
      tmux: onPath('tmux'),
      wine: onPath('wine'),
      wine64: () => existsSync('/usr/lib/wine/wine64'),
      busybox: onPath('busybox'),
      'python3-ipykernel': () => existsSync('/usr/lib/python3/dist-packages/ipykernel'),
      'python3-nbformat': () => existsSync('/usr/lib/python3/dist-packages/nbformat'),
      iproute2: onPath('ip'),
      'openssh-server': () => existsSync('/usr/sbin/sshd'),
    }),
  });
  powershell();
  for (const version of full ? [NEWEST_EDITOR, OLDEST_EDITOR] : [undefined]) codeServer(version);
}

export function runNode(args, env) {
  run(process.execPath, args, { cwd: root, env: { ...process.env, ...env } });
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) installDependencies();
