// Random chains, printed as Python and Ray print them, and the ways in which such a text gets damaged.
import fc from 'fast-check'
import type { ChainNode, ChainLink } from '../../src/core/model/finding'

export interface Shape {
  type: string
  message: string
  frames: { file: string; line: number; function: string }[]
  link: ChainLink | null
  children: Shape[]
}

const word = fc.stringMatching(/^[a-z][a-z_]{2,8}[a-z]$/)
const sentence = fc.array(word, { minLength: 1, maxLength: 5 }).map((words) => words.join(' '))
const frame = fc.record({
  file: fc
    .tuple(fc.constantFrom('/srv/app/', '/opt/env/lib/python3.11/site-packages/torch/', '', '/srv/my project/'), word)
    .map(([folder, name]) => `${folder}${name}.py`),
  line: fc.integer({ min: 1, max: 9999 }),
  function: fc.oneof(word, fc.constantFrom('<lambda>', '__init__', 'Model.forward')),
})
const exception = fc.record({
  type: fc.constantFrom('ValueError', 'KeyError', 'torch.OutOfMemoryError', 'schema.SchemaMismatch', 'RuntimeError'),
  message: sentence,
  frames: fc.array(frame, { minLength: 1, maxLength: 4 }),
  link: fc.constantFrom<ChainLink>('during-handling', 'direct-cause'),
  carries: fc.boolean(),
})

/** Up to four processes, each with a chain of which at most one exception carries the next process's. */
export const chains = fc
  .array(fc.array(exception, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 4 })
  .map((levels) =>
    levels.reduceRight<Shape[]>((inner, level) => {
      const carrier = Math.max(
        level.findIndex(({ carries }) => carries),
        0,
      )
      return level.map(({ type, message, frames, link }, index) => ({
        ...(index === carrier && inner.length > 0
          ? { type: 'ray.exceptions.RayTaskError(ValueError)', message: '', children: inner }
          : { type, message, children: [] }),
        frames: frames.map((each) => ({ ...each })),
        link: index === 0 ? null : link,
      }))
    }, []),
  )

const SENTENCES: Record<ChainLink, string> = {
  'during-handling': 'During handling of the above exception, another exception occurred:',
  'direct-cause': 'The above exception was the direct cause of the following exception:',
}

export function print(chain: Shape[], depth = 0): string {
  const header =
    depth === 0 ? 'Traceback (most recent call last):' : `\x1b[36mray::Job.run()\x1b[39m (pid=${depth}00, ip=10.0.0.2)`
  return chain
    .flatMap(({ type, message, frames, link, children }) => [
      ...(link ? ['', SENTENCES[link], ''] : []),
      header,
      ...frames.flatMap((each) => [
        `  File "${each.file}", line ${each.line}, in ${each.function}`,
        '    result = call(*args, **kwargs)',
        '             ^^^^^^^^^^^^^^^^^^^^^',
      ]),
      `${type}: ${children.length > 0 ? print(children, depth + 1) : message}`,
    ])
    .join('\n')
}

export function shapeOf(nodes: ChainNode[]): Shape[] {
  return nodes.map(({ type, message, frames, link, children }) => ({
    type: type ?? '',
    message,
    frames: frames.map(({ file, line, function: name }) => ({ file, line, function: name })),
    link,
    children: shapeOf(children),
  }))
}

const eachLine = (change: (line: string, index: number) => string) => (text: string) =>
  text.split('\n').map(change).join('\n')
const plain = (text: string) => text.replace(/\x1b\[\d+m/g, '')
const escapeHtml = (text: string) => text.replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;')

export const DAMAGE: Record<string, (text: string) => string> = {
  none: (text) => text,
  'escape bytes lost': (text) => text.replaceAll('\x1b', ''),
  'indentation lost': eachLine((line) => line.trim()),
  'blank lines lost': (text) => text.replaceAll('\n\n', '\n'),
  'double spacing': (text) => text.replaceAll('\n', '\n\n'),
  'one line': (text) => text.replaceAll('\n', ' '),
  'first header lost': (text) => text.slice(text.indexOf('\n') + 1),
  'worker prefix': eachLine((line) => `\x1b[36m(Map(Batch(f)) pid=7, ip=10.0.0.9)\x1b[0m ${line}`),
  'interleaved workers': eachLine((line, index) => `(fit pid=7) ${line}\n(fit pid=8) epoch ${index}`),
  'folded by Ray': eachLine((line) => `(fit pid=7) ${line}\x1b[32m [repeated 3x across cluster]\x1b[0m`),
  'rank prefix': eachLine((line) => `[rank3]: ${line}`),
  'CI timestamps': eachLine((line, index) => `2024-05-06T07:08:09.${String(index).padStart(7, '0')}Z ${line}`),
  'a logger of its own': eachLine((line, index) => `[2024-05-06 07:08:09,${100 + index}] {task.py:115} INFO - ${line}`),
  pytest: eachLine((line) => `E       ${line}`),
  quoted: eachLine((line) => `> ${line}`),
  commented: eachLine((line) => `# ${line}`),
  'progress bars': eachLine((line) => ` 10%|█  | 1/10 [00:01<00:09, 1.00it/s]\r${' '.repeat(40)}\r${line}`),
  markdown: (text) =>
    plain(text)
      .replace(/[_*]/g, '\\$&')
      .replace(/"(.*?)"/g, '“$1”'),
  html: eachLine((line) => `<span class="line">${escapeHtml(plain(line))}</span>`),
  'inside JSON': (text) => JSON.stringify({ level: 'error', message: text }),
  'JSON lines': eachLine((line) => JSON.stringify({ log: `${line}\n`, stream: 'stderr' })),
  notebook: (text) =>
    JSON.stringify({ cells: [{ cell_type: 'code', outputs: [{ text: text.split(/(?<=\n)/) }] }] }, null, 1),
  'newest first': (text) => text.split('\n').reverse().join('\n'),
}

export const ENCODINGS: Record<string, (text: string) => Uint8Array> = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a BOM and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16 from PowerShell': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
}
