import type { Adapter } from '../adapter';
import { GoFlush } from './flush';
import { packageRules } from './imports';
import { GO_SYNTAX } from './syntax';

const flush = new GoFlush();

export const GO: Adapter = {
  name: 'go',
  languageIds: ['go'],
  configuration: /\.(mod|work)$/,
  syntax: GO_SYNTAX,
  importRules: packageRules,
  flush: ({ result }, { uri }) => result.wait(flush.request(uri)),
};
