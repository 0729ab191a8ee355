// OpenCL C or SPIR-V with line numbers and highlighting. Tokens only choose a class; the text is
// untouched.
import { h } from './dom.js';

/** A longer text would take seconds to draw as tokens. */
const HIGHLIGHT_LIMIT = 100000;

const KEYWORDS =
  'break case const continue default do else enum extern for goto if inline ' +
  'restrict return sizeof static struct switch typedef union volatile while __attribute__';
const QUALIFIERS = 'kernel global local constant private generic read_only write_only read_write';
/** @type {(words: string) => string} */
const anyOf = (words) => `(?:${words.replaceAll(' ', '|')})`;

/** Each group's name is a class of style.css. */
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|(?![^])))`,
    String.raw`(?<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\b\d(?:[eEpP][+-]|[\w.])*)`,
    String.raw`(?<keyword>^[ \t]*#[ \t]*\w+|\b${anyOf(KEYWORDS)}\b|\b(?:__)?${anyOf(QUALIFIERS)}\b)`,
    String.raw`(?<type>\b(?:(?:u?(?:char|short|int|long)|half|float|double)(?:2|3|4|8|16)?` +
      String.raw`|void|bool|unsigned|signed|\w+_t)\b)`,
    String.raw`\w+|[^]`,
  ].join('|'),
  'gm',
);

const ASSEMBLY_TOKEN = new RegExp(
  [
    String.raw`(?<comment>;.*)`,
    String.raw`(?<literal>"(?:\\.|[^"\\])*"|-?\d[\w.+-]*)`,
    String.raw`(?<type>OpType\w+)`,
    String.raw`(?<keyword>Op[A-Z]\w*)`,
    String.raw`%?\w+|[^]`,
  ].join('|'),
  'g',
);

/**
 * @param {string} source
 * @returns {(HTMLElement | string)[][]} the pieces of each line
 */
function highlight(source) {
  /** @type {(HTMLElement | string)[][]} */
  const lines = [[]];
  const isAssembly = /^[ \t]*OpCapability /m.test(source);
  for (const token of source.matchAll(isAssembly ? ASSEMBLY_TOKEN : TOKEN)) {
    const kind = Object.entries(token.groups ?? {}).find(([, text]) => text)?.[0];
    token[0].split('\n').forEach((text, i) => {
      if (i > 0) lines.push([]);
      if (text) lines[lines.length - 1].push(kind ? h('span', { class: kind }, text) : text);
    });
  }
  return lines;
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
export function plain(text) {
  return h('pre', { tabindex: 0 }, text);
}

/**
 * @param {string} source
 * @param {(line: number) => 'del' | 'ins' | 'mark' | 'span'} [tagOf] marks lines, counted from 0
 * @returns {HTMLElement}
 */
export function code(source, tagOf = () => 'span') {
  if (source.length > HIGHLIGHT_LIMIT) return plain(source);
  const lines = highlight(source.trimEnd());
  const block = h(
    'pre',
    { class: 'code', tabindex: 0 },
    lines.map((pieces, i) => h(tagOf(i), { class: 'line' }, pieces, '\n')),
  );
  block.normalize();
  return block;
}

/**
 * @param {string} text a unified diff
 * @returns {HTMLElement}
 */
export function diff(text) {
  /** @type {(line: string) => HTMLElement} */
  const draw = (line) => {
    if (line[0] === '-' || line[0] === '+')
      return h(line[0] === '-' ? 'del' : 'ins', { class: 'line' }, line.slice(1), '\n');
    const shared = line[0] === ' ';
    return h('span', { class: shared ? 'line' : 'line comment' }, line.slice(Number(shared)), '\n');
  };
  const lines = text.trimEnd().split('\n');
  const heads = lines[0].startsWith('--- ') ? lines.splice(0, 2) : [];
  return h(
    'pre',
    { class: 'code diff', tabindex: 0 },
    heads.map((line) => h('span', { class: 'line comment' }, line, '\n')),
    lines.map(draw),
  );
}

/**
 * All of one side of a unified diff, with its changed lines marked.
 * @param {string} source
 * @param {string} changes
 * @param {'-' | '+'} side
 * @returns {HTMLElement}
 */
export function codeOfDiff(source, changes, side) {
  const lines = source.split('\n');
  const marked = new Set();
  for (const hunk of changes.split(/^@@ /m).slice(1)) {
    const own = hunk
      .split('\n')
      .slice(1)
      .filter((line) => line[0] === ' ' || line[0] === side);
    while (own[0]?.length === 1 && lines[0]) own.shift();
    // The diff may count blank lines that the source has since lost from its start.
    const named = Number(new RegExp(`\\${side}(\\d+)`).exec(hunk)?.[1]) - 1;
    const start = [named, ...lines.keys()].find((at) =>
      own.every((line, i) => line.slice(1) === lines[at + i]),
    );
    own.forEach((line, i) => start !== undefined && line[0] === side && marked.add(start + i));
  }
  const changed = side === '-' ? 'del' : 'ins';
  return code(source, (i) => (marked.has(i) ? changed : 'span'));
}
