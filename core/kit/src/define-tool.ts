import type {
  Call,
  CallContext,
  ObjectSchema,
  Preparation,
  Tool,
  ToolResult,
} from '@vscode-mcp/api';
import { schemaOf } from './input-schema';

const NO_INPUT: ObjectSchema = { type: 'object', properties: {} };

export interface PlannedCall<Plan> extends Preparation {
  /** Handed to `run`, so that what the person was shown is what runs. */
  readonly plan?: Plan;
}

export interface ToolDefinition<Input, Plan = undefined> extends Omit<
  Tool<Input>,
  'inputSchema' | 'prepare' | 'run'
> {
  /** A JSON Schema, or a class whose class-validator decorators give one. None for no arguments. */
  readonly input?: ObjectSchema | (new () => Input);
  prepare?(input: Input, context: CallContext): PlannedCall<Plan> | PromiseLike<PlannedCall<Plan>>;
  /** A string stands for a text result. */
  run(input: Input, call: Call, plan: Plan): string | ToolResult | PromiseLike<string | ToolResult>;
}

/** Makes a tool whose `run` gets the defaults: the schema's, or the initialisers of the class. */
export function defineTool<Input extends object, Plan = undefined>(
  definition: ToolDefinition<Input, Plan>,
): Tool {
  const { input: shape = NO_INPUT, prepare, run, ...description } = definition;
  const withDefaults = (input: object): Input =>
    (typeof shape === 'function'
      ? Object.assign(new shape(), input)
      : { ...defaultsOf(shape), ...input }) as Input;
  // A call has the same signal in both steps.
  const plans = new WeakMap<AbortSignal, Plan>();
  const keepPlan = ({ signal }: CallContext, prepared: PlannedCall<Plan>): Preparation => {
    if (prepared?.plan !== undefined) plans.set(signal, prepared.plan);
    return prepared;
  };
  return {
    ...description,
    inputSchema: typeof shape === 'function' ? schemaOf(shape) : shape,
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

function defaultsOf({ properties = {} }: ObjectSchema): object {
  const defaults = Object.entries(properties).flatMap(
    ([name, { default: value }]: [string, { default?: unknown }]) =>
      value === undefined ? [] : [[name, structuredClone(value)]],
  );
  return Object.fromEntries(defaults) as object;
}

export function textResult(text: string): ToolResult {
  return { content: [{ type: 'text', text }] };
}

export function errorResult(text: string): ToolResult {
  return { content: [{ type: 'text', text }], isError: true };
}
