export { startHost as activate, stopHost as deactivate } from './host';
