import { messageOf } from '@vscode-mcp/base';
import type * as NodePty from 'node-pty';
import { chmodSync, existsSync } from 'node:fs';
import path from 'node:path';

export type Pty = Pick<typeof NodePty, 'spawn'>;

/** @throws If no copy loads, with each one's reason. */
export function loadPty(folders: readonly string[], load: (folder: string) => Pty): Pty {
  const reasons: string[] = [];
  for (const folder of folders) {
    try {
      const pty = load(folder);
      allowSpawnHelper(folder);
      return withOwnConsole(pty, folder);
    } catch (error) {
      reasons.push(`${folder}: ${messageOf(error).split('\n')[0]}`);
    }
  }
  throw new Error(
    `The pty engine is unavailable, because node-pty did not load (${reasons.join('; ')}). ` +
      'Use engine "shell" with bash, zsh, fish or PowerShell.',
  );
}

/**
 * The ConPTY in Windows redraws what a program prints, and lets an escape sequence, such as our
 * markers, overtake the text before it. The one that comes with node-pty passes both on in order.
 */
export function withOwnConsole(
  pty: Pty,
  folder: string,
  { platform, arch }: Pick<NodeJS.Process, 'platform' | 'arch'> = process,
): Pty {
  const hasOwn = ['build/Release', `prebuilds/${platform}-${arch}`].some((place) =>
    existsSync(path.join(folder, place, 'conpty/conpty.dll')),
  );
  if (platform !== 'win32' || !hasOwn) return pty;
  return {
    spawn: (file, args, options) => pty.spawn(file, args, { ...options, useConptyDll: true }),
  };
}

/** Packing or installing can drop the run bit of this macOS program. */
function allowSpawnHelper(folder: string): void {
  const helper = path.join(folder, `prebuilds/${process.platform}-${process.arch}/spawn-helper`);
  if (existsSync(helper)) chmodSync(helper, 0o755);
}
