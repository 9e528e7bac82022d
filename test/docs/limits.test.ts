import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import * as limitsModule from '../../src/core/limits'
import { projectRoot } from '../support/folders'

const limits = { ...limitsModule }

const INTRODUCTION = `# Limits

Input past a limit is refused with a message that names it, or is cut with a notice where the rest is still of use.
What is kept of one traceback, stack or config, and what rules read of it, is cut with no figure given.
This page is made from \`src/core/limits.ts\` by \`npm run docs\`.
`

function amount(value: unknown) {
  if (typeof value !== 'number') return JSON.stringify(value)
  const [unit, size] =
    Object.entries({ GiB: 2 ** 30, MiB: 2 ** 20 }).find(([, size]) => value >= size && value % size === 0) ?? []
  return size ? `${value / size} ${unit}` : value.toLocaleString('en')
}

function section([, title, name, body]: RegExpExecArray) {
  const rows = [...body.matchAll(/\/\*\* (.*?) \*\/\n((?: {2}\w+:.*\n)+)/g)].map(([, comment, fields]) => {
    const values = [...fields.matchAll(/^ {2}(\w+):/gm)].map(([, field]) => amount(limits[name][field]))
    return { text: `| ${values.join('; ')} | ${comment} |\n`, count: values.length }
  })
  expect(
    rows.reduce((sum, { count }) => sum + count, 0),
    `every limit of ${name} has a comment`,
  ).toBe(Object.keys(limits[name]).length)
  return `\n## ${title}\n\n| Limit | On |\n| --: | --- |\n${rows.map(({ text }) => text).join('')}`
}

test('docs/limits.md lists every limit', async () => {
  const source = readFileSync(join(projectRoot, 'src/core/limits.ts'), 'utf8')
  const sections = [...source.matchAll(/^\/\*\* (.*) \*\/\nexport const (\w+) = \{\n([^]*?)^\}/gm)].map(section)
  expect(sections).toHaveLength(Object.keys(limits).length)
  await expect(INTRODUCTION + sections.join('')).toMatchFileSnapshot(join(projectRoot, 'docs/limits.md'))
})
