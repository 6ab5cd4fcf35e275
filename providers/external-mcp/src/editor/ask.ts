// What the person is asked in the editor. Each of these takes the keys, so it follows a click.
import type { Elicitation, ElicitationAnswer } from '@vscode-mcp/api';
import { inert, visible } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { Input } from '../config/inputs';
import { fieldsOf, type Field } from '../form-fields';
import { browser } from '../internals/browser';

const CANCEL = { action: 'cancel' } as const;
const ignoreFocusOut = true;

export async function askInput(serverName: string, input: Input): Promise<string | undefined> {
  const title = inert(`A value for the MCP server "${serverName}"`);
  const prompt = inert(input.description, 500);
  if (!input.options) {
    const options = {
      title,
      prompt,
      ignoreFocusOut,
      password: input.isSecret,
      value: input.default,
    };
    return vscode.window.showInputBox(options);
  }
  const items = input.options.map(({ label, value }) => ({ label: inert(label), value }));
  const options = { title, placeHolder: prompt, ignoreFocusOut };
  return (await vscode.window.showQuickPick(defaultFirst(items, input.default), options))?.value;
}

export async function showForm(
  serverName: string,
  question: Elicitation,
  signal: AbortSignal,
): Promise<ElicitationAnswer> {
  const source = new vscode.CancellationTokenSource();
  signal.addEventListener('abort', () => source.cancel());
  const title = inert(`The MCP server "${serverName}" asks: ${question.message}`, 500);
  const fields = question.mode === 'url' ? [] : fieldsOf(question.requestedSchema);
  if (fields.length === 0) return confirm(serverName, question, signal);

  const content: Record<string, unknown> = {};
  for (const [at, field] of fields.entries()) {
    const step = fields.length > 1 ? `${title} (${at + 1}/${fields.length})` : title;
    const given = await (field.choices ? choose : type)(field, step, source.token);
    if (!given) return CANCEL;
    if (given.value !== undefined) content[field.name] = given.value;
  }
  return { action: 'accept', content };
}

/** In a dialog, which alone shows a long message and a whole address. */
async function confirm(
  serverName: string,
  question: Elicitation,
  signal: AbortSignal,
): Promise<ElicitationAnswer> {
  const url =
    question.mode === 'url' && URL.canParse(question.url) ? new URL(question.url) : undefined;
  if (question.mode === 'url' && !/^https?:$/.test(url?.protocol ?? ''))
    return { action: 'decline' };
  const accept = url ? `Open ${url.host}` : 'Accept';
  const detail = [visible(question.message), url?.href].filter(Boolean).join('\n\n');
  const message = inert(`The MCP server "${serverName}" asks:`);
  const choice = await vscode.window.showInformationMessage(
    message,
    { modal: true, detail },
    accept,
    'Decline',
  );
  if (!choice || signal.aborted) return CANCEL;
  if (choice !== accept) return { action: 'decline' };
  if (!url) return { action: 'accept', content: {} };
  return (await browser.open(url.href)) ? { action: 'accept' } : CANCEL;
}

type FieldValue = Promise<{ value: unknown } | undefined>;

async function type(field: Field, title: string, token: vscode.CancellationToken): FieldValue {
  const text = await vscode.window.showInputBox(
    {
      title,
      ignoreFocusOut,
      prompt: inert(field.label, 500),
      placeHolder: field.isRequired ? undefined : 'Optional',
      value: field.default === undefined ? '' : String(field.default),
      validateInput: field.problem,
    },
    token,
  );
  return text === undefined ? undefined : { value: field.valueOf(text) };
}

async function choose(field: Field, title: string, token: vscode.CancellationToken): FieldValue {
  const items = field.choices!.map(({ label, value }) => ({ label: inert(label), value }));
  const options = { title, ignoreFocusOut, placeHolder: inert(field.label, 500) };
  if (!field.takesMany) {
    const none = field.isRequired ? [] : [{ label: 'Leave Out', value: undefined }];
    return vscode.window.showQuickPick(
      [...defaultFirst(items, field.default), ...none],
      options,
      token,
    );
  }
  for (let values = [field.default].flat(), problem: string | undefined; ;) {
    const chosen = await vscode.window.showQuickPick(
      items.map((item) => ({ ...item, picked: values.includes(item.value) })),
      { ...options, canPickMany: true, placeHolder: problem ?? options.placeHolder },
      token,
    );
    if (!chosen) return undefined;
    values = chosen.map(({ value }) => value);
    problem = field.problem(values);
    if (!problem) return { value: values.length > 0 || field.isRequired ? values : undefined };
  }
}

function defaultFirst<T extends { value: unknown }>(items: readonly T[], first: unknown): T[] {
  return items.toSorted((a, b) => Number(b.value === first) - Number(a.value === first));
}
