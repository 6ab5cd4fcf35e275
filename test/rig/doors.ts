import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import fs from 'node:fs';
import path from 'node:path';
import { Agent } from './agent';
import { cliPath, runCli } from './cli';

/** The ways to the windows of one state folder: the hub, the bridge and the command line. */
export class Doors {
  private readonly cleanups = [];

  constructor(
    readonly stateFolder,
    readonly hubPort,
  ) {}

  token(name) {
    return fs.readFileSync(path.join(this.stateFolder, name), 'utf8').trim();
  }

  hubAgent(options = {}) {
    return this.track(
      Agent.connect({ port: this.hubPort, token: this.token('hub-token'), ...options }),
    );
  }

  bridge({ args = [], cwd = '/', env = {}, script = cliPath, name = undefined, ...more } = {}) {
    const options = { command: process.execPath, args: [script, 'bridge', ...args], cwd };
    return this.track(
      Agent.over(
        new StdioClientTransport({ ...options, env: { VSMCP_HOME: this.stateFolder, ...env } }),
        name,
        more,
      ),
    );
  }

  cli(args, options = {}) {
    return runCli(args, { ...options, env: { VSMCP_HOME: this.stateFolder, ...options.env } });
  }

  defer(cleanup) {
    this.cleanups.push(cleanup);
  }

  async dispose() {
    for (const cleanup of this.cleanups.splice(0).reverse()) await cleanup();
  }

  protected async track(connecting) {
    const agent = await connecting;
    this.defer(() => agent.close());
    return agent;
  }
}
