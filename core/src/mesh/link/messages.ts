// What crosses a link after its handshake: JSON-RPC. Any change here needs a new LINK_VERSION.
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
  MaxLength,
} from 'class-validator';
import {
  CHECK_WATCHES,
  RESOURCE_AND_PROMPT_METHODS,
  type AbortReason,
  type Caller,
  type CatalogEntry,
  type Failure,
  type ResourceOrPromptRequest,
  type ToolListing,
} from '../../protocol/service';
import { assertFits, Fits, Hex, parseObject, WindowId } from './validate';

class CallerShape implements Caller {
  @IsString() id!: string;
  @IsString() name!: string;
  @IsOptional() @IsString() directory?: string;
  @IsOptional() @IsString() pin?: string;
  @IsOptional() @IsString() terminal?: string;
  @IsOptional() @IsArray() @IsString({ each: true }) without?: readonly string[];
}

class EntryShape implements CatalogEntry {
  @IsObject() listing!: ToolListing;
  @IsBoolean() listed!: boolean;
  @IsBoolean() ownsSessionId!: boolean;
}

class ErrorShape {
  @IsInt() code!: number;
  @IsString() message!: string;
}

class Register {
  @WindowId() id!: string;
  @IsString() @MaxLength(1000) label!: string;
  @IsArray() @IsString({ each: true }) folders!: readonly string[];
  @IsArray() @IsString({ each: true }) realFolders!: readonly string[];
  @IsOptional() @IsBoolean() isSilent?: boolean;
  /** Only the window's own machine can make it. */
  @Hex() key!: string;
}

class ListTools {
  @Fits(CallerShape) caller!: Caller;
}

/** The side that calls numbers each call and subscription, and later messages name it by that. */
class Numbered {
  @IsInt() id!: number;
}

class Subscribe extends Numbered {
  @Fits(CallerShape) caller!: Caller;
}

class Watch extends Subscribe {
  @IsOptional() @IsString() uri?: string;
}

class Work extends Subscribe {
  /** The kinds of question that the client takes. With none, it is asked nothing. */
  @IsOptional() @IsArray() @IsString({ each: true }) modes?: readonly ElicitationMode[];
}

class CallTool extends Work {
  @IsString() name!: string;
  @IsObject() arguments!: Arguments;
  @IsOptional() @IsObject() resend?: { callId?: string };
}

class ResourceOrPrompt extends Work {
  @IsIn([...RESOURCE_AND_PROMPT_METHODS, CHECK_WATCHES]) method!: ResourceOrPromptRequest['method'];
  @IsObject() params!: Arguments;
}

class AskClient extends Numbered {
  @IsObject() question!: Elicitation;
}

class Cancel extends Numbered {
  @IsIn(['cancelled', 'disconnected']) reason!: AbortReason;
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

class ToolList {
  @IsArray() @Fits(EntryShape, true) entries!: readonly CatalogEntry[];
}

class CallResult {
  @IsObject() result!: ToolResult;
}

class Response {
  @IsOptional() @IsObject() result?: Arguments;
  @IsOptional() @Fits(ErrorShape) error?: Failure['error'];
}

class ClientAnswer {
  @IsOptional() @IsObject() answer?: ElicitationAnswer;
}

const PARAMS = {
  // From the side that calls.
  listTools: ListTools,
  callTool: CallTool,
  resourceOrPrompt: ResourceOrPrompt,
  cancel: Cancel,
  subscribe: Subscribe,
  watch: Watch,
  unsubscribe: Numbered,
  endClient: EndClient,
  // From the side that serves.
  register: Register,
  askClient: AskClient,
  progress: Progress,
  log: Log,
  notify: Notify,
  toolsChanged: undefined,
  // The library's own, which withdraws a question.
  '$/cancelRequest': Numbered,
};

/** These methods are requests, and the others notifications. */
export const RESULTS = {
  listTools: ToolList,
  callTool: CallResult,
  resourceOrPrompt: Response,
  askClient: ClientAnswer,
};

export type Method = keyof typeof PARAMS;
export type RequestMethod = keyof typeof RESULTS;
export type ParamsOf<M extends Method> = (typeof PARAMS)[M] extends new () => infer T ? T : object;
export type ResultOf<M extends RequestMethod> = InstanceType<(typeof RESULTS)[M]>;

/** @throws If the text is not a valid message. What a response holds is for its request to check. */
export function parseMessage(text: string): { jsonrpc: string; method?: Method } {
  const message = parseObject(text);
  const { method, id, params } = message;
  if (method === undefined) {
    assertFits(Numbered, message, 'response');
    assertFits(message.error ? Response : CallResult, message, 'response');
  } else {
    if (typeof method !== 'string' || !Object.hasOwn(PARAMS, method))
      throw new Error('a message has no known method');
    if (method in RESULTS ? !Number.isInteger(id) : id !== undefined)
      throw new Error(`a "${method}" message has a bad id`);
    const shape = PARAMS[method as Method];
    if (shape) assertFits(shape, params, method);
  }
  return message as ReturnType<typeof parseMessage>;
}
