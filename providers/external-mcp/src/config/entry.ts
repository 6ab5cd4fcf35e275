import { isObject } from '@vscode-mcp/base';
import {
  IsArray,
  IsBoolean,
  IsIn,
  IsObject,
  IsOptional,
  isPort,
  IsString,
  ValidateBy,
  validateSync,
} from 'class-validator';
import { mapValues } from '../json';

export interface StdioTarget {
  readonly kind: 'stdio';
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
  readonly envFile?: string;
}

export interface HttpTarget {
  readonly kind: 'http';
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly isSse?: true;
  /** A line of shell that prints more headers. */
  readonly headersHelper?: string;
  readonly oauth?: Readonly<Partial<Record<(typeof OAUTH_FIELDS)[number], string>>>;
}

const OAUTH_FIELDS = [
  'clientId',
  'clientSecret',
  'clientMetadataUrl',
  'callbackPort',
  'scopes',
] as const;

/** How to reach a server. */
export type Target = StdioTarget | HttpTarget;

type Scalar = string | number | boolean;
type Values = Record<string, Scalar | null>;

const HTTP_TYPES = ['http', 'streamable-http', 'streamableHttp', 'streamable_http'];
const USED_FIELDS = {
  stdio: ['command', 'args', 'env', 'cwd', 'envFile'],
  http: ['url', 'headers', 'headersHelper', 'oauth'],
};

const isScalar = (value: unknown): boolean => typeof value !== 'object';

function HoldsScalars(allowNull: boolean): PropertyDecorator {
  return ValidateBy({
    name: 'holdsScalars',
    validator: {
      validate: (values: object) =>
        Object.values(values).every((value) => isScalar(value) || (allowNull && value === null)),
      defaultMessage: () => '$property must hold only strings, numbers and booleans',
    },
  });
}

class ServerEntry {
  @IsOptional() @IsIn(['stdio', 'sse', ...HTTP_TYPES]) type?: string;
  @IsOptional() @IsBoolean() disabled?: boolean;
  @IsOptional() @IsString() command?: string;
  @IsOptional() @HoldsScalars(false) @IsArray() args?: Scalar[];
  @IsOptional() @HoldsScalars(true) @IsObject() env?: Values;
  @IsOptional() @IsString() cwd?: string;
  @IsOptional() @IsString() envFile?: string;
  @IsOptional() @IsBoolean() sandboxEnabled?: boolean;
  @IsOptional() @IsString() headersHelper?: string;
  @IsOptional() @IsObject() oauth?: Values;
  @IsOptional() @IsString() url?: string;
  @IsOptional() @HoldsScalars(true) @IsObject() headers?: Values;
}

export function isDisabled(raw: unknown): boolean {
  return isObject(raw) && raw.disabled === true;
}

/**
 * The target as written, with variables unexpanded. Entries that mean the same give equal JSON,
 * which stored consents depend on: a member that is not given stays out.
 * @throws If the entry cannot be used.
 */
export function parseEntry(raw: unknown): { target: Target; ignoredFields: string[] } {
  if (!isObject(raw)) throw new Error('Its entry must be an object with "command" or "url".');
  const entry: ServerEntry = Object.setPrototypeOf(
    { ...raw, constructor: ServerEntry },
    ServerEntry.prototype,
  );
  const problems = validateSync(entry).map(({ constraints }) => Object.values(constraints!)[0]);
  if (problems.length > 0) throw new Error(`In its entry, ${problems.join('; ')}.`);

  const target = toTarget(entry);
  const texts = Object.values(target).flatMap((value) =>
    isObject(value) ? Object.entries(value).flat() : value,
  );
  if (texts.some((text) => String(text).includes('\0'))) {
    throw new Error('Its entry holds a NUL character. Remove it.');
  }
  const used = ['type', 'disabled', ...USED_FIELDS[target.kind]];
  const ignoredFields = [
    ...Object.keys(raw).filter((field) => !used.includes(field)),
    ...Object.keys(entry.oauth ?? {}).flatMap((key) => (isOAuthField(key) ? [] : `oauth.${key}`)),
  ];
  return { target, ignoredFields };
}

function toTarget(entry: ServerEntry): Target {
  const { type, command, args, env, cwd, envFile, url, headers, headersHelper, oauth } = entry;
  if (entry.sandboxEnabled) {
    throw new Error('Its entry asks for a sandbox, which only the editor itself can give it.');
  }
  if (!type && command && url) {
    throw new Error('Its entry has both "command" and "url". Remove one, or give its "type".');
  }
  if (type ? type !== 'stdio' : url) {
    if (!url) throw new Error(`Its entry has the type "${type}", so it needs a "url".`);
    return {
      kind: 'http',
      url,
      headers: toStrings(headers),
      ...(type === 'sse' && { isSse: true }),
      ...(headersHelper && { headersHelper }),
      ...(oauth && { oauth: toOAuth(oauth) }),
    };
  }
  if (!command) throw new Error(`Its entry needs a "command"${type ? '' : ' or a "url"'}.`);
  const badName = Object.keys(env ?? {}).find((name) => name === '' || name.includes('='));
  if (badName !== undefined) throw new Error(`In its "env", "${badName}" is not a variable name.`);
  return {
    kind: 'stdio',
    command,
    args: (args ?? []).map(String),
    env: toStrings(env),
    cwd: cwd || '.',
    ...(envFile && { envFile }),
  };
}

function isOAuthField(key: string): boolean {
  return (OAUTH_FIELDS as readonly string[]).includes(key);
}

function toOAuth(given: Values): HttpTarget['oauth'] {
  const known = Object.entries(given).filter(([key]) => isOAuthField(key));
  const bad = known.find(([, value]) => value !== null && ![value].flat().every(isScalar));
  if (bad) throw new Error(`In its "oauth", "${bad[0]}" must be a string.`);
  // Some clients write the scopes as a list.
  const oauth = toStrings(
    mapValues(Object.fromEntries(known), (value) =>
      Array.isArray(value) ? value.join(' ') : value,
    ),
  );
  if (oauth.callbackPort !== undefined && !isPort(oauth.callbackPort))
    throw new Error('In its "oauth", "callbackPort" must be a port number.');
  return oauth;
}

function toStrings(values: Values | undefined): Record<string, string> {
  const given = Object.entries(values ?? {}).filter(([, value]) => value !== null);
  return mapValues(Object.fromEntries(given.sort(([a], [b]) => (a < b ? -1 : 1))), String);
}
