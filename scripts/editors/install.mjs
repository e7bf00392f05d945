import { findCodeServer, installCodeServer } from './code-server.mjs';

console.log(`code-server: ${(findCodeServer() ?? installCodeServer()).join(' ')}`);
