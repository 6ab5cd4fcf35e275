// What the user docs promise to programs, as flat facts: `<thing>[/<part>][ <aspect>]` and a value.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { runCli } from '../rig/cli';
import { root } from '../rig/support';
import { manifests, settingsOf } from './product';

export const RELEASED_FILE = path.join(root, 'test/reference/released.json');

/** Providers write these, so a new member of one must be optional. */
const WRITTEN_BY_PROVIDERS =
  /^(Provider|Tool|ToolResult|Preparation|Progress|StatusItem|ConsentRequest|SideEndpointOptions)$/;

export async function currentSurface(groups, window) {
  const tools = Object.values<never[]>(groups).flat();
  return Object.fromEntries(
    [
      ...apiFacts(),
      ...tools.flatMap(toolFacts),
      ...manifests().flatMap(manifestFacts),
      ...(await commandLineFacts()),
      ...(await routeFacts(window)),
    ].sort(),
  );
}

/** What a program written against `released` would find missing, changed or newly demanded. */
export function breaks(released, current) {
  const isKept = (key) => {
    const [was, is] = [released[key], current[key]];
    if (key.endsWith(' required')) return was || !is || !(`${key.replace(/\/.*/, '')}` in released);
    const isNew = !(key.replace(/ (min|max)imum$/, '') in released);
    if (key.endsWith(' minimum')) return isNew || (is ?? -Infinity) <= (was ?? -Infinity);
    if (key.endsWith(' maximum')) return isNew || (is ?? Infinity) >= (was ?? Infinity);
    return was === undefined || was === is;
  };
  return Object.keys({ ...released, ...current })
    .filter((key) => !isKept(key))
    .map((key) => `${key}: was ${released[key]}, is ${current[key]}`);
}

export const readReleased = () => JSON.parse(fs.readFileSync(RELEASED_FILE, 'utf8'));

function schemaFacts(key, schema) {
  return [
    [key, String(schema.type)],
    ...(schema.enum ?? []).map((value) => [`${key} accepts ${value}`, true]),
    ...['default', 'minimum', 'maximum']
      .filter((aspect) => aspect in schema)
      .map((aspect) => [
        `${key} ${aspect}`,
        aspect === 'default' ? JSON.stringify(schema.default) : schema[aspect],
      ]),
  ];
}

function toolFacts({ name, inputSchema: { properties, required = [] } }) {
  return [
    [`tool ${name}`, true],
    ...Object.entries(properties).flatMap(([parameter, schema]) =>
      schemaFacts(`tool ${name}/${parameter}`, schema),
    ),
    ...required.map((parameter) => [`tool ${name}/${parameter} required`, true]),
  ];
}

function manifestFacts(manifest) {
  return [
    ...settingsOf(manifest).flatMap(([key, schema]) => schemaFacts(`setting ${key}`, schema)),
    ...(manifest.contributes?.commands ?? []).map(({ command }) => [`command ${command}`, true]),
  ];
}

function apiFacts() {
  const text = fs.readFileSync(path.join(root, 'core/api/index.d.ts'), 'utf8');
  const file = ts.createSourceFile('index.d.ts', text, ts.ScriptTarget.Latest, true);
  const oneLine = (node) => node.getText().replace(/\s+/g, ' ');
  return file.statements.flatMap((statement) => {
    const name = statement.name.text;
    if (ts.isTypeAliasDeclaration(statement)) {
      return (statement.type.types ?? [statement.type]).map((type) => [
        `api ${name} accepts ${oneLine(type)}`,
        true,
      ]);
    }
    return [
      [`api ${name}`, statement.heritageClauses?.map(oneLine).join() ?? ''],
      ...statement.members.flatMap((member) => {
        const key = `api ${name}/${member.name?.text ?? '[index]'}`;
        const isDemanded = WRITTEN_BY_PROVIDERS.test(name) && !member.questionToken;
        return [[key, oneLine(member)], ...(isDemanded ? [[`${key} required`, true]] : [])];
      }),
    ];
  });
}

/** No list names the routes of a window and of the hub, so they are tried. */
async function routeFacts({ record, editor }) {
  const facts = [];
  for (const [door, port, token] of [
    ['window', record.port, record.token],
    ['hub', editor.hubPort, editor.doors.token('hub-token')],
  ]) {
    for (const method of ['POST', 'GET', 'DELETE']) {
      const headers = { Authorization: `Bearer ${token}` };
      const { status, body } = await fetch(`http://127.0.0.1:${port}/mcp`, { method, headers });
      await body?.cancel();
      facts.push([`route ${door} ${method} /mcp`, status !== 404 && status !== 405]);
    }
  }
  return facts;
}

async function commandLineFacts() {
  const help = async (...args) => (await runCli([...args, '--help'])).stdout;
  const commands = (await help())
    .split('Commands:')[1]
    .match(/(?<=^ {2})[a-z]+/gm)
    .filter((name) => name !== 'help');
  const facts = [];
  for (const command of commands) {
    const flags = (await help(command)).match(/(?<=^ {2})--[a-z-]+/gm) ?? [];
    facts.push([`cli ${command}`, true], ...flags.map((flag) => [`cli ${command}/${flag}`, true]));
  }
  return facts;
}
