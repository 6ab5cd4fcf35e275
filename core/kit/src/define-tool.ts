import type {
  Call,
  CallContext,
  ObjectSchema,
  Preparation,
  Tool,
  ToolResult,
} from '@vscode-mcp/api';
import { readerOf, type InputShape } from './input-reader';

const NO_INPUT: ObjectSchema = { type: 'object', properties: {} };

export interface PlannedCall<Plan> extends Preparation {
  /** Handed to `run`, so that what the person was shown is what runs. */
  readonly plan?: Plan;
}

export interface ToolDefinition<Input, Plan = undefined> extends Omit<
  Tool<Input>,
  'inputSchema' | 'prepare' | 'run'
> {
  /** A JSON Schema, a Standard Schema, or a class with class-validator's rules. None for no arguments. */
  readonly input?: InputShape<Input>;
  prepare?(input: Input, context: CallContext): PlannedCall<Plan> | PromiseLike<PlannedCall<Plan>>;
  /** A string stands for a text result. */
  run(input: Input, call: Call, plan: Plan): string | ToolResult | PromiseLike<string | ToolResult>;
}

/** Makes a tool whose `run` gets the defaults: the schema's, or the initialisers of the class. */
export function defineTool<Input extends object, Plan = undefined>(
  definition: ToolDefinition<Input, Plan>,
): Tool {
  const { input: shape = NO_INPUT, prepare, run, ...description } = definition;
  const reader = readerOf(shape);
  /** A default may differ each time, and what runs must be what was approved. */
  const inputs = new WeakMap<object, Input>();
  /** For a test that gives one call to both steps. */
  const plans = new WeakMap<AbortSignal, Plan | undefined>();
  return {
    ...description,
    inputSchema: reader.schema,
    ...((prepare || reader.canRefuse) && {
      async prepare(given, context) {
        const input = (await reader.read(given)) as Input;
        inputs.set(given, input);
        const prepared = (await prepare?.(input, context)) ?? {};
        plans.set(context.signal, prepared.plan);
        return prepared;
      },
    }),
    async run(given, call) {
      const input = inputs.get(given) ?? ((await reader.read(given)) as Input);
      const plan = (call.plan as PlannedCall<Plan>)?.plan ?? plans.get(call.signal);
      const result = await run(input, call, plan as Plan);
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
