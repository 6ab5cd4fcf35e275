import type { Preparation, ToolResult } from '@vscode-mcp/api';
import { isObject, TIMED_OUT, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { CHAT_TOOL_MINUTES } from '../delays';
import { registeredChatTool, type ChatTool } from '../internals/chat-tools';
import { contentOf } from './content';

/** An entry of `languageModelTools` in an extension's manifest. */
export interface Contribution {
  readonly name: string;
  readonly modelDescription: string;
  readonly inputSchema?: object;
  readonly toolReferenceName?: string;
  readonly legacyToolReferenceFullNames?: readonly string[];
  readonly extension: vscode.Extension<unknown>;
}

export interface ChatPlan extends Preparation {
  /** With none, the editor runs it. */
  readonly tool?: ChatTool;
}

/** What the editor would ask in a dialog becomes the reason for a request of ours. */
export async function prepareInvocation(
  contribution: Contribution,
  input: object,
  signal: AbortSignal,
): Promise<ChatPlan> {
  const { name, extension } = contribution;
  if (!vscode.lm.tools.some((tool) => tool.name === name)) {
    throw new Error(
      `The editor does not offer ${name} now. Its extension, or the editor's AI features, may be switched off.`,
    );
  }
  await bounded(name, signal, () => extension.activate());
  const tool = registeredChatTool(name);
  // The dialog then follows their click, and not a key.
  if (!tool) return { mustAsk: 'The editor may ask about it again, in a dialog' };
  const prepared = await bounded(name, signal, (token) =>
    tool.prepareInvocation?.({ input }, token),
  );
  const { title, message = '' } = prepared?.confirmationMessages ?? {};
  if (title) return { tool, mustAsk: `The tool asks: ${textOf(title)} ${textOf(message)}`.trim() };
  return isNeverAutomatic(contribution) ? { tool, mustAsk: `${ELIGIBLE} says so` } : { tool };
}

export async function invoke(
  name: string,
  input: object,
  { tool }: ChatPlan,
  signal: AbortSignal,
): Promise<ToolResult> {
  const options = { input, toolInvocationToken: undefined };
  const result = await bounded(name, signal, (token) =>
    tool
      ? tool.invoke(options, token, { report: () => undefined })
      : vscode.lm.invokeTool(name, options, token),
  );
  if (!result) throw new Error(`${name} gave no result.`);
  return { content: result.content.map(contentOf) };
}

const ELIGIBLE = 'chat.tools.eligibleForAutoApproval';

/** An organisation may set this by policy. Its keys may have a tool set's name before a slash. */
function isNeverAutomatic(contribution: Contribution): boolean {
  const { name, toolReferenceName = name, legacyToolReferenceFullNames = [] } = contribution;
  const lastPart = (text: string): string => text.slice(text.lastIndexOf('/') + 1);
  const names = [toolReferenceName, ...legacyToolReferenceFullNames].map(lastPart);
  const setting = vscode.workspace.getConfiguration().get(ELIGIBLE);
  return Object.entries(isObject(setting) ? setting : {}).some(
    ([key, isEligible]) => !isEligible && names.includes(lastPart(key)),
  );
}

function textOf(text: string | vscode.MarkdownString): string {
  return typeof text === 'string' ? text : text.value;
}

async function bounded<T>(
  name: string,
  signal: AbortSignal,
  work: (token: vscode.CancellationToken) => T | PromiseLike<T>,
): Promise<T> {
  const source = new vscode.CancellationTokenSource();
  try {
    const running = Promise.resolve(work(source.token));
    const result = await within(running, CHAT_TOOL_MINUTES * 60_000, signal);
    if (result !== TIMED_OUT) return result;
    throw new Error(
      `${name} gave no answer in ${CHAT_TOOL_MINUTES} minutes. It may be waiting for the person.`,
    );
  } catch (error) {
    source.cancel();
    throw error;
  } finally {
    source.dispose();
  }
}
