import fs from 'node:fs';
import { isAlive } from '../rig/support';

/** What may remain: caches that fill late, and the sockets that this test's clients keep alive. */
const ALLOWANCE = {
  heapMb: 8,
  descriptors: 12,
  timers: 12,
  abortControllers: 12,
  processListeners: 0,
  children: 0,
  files: 0,
};

/** The processes that our extensions started in this editor, and all that those started. */
export function ourProcesses(editor) {
  return fs.readdirSync('/proc').flatMap((name) => {
    try {
      const read = (file) => fs.readFileSync(`/proc/${name}/${file}`, 'utf8');
      const environment = read('environ');
      if (
        !environment.includes('VSMCP_PROCESS_TREE=') ||
        !environment.includes(editor.home) ||
        !isAlive(Number(name))
      )
        return [];
      return [
        {
          pid: Number(name),
          parent: Number(/^PPid:\s*(\d+)/m.exec(read('status'))[1]),
          command: read('cmdline'),
        },
      ];
    } catch {
      return [];
    }
  });
}

export function ourFiles(editor) {
  const drafts = fs
    .readdirSync(editor.stateFolder, { recursive: true })
    .filter((name) => String(name).endsWith('.tmp'));
  return [
    ...fs.readdirSync(editor.tmp).filter((name) => /vsmcp|vscode-mcp|oxio|gemini/.test(name)),
    ...drafts,
  ];
}

export async function resourcesOf(window) {
  const inside = await window.run((_vscode, _, { require }) => ({
    // This collects the garbage first.
    abortControllers: require('node:v8').queryObjects(AbortController, { format: 'count' }),
    heapMb: Math.round(process.memoryUsage().heapUsed / 1e6),
    timers: process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length,
    processListeners: process
      .eventNames()
      .reduce((sum, name) => sum + process.listenerCount(name), 0),
  }));
  return {
    ...inside,
    descriptors: fs.readdirSync(`/proc/${window.pid}/fd`).length,
    children: ourProcesses(window.editor).length,
    files: ourFiles(window.editor).length,
  };
}

export function excess(start, now) {
  return Object.keys(ALLOWANCE)
    .filter((kind) => now[kind] > start[kind] + ALLOWANCE[kind])
    .map((kind) => `${kind} rose from ${start[kind]} to ${now[kind]}`);
}
