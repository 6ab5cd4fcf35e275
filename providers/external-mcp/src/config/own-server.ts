// Forwarding to ourselves would list every tool again under a longer name, without end.
import { isInside } from '@vscode-mcp/base';
import path from 'node:path';
import type { Target } from './entry';

export const OWN_SERVER_NOTE = 'Skipped: it points back at VS Code MCP itself.';

export interface OwnAddresses {
  readonly stateFolder: string;
  readonly hubPort: number;
}

const BRIDGE_COMMAND = /(^|[\s\\/"'])vscode-mcp(@\S+|\.\w+)?["']?\s+bridge(["'\s]|$)/i;
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

/** What can be told without starting it. */
export function isOwnTarget(target: Target, { stateFolder, hubPort }: OwnAddresses): boolean {
  if (target.kind === 'http') {
    if (!URL.canParse(target.url)) return false;
    const { hostname, port } = new URL(target.url);
    return LOOPBACK.includes(hostname) && Number(port) === hubPort;
  }
  const words = [target.command, ...target.args];
  const isLauncher = (word: string): boolean =>
    path.isAbsolute(word) &&
    isInside(word, stateFolder) &&
    /^(vscode-mcp|bridge)\b/.test(path.basename(word));
  return BRIDGE_COMMAND.test(words.join(' ')) || words.some(isLauncher);
}

/** By its answer to `initialize`. A proxy may add words after the name. */
export function isOwnServerName(name: string | undefined): boolean {
  return name?.split(' ')[0] === 'vscode-mcp';
}
