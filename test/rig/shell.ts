import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs a script as from a person's own shell, without what `npm run` set. Gives its stdout. */
export async function shell(script, { cwd, env = {} }) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache)$)|TSX_)/.test(name),
  );
  const quick = {
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_fund: 'false',
  };
  try {
    return (
      await promisify(execFile)('sh', ['-ec', script], {
        cwd,
        env: { ...Object.fromEntries(inherited), ...quick, ...env },
      })
    ).stdout;
  } catch (error) {
    throw new Error(`${error.message}${error.stdout}`, { cause: error });
  }
}
