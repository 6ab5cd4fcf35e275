// The generated pages of the manual.
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { root } from '../rig/support';
import { manifests, settingsOf } from './product';

const GENERATED = '<!-- Generated from the source by `npm run docs`. -->';

const TOOLS_INTRO = `
## Rules for every tool

- \`session_id\` names the window: its id, its name, or an absolute path in one of its folders ([windows](windows.md)).
- \`file\` and \`cwd\` take an absolute path, a workspace-relative path or a URI. Results print paths that can be passed back in. With several folders, these start with the folder's name.
- Lines and columns count from 1.
- An unknown or ill-typed argument is an error that names the valid ones. \`null\` for an optional argument means "not given".
- \`isError\` means that the tool could not do its job. A command's non-zero exit is an ordinary result.
- Text, embedded resources and structured content over \`vscode-mcp.maxOutputBytes\` are cut, and say so. Images are never cut.
- A tool marked _gated_ needs approval where its input writes or executes ([approvals](approvals.md)).

\`*\` marks a required parameter.`;

const cell = (text) => String(text).replace(/[|<]/g, '\\$&').replace(/\n+/g, ' ');
/** Tool descriptions are plain text. */
const plain = (text = '') => text.replace(/[\\*]/g, '\\$&');
export const table = (head, rows) =>
  [head, head.map(() => '-'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
const code = (value) => `\`${JSON.stringify(value)}\``;

function toolSection({
  name,
  description,
  annotations,
  inputSchema: { properties, required = [] },
}) {
  const rows = Object.entries<Record<string, never>>(properties)
    .filter(([parameter]) => parameter !== 'session_id')
    .map(([parameter, schema]) => [
      `\`${parameter}\`${required.includes(parameter) ? '\\*' : ''}`,
      (schema.enum as string[])?.map((value) => `\`${value}\``).join(', ') ?? schema.type ?? 'any',
      cell(plain(schema.description)),
    ]);
  return [
    `### \`${name}\`${annotations.readOnlyHint ? '' : ' (gated)'}`,
    plain(description).replace(/</g, '\\<'),
    ...(rows.length > 0 ? [table(['Parameter', 'Type', 'Meaning'], rows)] : []),
  ];
}

function toolsPage(groups) {
  const sections = Object.entries<never[]>(groups).flatMap(([id, tools]) =>
    tools.length > 0 ? [`## ${id}`, ...tools.flatMap(toolSection)] : [],
  );
  return ['# Tools', GENERATED, TOOLS_INTRO, ...sections];
}

function settingsPage() {
  const settings = manifests()
    .flatMap(settingsOf)
    .map(([key, setting]) => {
      const choices = ((setting.enumDescriptions ?? []) as string[]).map(
        (text, at) => `\`${setting.enum[at]}\`: ${text}`,
      );
      return [
        `\`${key.replace('vscode-mcp.', '')}\`${setting.scope === 'machine' ? ' †' : ''}`,
        JSON.stringify(setting.default).length > 40 ? 'see the setting' : code(setting.default),
        cell([setting.description ?? setting.markdownDescription, ...choices].join(' ')),
      ];
    });
  const commands = manifests()
    .flatMap(({ contributes }) => contributes?.commands ?? [])
    .map(({ command, title }) => [`\`${command}\``, title]);
  return [
    '# Settings and commands',
    GENERATED,
    'Every setting starts with `vscode-mcp.` and applies without a reload. Those marked † have machine scope: a repository cannot set them, and in a remote window they go in the Remote settings.',
    table(['Setting', 'Default', 'Meaning'], settings),
    table(['Command', 'Title'], commands),
  ];
}

/** Each page's path and text. */
export async function generatedPages(groups) {
  const pages = Object.entries({
    'docs/tools.md': toolsPage(groups),
    'docs/settings.md': settingsPage(),
  });
  return Promise.all(
    pages.map(async ([name, blocks]) => {
      const file = path.join(root, name);
      return [file, await formatPage(file, blocks.join('\n\n'))];
    }),
  );
}

export async function formatPage(file, text) {
  return format(text, { ...(await resolveConfig(file)), parser: 'markdown' });
}
