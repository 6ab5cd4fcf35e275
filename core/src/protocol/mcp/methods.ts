// The requests that mean the same in every revision.
import { ErrorCode, LoggingLevelSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Arguments, ElicitationMode } from '@vscode-mcp/api';
import { isObject } from '@vscode-mcp/base';
import type { CallDirectories } from '../../state/call-directories';
import {
  failure,
  isResourceOrPromptMethod,
  resultOfError,
  type CallRequest,
  type Reply,
  type ToolService,
  type Work,
} from '../service';

export const METHOD_NOT_FOUND = failure(ErrorCode.MethodNotFound, 'Method not found');
export const LOG_LEVELS: readonly unknown[] = LoggingLevelSchema.options;

/** Where Claude Code and Codex put the id that their model gave a call. */
const CALL_ID_KEYS = ['claudecode/toolUseId', 'callId'];

/** What a server of any revision is made with. */
export interface ServerOptions {
  readonly service: ToolService;
  readonly instructions?: string;
  readonly heartbeatMs?: number;
  /** Where hooks note the directory of each call. */
  readonly calls?: CallDirectories;
  /** The client's process, if it started this one. */
  readonly agentPid?: number;
}

export function capabilitiesOf({ resourcesAndPrompts }: ToolService): Record<string, object> {
  return {
    tools: { listChanged: true },
    logging: {},
    ...(resourcesAndPrompts && {
      resources: { listChanged: true, subscribe: true },
      prompts: { listChanged: true },
      completions: {},
    }),
  };
}

export async function answer(
  { service, calls, agentPid }: ServerOptions,
  method: string,
  params: Arguments,
  work: Work & Pick<CallRequest, 'resend'>,
): Promise<Reply> {
  if (method === 'tools/list') {
    const entries = await service.listTools(work.caller);
    const tools = entries.filter((entry) => entry.listed).map((entry) => entry.listing);
    return { result: { tools } };
  }
  if (method === 'tools/call') {
    const { name } = params;
    const input = params.arguments ?? {};
    if (typeof name !== 'string' || !isObject(input)) {
      const advice = 'tools/call takes a name, and an object as arguments.';
      return failure(ErrorCode.InvalidParams, advice);
    }
    let { directory } = work.caller;
    try {
      if (calls)
        directory = calls.directoryOf({ id: callIdOf(params), input, agentPid }, directory);
    } catch (error) {
      return { result: { ...resultOfError(error) } };
    }
    const caller = { ...work.caller, directory };
    return { result: { ...(await service.callTool({ ...work, caller, name, arguments: input })) } };
  }
  if (!service.resourcesAndPrompts || !isResourceOrPromptMethod(method)) return METHOD_NOT_FOUND;
  const { _meta, requestState, inputResponses, ...own } = params;
  return service.resourcesAndPrompts.request({ ...work, method, params: own });
}

export function callIdOf({ _meta: meta }: Arguments): string | undefined {
  return CALL_ID_KEYS.map((key) => isObject(meta) && meta[key]).find(
    (id) => typeof id === 'string',
  );
}

/** The kinds of question that a client has said it can put to its user. */
export function modesOf(capabilities: { elicitation?: unknown } | undefined): ElicitationMode[] {
  const declared = capabilities?.elicitation;
  if (!isObject(declared)) return [];
  const modes = (['form', 'url'] as const).filter((mode) => declared[mode] !== undefined);
  return modes.length > 0 ? modes : ['form'];
}
