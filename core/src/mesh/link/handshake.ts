// Both sides prove that they hold the token, and neither sends it. So a program that squats on
// a port learns nothing and commands nothing, and a recorded handshake opens nothing.
import { IsIn, IsInt, IsOptional, Matches } from 'class-validator';
import { createHmac } from 'node:crypto';
import { PRODUCT } from '../../state/product';
import { assertFits, Hex, parseObject, WindowId } from './validate';

/** Raise it with any change to what crosses a link. Two versions never talk. */
export const LINK_VERSION = 2;
export const OUR_VERSION = { version: LINK_VERSION, product: PRODUCT.version };
export const HANDSHAKE_MS = 5000;

/** A window offers its tools; a client calls them. Each role has its own token. */
export type Role = 'window' | 'client';

/** Every version keeps these fields, and the types `hello` and `mismatch`, so that two can tell each other apart. */
class Version {
  @IsInt() version!: number;
  @Matches(/^[\w.+-]{1,40}$/) product!: string;
}

class Hello extends Version {
  @IsIn(['window', 'client']) role!: Role;
  @Hex() nonce!: string;
}

class Challenge extends Version {
  @Hex() nonce!: string;
  @WindowId() identity!: string;
  @IsInt() port!: number;
  @Hex() proof!: string;
}

class Proof {
  @Hex() proof!: string;
  @IsOptional() @Hex() localProof?: string;
}

const STEPS = { hello: Hello, challenge: Challenge, proof: Proof, mismatch: Version };

export type StepType = keyof typeof STEPS;
export type Step<T extends StepType = StepType> = {
  [K in T]: { type: K } & InstanceType<(typeof STEPS)[K]>;
}[T];

/** @throws If the text is not a step of the handshake. Another version's `hello` is a `mismatch`. */
export function parseStep(text: string): Step {
  const step = parseObject(text);
  if (step.type === 'hello' && step.version !== LINK_VERSION) step.type = 'mismatch';
  const { type } = step;
  if (typeof type !== 'string' || !Object.hasOwn(STEPS, type))
    throw new Error('a message has no known type');
  assertFits(STEPS[type as StepType], step, type);
  return step as unknown as Step;
}

export interface Transcript {
  readonly role: Role;
  readonly dialerNonce: string;
  readonly listenerNonce: string;
  /** The listener's window id, and the port that it has bound. */
  readonly identity: string;
  readonly port: number;
}

/** `local` is a window's further proof, with the hub's token, that it shares the hub's home. */
export function proofOf(
  token: string,
  prover: 'dialer' | 'listener' | 'local',
  { role, dialerNonce, listenerNonce, identity, port }: Transcript,
): string {
  const signed = [LINK_VERSION, prover, role, dialerNonce, listenerNonce, identity, port];
  return createHmac('sha256', token)
    .update(JSON.stringify(['vscode-mcp link', ...signed]))
    .digest('hex');
}

/** What a dialer in this role must restart, to reach a listener of another version. */
export function remedyFor(theirs: Version, role: Role): string {
  if (theirs.version < LINK_VERSION) return 'Update the extensions in that window, and reload it.';
  return role === 'window'
    ? 'Update the extensions here, and reload this window.'
    : 'Restart the agent. If it runs the npm package vscode-mcp, update that first.';
}

export function describeMismatch(theirs: Version): string {
  return `is of another version (${theirs.product}, and this side is ${PRODUCT.version})`;
}
