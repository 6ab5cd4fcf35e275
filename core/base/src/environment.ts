/** The editor's own plumbing, and code-server's credentials. */
const PRIVATE_NAME =
  /^(VSCODE_|ELECTRON_|CODE_SERVER_)|^(HASHED_PASSWORD|NODE_EXEC_PATH|NODE_CHANNEL_FD|ORIGINAL_XDG_CURRENT_DESKTOP)$/i;

/** The environment for a child process: the editor's, without its private variables. */
export function childEnvironment(
  overrides: Readonly<Record<string, string>> = {},
  inherited: NodeJS.ProcessEnv = process.env,
  platform: NodeJS.Platform = process.platform,
): Record<string, string> {
  const environment = withoutPrivate(inherited);
  if (platform === 'win32') {
    // Names ignore case there, and of `Path` and `PATH` Node would pick by sort order.
    const overridden = new Set(Object.keys(overrides).map((name) => name.toUpperCase()));
    for (const name of Object.keys(environment)) {
      if (overridden.has(name.toUpperCase())) delete environment[name];
    }
  }
  return Object.assign(environment, overrides);
}

function withoutPrivate(environment: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(
    Object.entries(environment).filter(
      (entry): entry is [string, string] => entry[1] !== undefined && !PRIVATE_NAME.test(entry[0]),
    ),
  );
}
