export {
  defineTool,
  errorResult,
  textResult,
  type PlannedCall,
  type ToolDefinition,
} from './define-tool';
export { Describe, schemaOf } from './input-schema';
export { deferred, TIMED_OUT, until, within, type Deferred } from './waiting';
export { Deadline } from './deadline';
export { BackOff } from './back-off';
export { Coalesced, Turns } from './scheduling';
export { isObject, RecentMap } from './data';
export { DisposableStore, Emitter } from './lifecycle';
export { errorCode, messageOf } from './errors';
export { cutMiddle, firstChars, headOf, lastChars, tailOf } from './cut-text';
export { endLine, lineAndColumn, usualLineEnd } from './lines';
export { OutputBuffer } from './output-buffer';
export { cutNotice, cutOutput } from './cut-notice';
export { plainText } from './plain-text';
export { counted, inert, visible } from './display-text';
export { marker, readMarker, type Doubt } from './markers';
export { editorVariable, expandVariables, variablesIn, type VariableScope } from './variables';
export { isInside, realPath, withSlashes, workingDirectory } from './paths';
export { deepestFolder, deepestHolders } from './deepest-folder';
export { areTwins, checkoutOf, type Checkout } from './checkout';
export { findOnPath, isMissing, isProgram, programPath, systemProgram } from './programs';
export { whenReleased, writeFileAtomic } from './atomic-file';
export { cellsOnDisk } from './notebook-file';
export { readAtOnce } from './read-at-once';
export { inTemporaryFolder } from './temporary-folder';
export { childEnvironment } from './environment';
export { processHasEnded } from './process-table';
export { ProcessTree, spawnTree } from './process-tree';
export { removeAtExit } from './reaper';
export { shellQuote } from './shell-quote';
export { testCall } from './test-call';
