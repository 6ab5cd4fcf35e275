// The editor takes no $ref in a setting's schema, so the file's schema is made from the setting's.
const fs = require('node:fs');
const path = require('node:path');
const { contributes } = require('./package.json');

module.exports = (staged) => {
  const { type, additionalProperties } =
    contributes.configuration.properties['vscode-mcp.mcpServers'];
  const servers = { type, additionalProperties };
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'External MCP servers',
    allowComments: true,
    allowTrailingCommas: true,
    type: 'object',
    properties: {
      mcpServers: { description: 'The servers of this folder, by name.', ...servers },
      servers: { description: 'Another name for "mcpServers".', doNotSuggest: true, ...servers },
    },
  };
  fs.writeFileSync(path.join(staged, 'mcp.schema.json'), JSON.stringify(schema, null, 2));
};
