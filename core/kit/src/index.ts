export { defineTool, errorResult, textResult } from './define-tool';
export type { PlannedCall, ToolDefinition } from './define-tool';
export type { StandardSchema } from './input-reader';
export { Describe, schemaOf } from './input-schema';
export { testCall } from './test-call';

export { cutMiddle } from './cut-text';
export { Deadline } from './deadline';
export { inert, visible } from './display-text';
export { DisposableStore, Emitter } from './lifecycle';
export { marker } from './markers';
export { OutputBuffer } from './output-buffer';
export { ProcessTree, spawnTree } from './process-tree';
export { shellQuote } from './shell-quote';
export { inTemporaryFolder } from './temporary-folder';
export { editorVariable, expandVariables, type VariableScope } from './variables';
export { TIMED_OUT, until, within } from './waiting';
