import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import { noCircles } from './scripts/lib/no-circles.mjs';

const forbid = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const source = ['core/**/*.ts', '*-extension/**/*.ts', 'providers/**/*.ts'];
const providers =
  'execute|terminal|ide|changes|debug|selection-diff|notebook|external-mcp|example|editor-kit';
const outsideTheCore = {
  regex: `^vscode$|(^|/)(providers|host-extension)/|^@vscode-mcp/(host|${providers})(/|$)`,
  message: 'The core never imports the editor, the host or a provider.',
};
/** From the top down. */
const rooms = ['cli', 'window', 'mesh', 'protocol', 'state'];

export default defineConfig(
  { ignores: ['dist', '**/dist', 'test/fixtures/workspaces'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  { files: ['**/*.js', 'test/**'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: source,
    languageOptions: { parserOptions: { project: './tsconfig.json' } },
    plugins: { own: { rules: { 'no-circles': noCircles } } },
    rules: {
      'own/no-circles': 'error',
      '@typescript-eslint/no-floating-promises': ['error', { checkThenables: true }],
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  { files: ['core/**/*.ts'], rules: forbid(outsideTheCore) },
  rooms.slice(1).map((room) => ({
    files: [`core/src/${room}/**/*.ts`],
    rules: forbid(outsideTheCore, {
      regex: `^(\\.\\./)+(${rooms.slice(0, rooms.indexOf(room)).join('|')})(/|$)|^@vscode-mcp/core`,
      message: `A room imports only those below it: ${rooms.join(' > ')}.`,
    }),
  })),
  {
    files: ['host-extension/**/*.ts'],
    rules: forbid({
      regex: `(^|/)providers/|^@vscode-mcp/(${providers})(/|$)`,
      message: 'The host knows providers through the API alone.',
    }),
  },
  {
    files: ['providers/**/*.ts'],
    rules: forbid({
      regex: `^@vscode-mcp/(?!(api|kit|base|editor-kit)$)|\\.\\./(core|host-extension|providers)(/|$)|\\.\\./(${providers})/src`,
      message: 'A provider imports only @vscode-mcp/api, kit, base and editor-kit.',
    }),
  },
);
