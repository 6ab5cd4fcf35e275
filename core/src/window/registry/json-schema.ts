import type { ObjectSchema } from '@vscode-mcp/api';
import Ajv, { type Options, type ValidateFunction } from 'ajv';
import Ajv2020 from 'ajv/dist/2020';

const OPTIONS: Options = {
  strict: false,
  allErrors: true,
  logger: false,
  validateFormats: false,
  validateSchema: false,
  code: { optimize: false },
};

let metaChecker: Ajv | undefined;

/** Why this is no JSON Schema. Later drafts pass too: draft-07 allows keywords that it lacks. */
export function schemaProblem(schema: ObjectSchema): string | undefined {
  const { $schema, ...body } = schema;
  metaChecker ??= new Ajv(OPTIONS);
  if (metaChecker.validateSchema(body)) return undefined;
  return metaChecker.errorsText(metaChecker.errors?.slice(0, 1), { dataVar: 'inputSchema' });
}

/** Each schema gets its own compiler, since one keeps all that it has ever compiled. */
export function compileSchema(
  schema: ObjectSchema,
  draft = String(schema.$schema),
): ValidateFunction {
  const { $schema, $async, ...body } = schema;
  const Compiler = /draft-0/.test(draft) ? Ajv : Ajv2020;
  return new Compiler({ ...OPTIONS, meta: false }).compile(body);
}
