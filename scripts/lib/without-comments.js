// A webpack loader that drops a module's comments, but for those that give a licence.
const { transformSync } = require('esbuild');

module.exports = (source) => transformSync(source, { minifyWhitespace: true }).code;
