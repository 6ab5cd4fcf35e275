import { CHARACTER, DOUBLE, prose, SLASHES, type Syntax } from '../syntax';

export const GO_SYNTAX: Syntax = {
  prose: prose(SLASHES, DOUBLE, CHARACTER, '`[^`]*`'),
  directive: /^\/\/(go:|export |\s*\+build)|#include|#cgo/,
  sealed: /^func /,
  imports: String.raw`^[ \t]*(?:import[ \t]+)?(?:[\w.]+[ \t]+)?"[^"\s]+"[ \t]*(?://|$)`,
  sharesFolder: true,
};
