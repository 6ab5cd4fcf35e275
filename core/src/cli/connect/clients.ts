import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { CommandLine } from './launcher';

/** A diff or an approval waits for as long as the person takes. */
const CALL_TIMEOUT_MS = 24 * 3600_000;

/** The client's bound on a hook, which has a shorter deadline of its own. */
const HOOK_TIMEOUT_S = 60;

export interface ConfigLocation {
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
  file(place: ConfigLocation): string;
  entry(bridge: CommandLine): Record<string, unknown>;
  readonly hooks?: CommandHookStyle;
  /** Where a plugin that stands in for hooks goes. */
  plugin?(place: ConfigLocation): string;
}

export interface CommandHookStyle {
  file(place: ConfigLocation): string;
  /** For a turn's begin and end, and a tool's. */
  readonly events: readonly string[];
  /** Its tools that can change files. */
  readonly matcher: string;
  readonly timeout: number;
  readonly windowsShell: 'sh' | 'powershell';
  /** What the person must still do. */
  readonly lastStep?: string;
}

export const CLIENTS = {
  claude: {
    label: 'Claude Code',
    section: 'mcpServers',
    // It starts the servers of .mcp.json itself.
    bridgeFlags: ['--without', 'external-mcp'],
    file: ({ home, env }) => path.join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
    entry: (bridge) => ({ type: 'stdio', ...bridge, timeout: CALL_TIMEOUT_MS }),
    hooks: {
      file: ({ home, env }) =>
        path.join(env.CLAUDE_CONFIG_DIR || path.join(home, '.claude'), 'settings.json'),
      events: ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'Stop'],
      matcher: '^(Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|mcp__.*)$',
      timeout: HOOK_TIMEOUT_S,
      windowsShell: 'sh',
    },
  },
  codex: {
    label: 'Codex',
    section: 'mcp_servers',
    file: (place) => path.join(codexHome(place), 'config.toml'),
    // It passes on only the variables that are named.
    entry: (bridge) => ({
      ...bridge,
      env_vars: ['VSMCP_SESSION_ID', 'VSMCP_PORT'],
      tool_timeout_sec: CALL_TIMEOUT_MS / 1000,
    }),
    hooks: {
      file: (place) => path.join(codexHome(place), 'hooks.json'),
      events: ['PreToolUse', 'PostToolUse'],
      matcher: 'apply_patch',
      timeout: HOOK_TIMEOUT_S,
      windowsShell: 'powershell',
      lastStep: 'It runs them only once you have trusted them: type /hooks in Codex.',
    },
  },
  gemini: {
    label: 'Gemini CLI',
    section: 'mcpServers',
    file: geminiSettings,
    entry: (bridge) => ({ ...bridge, timeout: CALL_TIMEOUT_MS }),
    hooks: {
      file: geminiSettings,
      events: ['BeforeTool', 'AfterTool'],
      matcher: '^(write_file|replace)$',
      timeout: HOOK_TIMEOUT_S * 1000,
      windowsShell: 'powershell',
    },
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
    plugin: (place) => path.join(xdgConfig(place), 'opencode/plugins/vscode-mcp.js'),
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

export function here(): ConfigLocation {
  return { home: homedir(), env: process.env, platform: process.platform };
}

function codexHome({ home, env }: ConfigLocation): string {
  return env.CODEX_HOME || path.join(home, '.codex');
}

function geminiSettings({ home, env }: ConfigLocation): string {
  return path.join(env.GEMINI_CLI_HOME || home, '.gemini/settings.json');
}

function xdgConfig({ home, env }: ConfigLocation): string {
  return env.XDG_CONFIG_HOME || path.join(home, '.config');
}

function applicationData(place: ConfigLocation): string {
  if (place.platform === 'darwin') return path.join(place.home, 'Library/Application Support');
  if (place.platform === 'win32')
    return place.env.APPDATA || path.join(place.home, 'AppData/Roaming');
  return xdgConfig(place);
}
