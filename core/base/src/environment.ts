// The environment of the processes that we start, by the rules of the editor's own terminals.
import { attempt } from './data';

/** The editor's own plumbing, and code-server's credentials. A portable `code` needs its variable. */
const PRIVATE_NAME =
  /^(VSCODE_(?!PORTABLE$)|ELECTRON_|CODE_SERVER_|CS_DISABLE_)|^(HASHED_PASSWORD|NODE_EXEC_PATH|NODE_CHANNEL_FD|ORIGINAL_XDG_CURRENT_DESKTOP)$/i;
/** With these, a program would take itself for a part of the editor's snap, and load its libraries. */
const SNAP_NAME = /^(SNAP$|SNAP_|GDK_PIXBUF_)|_VSCODE_SNAP_ORIG$/;
/** Where the person's value is kept while the editor runs with another: by snap, and on macOS. */
const SET_ASIDE = /^(.+)_VSCODE_SNAP_ORIG$|^VSCODE_(NODE_OPTIONS|NODE_REPL_EXTERNAL_MODULE)$/;
const WIDE_ENCODING = /\.(UTF-8$|utf8$|euc.)/;

export interface TerminalLocale {
  /** The setting `terminal.integrated.detectLocale`. */
  readonly detect: unknown;
  /** The editor's display language, such as `de` or `pt-br`. */
  readonly language: string;
}

interface Editor {
  readonly env: { readonly language: string };
  readonly workspace: { getConfiguration(section: string): { get(key: string): unknown } };
}

let terminalLocale = (): TerminalLocale | undefined => undefined;

/** From now on, this extension's children get the `LANG` that the editor gives its terminals. */
export function followTerminalLocale({ env, workspace }: Editor): void {
  terminalLocale = () => ({
    detect: workspace.getConfiguration('terminal.integrated').get('detectLocale'),
    language: env.language,
  });
}

/** The environment for a child process: the person's, without what the editor and its package added. */
export function childEnvironment(
  overrides: Readonly<Record<string, string>> = {},
  inherited: NodeJS.ProcessEnv = process.env,
  platform: NodeJS.Platform = process.platform,
  locale = terminalLocale(),
): Record<string, string> {
  const environment = personsVariables(inherited);
  // An editor that the Dock or a service started has no LANG, and programs then garble all but ASCII.
  if (
    locale?.detect === 'on' ||
    (locale?.detect === 'auto' && !WIDE_ENCODING.test(environment.LANG ?? ''))
  )
    environment.LANG = langOf(locale.language);
  if (platform === 'win32') {
    // Names ignore case there, and of `Path` and `PATH` Node would pick by sort order.
    const overridden = new Set(Object.keys(overrides).map((name) => name.toUpperCase()));
    for (const name of Object.keys(environment)) {
      if (overridden.has(name.toUpperCase())) delete environment[name];
    }
  }
  return Object.assign(environment, overrides);
}

function personsVariables(inherited: NodeJS.ProcessEnv): Record<string, string> {
  const environment: Record<string, string> = {};
  for (const [name, value] of Object.entries(inherited)) {
    if (value !== undefined && !PRIVATE_NAME.test(name) && !SNAP_NAME.test(name))
      environment[name] = value;
  }
  for (const name of Object.keys(inherited)) {
    const [, bySnap, original = bySnap] = SET_ASIDE.exec(name) ?? [];
    if (!original) continue;
    const value = inherited[name];
    if (value) environment[original] = value;
    else if (bySnap) delete environment[original];
  }
  // zsh would give the AppImage's name to each program that it starts, as that program's own.
  if (environment.APPIMAGE) delete environment.ARGV0;
  return environment;
}

function langOf(displayLanguage: string): string {
  const { language, region } = attempt(() => new Intl.Locale(displayLanguage).maximize()) ?? {};
  return `${region ? `${language}_${region}` : 'en_US'}.UTF-8`;
}
