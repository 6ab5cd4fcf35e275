import { marker } from '@vscode-mcp/base';

/** Starts an answer about the window when a round trip to it has failed. */
export const STALE = `${marker('may be stale', 'the editor window does not respond')}\n`;
