import manifest from '../../package.json';

export const PRODUCT = { name: manifest.name, version: manifest.version };

export const DEFAULT_HUB_PORT = 27681;
