export { ClientConfig } from './client-config';
export { CLIENTS } from './clients';
