import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { StateFolder } from '../../state/state-folder';
import { copilotHooks, HOOK_TIMEOUT_S, OUR_HOOK, type HookForm } from './hook-entries';
import type { CommandLine } from './launcher';
import { opencodePlugin, PLUGIN_HEADER } from './opencode-plugin';

/** A diff or an approval waits for as long as the person takes. */
const CALL_TIMEOUT_MS = 24 * 3600_000;
const PLUGIN_ID = 'vscode-mcp@vscode-mcp';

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
  /** All that it reads as one, if there are several. */
  mergedFiles?(place: ConfigLocation): string[];
  /** What it expands to the home folder in a server's command. */
  readonly homeNames?: readonly string[];
  entry(bridge: CommandLine): Record<string, unknown>;
  readonly hooks?: CommandHookStyle;
  readonly ownFile?: OwnFileStyle;
  /** Where it says `true` while it has our plugin switched on. */
  readonly plugin?: { file(place: ConfigLocation): string; readonly keys: readonly string[] };
}

/** For a client that takes our hooks in a file that holds nothing else. */
export interface OwnFileStyle {
  file(place: ConfigLocation): string;
  text(state: StateFolder, platform: NodeJS.Platform, inHome: boolean): string;
  isOurs(text: string): boolean;
  hearsEditsOnly?(text: string): boolean;
}

export interface CommandHookStyle {
  file(place: ConfigLocation): string;
  /** In the order of a turn: the prompt, a tool's start, its ends, and the stop. */
  readonly events: readonly string[];
  /** Its tools that can change files. */
  readonly matcher: string;
  readonly timeout: number;
  readonly form: HookForm;
  /** Its file has a `version`, and lists hooks with no groups around them. */
  readonly isFlat?: boolean;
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
    homeNames: ['${HOME}'],
    entry: (bridge) => ({ type: 'stdio', ...bridge, timeout: CALL_TIMEOUT_MS }),
    plugin: { file: claudeSettings, keys: ['enabledPlugins', PLUGIN_ID] },
    hooks: {
      file: claudeSettings,
      events: ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'Stop'],
      matcher: '^(Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|mcp__.*)$',
      timeout: HOOK_TIMEOUT_S,
      form: 'no shell',
    },
  },
  codex: {
    label: 'Codex',
    section: 'mcp_servers',
    file: codexConfig,
    plugin: { file: codexConfig, keys: ['plugins', PLUGIN_ID, 'enabled'] },
    // It passes on only the variables that are named.
    entry: (bridge) => ({
      ...bridge,
      env_vars: ['VSMCP_SESSION_ID', 'VSMCP_PORT'],
      tool_timeout_sec: CALL_TIMEOUT_MS / 1000,
    }),
    hooks: {
      file: (place) => path.join(codexHome(place), 'hooks.json'),
      events: ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'],
      matcher: '^(Bash|apply_patch|mcp__.*)$',
      timeout: HOOK_TIMEOUT_S,
      form: 'shell',
      lastStep: 'Codex runs the hooks only once you have trusted them: type /hooks in Codex.',
    },
  },
  gemini: {
    label: 'Gemini CLI',
    section: 'mcpServers',
    file: geminiSettings,
    homeNames: ['$HOME', '${HOME}'],
    entry: (bridge) => ({ ...bridge, timeout: CALL_TIMEOUT_MS }),
    hooks: {
      file: geminiSettings,
      events: ['BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent'],
      matcher: '^(run_shell_command|write_file|replace|mcp_.*|discovered_tool_.*)$',
      timeout: HOOK_TIMEOUT_S * 1000,
      form: 'shell',
    },
  },
  opencode: {
    label: 'opencode',
    section: 'mcp',
    file: (place) => opencodeFiles(place).findLast(existsSync) ?? opencodeFiles(place)[0]!,
    mergedFiles: opencodeFiles,
    homeNames: ['{env:HOME}'],
    entry: ({ command, args }) => ({
      type: 'local',
      command: [command, ...args],
      timeout: CALL_TIMEOUT_MS,
    }),
    ownFile: {
      file: (place) => path.join(xdgConfig(place), 'opencode/plugins/vscode-mcp.js'),
      text: opencodePlugin,
      isOurs: (text) => text.startsWith(PLUGIN_HEADER),
      hearsEditsOnly: (text) => text.includes('export const VscodeMcp'),
    },
  },
  copilot: {
    label: 'GitHub Copilot',
    section: 'mcpServers',
    file: (place) => path.join(copilotHome(place), 'mcp-config.json'),
    entry: (bridge) => ({ type: 'stdio', ...bridge, timeout: CALL_TIMEOUT_MS }),
    plugin: {
      file: (place) => path.join(copilotHome(place), 'settings.json'),
      keys: ['enabledPlugins', PLUGIN_ID],
    },
    // VS Code's chat reads this folder too.
    ownFile: {
      file: (place) => path.join(copilotHome(place), 'hooks/vscode-mcp.json'),
      text: copilotHooks,
      isOurs: (text) => OUR_HOOK.test(text),
    },
  },
  cursor: {
    label: 'Cursor',
    section: 'mcpServers',
    file: ({ home }) => path.join(home, '.cursor/mcp.json'),
    homeNames: ['${userHome}', '${env:HOME}'],
    entry: (bridge) => ({ type: 'stdio', ...bridge }),
    hooks: {
      file: ({ home }) => path.join(home, '.cursor/hooks.json'),
      events: ['beforeSubmitPrompt', 'preToolUse', 'postToolUse', 'postToolUseFailure', 'stop'],
      matcher: 'Shell|Write|Edit|Delete|MCP:',
      timeout: HOOK_TIMEOUT_S,
      form: 'one command',
      isFlat: true,
    },
  },
  vscode: {
    label: 'VS Code',
    section: 'servers',
    file: (place) => path.join(applicationData(place), 'Code/User/mcp.json'),
    homeNames: ['${userHome}', '${env:HOME}'],
    entry: (bridge) => ({ type: 'stdio', ...bridge }),
  },
} as const satisfies Record<string, AgentClient>;

