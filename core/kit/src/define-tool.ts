import type { Call, CallContext, Preparation, Tool, ToolResult } from '@vscode-mcp/api';
import { schemaOf } from './input-schema';

export interface PlannedCall<Plan> extends Preparation {
  /** Handed to `run`, so that what the person was shown is what runs. */
  readonly plan?: Plan;
}

export interface ToolDefinition<Input, Plan = undefined> extends Omit<
  Tool<Input>,
  'inputSchema' | 'prepare' | 'run'
> {
  /** A class whose class-validator decorators give the schema. Leave it out for no arguments. */
  readonly input?: new () => Input;
  prepare?(input: Input, context: CallContext): PlannedCall<Plan> | PromiseLike<PlannedCall<Plan>>;
  /** A string stands for a text result. */
  run(input: Input, call: Call, plan: Plan): string | ToolResult | PromiseLike<string | ToolResult>;
}

/** Makes a tool whose input is one decorated class. Field initialisers are the defaults. */
export function defineTool<Input extends object, Plan = undefined>(
  definition: ToolDefinition<Input, Plan>,
): Tool {
  const { input: InputClass, prepare, run, ...description } = definition;
  const withDefaults = (input: object): Input =>
    (InputClass ? Object.assign(new InputClass(), input) : input) as Input;
  // A call has the same signal in both steps.
  const plans = new WeakMap<AbortSignal, Plan>();
  const keepPlan = ({ signal }: CallContext, prepared: PlannedCall<Plan>): Preparation => {
    if (prepared?.plan !== undefined) plans.set(signal, prepared.plan);
    return prepared;
  };
  return {
    ...description,
    inputSchema: InputClass ? schemaOf(InputClass) : { type: 'object', properties: {} },
    ...(prepare && {
      prepare(input, context) {
        const prepared = prepare(withDefaults(input), context);
        return prepared && 'then' in prepared
          ? prepared.then((settled) => keepPlan(context, settled))
          : keepPlan(context, prepared);
      },
    }),
    async run(input, call) {
      const result = await run(withDefaults(input), call, plans.get(call.signal) as Plan);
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
