// The tools that other extensions wrote for the editor's chat.
import type { API, Call, Disposable, Registration, Tool, ToolResult } from '@vscode-mcp/api';
import { TIMED_OUT, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { CHAT_TOOL_MINUTES } from '../delays';
import { contentOf } from './content';

interface Contribution {
  readonly name: string;
  readonly modelDescription: string;
  readonly inputSchema?: object;
}

interface Manifest {
  readonly contributes?: { readonly languageModelTools?: readonly Contribution[] };
}

/** The provider appears once an extension has such a tool. */
export function offerChatTools(api: API, extension: vscode.Extension<unknown>): Disposable {
  let registration: Registration | undefined;
  const register = (): void => {
    if (registration || contributions().length === 0) return;
    registration = api.registerProvider(extension, {
      id: 'lm',
      label: "Other Extensions' Tools",
      onDidChangeTools: vscode.extensions.onDidChange,
      provideTools: () => contributions().map(toTool),
    });
  };
  register();
  return vscode.Disposable.from(vscode.extensions.onDidChange(register), {
    dispose: () => registration?.dispose(),
  });
}

/** From manifests, for `vscode.lm.tools` also holds the editor's own tools and MCP servers', ours among them. */
function contributions(): Contribution[] {
  return vscode.extensions.all
    .filter(({ id }) => !id.startsWith('vscode.'))
    .flatMap(({ packageJSON }) => (packageJSON as Manifest).contributes?.languageModelTools ?? []);
}

function toTool({ name, modelDescription, inputSchema }: Contribution): Tool {
  return {
    name: `lm__${name}`,
    description: modelDescription,
    inputSchema: { ...inputSchema, type: 'object' },
    effect: 'execute',
    listed: false,
    passthrough: true,
    run: (input, call) => invoke(name, input, call),
  };
}

async function invoke(name: string, input: object, { signal }: Call): Promise<ToolResult> {
  if (!vscode.lm.tools.some((tool) => tool.name === name)) {
    throw new Error(
      `The editor does not offer ${name} now. Its extension, or the editor's AI features, may be switched off.`,
    );
  }
  const source = new vscode.CancellationTokenSource();
  try {
    const running = vscode.lm.invokeTool(
      name,
      { input, toolInvocationToken: undefined },
      source.token,
    );
    const result = await within(running, CHAT_TOOL_MINUTES * 60_000, signal);
    if (result !== TIMED_OUT) return { content: result.content.map(contentOf) };
    throw new Error(
      `${name} gave no answer in ${CHAT_TOOL_MINUTES} minutes. It may be waiting for the person.`,
    );
  } finally {
    source.cancel();
    source.dispose();
  }
}
