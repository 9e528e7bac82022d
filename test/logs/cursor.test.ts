import { expect, test } from 'vitest'
import { CHUNK, NEWLINE } from '../../src/main/readers/files/bytes'
import { FileCursor, type Piece, wholeLines } from '../../src/main/readers/files/cursor'

/** A cursor over bytes that a test may swap, and the numbered lines that it has handed over. */
function cursorOver(bytes: Buffer) {
  const file = { bytes }
  const cursor = new FileCursor(async (start, end) => file.bytes.subarray(start, end))
  const lines: [number, string][] = []
  const take = (piece: Piece) => {
    const whole = wholeLines(piece)
    const texts = piece.text(0, whole).match(/.*\n|.+/g) ?? []
    for (const [at, text] of texts.entries()) lines.push([piece.line + at, text])
    return whole
  }
  return { file, cursor, lines, take }
}

// In UTF-16, one byte of 上 is that of a line break.
const TEXT = 'première\n上 行\n\nunfinished'

test.each([
  ['UTF-8', Buffer.from(TEXT), 'utf-8'],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le'), 'utf-16le'],
  ['big-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16(), 'utf-16be'],
])('%s gives each line once, whether it comes whole or byte by byte', async (_, bytes, encoding) => {
  for (const firstSize of [bytes.length, 0]) {
    const { cursor, lines, take } = cursorOver(bytes)
    for (let size = firstSize; size <= bytes.length; size++) expect(await cursor.advance(size, take)).toBe(true)
    expect(lines).toEqual([
      [1, 'première\n'],
      [2, '上 行\n'],
      [3, '\n'],
    ])
    expect(cursor).toMatchObject({ line: 4, encoding })
    expect(new TextDecoder(encoding).decode(bytes.subarray(cursor.offset))).toBe('unfinished')
  }
})

const LONG = Buffer.from(`a\n${'x'.repeat(2.5 * CHUNK)}\nb\n`)

test('a line longer than a piece comes in parts under one number', async () => {
  const { cursor, lines, take } = cursorOver(LONG)
  await cursor.advance(LONG.length, take)
  expect(lines.map(([line, text]) => [line, text.length])).toEqual([
    [1, 2],
    [2, CHUNK],
    [2, CHUNK],
    [2, CHUNK / 2 + 1],
    [3, 2],
  ])
})

test('a reader that takes nothing of a piece gets a longer one', async () => {
  const { cursor } = cursorOver(LONG)
  const taken: number[] = []
  await cursor.advance(LONG.length, ({ units }) => {
    const whole = units.lastIndexOf(NEWLINE) + 1
    taken.push(whole)
    return whole
  })
  expect(taken).toEqual([2, 0, LONG.length - 2])
  expect(cursor).toMatchObject({ line: 4, offset: LONG.length })
})

test('a file cut short while it is read says so, and is then read from its start', async () => {
  const { file, cursor, lines, take } = cursorOver(LONG)
  expect(cursor.isReplacedBy({ identity: 'a', size: LONG.length })).toBe(false)
  const cutShort = async () => void (file.bytes = Buffer.from('new\n'))
  expect(await cursor.advance(LONG.length, take, cutShort)).toBe(false)
  expect(cursor).toMatchObject({ line: 2, offset: 2 })
  expect(cursor.isReplacedBy({ identity: 'a', size: 4 })).toBe(true)
  expect(await cursor.advance(4, take)).toBe(true)
  expect(lines).toEqual([
    [1, 'a\n'],
    [1, 'new\n'],
  ])
})

test('a file that grows is the same file, and another under its name is not', () => {
  const { cursor } = cursorOver(LONG)
  const stats = [
    { identity: 'a', size: 1 },
    { identity: 'a', size: 2 },
    { identity: 'b', size: 3 },
  ]
  expect(stats.map((stat) => cursor.isReplacedBy(stat))).toEqual([false, false, true])
})
