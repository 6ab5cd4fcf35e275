// Takes the place of the MCP SDK's default schema checker in our bundles.
export class AjvJsonSchemaValidator {
  constructor() {
    throw new Error('This bundle has no default validator. Pass the SDK a jsonSchemaValidator.');
  }
}

// The name under which the second SDK's build imports it.
export { AjvJsonSchemaValidator as n };
