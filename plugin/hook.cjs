/* eslint-disable @typescript-eslint/no-require-imports */
// Runs the hook of the command line that the extension keeps in the state folder. It never fails,
// since that would block the agent's tool, and does nothing until the extension has run.
process.on('uncaughtException', () => process.exit(0));
const { resolve } = require('node:path');
const home = process.env.VSMCP_HOME || resolve(require('node:os').homedir(), '.vscode-mcp');
process.argv.splice(2, Infinity, 'hook', process.argv[2], 'plugin');
require(resolve(home, 'bin/vscode-mcp.cjs'));
