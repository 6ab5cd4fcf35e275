// Lets Node load the TypeScript of the tests and of the source.
process.env.TSX_TSCONFIG_PATH = require('node:path').join(__dirname, '../tsconfig.json');
require('tsx/cjs');
