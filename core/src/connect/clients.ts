import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { CommandLine } from './launcher';

/** A diff or an approval waits for as long as the person takes. */
const CALL_TIMEOUT_MS = 24 * 3600_000;

export interface Place {
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
  readonly platform: NodeJS.Platform;
}

export interface AgentClient {
  readonly label: string;
  /** The key under which its file lists servers. */
  readonly section: string;
  readonly bridgeFlags?: readonly string[];
  /** Its user-level configuration. */
  file(place: Place): string;
  entry(bridge: CommandLine): Record<string, unknown>;
}

export const CLIENTS = {
  claude: {
    label: 'Claude Code',
    section: 'mcpServers',
    // It starts the servers of .mcp.json itself.
    bridgeFlags: ['--without', 'external-mcp'],
    file: ({ home, env }) => path.join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
    entry: (bridge) => ({ type: 'stdio', ...bridge, timeout: CALL_TIMEOUT_MS }),
  },
  codex: {
    label: 'Codex',
    section: 'mcp_servers',
    file: ({ home, env }) => path.join(env.CODEX_HOME || path.join(home, '.codex'), 'config.toml'),
    // It passes on only the variables that are named.
    entry: (bridge) => ({
      ...bridge,
      env_vars: ['VSMCP_SESSION_ID', 'VSMCP_PORT'],
      tool_timeout_sec: CALL_TIMEOUT_MS / 1000,
    }),
  },
  gemini: {
    label: 'Gemini CLI',
    section: 'mcpServers',
    file: ({ home, env }) => path.join(env.GEMINI_CLI_HOME || home, '.gemini/settings.json'),
    entry: (bridge) => ({ ...bridge, timeout: CALL_TIMEOUT_MS }),
  },
  opencode: {
    label: 'opencode',
    section: 'mcp',
    file: (place) => {
      const file = path.join(xdgConfig(place), 'opencode/opencode.json');
      return existsSync(`${file}c`) ? `${file}c` : file;
    },
    entry: ({ command, args }) => ({
      type: 'local',
      command: [command, ...args],
      timeout: CALL_TIMEOUT_MS,
    }),
  },
  cursor: {
    label: 'Cursor',
    section: 'mcpServers',
    file: ({ home }) => path.join(home, '.cursor/mcp.json'),
    entry: (bridge) => ({ type: 'stdio', ...bridge }),
  },
  vscode: {
    label: 'VS Code',
    section: 'servers',
    file: (place) => path.join(applicationData(place), 'Code/User/mcp.json'),
    entry: (bridge) => ({ type: 'stdio', ...bridge }),
  },
} as const satisfies Record<string, AgentClient>;

export function here(): Place {
  return { home: homedir(), env: process.env, platform: process.platform };
}

function xdgConfig({ home, env }: Place): string {
  return env.XDG_CONFIG_HOME || path.join(home, '.config');
}

function applicationData(place: Place): string {
  if (place.platform === 'darwin') return path.join(place.home, 'Library/Application Support');
  if (place.platform === 'win32')
    return place.env.APPDATA || path.join(place.home, 'AppData/Roaming');
  return xdgConfig(place);
}
