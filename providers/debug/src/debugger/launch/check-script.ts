import { existsSync, statSync } from 'node:fs';
import type { Configuration } from '../../common/configuration';
import { absolutePath, type KnownVariables } from '../../common/variables';

/** Node adds these to a program's name. */
const IMPLIED_ENDINGS = ['', '.js', '.json', '.node'];

/** @throws If a script, or the folder that it is to run in, is certainly missing. */
export function checkScript(configuration: Configuration, variables: KnownVariables): void {
  const { request, program, cwd = '${workspaceFolder}', runtimeExecutable } = configuration;
  if (request !== 'launch' || configuration.remoteRoot || configuration.pathMappings) return;
  const directory = absolutePath(cwd, variables.folder, variables);
  if (directory && !statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`The cwd ${directory} is not an existing directory. Mend the configuration.`);
  }
  // To another runtime, such as npm, `program` is just an argument.
  if (runtimeExecutable && !/(^|[\\/])node(\.exe)?$/.test(String(runtimeExecutable))) return;
  const file = absolutePath(program, directory, variables);
  if (file && !IMPLIED_ENDINGS.some((ending) => existsSync(file + ending))) {
    throw new Error(`The program ${file} does not exist. Build it, or mend the configuration.`);
  }
}
