const fs = require('node:fs');
const path = require('node:path');

module.exports = (staged) =>
  fs.copyFileSync(path.join(__dirname, '../dist/cli/vscode-mcp.js'), path.join(staged, 'cli.cjs'));
