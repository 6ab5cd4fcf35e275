// What crosses a link. A new field is optional, and a new message is sent only to a peer that has
// named its feature. Any change that an older peer would misread needs a new LINK_VERSION.
import type {
  Arguments,
  Elicitation,
  ElicitationAnswer,
  ElicitationMode,
  LogLevel,
  ToolResult,
} from '@vscode-mcp/api';
import {
  IsArray,
  IsBoolean,
  IsIn,
  IsInt,
  IsNumber,
  IsObject,
  IsOptional,
  IsString,
  Matches,
  MaxLength,
  ValidateBy,
  validateSync,
} from 'class-validator';
import {
  CHECK_WATCHES,
  LIBRARY_METHODS,
  type AbortReason,
  type Caller,
  type CatalogEntry,
  type Failure,
  type LibraryRequest,
  type ToolListing,
} from '../service';

export const LINK_VERSION = 1;

/** `library`: the messages `request`, `reply` and `watch`. The other is a method of `request`. */
export const FEATURES = ['library', CHECK_WATCHES];

/** A window offers its tools; a client calls them. Each role has its own token. */
export type Role = 'window' | 'client';

type Shape<T extends object = object> = new () => T;

const Hex = (): PropertyDecorator => Matches(/^[\da-f]{64}$/);
const Fits = (shape: Shape, each = false): PropertyDecorator =>
  ValidateBy(
    { name: 'fits', validator: { validate: (value) => !problemWith(shape, value) } },
    { each },
  );

class CallerShape implements Caller {
  @IsString() id!: string;
  @IsString() name!: string;
  @IsOptional() @IsString() directory?: string;
  @IsOptional() @IsString() pin?: string;
  @IsOptional() @IsArray() @IsString({ each: true }) without?: readonly string[];
}

class EntryShape implements CatalogEntry {
  @IsObject() listing!: ToolListing;
  @IsBoolean() listed!: boolean;
  @IsBoolean() ownsSessionId!: boolean;
}

/** The one part that every version keeps, so that two can tell each other apart. */
class Versioned {
  @IsInt() version!: number;
  @Matches(/^[\w.+-]{1,40}$/) product!: string;
}

class Greeting extends Versioned {
  @IsOptional() @IsArray() @IsString({ each: true }) features?: readonly string[];
}

class Hello extends Greeting {
  @IsIn(['window', 'client']) role!: Role;
  @Hex() nonce!: string;
}

class Challenge extends Greeting {
  @Hex() nonce!: string;
  @Matches(/^[\w-]{1,64}$/) identity!: string;
  @IsInt() port!: number;
  @Hex() proof!: string;
}

class Proof {
  @Hex() proof!: string;
  @IsOptional() @Hex() localProof?: string;
}

class Register {
  @Matches(/^[\w-]{1,64}$/) id!: string;
  @IsString() @MaxLength(1000) label!: string;
  @IsArray() @IsString({ each: true }) folders!: readonly string[];
  @IsArray() @IsString({ each: true }) realFolders!: readonly string[];
  /** Only the window's own machine can make it. Earlier versions send none. */
  @IsOptional() @Hex() key?: string;
}

class Numbered {
  @IsInt() id!: number;
}

class ForCaller extends Numbered {
  @Fits(CallerShape) caller!: Caller;
}

class Work extends ForCaller {
  /** The kinds of question that the client takes. With none, no `question` comes back. */
  @IsOptional() @IsArray() @IsString({ each: true }) modes?: readonly ElicitationMode[];
}

class Call extends Work {
  @IsString() name!: string;
  @IsObject() arguments!: Arguments;
  @IsOptional() @IsObject() resend?: { callId?: string };
}

class Request extends Work {
  @IsIn([...LIBRARY_METHODS, CHECK_WATCHES]) method!: LibraryRequest['method'];
  @IsObject() params!: Arguments;
}

class Watch extends ForCaller {
  @IsOptional() @IsString() uri?: string;
}

class ErrorShape {
  @IsInt() code!: number;
  @IsString() message!: string;
}

class Reply extends Numbered {
  @IsOptional() @IsObject() result?: Arguments;
  @IsOptional() @Fits(ErrorShape) error?: Failure['error'];
}

/** `id` is the question's own. */
class Question extends Numbered {
  @IsInt() callId!: number;
  @IsObject() question!: Elicitation;
}

class Answer extends Numbered {
  @IsOptional() @IsObject() answer?: ElicitationAnswer;
}

class Cancel extends Numbered {
  @IsIn(['cancelled', 'disconnected']) reason!: AbortReason;
}

class Tools extends Numbered {
  @IsArray() @Fits(EntryShape, true) entries!: readonly CatalogEntry[];
}

class Result extends Numbered {
  @IsObject() result!: ToolResult;
}

class Progress extends Numbered {
  @IsOptional() @IsString() message?: string;
  @IsOptional() @IsNumber() done?: number;
  @IsOptional() @IsNumber() total?: number;
}

class Log extends Numbered {
  @IsString() message!: string;
  @IsIn(['debug', 'info', 'warning', 'error']) level!: LogLevel;
}

class Notify extends Numbered {
  @IsString() method!: string;
  @IsOptional() @IsObject() params?: Arguments;
}

class EndClient {
  @IsString() clientId!: string;
}

/** class-validator refuses a class with no rules. */
class Bare {
  @IsString() type!: string;
}

const SHAPES = {
  hello: Hello,
  challenge: Challenge,
  mismatch: Versioned,
  proof: Proof,
  register: Register,
  // From the side that calls.
  list: ForCaller,
  call: Call,
  request: Request,
  answer: Answer,
  watch: Watch,
  cancel: Cancel,
  subscribe: ForCaller,
  unsubscribe: Numbered,
  endClient: EndClient,
  // From the side that serves.
  tools: Tools,
  result: Result,
  reply: Reply,
  question: Question,
  withdraw: Numbered,
  progress: Progress,
  log: Log,
  notify: Notify,
  toolsChanged: Bare,
};

type Shapes = typeof SHAPES;
export type MessageType = keyof Shapes;
export type Message<T extends MessageType = MessageType> = {
  [K in T]: { type: K } & InstanceType<Shapes[K]>;
}[T];

/**
 * Gives nothing for a type of message that only a later version knows.
 * @throws If the text is not a valid message. The error quotes none of it.
 */
export function parseMessage(text: string): Message | undefined {
  let value: { type?: unknown; version?: unknown } | null;
  try {
    value = JSON.parse(text) as typeof value;
  } catch {
    throw new Error('a message is not JSON');
  }
  const type = value?.type;
  if (typeof type !== 'string') throw new Error('a message has no known type');
  if (!Object.hasOwn(SHAPES, type)) return undefined;
  // Another version's greeting may have other fields.
  const isForeign = (type === 'hello' || type === 'challenge') && value?.version !== LINK_VERSION;
  const message = isForeign ? { ...value, type: 'mismatch' } : value;
  const problem = problemWith(SHAPES[isForeign ? 'mismatch' : (type as MessageType)], message);
  if (problem) throw new Error(`a "${type}" message has a bad ${problem}`);
  return message as Message;
}

function problemWith(shape: Shape, value: unknown): string | undefined {
  if (typeof value !== 'object' || value === null) return 'shape';
  // Either would change which rules apply.
  if (Object.hasOwn(value, '__proto__') || Object.hasOwn(value, 'constructor')) return 'shape';
  return validateSync(Object.assign(new shape(), value))[0]?.property;
}
