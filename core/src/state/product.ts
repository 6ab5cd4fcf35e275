import manifest from '../../../package.json';

export const PRODUCT = { name: manifest.name, version: manifest.version };

export const DEFAULT_HUB_PORT = 27681;

/** How long a silent window keeps its calls, unless `satelliteTimeoutMs` says otherwise. */
export const DEFAULT_SILENCE_MS = 300_000;
/** Whom the command line's calls count for. */
export const DEFAULT_CLIENT = 'vscode-mcp-cli';
