import type { Adapter } from '../adapter';
import { C_LIKE } from '../syntax';

/** jdtls reports on a file each time that it is opened. */
export const JAVA: Adapter = {
  name: 'java',
  languageIds: ['java'],
  neighbours: ['.kt', '.scala', '.groovy'],
  configuration: /(pom\.xml|\.gradle)$/,
  syntax: C_LIKE,
  mustCompile: () => true,
};
