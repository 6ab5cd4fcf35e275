// The tools that other extensions wrote for the editor's chat.
import type { API, Disposable, Registration, Tool } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import { invoke, prepareInvocation, type Contribution } from './invocation';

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
    .flatMap((extension) => {
      const tools = (extension.packageJSON as Manifest).contributes?.languageModelTools ?? [];
      return tools.map((tool) => ({ ...tool, extension }));
    });
}

function toTool(contribution: Contribution): Tool {
  const { name, modelDescription, inputSchema } = contribution;
  return {
    name: `lm__${name}`,
    description: modelDescription,
    inputSchema: { ...inputSchema, type: 'object' },
    effect: 'execute',
    listed: false,
    passthrough: true,
    prepare: (input, { signal }) => prepareInvocation(contribution, input, signal),
    run: (input, { plan, signal }) => invoke(name, input, plan, signal),
  };
}
