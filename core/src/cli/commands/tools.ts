import { inert } from '@vscode-mcp/base';
import { withClient, type ClientOptions } from '../client';
import { print, printJson } from '../output';

export async function tools(options: ClientOptions & { json?: boolean }): Promise<void> {
  const listings = (await withClient(options, (client) => client.listTools())).map(
    ({ listing }) => listing,
  );
  if (listings.length === 0) throw new Error('No window answered. Run "vscode-mcp doctor".');
  if (options.json) return printJson(listings);

  for (const { name, description, inputSchema } of listings) {
    const parameters = Object.keys(inputSchema.properties ?? {})
      .filter((parameter) => parameter !== 'session_id')
      .map((parameter) =>
        inputSchema.required?.includes(parameter) ? parameter : `${parameter}?`,
      );
    print(`${name}(${inert(parameters.join(', '), 500)})\n    ${inert(description, 500)}`);
  }
}
