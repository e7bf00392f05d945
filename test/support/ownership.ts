import { splitLines } from '../../src/core/ownership/lines';
import { cleanSheet } from '../../src/core/ownership/sheet';
import { syntaxOf } from '../../src/core/ownership/syntax';

export const fileOf = (text) =>
  text === undefined ? { lines: [] } : { mode: '100644', lines: splitLines(text) };
export const textIn = ({ mode, lines }) => mode && lines.join('');
export const markOf = (author, turn) => ({ author, evidence: 'observed', time: 1, turn });
export const by = (author) => (mark) => mark.author === author;
export const formOf = (path) => ({ isWhole: false, syntax: syntaxOf(path) });
export const sheetOfText = (text, path) => cleanSheet(fileOf(text), formOf(path));
