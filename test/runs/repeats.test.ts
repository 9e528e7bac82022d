import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { LineShapes } from '../../src/main/readers/files/line-shapes'
import { scratchFolder } from '../support/folders'
import { onlyRun } from './support'

const repeated = (line: (count: number) => string) => Array.from({ length: 60_000 }, (_, count) => line(count)).join('')

function runOfLog(text: string) {
  const path = join(scratchFolder(), 'console.log')
  writeFileSync(path, text)
  return onlyRun([path])
}

test('a long healthy log gets no warning about errors', async () => {
  const { warnings } = await runOfLog(
    repeated((step) => `Trial train_ab123_00001 finished iteration ${step} at 10:00:00.\n`),
  )
  expect(warnings).toEqual([])
})

test('a line that differs from its repeats only in the exit code is new', () => {
  const shapes = new LineShapes()
  const isNew = (line: string) => shapes.add(Buffer.from(`${line}\n`))
  expect(isNew('10:00:01 Process finished with exit code 0')).toBe(true)
  expect(isNew('10:00:02 Process finished with exit code 0')).toBe(false)
  expect(isNew('10:00:03 Process finished with exit code 137')).toBe(true)
})

test('a new error amid repeats is found, and a warning says that the repeats were not all counted', async () => {
  const error = (line: number, text: string) =>
    `(W pid=7) Traceback (most recent call last):\n(W pid=7)   File "/app/fit.py", line ${line}, in step\n(W pid=7) ${text}\n`
  const half = repeated((index) => error(9, `IndexError: index ${index} is out of range`))
  const { causes, noticed, warnings } = await runOfLog(half + error(30, 'ZeroDivisionError: division by zero') + half)
  expect([...causes, ...noticed].map(({ root }) => root.type)).toContain('ZeroDivisionError')
  expect(warnings.join()).toContain('only repeat earlier ones')
})
