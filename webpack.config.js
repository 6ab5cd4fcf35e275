const { chmodSync } = require('node:fs');
const path = require('node:path');
const { BannerPlugin, NormalModuleReplacementPlugin } = require('webpack');
const { listExtensions, stage } = require('./scripts/lib/extensions');

/** We give the SDK no schemas to check, and its default checker would bring 300 KB into each bundle. */
const withoutSdkValidator = () =>
  new NormalModuleReplacementPlugin(
    /@modelcontextprotocol[\\/].*[\\/](ajv-provider\.js|ajvProvider-[\w-]+\.mjs)$/,
    path.join(__dirname, 'scripts/lib/no-validator.mjs'),
  );

function bundle(name, entry, output, plugins = []) {
  return {
    name,
    mode: 'production',
    target: 'node20',
    context: __dirname,
    entry,
    output: { clean: true, library: { type: 'commonjs2' }, ...output },
    devtool: 'nosources-source-map',
    cache: { type: 'filesystem', buildDependencies: { config: [__filename] } },
    // Stack traces in users' logs stay readable.
    optimization: { minimize: false, chunkIds: 'named' },
    externals: {
      vscode: 'commonjs vscode',
      // Optional accelerators of ws, which does without them.
      bufferutil: 'commonjs bufferutil',
      'utf-8-validate': 'commonjs utf-8-validate',
    },
    // ES modules first, so that unused code is dropped.
    resolve: {
      extensions: ['.ts', '.js'],
      mainFields: ['es2015', 'module', 'main'],
      alias: {
        '@vscode-mcp/base$': path.join(__dirname, 'core/base/src/index.ts'),
        '@vscode-mcp/kit$': path.join(__dirname, 'core/kit/src/index.ts'),
        '@vscode-mcp/editor-kit$': path.join(__dirname, 'providers/editor-kit/src/index.ts'),
      },
    },
    module: {
      rules: [
        // Neither says so itself, so their unused modules would be bundled and run.
        { test: /node_modules[\\/](@modelcontextprotocol|zod-to-json-schema)/, sideEffects: false },
        // Its comments hold sample tokens, and vsce refuses to package what looks like a secret.
        {
          test: /node_modules[\\/]@secretlint/,
          loader: path.join(__dirname, 'scripts/lib/without-comments.js'),
        },
        {
          test: /\.ts$/,
          loader: 'ts-loader',
          // `npm run typecheck` checks the types, once for all bundles.
          options: {
            transpileOnly: true,
            configFile: path.join(__dirname, 'tsconfig.json'),
            compilerOptions: { noEmit: false, sourceMap: true, rootDir: __dirname },
          },
        },
      ],
    },
    stats: 'errors-warnings',
    plugins: [withoutSdkValidator(), ...plugins],
  };
}

function extensionBundle(extension) {
  const entry = { extension: path.join(extension.source, 'src/extension.ts') };
  const staging = (compiler) => compiler.hooks.afterEmit.tap('stage', () => stage(extension));
  const config = bundle(extension.name, entry, { path: extension.staged }, [staging]);
  // The host carries the command line, for people who have no npm package.
  return extension.name === 'host' ? { ...config, dependencies: ['cli'] } : config;
}

function commandLineBundle() {
  // One file, so that the host can copy it into the state folder in one step.
  const output = { path: path.join(__dirname, 'dist/cli'), asyncChunks: false };
  const shebang = new BannerPlugin({ banner: '#!/usr/bin/env node', raw: true, entryOnly: true });
  const executable = (compiler) =>
    compiler.hooks.afterEmit.tap('chmod', () =>
      chmodSync(path.join(output.path, 'vscode-mcp.js'), 0o755),
    );
  const entry = { 'vscode-mcp': './core/src/cli/main.ts' };
  // Each module is a string until it is needed: to parse them all would double the time of a start.
  return { ...bundle('cli', entry, output, [shebang, executable]), devtool: 'eval' };
}

module.exports = [
  ...listExtensions()
    .filter(({ manifest }) => manifest.main)
    .map(extensionBundle),
  commandLineBundle(),
];
