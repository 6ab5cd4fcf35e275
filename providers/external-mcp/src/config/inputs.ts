// The `inputs` of the editor's format: values that the person gives, for `${input:id}`.
import { isObject, variablesIn } from '@vscode-mcp/base';
import type { Target } from './entry';

export interface Input {
  readonly id: string;
  readonly description: string;
  readonly isSecret: boolean;
  readonly default?: string;
  /** To choose from. With none, the value is typed. */
  readonly options?: readonly { readonly label: string; readonly value: string }[];
}

/** `${input:-x}` is the variable `input`, with a default. */
export function inputIdOf(variable: string): string | undefined {
  return /^input:(?!-)([^{}]+)$/.exec(variable)?.[1];
}

/**
 * The inputs that a target uses.
 * @throws If one is not declared, or is of a kind that we do not ask for.
 */
export function inputsOf(target: Target, declared: readonly unknown[] = []): Input[] {
  const used = variablesIn(target).flatMap((name) => inputIdOf(name) ?? []);
  return [...new Set(used)].map((id) => {
    const input = declared.filter(isObject).findLast((each) => each.id === id);
    if (!input) throw new Error(`\${input:${id}} is not among the "inputs" of its file.`);
    const { type = 'promptString', description, password, options } = input;
    const isPick = type === 'pickString' && Array.isArray(options) && options.length > 0;
    if (type !== 'promptString' && !isPick) {
      throw new Error(`The input "${id}" must be a promptString, or a pickString with "options".`);
    }
    return {
      id,
      description: typeof description === 'string' ? description : id,
      isSecret: password === true,
      default: typeof input.default === 'string' ? input.default : undefined,
      options: isPick ? options.map(toOption) : undefined,
    };
  });
}

function toOption(option: unknown): { label: string; value: string } {
  const { value, label = value } = isObject(option) ? option : { value: option };
  return { label: String(label), value: String(value) };
}
