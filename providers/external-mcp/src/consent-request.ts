import type { ConsentRequest } from '@vscode-mcp/api';
import { visible } from '@vscode-mcp/base';
import path from 'node:path';
import type { Definition, Runnable } from './config/definitions';

export type RunnableDefinition = Definition & { readonly plan: Runnable };

export const CONSENT_KEY = 'servers';

export function needsConsent(definition: Definition): definition is RunnableDefinition {
  return definition.source.file !== undefined && definition.plan.kind === 'run';
}

/** @param approved The fingerprints of those that already run. They go last. */
export function consentRequest(
  definitions: readonly RunnableDefinition[],
  approved: ReadonlySet<string>,
): ConsentRequest {
  const fresh = definitions.filter(({ fingerprint }) => !approved.has(fingerprint));
  const unchanged = definitions.filter(({ fingerprint }) => approved.has(fingerprint));
  const count = fresh.length === 1 ? 'an MCP server' : `${fresh.length} MCP servers`;
  return {
    key: CONSENT_KEY,
    parts: definitions.map(({ fingerprint }) => fingerprint),
    fingerprint: JSON.stringify(definitions.map(({ fingerprint }) => fingerprint).sort()),
    message: `This workspace wants to start ${count}.`,
    detail: [
      'A server runs with your rights, and is given the value of each variable named here. Start only what you trust.',
      ...fresh.map(describe),
      ...(unchanged.length > 0 ? ['Unchanged since you approved them:'] : []),
      ...unchanged.map(describe),
    ].join('\n\n'),
    action: 'Start Servers',
  };
}

function describe({ name, source, plan: { written, fileEnv = {} } }: RunnableDefinition): string {
  const pairs = (label: string, values: object, separator: string): string[] =>
    Object.entries(values).map(
      ([key, value]) => `${label}: ${word(key)}${separator}${word(value)}`,
    );
  const lines =
    written.kind === 'http'
      ? [
          `URL: ${word(written.url)}`,
          ...pairs('Header', written.headers, ': '),
          ...(written.headersHelper
            ? [`Command, for more headers: ${word(written.headersHelper)}`]
            : []),
          ...pairs('Sign-in', written.oauth ?? {}, '='),
        ]
      : [
          `Command: ${[written.command, ...written.args].map(word).join(' ')}`,
          ...(written.envFile ? [`Environment file: ${word(written.envFile)}`] : []),
          ...Object.entries(fileEnv).map(
            ([key, value]) => `From that file: ${word(key)}=${unlessSecret(key, value)}`,
          ),
          ...pairs('Environment', written.env, '='),
          `Folder: ${word(workingFolder(written.cwd, source.folder!.path))}`,
        ];
  return [`Server ${word(name)}, from ${word(source.label)}`, ...lines].join('\n');
}

/** A value such as that of NODE_OPTIONS decides what runs, so only secrets are left out. */
function unlessSecret(name: string, value: string): string {
  const isSecret =
    /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(_|$)|(^|_)(PASS|PAT|AUTH|DSN)$/i.test(name);
  return isSecret
    ? '(a secret, not shown)'
    : word(value.replace(/(?<=^[\w+]+:\/\/[^\s/:@]*:)[^\s/@]+(?=@)/, '***'));
}

function workingFolder(cwd: string, folder: string): string {
  const known = cwd.replaceAll('${workspaceFolder}', () => folder);
  if (/^(~([\\/]|$)|\$\{)/.test(known)) return known;
  // Resolving would let a `..` swallow a variable, whose value may have several parts.
  if (!known.includes('${')) return path.resolve(folder, known);
  return path.isAbsolute(known) ? known : folder + path.sep + known;
}

/** One value on one line, quoted where its ends or its characters could be mistaken. */
function word(text: string): string {
  if (/^[^\s"']+$/.test(text) && visible(text) === text) return text;
  const escaped = visible(text.replace(/["\\]/g, '\\$&')).replaceAll('\n', '\\n');
  // A dialog draws a run of spaces as one.
  return `"${escaped.replace(/(?<= ) /g, '\\u{20}')}"`;
}
