import type { Call, Tool, ToolResult } from '@vscode-mcp/api';
import { schemaOf } from './input-schema';

export interface ToolDefinition<Input> extends Omit<Tool<Input>, 'inputSchema' | 'run'> {
  /** A class whose class-validator decorators give the schema. Leave it out for no arguments. */
  readonly input?: new () => Input;
  /** A string stands for a text result. */
  run(input: Input, call: Call): string | ToolResult | PromiseLike<string | ToolResult>;
}

/** Makes a tool whose input is one decorated class. Field initialisers are the defaults. */
export function defineTool<Input extends object>(definition: ToolDefinition<Input>): Tool {
  const { input: InputClass, prepare, run, ...description } = definition;
  const withDefaults = (input: object): Input =>
    (InputClass ? Object.assign(new InputClass(), input) : input) as Input;
  return {
    ...description,
    inputSchema: InputClass ? schemaOf(InputClass) : { type: 'object', properties: {} },
    ...(prepare && { prepare: (input, context) => prepare(withDefaults(input), context) }),
    async run(input, call) {
      const result = await run(withDefaults(input), call);
      return typeof result === 'string' ? textResult(result) : result;
    },
  };
}

export function textResult(text: string): ToolResult {
  return { content: [{ type: 'text', text }] };
}

export function errorResult(text: string): ToolResult {
  return { content: [{ type: 'text', text }], isError: true };
}
