import type { Adapter } from '../adapter';
import { C_LIKE } from '../syntax';

export const RUST: Adapter = {
  name: 'rust',
  languageIds: ['rust'],
  configuration: /\.toml$/,
  syntax: C_LIKE,
};