export function here(): ConfigLocation {
  return { home: homedir(), env: process.env, platform: process.platform };
}

/** A glance that is cheap enough for a hook. */
export function hasHooks(name: string): boolean {
  const { hooks, ownFile }: AgentClient = CLIENTS[name as keyof typeof CLIENTS];
  const file = (hooks ?? ownFile)?.file(here());
  return file !== undefined && existsSync(file) && OUR_HOOK.test(readFileSync(file, 'utf8'));
}

function claudeSettings({ home, env }: ConfigLocation): string {
  return path.join(env.CLAUDE_CONFIG_DIR || path.join(home, '.claude'), 'settings.json');
}

function codexConfig(place: ConfigLocation): string {
  return path.join(codexHome(place), 'config.toml');
}

function copilotHome({ home, env }: ConfigLocation): string {
  return env.COPILOT_HOME || path.join(home, '.copilot');
}

function codexHome({ home, env }: ConfigLocation): string {
  return env.CODEX_HOME || path.join(home, '.codex');
}

function geminiSettings({ home, env }: ConfigLocation): string {
  return path.join(env.GEMINI_CLI_HOME || home, '.gemini/settings.json');
}

function opencodeFiles(place: ConfigLocation): string[] {
  return ['json', 'jsonc'].map((type) => path.join(xdgConfig(place), `opencode/opencode.${type}`));
}

function xdgConfig({ home, env }: ConfigLocation): string {
  return env.XDG_CONFIG_HOME || path.join(home, '.config');
}

export function applicationData(place: ConfigLocation): string {
  if (place.platform === 'darwin') return path.join(place.home, 'Library/Application Support');
  if (place.platform === 'win32')
    return place.env.APPDATA || path.join(place.home, 'AppData/Roaming');
  return xdgConfig(place);
}
