import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { packVsix } from './vsix.mjs';

const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
console.log(`Made ${packVsix(resolve(`${name}-${version}.vsix`))}`);
