import { CHARACTER, prose, SLASHES, type Syntax } from '../syntax';

const RAW = ['', '#', '##', '###'].map((hashes) => String.raw`\b[bc]?r${hashes}"[^]*?"${hashes}`);
/** It may span lines. */
const STRING = String.raw`"(?:\\[^]|[^"\\])*"`;

export const RUST_SYNTAX: Syntax = {
  prose: prose(SLASHES, ...RAW, STRING, CHARACTER),
  // Documentation is an attribute, which can be missing or misplaced.
  directive: /^\/(\/[/!]|\*[*!])/,
};
