export { startHost as activate } from './host';
